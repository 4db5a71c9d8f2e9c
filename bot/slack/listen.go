package slack

import (
	"context"
	"errors"
	"time"

	"github.com/slack-go/slack"
	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Slack allows 3 s to acknowledge an envelope.
const (
	// ackWithin is how long a press may wait for its approval to be stored.
	ackWithin = time.Second
	// submitWithin is how long a form may take to store. Its errors travel in the acknowledgement.
	submitWithin = 2 * time.Second
)

// commandHandler decodes what people type and press in Slack, passes it to package command, and sends back the result.
type commandHandler struct {
	*App
	commands *command.Handler
}

// handle answers one command, form or press.
func (h commandHandler) handle(ctx context.Context, envelope client.Envelope) {
	ack := func() { envelope.Ack(nil) }
	work, cancel := context.WithTimeout(ctx, 2*client.CallTimeout)
	defer cancel()

	switch typed, callback := envelope.Command, envelope.Interaction; {
	case typed != nil:
		ack()
		caller := h.caller(work, typed.UserID, typed.TeamID, typed.ChannelID)
		h.respond(ctx, typed.ResponseURL, blocks.Reply(h.commands.Run(work, caller, blocks.AsTyped(typed.Text))))
	case callback.Type == slack.InteractionTypeViewSubmission:
		defer time.AfterFunc(submitWithin+ackWithin/2, ack).Stop()
		if errs := h.submit(work, callback); errs != nil {
			envelope.Ack(errs)
		}
	case callback.Type == slack.InteractionTypeBlockActions && len(callback.ActionCallback.BlockActions) > 0:
		defer time.AfterFunc(ackWithin, ack).Stop()
		reply := h.press(work, callback)
		ack()
		if reply != nil {
			h.respond(ctx, callback.ResponseURL, reply)
		}
	}
}

// caller takes the person's own team, not the payload's, which is the app's side of a shared channel.
func (h commandHandler) caller(ctx context.Context, user, team, channel string) command.Caller {
	return command.Caller{
		Principal: client.Principal(user), Channel: v1alpha1.SlackChannel(channel), Rejected: h.people.CheckWorkspace(ctx, user, team),
	}
}

// press returns what to tell the person, if anything.
func (h commandHandler) press(ctx context.Context, callback *slack.InteractionCallback) *slack.WebhookMessage {
	request := blocks.Decode(callback.ActionCallback.BlockActions[0])
	if _, openedBySlack := request.(grammar.OpenLink); openedBySlack {
		return nil
	}
	response := h.commands.Press(ctx, h.caller(ctx, callback.User.ID, callback.User.TeamID, callback.Channel.ID), request)
	switch {
	case response.Details != nil:
		return h.openModal(ctx, callback.TriggerID, blocks.DetailsModal(response.Details), "the details could not be opened; press Details again")
	case response.Form != nil:
		return h.openModal(ctx, callback.TriggerID, blocks.FormModal(response.Form), "the editor could not be opened; press Edit again")
	case response.Answer == nil:
		return nil
	}
	reply := blocks.Reply(response.Answer)
	reply.ReplaceOriginal = response.Replaces && callback.Container.IsEphemeral
	return reply
}

// openModal must be called within the 3 s that a trigger lasts. It returns a reply only if it fails.
func (h commandHandler) openModal(ctx context.Context, trigger string, modal slack.ModalViewRequest, failure string) *slack.WebhookMessage {
	if err := h.api.OpenModal(ctx, trigger, modal); err != nil {
		h.log.Warn("cannot open a modal in Slack", zap.String("title", modal.Title.Text), zap.Error(err))
		return blocks.Reply(command.Failure(errors.New(failure)))
	}
	return nil
}

// submit returns the errors to show in the modal, or nil to close it.
func (h commandHandler) submit(ctx context.Context, callback *slack.InteractionCallback) *slack.ViewSubmissionResponse {
	incident, choice, ok := blocks.DecodeForm(&callback.View)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, submitWithin)
	defer cancel()
	caller := h.caller(ctx, callback.User.ID, callback.User.TeamID, callback.Channel.ID)
	return blocks.FormErrors(h.commands.Submit(ctx, caller, incident, choice))
}

// respond answers even after a timeout or during a shutdown. The HTTP client bounds the call.
func (h commandHandler) respond(ctx context.Context, responseURL string, reply *slack.WebhookMessage) {
	if err := h.api.Respond(context.WithoutCancel(ctx), responseURL, reply); err != nil {
		h.log.Warn("cannot reply in Slack", zap.Error(err))
	}
}
