// Package command serves /diagnose and the buttons on Unstick's messages: who may use them, and their answers.
//
// It knows no chat system. One passes a Handler the text that a person typed, or the Request behind a button,
// and renders the Answer that comes back.
package command

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Config is what a Handler works from.
type Config struct {
	Access    Access
	Router    notify.Router
	Clusters  []Cluster
	Incidents Incidents
	Attention Attention
	Approvals Approvals
	Pauser    Pauser
	// RequestPullRequest checks and stores a press of "Open pull request". Its error is a sentence for the person.
	RequestPullRequest func(context.Context, approval.Click) error
	// IsMember may be nil. People then see only what is routed to the channel in which they ask.
	IsMember func(ctx context.Context, channel v1alpha1.Destination, person v1alpha1.Principal) (bool, error)
	// Offers returns the fixes and undos that an incident's card shows now.
	Offers func(*v1alpha1.Incident) []v1alpha1.Offer
	// Presenter marks the fixes of a fresh diagnosis with what the policy and the pause now allow.
	Presenter func() incidents.Presenter
	// Headroom measures a snapshot of the named cluster. What the cloud has not answered by the end of the context is a gap.
	Headroom func(ctx context.Context, cluster string, snapshot *state.Cluster) headroom.Report
	// Health reports how the bot itself is doing.
	Health func() health.Status
	// KeepClosed is how long an ended incident is kept, which limits how far back a report can look.
	KeepClosed time.Duration
	// CardTimeout is how long Show card waits for the card, to answer with its link.
	CardTimeout time.Duration
	Log         *zap.Logger
	Now         func() time.Time
}

// Handler serves commands and buttons. It is safe for concurrent use.
type Handler struct {
	config Config
	shares shareStore
}

// New returns a handler.
func New(config Config) *Handler { return &Handler{config: config} }

// Caller is a person, and the channel in which they typed or pressed.
type Caller struct {
	Principal v1alpha1.Principal
	Channel   v1alpha1.Destination
	// Rejected is set where the chat system does not vouch for the person, such as a guest from another organization.
	// They are told why, and get nothing but help.
	Rejected error
}

var usage = `/diagnose                     what is stuck, worst first
/diagnose web                 anything of that name or id that a card shows
/diagnose -n shop             one namespace
/diagnose deploy/web -n shop  one ` + rules.Detectors.TargetChoices() + `
/diagnose --cluster prod      one cluster of several
/diagnose drain NODE          whether a drain would finish
/diagnose incidents           open incidents
/diagnose headroom            what runs out next
/diagnose report              the last seven days
/diagnose status              how Unstick itself is doing
/diagnose pause [REASON]      stop all changes but holds, until /diagnose resume
/diagnose pause all [REASON]  stop holds too, though instances may be lost
/diagnose resume-auto         let auto run again after a fix that did not work`

func help(intro string) *Answer {
	return &Answer{Title: intro, Blocks: []Block{Paragraph{Text: intro, Code: usage}}}
}

// Run answers the text that follows /diagnose.
func (h *Handler) Run(ctx context.Context, caller Caller, typed string) *Answer {
	query, err := grammar.Parse(typed)
	switch {
	case err != nil:
		return help("That did not work: " + err.Error() + ". Ask like this:")
	case query.Subcommand == grammar.HelpCommand:
		return help("Ask why something is stuck, or paste a kubectl command:")
	case caller.Rejected != nil:
		return Failure(caller.Rejected)
	}
	switch pauser := h.config.Pauser; query.Subcommand {
	case grammar.PauseCommand:
		return h.afterPauseChange(pauser.Pause(ctx, caller.Principal, query.Reason))
	case grammar.PauseAllCommand:
		return h.afterPauseChange(pauser.PauseAll(ctx, caller.Principal, query.Reason))
	case grammar.ResumeCommand:
		return h.afterPauseChange(pauser.Resume(ctx, caller.Principal))
	case grammar.ResumeAutoCommand:
		return h.resumeAuto(ctx, caller.Principal)
	}
	return h.query(ctx, caller, query)
}

// query serves the subcommands that change nothing.
func (h *Handler) query(ctx context.Context, caller Caller, query grammar.Query) *Answer {
	visibility, inChannel := h.visibilityOf(ctx, caller), h.config.Router.VisibleTo(caller.Channel)
	if query.ForChannel && visibility.Covers(inChannel) {
		visibility = inChannel
	}
	if visibility.Empty() {
		return h.accessDenied(visibility)
	}
	answer, shareable, err := h.dispatch(ctx, visibility, caller.Channel, query)
	if err != nil {
		return Failure(err)
	}
	if !visibility.Whole() {
		answer.add(Footnote("What is routed to other teams is left out."))
	}
	if visibility.Incomplete {
		answer.add(Footnote("The members of some channels could not be listed. If one is yours, ask there."))
	}
	if shareable && !inChannel.Empty() {
		answer.Share = h.shareButton(answer, caller, query, inChannel.Covers(visibility))
	}
	return answer
}

func (h *Handler) dispatch(
	ctx context.Context, visibility notify.Visibility, channel v1alpha1.Destination, query grammar.Query,
) (answer *Answer, shareable bool, err error) {
	switch query.Subcommand {
	case grammar.DrainCommand:
		answer, err = h.checkDrain(ctx, visibility, query)
		return answer, true, err
	case grammar.StatusCommand:
		return h.status(visibility, query), true, nil
	case grammar.HeadroomCommand:
		return h.headroom(ctx, visibility, query)
	case grammar.IncidentsCommand, grammar.ReportCommand:
		var missing *notFound
		if query.Question, missing, err = h.resolveScope(ctx, visibility, query.Question); err != nil {
			return nil, false, err
		}
		if missing != nil {
			return namespaceNotFound(missing, query), false, nil
		}
		if query.Subcommand == grammar.ReportCommand {
			return h.report(ctx, visibility, query), true, nil
		}
		return h.listIncidents(visibility, channel, query), true, nil
	}
	return h.lookUp(ctx, visibility, channel, query)
}
