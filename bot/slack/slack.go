// Package slack keeps a card for each incident in the channels that it is routed to, and takes clicks and /diagnose over Socket Mode.
package slack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/slack-go/slack"
	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/internal/sendonce"
)

// Settings say how to reach Slack.
type Settings struct {
	BotToken, AppToken string
	// APIURL is empty for Slack's own.
	APIURL string
	Access Access
}

// Notifier implements bot.Notifier.
type Notifier struct {
	api    *slack.Client
	http   *http.Client
	access Access
	log    *zap.Logger
	edits  *gate
	self   atomic.Pointer[slack.AuthTestResponse]
}

const callTimeout = 15 * time.Second

// New opens no connection.
func New(settings Settings, log *zap.Logger) *Notifier {
	client := sendonce.Client(callTimeout)
	options := []slack.Option{slack.OptionAppLevelToken(settings.AppToken), slack.OptionHTTPClient(client)}
	if settings.APIURL != "" {
		options = append(options, slack.OptionAPIURL(settings.APIURL))
	}
	return &Notifier{api: slack.New(settings.BotToken, options...), http: client, access: settings.Access, log: log, edits: newEditGate()}
}

// CheckToken fails if Slack rejects the bot token. An outage is no failure: messages wait for it to end.
func (n *Notifier) CheckToken(ctx context.Context) error {
	_, err := n.identity(ctx)
	if code := errorCode(err); rejectsToken(code) {
		return fmt.Errorf("the bot token was rejected by Slack (%s); copy the xoxb- token from the app's OAuth & Permissions page", code)
	}
	if err != nil {
		n.log.Warn("cannot reach Slack; messages will wait", zap.Error(err))
	}
	return nil
}

// identity returns the bot's own ids and its workspace's.
func (n *Notifier) identity(ctx context.Context) (*slack.AuthTestResponse, error) {
	if self := n.self.Load(); self != nil {
		return self, nil
	}
	self, err := n.api.AuthTestContext(ctx)
	if err != nil {
		return nil, err
	}
	if self.TeamID == "" || self.BotID == "" {
		return nil, errNotSlack
	}
	n.self.Store(self)
	return self, nil
}

// errNotSlack is a 200 that is neither a yes nor a no, which the client takes for a yes.
var errNotSlack = errors.New("the answer was not Slack's; check for a proxy in the way")

// errorCode returns the code with which Slack refused a call, or "".
func errorCode(err error) string {
	refusal, _ := errors.AsType[slack.SlackErrorResponse](err)
	return refusal.Err
}

func rejectsToken(code string) bool {
	switch code {
	case "invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type":
		return true
	}
	return false
}

func closedChannel(code string) bool {
	return code == "not_in_channel" || code == "channel_not_found" || code == "is_archived"
}

// explain adds the next step to the refusals that a person has to mend.
func explain(channel string, err error) error {
	switch code := errorCode(err); {
	case closedChannel(code):
		return fmt.Errorf("cannot post to Slack channel %s (%w); check its id, and type /invite @Unstick there", channel, err)
	case code == "missing_scope":
		return fmt.Errorf("the Slack app lacks a scope (%w); install it again from deploy/slack-manifest.yaml", err)
	}
	return err
}
