package slack

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/slack-go/slack"
	apiequality "k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/sendonce"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// poster sends messages to one channel, and none of them twice.
type poster struct {
	*Notifier
	id     string
	now    func() time.Time
	fenced remediate.Fence
	// doubted holds when this replica began to look for each lost post.
	doubted map[string]time.Time
}

func (n *Notifier) newPoster(id string, now func() time.Time, fenced remediate.Fence) *poster {
	return &poster{Notifier: n, id: id, now: now, fenced: fenced, doubted: map[string]time.Time{}}
}

// kept is a card, a digest or a report: a message that is posted once and then kept up to date.
type kept struct {
	v1alpha1.Card
	// id tells it from every other.
	id string
	// record stores what Slack has been told, or is about to be, by compare-and-swap.
	record func(context.Context, func(*v1alpha1.Card) error) error
}

// forget records that the message is no longer there.
func (k kept) forget(ctx context.Context) error {
	return k.record(ctx, func(card *v1alpha1.Card) error {
		*card = v1alpha1.Card{Channel: card.Channel, Content: card.Content}
		return nil
	})
}

// mark travels with a message as its metadata, so that a post can be recognised after its reply was lost.
type mark struct {
	id string
	// through is the last timeline entry in a reply, and 0 for the message itself.
	through int
}

const markType = "unstick_incident"

func (m mark) metadata() slack.SlackMetadata {
	return slack.SlackMetadata{EventType: markType, EventPayload: map[string]any{"incident": m.id, "through": strconv.Itoa(m.through)}}
}

func markOf(metadata slack.SlackMetadata) mark {
	if metadata.EventType != markType {
		return mark{}
	}
	id, _ := metadata.EventPayload["incident"].(string)
	through, _ := metadata.EventPayload["through"].(string)
	number, _ := strconv.Atoi(through)
	return mark{id, number}
}

// postFirst sends the message itself.
func (p *poster) postFirst(ctx context.Context, k kept, m *message) error {
	return p.post(ctx, k, m, 0, func(card *v1alpha1.Card, timestamp string) { card.Timestamp, card.Content = timestamp, m.hash() })
}

func (p *poster) postReply(ctx context.Context, k kept, m *message, through int) error {
	return p.post(ctx, k, m, through, func(card *v1alpha1.Card, _ string) { card.Told = through })
}

var errCardChanged = errors.New("the card was changed by another replica")

// post stores the intent first, since Slack has no idempotency key.
func (p *poster) post(ctx context.Context, k kept, m *message, through int, posted func(card *v1alpha1.Card, timestamp string)) error {
	err := k.record(ctx, func(card *v1alpha1.Card) error {
		if !apiequality.Semantic.DeepEqual(*card, k.Card) {
			return errCardChanged
		}
		card.PostingSince = &metav1.Time{Time: p.now()}
		return nil
	})
	if err != nil {
		return err
	}
	// A shutdown lets the post finish and be recorded, and a leader that has been replaced makes none.
	ctx, cancel, err := p.fenced(ctx)
	if err != nil {
		return err
	}
	defer cancel()

	options := append(m.options(), slack.MsgOptionMetadata(mark{k.id, through}.metadata()), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
	if through > 0 {
		options = append(options, slack.MsgOptionTS(k.Timestamp))
	}
	if m.loud {
		options = append(options, slack.MsgOptionBroadcast())
	}
	_, timestamp, postErr := p.api.PostMessageContext(ctx, p.id, options...)
	if postErr == nil && timestamp == "" {
		postErr = errNotSlack
	}
	if postErr != nil && !surelyRefused(postErr) && !sendonce.NeverSent(postErr) {
		return postErr
	}
	return errors.Join(postErr, k.record(ctx, func(card *v1alpha1.Card) error {
		card.PostingSince = nil
		if postErr == nil {
			posted(card, timestamp)
		}
		return nil
	}))
}

// surelyRefused reports whether Slack answered, and did nothing.
func surelyRefused(err error) bool {
	switch errorCode(err) {
	case "":
		_, limited := errors.AsType[*slack.RateLimitedError](err)
		return limited
	case "internal_error", "fatal_error", "request_timeout", "service_unavailable":
		return false
	}
	return true
}

func (p *poster) edit(ctx context.Context, k kept, m *message) error {
	_, _, _, err := p.api.UpdateMessageContext(ctx, p.id, k.Timestamp, m.options()...)
	// A message that someone has deleted, or that the workspace no longer lets the bot edit, is posted anew.
	if slices.Contains([]string{"message_not_found", "edit_window_closed", "cant_update_message"}, errorCode(err)) {
		return k.forget(ctx)
	}
	if err != nil {
		return err
	}
	return k.record(ctx, func(card *v1alpha1.Card) error {
		card.Content = m.hash()
		return nil
	})
}

// link learns the message's address, for tickets and lists.
func (p *poster) link(ctx context.Context, k kept) error {
	address, err := p.api.GetPermalinkContext(ctx, &slack.PermalinkParameters{Channel: p.id, Ts: k.Timestamp})
	if errorCode(err) == "message_not_found" {
		return k.forget(ctx)
	}
	if address == "" {
		return cmp.Or(err, errNotSlack)
	}
	return k.record(ctx, func(card *v1alpha1.Card) error {
		card.Link = address
		return nil
	})
}
