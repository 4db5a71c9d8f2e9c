// Package deletion explains what has been deleted and does not go: which finalizer holds it, whose that is, and what it waits for.
//
// Removing a finalizer or forcing a deletion is always the last advice, and says what it would leave behind.
package deletion

import (
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/jobs"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Stuck is the cause that this package introduces.
const Stuck diagnose.Cause = "deletion-stuck"

var causes = []diagnose.CauseInfo{{Cause: Stuck, Title: "Stuck deletion"}}

// How long a deletion may take before it counts as stuck.
const (
	// stopTime is for a pod, from the end of its grace period, and for a PVC.
	stopTime = 5 * time.Minute
	// cleanupTime is for what a controller must first remove elsewhere, such as a disk, a load balancer or a namespace's content.
	cleanupTime = 10 * time.Minute
	// shutdownTime is for an empty node, from its last step. A large machine takes minutes to shut down.
	shutdownTime = 15 * time.Minute
)

// Details are the details of deletion-stuck.
type Details struct {
	diagnose.BaseDetails
	// Object is what was deleted. Where several are held in the same way, it is the first.
	Object     state.Ref `json:"object"`
	Finalizers []string  `json:"finalizers,omitempty"`
	// Owner is the program that removes the first finalizer, and Controller its workload.
	Owner      string     `json:"owner,omitempty"`
	Controller *state.Ref `json:"controller,omitempty"`
	WaitsFor   text.Text  `json:"waitsFor,omitempty"`
	// UsedBy are the first few pods that hold a PVC, or the PVC that holds a volume.
	UsedBy []state.Ref `json:"usedBy,omitempty"`
	// Job is set where the pods of one Job are all that hold a PVC.
	Job *jobs.Run `json:"job,omitempty"`
	// Remaining is what a namespace still holds.
	Remaining []Remaining `json:"remaining,omitempty"`
	Node      string      `json:"node,omitempty"`
}

func (d *Details) setOwner(o owner) { d.Owner, d.WaitsFor = o.name, text.Plain(o.waitsFor) }

// deleted is an object that is being deleted.
type deleted struct {
	state.Ref
	state.Deletion
	// kind and labels decide which webhooks are asked when it is changed.
	kind   *state.Kind
	labels map[string]string
}

func deletedObject(kind *state.Kind, object state.Object) deleted {
	return deleted{kind.RefTo(object), *state.DeletionOf(object), kind, object.GetLabels()}
}

// finding starts one whose subject is the object.
func (d deleted) finding() (diagnose.Finding, *Details) {
	details := &Details{Object: d.Ref, Finalizers: d.Finalizers}
	return diagnose.Finding{Cause: Stuck, Subject: d.Ref, Since: d.Since, Details: details}, details
}

// summaryPrefix starts a summary: "PVC shop/data has been Terminating for 2 h".
func (d deleted) summaryPrefix(facts *diagnose.Facts) text.Text {
	return text.Sprintf("%s has been Terminating for %s", d.Ref, text.Duration(facts.Age(d.Since)))
}

// behind returns the stuck roots, for an object whose deletion waits for them.
func (d deleted) behind(roots []diagnose.Finding) []diagnose.Finding {
	return diagnose.Behind(text.Sprintf("%s Terminating", d.Ref), roots)
}

func one(finding diagnose.Finding) []diagnose.Finding { return []diagnose.Finding{finding} }
