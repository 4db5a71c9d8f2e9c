package remediate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Policy says what may be changed, where, how often and with whose approval. With the zero value the bot changes nothing.
type Policy struct {
	Approvers      []Approver              `json:"approvers"`
	ApprovalExpiry *metav1.Duration        `json:"approvalExpiry"`
	Paused         bool                    `json:"paused"`
	Allow          Allowlists              `json:"allow"`
	Actions        map[string]ActionPolicy `json:"actions"`
	// DryRun takes every change through the guards, says what it would have written, and writes nothing.
	DryRun bool `json:"dryRun"`
	// QuotaContact is the email address that Google answers a quota request to.
	QuotaContact string `json:"quotaContact"`
	// TeamApprovers returns the approvers of the team that owns a namespace. It is nil where no team has any.
	TeamApprovers func(cluster, namespace string) []Approver `json:"-"`
	// TeamClusters names the clusters in which a team has approvers.
	TeamClusters []string `json:"-"`
}

// ActionPolicy is the policy of one action. What it leaves out has a default.
type ActionPolicy struct {
	Mode Mode `json:"mode"`
	// Approvers replace the policy's own for this action.
	Approvers []Approver `json:"approvers"`
	// Approvals is how many different people must approve.
	Approvals *int `json:"approvals"`
	// ApprovalExpiry replaces the policy's own for this action.
	ApprovalExpiry *metav1.Duration `json:"approvalExpiry"`
	// Clusters and Namespaces limit the action to workloads there. Left out, they do not limit it.
	Clusters     []string         `json:"clusters"`
	Namespaces   []string         `json:"namespaces"`
	HourlyBudget *int             `json:"hourlyBudget"`
	Cooldown     *metav1.Duration `json:"cooldown"`
	VerifyWithin *metav1.Duration `json:"verifyWithin"`
	// HoldFor bounds how long past its first deadline something may be held.
	HoldFor *metav1.Duration `json:"holdFor"`
	// Ceilings bound a raise, by the name of the field that it changes.
	Ceilings map[string]int64 `json:"ceilings"`
}

// Mode says whether an action runs, and whether it needs a person.
type Mode string

// The modes.
const (
	Off     Mode = "off"
	Approve Mode = "approve"
	Auto    Mode = "auto"
)

const (
	defaultApprovalExpiry = 15 * time.Minute
	defaultHourlyBudget   = 5
	// A timeout of five minutes takes 24 holds an hour.
	defaultHoldBudget = 240
	defaultCooldown   = 10 * time.Minute
	// defaultHoldFor is how long past the first deadline holds may go on.
	defaultHoldFor = time.Hour
)

// settings are an action's traits and its policy, with the defaults filled in.
type settings struct {
	action.Traits
	action.Limits
	// holds is set for an action.Holder.
	holds                bool
	mode                 Mode
	approvers            []Approver
	approvals            int
	approvalExpiry       time.Duration
	clusters, namespaces []string
	hourlyBudget         int
	cooldown             time.Duration
}

func (p *Policy) settingsOf(a action.Action) settings {
	s := settings{
		Traits: a.Traits(), holds: isHold(a), mode: Approve, approvers: p.Approvers, hourlyBudget: defaultHourlyBudget,
		cooldown: defaultCooldown,
	}
	own := p.Actions[s.Name]
	if s.OptIn {
		s.mode = Off
	}
	if s.holds {
		s.hourlyBudget, s.HoldFor = defaultHoldBudget, defaultHoldFor
	}
	if s.NoCooldown {
		s.cooldown = 0
	}
	if own.Approvers != nil {
		s.approvers = own.Approvers
	}
	s.mode = cmp.Or(own.Mode, s.mode)
	s.approvals = ptr.Deref(own.Approvals, 1)
	s.approvalExpiry = durationOr(own.ApprovalExpiry, durationOr(p.ApprovalExpiry, defaultApprovalExpiry))
	s.clusters, s.namespaces, s.Ceilings = own.Clusters, own.Namespaces, own.Ceilings
	s.hourlyBudget = ptr.Deref(own.HourlyBudget, s.hourlyBudget)
	s.cooldown = durationOr(own.Cooldown, s.cooldown)
	s.HoldFor = durationOr(own.HoldFor, s.HoldFor)
	s.VerifyWithin = durationOr(own.VerifyWithin, s.VerifyWithin)
	return s
}

func durationOr(given *metav1.Duration, fallback time.Duration) time.Duration {
	return ptr.Deref(given, metav1.Duration{Duration: fallback}).Duration
}

// IsAuto reports whether the named action runs without a person.
func (p *Policy) IsAuto(actionName string) bool {
	a := actions.named(actionName)
	return a != nil && p.settingsOf(a).mode == Auto
}

// Validate returns the first mistake, starting with the name of its field.
func (p *Policy) Validate(clusters []string) error {
	if durationOr(p.ApprovalExpiry, defaultApprovalExpiry) <= 0 {
		return errors.New("approvalExpiry: must be above zero")
	}
	for _, a := range newActions(p) {
		if configured, hasSettings := a.(action.Configured); hasSettings {
			if err := configured.Validate(); err != nil {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Actions)) {
		a := actions.named(name)
		if a == nil {
			return fmt.Errorf("actions.%s: no such action; there are %s", name, strings.Join(ActionNames(), ", "))
		}
		if err := p.settingsOf(a).validate(clusters); err != nil {
			return fmt.Errorf("actions.%s.%w", name, err)
		}
	}
	return nil
}

func (s settings) validate(clusters []string) error {
	for _, cluster := range s.clusters {
		if !slices.Contains(clusters, cluster) {
			return fmt.Errorf("clusters: no cluster is named %q", cluster)
		}
	}
	listed := sets.New[v1alpha1.Principal]()
	for _, approver := range s.approvers {
		listed.Insert(approver.Principal)
	}
	people := len(largestOfOneProvider(listed))
	tooFewPeople := s.approvals > max(1, people) && !slices.ContainsFunc(s.approvers, func(approver Approver) bool { return approver.IsGroup })
	switch {
	case s.mode != Off && s.mode != Approve && s.mode != Auto:
		return fmt.Errorf("mode: %q is not off, approve or auto", s.mode)
	case s.mode == Auto && !s.MayAuto:
		return errors.New("mode: this action always needs a person; use approve")
	case s.NoNamespace && s.namespaces != nil:
		return errors.New("namespaces: what this action changes is in no namespace; limit it with clusters and policy.allow")
	case s.holds != (s.HoldFor > 0):
		return errors.New("holdFor: must be above zero, and is only for an action that buys time")
	case s.mode == Auto && !s.NoNamespace && len(s.namespaces) == 0:
		return errors.New("namespaces: auto needs the list of namespaces that it may act for")
	case s.mode == Auto && s.Raises && len(s.Ceilings) == 0:
		return errors.New("ceilings: auto needs a ceiling for what it raises")
	case !s.Raises && len(s.Ceilings) > 0:
		return errors.New("ceilings: this action raises nothing")
	case s.approvals < 1 || tooFewPeople:
		return fmt.Errorf("approvals: must be at least 1, and no more than the %s listed; Slack's and Kubernetes' do not add up",
			text.Count(people, "different approver"))
	case s.approvalExpiry <= 0:
		return errors.New("approvalExpiry: must be above zero")
	case s.hourlyBudget < 1:
		return errors.New("hourlyBudget: must be at least 1; to stop the action, set its mode to off")
	case s.cooldown < 0:
		return errors.New("cooldown: must not be negative")
	case s.VerifyWithin <= 0:
		return errors.New("verifyWithin: must be above zero")
	}
	return nil
}

// ModeOf returns the mode of one of ActionNames, with its default filled in.
func (p *Policy) ModeOf(actionName string) Mode { return p.settingsOf(actions.named(actionName)).mode }

// EnabledIn lists the actions that the bot could run in the cluster:
// those that are on there, and that either have an approver or run automatically.
func (p *Policy) EnabledIn(cluster string) []string {
	return slices.DeleteFunc(ActionNames(), func(name string) bool {
		s := p.settingsOf(actions.named(name))
		inScope := s.clusters == nil || slices.Contains(s.clusters, cluster)
		teamCanApprove := s.TargetsNamespace && p.Actions[name].Approvers == nil && slices.Contains(p.TeamClusters, cluster)
		nobodyCanApprove := s.mode == Approve && len(s.approvers) == 0 && !teamCanApprove
		return !inScope || s.mode == Off || nobodyCanApprove
	})
}
