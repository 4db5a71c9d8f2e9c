// Package action is the contract between the executor and the actions. An action knows how to plan, make and verify
// one kind of change. Whether the change may be made is for the executor to decide.
package action

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Action is one kind of change. It may also implement the optional interfaces in this package.
// Assert each of those beside the type, as in var _ action.Patcher = Label{}: a mismatched method would be skipped silently.
type Action interface {
	Traits() Traits
	// Propose returns the fix for a finding, or why there is none, or neither if the action does not apply. It does no I/O.
	Propose(*diagnose.Facts, *diagnose.Finding, Limits) Proposal
	// Permit says why a plan is outside the action's own allowlist, or returns nil. It is asked about undos too.
	// Here and in Write, make an error that names anything of a namespace with text.Errorf, so that other teams do not see it.
	Permit(v1alpha1.Plan) error
	// Read returns the live values of the plan's fields. It returns ErrTargetGone if the target is gone.
	Read(context.Context, *Clients, v1alpha1.Plan) (Live, error)
	// Write sets the plan's fields and no others, if the target is still as it was read.
	// Its error must satisfy outcome.IsRefused only if nothing at all was changed. The clients mark their own errors that way.
	// If the API finishes the write in the background, Write returns the operation's name, and the action must be Asynchronous.
	Write(context.Context, *Clients, v1alpha1.Plan, Live) (operation string, err error)
	// Verify says whether the symptom has gone. An error means that it could not see. It does no I/O.
	Verify(*diagnose.Facts, *v1alpha1.Receipt) (Result, error)
}

// Traits are what the executor and the policy need to know of an action.
type Traits struct {
	Name string
	// TargetKinds is set where a name has an action for each cloud. It holds the kinds of the targets of this one's plans.
	TargetKinds []string
	// OptIn actions are off until the policy turns them on.
	OptIn   bool
	MayAuto bool
	// Raises is set where the changes are whole numbers that a ceiling bounds.
	Raises bool
	// NoNamespace is set where what the action is for lies in no namespace. Its own allowlist bounds it instead.
	NoNamespace bool
	// TargetsNamespace is set where what is changed lies in a namespace, so that its team may approve.
	TargetsNamespace bool
	// NoCooldown is set where each plan is about something new, though its target is the same.
	NoCooldown bool
	// Deletes is set where the target is deleted. Its cooldown then also covers a replacement that has the same name.
	Deletes bool
	// WriteOnly is set where no read shows a write, only its effect. A write that was accepted goes straight to Verify.
	WriteOnly bool
	// SettleWithin is how long a write may take to show in a read.
	SettleWithin time.Duration
	// VerifyWithin is how long the symptom may take to go.
	VerifyWithin time.Duration
}

// Clients are the means to read and change one cluster and its cloud.
type Clients struct {
	// Live reads past every cache.
	Live   gather.Gatherer
	Kube   *k8s.Client
	Clouds *gather.Clients
}

// Result is what Verify sees so far.
type Result struct {
	Fixed bool
	// Final is set when waiting longer cannot help.
	Final  bool
	Detail text.Text
}

// ChangeOf returns the plan's change to the field, or nil.
func ChangeOf(plan v1alpha1.Plan, field string) *v1alpha1.Change {
	if i := slices.IndexFunc(plan.Changes, func(change v1alpha1.Change) bool { return change.Field == field }); i >= 0 {
		return &plan.Changes[i]
	}
	return nil
}

// Number reads a plan's value. What is not set counts as 0.
func Number(value string) int64 {
	parsed, _ := strconv.ParseInt(value, 10, 64)
	return parsed
}
