package action

import (
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Limits are the bounds that the policy sets for one action. The executor enforces them; Propose plans within them.
type Limits struct {
	// Ceilings bound a raise, by the name of the field.
	Ceilings map[string]int64
	// HoldFor is how long past its first deadline something may be held.
	HoldFor time.Duration
}

// Ceiling returns the most that a field may become: what is configured, or else twice its value before any change.
func (l Limits) Ceiling(field string, first int64) int64 {
	if ceiling, configured := l.Ceilings[field]; configured {
		return ceiling
	}
	return 2 * first
}

// Proposal is an action's answer to a finding. The zero value means that the action does not apply.
type Proposal struct {
	Fix *Fix
	// Withheld is a sentence on why the fix would not work.
	Withheld text.Text
	// Form is set where a person may choose the values.
	Form *v1alpha1.Form
}

// Withhold returns the proposal that offers no fix, and says why.
func Withhold(format string, args ...any) Proposal {
	return Proposal{Withheld: text.Sprintf(format, args...)}
}

// Fix is a change that an action found to work. The action's name, the cluster and the finding are filled in for it.
type Fix struct {
	v1alpha1.Offer
	Params Params
	// Gaps is what the check depends on and could not see. A fix with any cannot run.
	Gaps []diagnose.Gap
	// Simulation is what the fix would do for the pending pods. It is empty where the action places none, or cannot tell.
	Simulation scheduling.Simulation
}

// Params are a fix's values in the JSON output. Each action has its own struct, which embeds ParamsMarker.
type Params interface{ isParams() }

// ParamsMarker makes the struct that embeds it a Params.
type ParamsMarker struct{}

func (ParamsMarker) isParams() {}

// MaxExpectedPods bounds Expectation.Pods, and so the size of a receipt.
const MaxExpectedPods = 20

// GapsOf returns what look could not see.
func GapsOf(facts *diagnose.Facts, look func(*diagnose.Facts)) []diagnose.Gap {
	return facts.WhatIfOnSameCluster(func(*diagnose.Facts) {}, look)
}

// OthersComeFirst is the reason to withhold the named action from a team whose pods are not first in the queue.
func OthersComeFirst(name string) text.Text {
	return text.Sprintf("Other teams' pods wait for the same change (%s), and would take the room first.", name)
}
