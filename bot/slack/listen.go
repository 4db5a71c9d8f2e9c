package slack

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot"
)

const (
	// ackWithin is how long a click may wait for its approval to be stored. Slack allows 3 s.
	ackWithin      = time.Second
	reconnectAfter = 5 * time.Second
)

// listen keeps a Socket Mode connection until the context ends. It fails only if Slack rejects the app token.
func (n *Notifier) listen(ctx context.Context, b *bot.Bot) error {
	d := &desk{Notifier: n, bot: b}
	for ctx.Err() == nil {
		err := d.listenOnce(ctx)
		if code := errorCode(err); rejectsToken(code) {
			return appTokenRejected(code)
		}
		if ctx.Err() == nil {
			n.log.Warn("lost the connection to Slack", zap.Error(err))
		}
		select {
		case <-time.After(reconnectAfter):
		case <-ctx.Done():
		}
	}
	return nil
}

func (d *desk) listenOnce(ctx context.Context) error {
	var handling sync.WaitGroup
	defer handling.Wait()
	connection, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)

	socket := socketmode.New(d.api)
	handling.Go(func() { hangUp(socket.RunContext(connection)) })
	for {
		select {
		case <-connection.Done():
			return context.Cause(connection)
		case event := <-socket.Events:
			// The client would retry some rejected tokens for ever.
			if failure, ok := event.Data.(*slack.ConnectionErrorEvent); ok && rejectsToken(errorCode(failure.ErrorObj)) {
				return failure.ErrorObj
			}
			handling.Go(func() { d.handle(ctx, socket, event) })
		}
	}
}

// handle acknowledges every envelope, whether or not it is understood.
func (d *desk) handle(ctx context.Context, socket *socketmode.Client, event socketmode.Event) {
	var once sync.Once
	ackWith := func(payload any) {
		if id := envelopeID(event); id != "" {
			once.Do(func() {
				if err := socket.AckCtx(ctx, id, payload); err != nil && ctx.Err() == nil {
					d.log.Warn("cannot acknowledge to Slack", zap.Error(err))
				}
			})
		}
	}
	ack := func() { ackWith(nil) }
	defer ack()
	work, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	// Work that runs out of time, or meets a shutdown, still owes its answer. The HTTP client bounds that call.
	answering := context.WithoutCancel(ctx)

	var err error
	switch data := event.Data.(type) {
	case slack.InteractionCallback:
		if data.Type == slack.InteractionTypeViewSubmission {
			defer time.AfterFunc(submitWithin+ackWithin/2, ack).Stop()
			if objections := d.submit(work, &data); objections != nil {
				ackWith(objections)
			}
			return
		}
		defer time.AfterFunc(ackWithin, ack).Stop()
		reply := d.click(work, &data)
		ack()
		if reply != nil {
			err = d.reply(answering, data.ResponseURL, reply)
		}
	case slack.SlashCommand:
		ack()
		err = d.reply(answering, data.ResponseURL, d.command(work, &data).private())
	case *slack.ConnectionErrorEvent:
		d.log.Warn("cannot connect to Slack", zap.Error(data.ErrorObj))
	case *socketmode.ConnectedEvent:
		d.log.Info("connected to Slack")
	}
	if err != nil {
		d.log.Warn("cannot reply in Slack", zap.Error(err))
	}
}

func envelopeID(event socketmode.Event) string {
	if unparsed, ok := event.Data.(*socketmode.ErrorBadMessage); ok {
		var request socketmode.Request
		_ = json.Unmarshal(unparsed.Message, &request) // What has no id needs no answer.
		return request.EnvelopeID
	}
	if event.Request == nil {
		return ""
	}
	return event.Request.EnvelopeID
}

// reply answers a command or a click. This works in a channel that the bot is not in, too.
func (n *Notifier) reply(ctx context.Context, responseURL string, reply *slack.WebhookMessage) error {
	err := slack.PostWebhookCustomHTTPContext(ctx, responseURL, n.http, reply)
	// The address lets anyone post as the bot, and must stay out of the log.
	if transport, is := errors.AsType[*url.Error](err); is {
		return transport.Err
	}
	return err
}
