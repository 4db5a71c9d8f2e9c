package diagnose

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Finding is one cause and everything that it blocks.
//
// A rule fills in Cause, Subject, Summary and what explains them. The engine adds the id and what is affected.
type Finding struct {
	ID    string `json:"id"`
	Cause Cause  `json:"cause"`
	State State  `json:"state"`
	// Severity and Impact are set by the engine.
	Severity Severity `json:"severity"`
	Impact   Impact   `json:"-"`
	// Title replaces the cause's title where that would mislead.
	Title string `json:"-"`
	// Summary is one sentence in Unstick's own words.
	Summary text.Text `json:"summary"`
	// Subject is the thing to change.
	Subject state.Ref `json:"subject"`
	// Affected holds pods, oldest first, or other objects where no pod waits.
	Affected []state.Ref `json:"affected"`
	// Workloads are the owners of what is affected. They outlast the pods.
	Workloads []state.Ref `json:"workloads"`
	// Transfers are the claims whose filling is what waits. They count among the workloads.
	Transfers []state.Ref `json:"transfers,omitempty"`
	// Since is when the oldest symptom began.
	Since   time.Time `json:"since,omitzero"`
	Details Details   `json:"facts"`
	// Deadline is set where something happens by itself if nobody acts in time.
	Deadline *Deadline `json:"deadline,omitempty"`
	// Chain leads from what a person asked for to the cause, where that takes more than one step.
	Chain []text.Text `json:"chain,omitempty"`
	// Evidence is the only place where other programs' messages may appear.
	Evidence []text.Text `json:"evidence"`
	Advice   []Advice    `json:"advice"`
	// Gaps is what the rules looked for on the way to this finding and could not see.
	Gaps []Gap `json:"-"`

	// Key tells apart two findings with one cause and subject: a resource, a label, an image. It is never message text.
	Key string `json:"-"`
	// Related holds the other objects that a person may ask about to get this finding.
	Related []state.Ref `json:"-"`
	// TransferPods are the pods that fill the Transfers.
	TransferPods []state.Ref `json:"-"`

	// relatedLists are long lists of related objects, which are shared and not copied.
	relatedLists [][]state.Ref
	// behindTransfers are the affected objects that wait only for a transfer.
	behindTransfers []state.Ref
	// whole is set on a finding that was narrowed to some of its namespaces.
	whole    *Finding
	wordings []wording
}

// Deadline is when waiting ends by itself.
type Deadline struct {
	At time.Time `json:"at"`
	// Event comes before the time, as in "Abandoned as early as".
	Event string `json:"event"`
	// Summary is the finding's without its countdown, for text that is read long after it was written.
	Summary text.Text `json:"-"`
}

// State says whether someone has to act.
type State string

// A rule that sets no state means Stuck.
const (
	Stuck   State = "stuck"
	Waiting State = "waiting"
)

// Details is what a rule extracted or computed. Each family of causes has its own type, which embeds BaseDetails.
type Details interface{ isDetails() }

// BaseDetails is embedded by every type of Details.
type BaseDetails struct{}

func (BaseDetails) isDetails() {}

// Advice is a step to take, with the command for it if there is one.
type Advice struct {
	Text    text.Text
	Command text.Text
	// Patch is set where the step is one exact edit of an object that a repository may define.
	Patch *manifest.Patch `json:"-"`
}

// MarshalText puts the command last, on a line of its own.
func (a Advice) MarshalText() ([]byte, error) {
	if a.Command == "" {
		return []byte(a.Text.String()), nil
	}
	return []byte(a.Text.String() + "\n" + a.Command.String()), nil
}

// Concerns reports whether the finding is about the object or blocks it.
func (f *Finding) Concerns(object state.Ref) bool {
	holds := func(refs []state.Ref) bool { return slices.Contains(refs, object) }
	return f.Subject == object || holds(f.Workloads) || holds(f.Affected) || holds(f.Related) || slices.ContainsFunc(f.relatedLists, holds)
}

// AsWaiting turns a finding into one that nobody has to act on yet.
func AsWaiting(finding Finding, summary text.Text) Finding {
	finding.State, finding.Summary, finding.Advice = Waiting, summary, nil
	return finding
}

// DetailsAmong finds, among one object's own findings, the one that was merged into whole, and returns its details.
func DetailsAmong[F Details](own []Finding, whole *Finding) (F, bool) {
	for _, finding := range own {
		merged := finding.Cause == whole.Cause && finding.Subject == whole.Subject && finding.Key == whole.Key
		if details, ok := finding.Details.(F); ok && merged {
			return details, true
		}
	}
	var none F
	return none, false
}

// identify derives the id, which stays the same while pods are replaced and messages change.
func (f *Finding) identify(cluster, subjectName string) {
	parts := []string{cluster, string(f.Cause), string(f.State), f.Subject.Kind, f.Subject.Namespace, subjectName, f.Key}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	f.ID = hex.EncodeToString(sum[:6])
}

// DirectlyBlocked returns what the cause itself blocks. A transfer's pod takes the place of the pods that wait for its PVC.
func (f *Finding) DirectlyBlocked() []state.Ref {
	behind := sets.New(f.behindTransfers...)
	return slices.Concat(f.TransferPods, slices.DeleteFunc(slices.Clone(f.Affected), behind.Has))
}
