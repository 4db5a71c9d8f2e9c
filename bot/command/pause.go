package command

import (
	"cmp"
	"context"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

// Pauser stops and resumes changes, for approvers only. Its errors are sentences for the person.
type Pauser interface {
	Pause(ctx context.Context, by v1alpha1.Principal, reason string) error
	// PauseAll stops holds too.
	PauseAll(ctx context.Context, by v1alpha1.Principal, reason string) error
	Resume(context.Context, v1alpha1.Principal) error
	// ResumeAuto lifts every suspension of auto, and returns them.
	ResumeAuto(context.Context, v1alpha1.Principal) ([]remediate.AutoSuspension, error)
	AutoSuspensions() []remediate.AutoSuspension
	State() store.PauseState
	// Restrictions says what keeps changes from running now, or returns "".
	Restrictions() string
	// DescribeHolds says what the pause means for each visible instance that waits on a lifecycle hook.
	DescribeHolds(notify.Visibility) []string
}

func (h *Handler) afterPauseChange(err error) *Answer {
	if err != nil {
		return Failure(err)
	}
	state := h.pauseState()
	if suspensions := h.config.Pauser.AutoSuspensions(); len(suspensions) > 0 {
		state += " Auto stays stopped for " + listSuspensions(suspensions) + ". /diagnose resume-auto lifts that."
	}
	answer := notice(state)
	// Only an approver gets this far, and approvers see everything.
	answer.add(h.aboutPause(h.config.Router.All())...)
	return answer
}

func (h *Handler) resumeAuto(ctx context.Context, by v1alpha1.Principal) *Answer {
	switch lifted, err := h.config.Pauser.ResumeAuto(ctx, by); {
	case err != nil:
		return Failure(err)
	case len(lifted) == 0:
		return notice("No fix has stopped auto. " + h.pauseState())
	default:
		return notice("Auto is no longer stopped for " + listSuspensions(lifted) + ". " + h.pauseState())
	}
}

func (h *Handler) pauseState() string {
	return cmp.Or(h.config.Pauser.Restrictions(), "Changes are not paused.")
}

// aboutPause says who paused changes, how to resume them, and what the pause means for the visible instances.
func (h *Handler) aboutPause(visibility notify.Visibility) []Block {
	const howToResume = "To resume, an approver types /diagnose resume."
	var paragraphs []Block
	switch pause := h.config.Pauser.State(); {
	case pause == remediate.PausedByPolicy:
		paragraphs = append(paragraphs, Paragraph{Text: "To resume, take policy.paused out of the configuration."})
	case !pause.By.IsZero():
		paragraphs = append(paragraphs, People{"Paused by ", []v1alpha1.Principal{pause.By}, ". " + howToResume})
	case pause.Reason != "":
		paragraphs = append(paragraphs, Paragraph{Text: howToResume})
	}
	for _, paragraph := range h.config.Pauser.DescribeHolds(visibility) {
		paragraphs = append(paragraphs, Paragraph{Text: paragraph})
	}
	return paragraphs
}

func listSuspensions(suspensions []remediate.AutoSuspension) string {
	var names []string
	for _, suspension := range suspensions {
		names = append(names, suspension.Action+" in "+suspension.Cluster+" ("+suspension.Reason+")")
	}
	return text.List(names)
}
