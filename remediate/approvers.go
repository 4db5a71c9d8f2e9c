package remediate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Approver is a person who may approve, or a group whose members may. In JSON it is its principal alone:
// only the provider can tell a group from a person, so whoever loads the policy sets IsGroup.
type Approver struct {
	v1alpha1.Principal
	IsGroup bool `json:"-"`
}

// Groups says who is in a group.
type Groups interface {
	// InGroup is false for a deactivated account, and for a group or a user of another provider.
	InGroup(ctx context.Context, group, user v1alpha1.Principal) (bool, error)
}

// ErrNotApprover is worded to be shown to the person who tried to approve.
var ErrNotApprover = errors.New("you are not listed as an approver of this fix")

// NotApproverError refuses someone who is not among the approvers, and says who is.
type NotApproverError struct {
	Err       error
	Approvers []Approver
}

func (e NotApproverError) Error() string { return e.Err.Error() }
func (e NotApproverError) Unwrap() error { return e.Err }

// Approver returns the group that lets the user approve the plan, or the zero Principal if they are listed themselves.
// After any error they may not: it is ErrNotApprover, or says which group could not be read.
func (p *Policy) Approver(ctx context.Context, groups Groups, user v1alpha1.Principal, plan v1alpha1.Plan) (group v1alpha1.Principal, err error) {
	return listedAs(ctx, groups, user, p.ApproversOf(plan))
}

// ApproversOf returns who may approve the plan: the action's approvers and, for a change inside a namespace, that team's.
// An action that lists its own approvers is left to those alone. A plan with no action is advice, for a pull request.
func (p *Policy) ApproversOf(plan v1alpha1.Plan) []Approver {
	approvers := p.Approvers
	if a := actions.named(plan.Action); a != nil {
		approvers = p.settingsOf(a).approvers
	} else if plan.Action != "" {
		return nil
	}
	if p.TeamApprovers == nil ||
		p.Actions[plan.Action].Approvers != nil || // guard: an action's own approvers
		plan.Target.Namespace == "" { // guard: team approver inside its namespaces
		return approvers
	}
	return slices.Concat(approvers, p.TeamApprovers(plan.Cluster, plan.Target.Namespace))
}

// AllApprovers returns everyone whom the policy or any of its actions lists, perhaps more than once.
func (p *Policy) AllApprovers() []Approver {
	approvers := slices.Clone(p.Approvers)
	for _, own := range p.Actions {
		approvers = append(approvers, own.Approvers...)
	}
	return approvers
}

// ApproverOfAny is Approver for any action at all. A team's approvers do not count, since their say ends at its namespaces.
func (p *Policy) ApproverOfAny(ctx context.Context, groups Groups, user v1alpha1.Principal) error {
	approvers := sets.New[Approver]()
	for _, a := range actions {
		approvers.Insert(p.settingsOf(a).approvers...)
	}
	byPrincipal := func(a, b Approver) int { return a.Compare(b.Principal) }
	_, err := listedAs(ctx, groups, user, slices.SortedFunc(maps.Keys(approvers), byPrincipal))
	return err
}

func listedAs(ctx context.Context, groups Groups, user v1alpha1.Principal, approvers []Approver) (v1alpha1.Principal, error) {
	if slices.Contains(approvers, Approver{Principal: user}) { // guard: listed approver
		return v1alpha1.Principal{}, nil
	}
	var refusal error = NotApproverError{ErrNotApprover, approvers}
	for _, group := range approvers {
		if !group.IsGroup || groups == nil {
			continue
		}
		member, err := groups.InGroup(ctx, group.Principal, user)
		if err != nil { // guard: unreadable group
			refusal = fmt.Errorf("cannot tell who is in user group %s, so nobody in it can approve now: %w", group, err)
		} else if member { // guard: group membership
			return group.Principal, nil
		}
	}
	return v1alpha1.Principal{}, refusal
}

// currentApprovals drops the approvals of people who are no longer approvers.
func (p *Policy) currentApprovals(
	ctx context.Context, groups Groups, plan v1alpha1.Plan, given []v1alpha1.Approval,
) (current []v1alpha1.Approval, err error) {
	for _, approval := range given {
		approval.Group, err = p.Approver(ctx, groups, approval.User, plan)
		switch {
		case err == nil:
			current = append(current, approval)
		case !errors.Is(err, ErrNotApprover):
			return nil, err
		}
	}
	return current, nil
}

// Consent says who authorized a change. Exactly one field is set.
type Consent struct {
	Approvals []v1alpha1.Approval
	// Operator is someone at the command line, who has confirmed the plan and writes with their own credentials.
	Operator v1alpha1.Principal
	Auto     bool
	// Planned holds those who approved a temporary change, and with it the undo that is now asked for.
	Planned []v1alpha1.Principal
}

// ByAuto reports whether the change was made automatically, with no person's approval.
func ByAuto(receipt *v1alpha1.Receipt) bool {
	return slices.Equal(receipt.By, []v1alpha1.Principal{v1alpha1.AutoPolicy})
}

// Approved is the second step of the guarded path. It returns who has agreed to this exact plan, if they are enough.
// It trusts the group recorded in each approval, so the executor looks that up again first.
func (p *Policy) Approved(offer *v1alpha1.Offer, consent Consent, now time.Time) (by []v1alpha1.Principal, err error) {
	a := actions.forPlan(offer.Plan)
	if a == nil {
		return nil, refuse(NotAllowed, "there is no action %q", offer.Plan.Action)
	}
	s := p.settingsOf(a)
	switch {
	case !consent.Operator.IsZero():
		return []v1alpha1.Principal{consent.Operator}, nil
	case len(consent.Planned) > 0 && offer.Undoes != "": // guard: a planned undo is no fix
		// The executor checks against the journal that this undo was planned.
		return consent.Planned, nil
	case consent.Auto && offer.MakesRoom(): // guard: auto and low headroom
		return nil, refuse(NotApproved, "nothing is stuck yet, so a person has to approve it")
	case consent.Auto && offer.Owner != nil: // guard: auto and another tool's target
		return nil, refuse(NotApproved, "auto leaves alone what %s manages", offer.Owner.Tool)
	case consent.Auto && s.mode == Auto && // guard: auto is granted
		s.MayAuto && offer.Undoes == "":
		return []v1alpha1.Principal{v1alpha1.AutoPolicy}, nil
	}
	people := sets.New[v1alpha1.Principal]()
	for _, approval := range consent.Approvals {
		if approval.PlanHash == offer.Plan.Hash() && // guard: approval of this plan
			p.WhyLapsed(approval, offer.Plan, now) == "" {
			people.Insert(approval.User)
		}
	}
	people = largestOfOneProvider(people)
	if len(people) < s.approvals { // guard: enough approvals
		return nil, refuse(NotApproved, "it has %d of the %s that it needs", len(people), text.Count(s.approvals, "approval"))
	}
	return slices.SortedFunc(maps.Keys(people), v1alpha1.Principal.Compare), nil
}

// largestOfOneProvider returns the most people who are known to differ. A Slack user and a Kubernetes user may be one person.
func largestOfOneProvider(people sets.Set[v1alpha1.Principal]) (largest sets.Set[v1alpha1.Principal]) {
	for _, person := range slices.SortedFunc(maps.Keys(people), v1alpha1.Principal.Compare) {
		alike := sets.New[v1alpha1.Principal]()
		for other := range people {
			if other.Provider == person.Provider { // guard: approvals of one provider
				alike.Insert(other)
			}
		}
		if len(alike) > len(largest) {
			largest = alike
		}
	}
	return largest
}

// maxClockSkew is how far ahead of now an approval may be dated. Any later, it would outlive its expiry.
const maxClockSkew = time.Minute

// WhyLapsed says why an approval of the plan no longer counts, or returns "".
func (p *Policy) WhyLapsed(approval v1alpha1.Approval, plan v1alpha1.Plan, now time.Time) string {
	a := actions.named(plan.Action)
	if a == nil {
		return "there is no such action"
	}
	s, approvers, age := p.settingsOf(a), p.ApproversOf(plan), now.Sub(approval.At.Time)
	listed := slices.Contains(approvers, Approver{Principal: approval.User}) ||
		slices.Contains(approvers, Approver{Principal: approval.Group, IsGroup: true})
	switch {
	case age >= s.approvalExpiry: // guard: expiry
		return "it has expired"
	case age < -maxClockSkew: // guard: approval from the future
		return "it is dated in the future"
	case !listed:
		return "the person who gave it is no longer an approver"
	}
	return ""
}
