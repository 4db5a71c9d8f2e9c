package v1alpha1

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Routing is one route that an incident takes, and the namespaces that put it there.
type Routing struct {
	Route string `json:"route"`
	// Namespaces is empty where nothing that is stuck lies in one.
	Namespaces []string `json:"namespaces,omitempty"`
}

// Alert is how an incident stands on one route. Nothing in it bears on another route.
type Alert struct {
	Route string `json:"route"`
	// OpenedAt is when the incident came to the route, or last came back.
	// +optional
	OpenedAt metav1.Time `json:"openedAt,omitzero"`
	// LeftAt is set while the cause blocks only other routes' workloads, and EndedAt once that has lasted.
	LeftAt  *metav1.Time `json:"leftAt,omitempty"`
	EndedAt *metav1.Time `json:"endedAt,omitempty"`
	// Severity is the highest that the route's own workloads have had since OpenedAt.
	Severity Severity `json:"severity,omitempty"`
	// Blocked counts the route's stuck objects.
	Blocked int `json:"blocked,omitempty"`
	// Workloads holds a short hash for each of their workloads. It is empty if they are too many.
	Workloads []string `json:"workloads,omitempty"`
	// +optional
	Told Told `json:"told,omitzero"`

	Grouping     Grouping         `json:"grouping,omitempty"`
	Acknowledged *Acknowledgement `json:"acknowledged,omitempty"`
	Snooze       *Snooze          `json:"snooze,omitempty"`
	// Reminded is set once the route has had its reminder of what it was last told.
	Reminded bool `json:"reminded,omitempty"`
	// Returns holds the last few times at which the problem came back.
	Returns []metav1.Time `json:"returns,omitempty"`
	// Flapping is set while it comes back so often that it is kept open, and its returns are not announced.
	Flapping bool `json:"flapping,omitempty"`
	// SharesTicket is set where a ticket that was opened under another route's name serves this one too.
	SharesTicket bool `json:"sharesTicket,omitempty"`
}

// Told is how far a problem reached when a route was last notified of it.
type Told struct {
	// +optional
	At      metav1.Time `json:"at,omitzero"`
	Blocked int         `json:"blocked,omitempty"`
	// Namespaces holds a short hash for each. It is empty if they are too many.
	Namespaces []string `json:"namespaces,omitempty"`
}

// Grouping is why an alert is in a digest, and has no card until someone asks for one.
type Grouping string

// The groupings.
const (
	// GroupedInStorm means that it opened among many on its route. It gets no automatic ticket either.
	GroupedInStorm Grouping = "Storm"
	// GroupedInBacklog means that too many of the route's cards were waiting to be posted. Only the channel is affected.
	GroupedInBacklog Grouping = "Backlog"
)

// Acknowledgement is a person's word that they are on it.
type Acknowledgement struct {
	User Principal   `json:"user"`
	At   metav1.Time `json:"at"`
}

// Snooze is a person's wish to hear nothing for a while. It is removed when its time is up, or the problem outgrows it.
type Snooze struct {
	User  Principal   `json:"user"`
	At    metav1.Time `json:"at"`
	Until metav1.Time `json:"until"`
	// Blocked and Workloads are the alert's, as its author saw it.
	Blocked   int      `json:"blocked,omitempty"`
	Workloads []string `json:"workloads,omitempty"`
}

// Grouped reports whether a digest stands in for the card.
func (a Alert) Grouped() bool { return a.Grouping != "" }

// AlertOf returns the route's alert, or nil.
func (p *Progress) AlertOf(route string) *Alert {
	if i := slices.IndexFunc(p.Alerts, func(alert Alert) bool { return alert.Route == route }); i >= 0 {
		return &p.Alerts[i]
	}
	return nil
}

// AnyAlert reports whether the condition holds on a route that the incident takes now.
func (p *Progress) AnyAlert(holds func(Alert) bool) bool {
	return slices.ContainsFunc(p.Alerts, func(alert Alert) bool { return alert.LeftAt == nil && holds(alert) })
}

// CombinedAlert sums up the alerts, for a message that serves all their routes.
// It is grouped, acknowledged or snoozed only if each of them is, so that one route never silences another.
func (p *Progress) CombinedAlert() Alert {
	alerts := p.Alerts
	if len(alerts) > 1 {
		alerts = slices.DeleteFunc(slices.Clone(alerts), func(alert Alert) bool { return alert.LeftAt != nil })
	}
	if len(alerts) == 0 {
		return Alert{}
	}
	all := alerts[0]
	for _, alert := range alerts[1:] {
		all.Severity, all.Blocked, all.Flapping = all.Severity.Max(alert.Severity), all.Blocked+alert.Blocked, all.Flapping || alert.Flapping
		if !alert.Grouped() {
			all.Grouping = ""
		}
		if alert.Acknowledged == nil {
			all.Acknowledged = nil
		}
		if alert.Snooze == nil || all.Snooze != nil && alert.Snooze.Until.Before(&all.Snooze.Until) {
			all.Snooze = alert.Snooze
		}
	}
	return all
}

// ShortHash stands for a name where only its identity is needed. It takes little room, and shows nothing to another team.
func ShortHash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// WorkloadHash is the same for all of a namespace's Jobs, and for all its pods with no owner, since each run has a new name.
func WorkloadHash(workload state.Ref) string {
	if workload.Kind == state.Jobs.Name || workload.Kind == state.Pods.Name {
		workload.Name = ""
	}
	return ShortHash(workload.Kind, workload.Namespace, workload.Name)
}

// maxHashes bounds each list of hashes in an alert.
const maxHashes = 100

// HashList returns hashes as an alert stores them: sorted, each once, and none if they are too many.
func HashList(hashes []string) []string {
	hashes = slices.Compact(slices.SortedFunc(slices.Values(hashes), cmp.Compare))
	if len(hashes) > maxHashes {
		return nil
	}
	return hashes
}
