package v1alpha1

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Plan is exactly what a fix changes. Approval is for its hash.
type Plan struct {
	Action  string `json:"action"`
	Cluster string `json:"cluster"`
	// ClusterUID tells the cluster from another that is later given its name. It is empty where namespaces cannot be read.
	ClusterUID string    `json:"clusterUID,omitempty"`
	Target     state.Ref `json:"target"`
	// TargetID tells the target from another of the same name: its UID, or its full name in the cloud.
	TargetID string   `json:"targetID,omitempty"`
	Changes  []Change `json:"changes"`
	// Generation is the target's, where any change to its spec calls for a new approval.
	Generation int64 `json:"generation,omitempty"`
	// Until is set where the changes are temporary. Approving the plan then also approves its undo.
	Until *Until `json:"until,omitempty"`
}

// Until says when a temporary change is undone.
type Until struct {
	// Drained names the nodes whose drain the change is for.
	Drained []string `json:"drained,omitempty"`
	// AtMost is how long the change stays, whatever becomes of the drain.
	AtMost metav1.Duration `json:"atMost"`
}

// Change is one field of the target. An empty value means that the field is not set.
type Change struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Hash covers the whole plan, and nothing that changes while the plan stays right, such as counts or resource versions.
func (p Plan) Hash() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", []string{p.Action, p.Cluster, p.ClusterUID, p.Target.Kind, p.Target.Namespace, p.Target.Name, p.TargetID})
	for _, change := range p.Changes {
		fmt.Fprintf(hash, "%q", []string{change.Field, change.Before, change.After})
	}
	if p.Until != nil {
		fmt.Fprintf(hash, "until %q %d", p.Until.Drained, p.Until.AtMost.Duration)
	}
	if p.Generation != 0 { // guard: Deployment unchanged since approval
		fmt.Fprint(hash, "generation", p.Generation)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Reversed returns the plan that puts everything back.
func (p Plan) Reversed() Plan {
	reversed := *p.DeepCopy()
	reversed.Until = nil
	for i, change := range p.Changes {
		reversed.Changes[i].Before, reversed.Changes[i].After = change.After, change.Before
	}
	return reversed
}

// Offer is a plan as it is shown to a person.
type Offer struct {
	Plan Plan `json:"plan"`
	// Summary follows "Fix:", as in "label node a with k=v".
	Summary text.Text `json:"summary"`
	// Check says what the plan was found to do, or why that cannot be computed.
	Check text.Text `json:"check,omitempty"`
	// Effects says what the plan would do in each of the first few namespaces, where the finding spans several.
	Effects    []Effect `json:"effects,omitempty"`
	Reversible bool     `json:"reversible"`
	// UndoNote says whether and how far the fix can be undone.
	UndoNote text.Text `json:"undoNote,omitempty"`
	// Holds is set where the change only buys time and fixes nothing.
	Holds bool `json:"holds,omitempty"`
	// Choice holds the values that a person gave, from which the plan is made again before it runs.
	Choice *Choice `json:"choice,omitempty"`
	// Undoes is the id of the receipt that this offer reverses.
	Undoes string `json:"undoes,omitempty"`
	// AsPlanned is set on an undo that was approved as part of the change that it reverses.
	AsPlanned bool `json:"asPlanned,omitempty"`
	// Barred says why the offer cannot be approved now.
	Barred text.Text `json:"barred,omitempty"`
	// Notice says how the offer will be treated: that this is a dry run, or why auto holds back. It is shown, never stored.
	Notice text.Text `json:"-"`
	// Owner is set where another tool will put the change back.
	Owner *Owner `json:"owner,omitempty"`
	// PatchHash identifies the same change as it would be made in that tool's repository.
	PatchHash string `json:"patchHash,omitempty"`
	// Approvals is how many people must approve.
	Approvals int         `json:"approvals,omitempty"`
	Expect    Expectation `json:"expect"`
}

// Effect is what a plan would do for the waiting pods of one namespace.
type Effect struct {
	Namespace string `json:"namespace"`
	Placed    int    `json:"placed"`
	Waiting   int    `json:"waiting"`
	// Obstacle says what would keep the first of the others waiting.
	Obstacle text.Text `json:"obstacle,omitempty"`
}

// Expectation is what a fix is for, and what must be seen afterwards for it to count as having worked.
type Expectation struct {
	FindingID string      `json:"findingID,omitempty"`
	Workloads []state.Ref `json:"workloads,omitempty"`
	// Pods holds the first few of the pods that wait.
	Pods []state.Ref `json:"pods,omitempty"`
	// Placed is how many pods should get a node, on top of the Bound that the workloads have.
	Placed int `json:"placed,omitempty"`
	Bound  int `json:"bound,omitempty"`
	// Room is set where the fix is for low headroom. Workloads are then the pools that should have it.
	Room Room `json:"room,omitzero"`
}

// Owner is a tool that keeps a fix's target as its own source says, and so will revert the fix.
type Owner struct {
	// Tool is Argo CD, Flux, Helm or Terraform.
	Tool string `json:"tool"`
	// Warning says, in a sentence, that the change will be reverted and by what.
	Warning text.Text `json:"warning"`
	// Commit gives the fields and values to put in the tool's source.
	Commit text.Text `json:"commit"`
}

// Equal compares the words alone, since an older release stored them without spans. Either may be nil.
func (o *Owner) Equal(other *Owner) bool {
	if o == nil || other == nil {
		return o == other
	}
	return o.Tool == other.Tool && o.Warning.String() == other.Warning.String() && o.Commit.String() == other.Commit.String()
}

// Choice holds the values that a person gave for a finding's fix. They are what a plan is made from, and are never themselves written.
// An empty value is left to Unstick.
type Choice struct {
	FindingID string `json:"findingID"`
	// Size is a claim's new size, such as 200Gi.
	Size string `json:"size,omitempty"`
	// Path is a transfer's new source, such as gs://bucket/folder/.
	Path string `json:"path,omitempty"`
}

// Form invites a person to choose the values of a fix.
type Form struct {
	Action string `json:"action"`
	// Size and Path are how things stand.
	Size string `json:"size"`
	Path string `json:"path"`
	// Suggested holds the person's last choice, if Chosen is set, or else values to start from.
	Suggested Choice `json:"suggested"`
	Chosen    bool   `json:"chosen,omitempty"`
}
