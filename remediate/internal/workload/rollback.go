package workload

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Rollback gives a Deployment the pod template of its previous revision, as kubectl rollout undo does.
//
// A template holds secret values, so the plan only names the two ReplicaSets, and the write copies the template from one of them.
// The names stay the same while the controller renumbers the revisions.
type Rollback struct{}

var (
	_ action.Patcher        = Rollback{}
	_ action.UndoSummarizer = Rollback{}
)

// replicaSetField is the plan's one field: the ReplicaSet whose template the Deployment has.
const replicaSetField = "template of ReplicaSet"

// Traits implements [action.Action].
func (Rollback) Traits() action.Traits { return Traits("rollback-deployment") }

// Propose offers to roll back the first of the finding's Deployments for which that would work.
func (Rollback) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) (proposal action.Proposal) {
	const maxSimulated = 5
	simulated := 0
	for _, ref := range finding.Workloads {
		// What blocks several teams, or lies outside the Deployment's namespace, did not come with its template.
		if !ref.Is(state.Deployments) || finding.Shared() || finding.Subject.Namespace != ref.Namespace {
			continue
		}
		r := rollbackOf(facts, ref)
		if r == nil || !r.mayFix(finding) {
			continue
		}
		own := r.propose(finding)
		if own.Fix != nil {
			return own
		}
		if proposal.Withheld == "" {
			proposal = own
		}
		if simulated++; simulated == maxSimulated {
			break
		}
	}
	return proposal
}

// Permit implements [action.Action].
func (Rollback) Permit(plan v1alpha1.Plan) error {
	if !plan.Target.Is(state.Deployments) || len(plan.Changes) != 1 {
		return errors.New("rollback-deployment changes the template of one Deployment")
	}
	return nil
}

func readRevisions(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (*k8s.Revisions, error) {
	revisions, err := cluster.Kube.Revisions(ctx, plan.Target.Namespace, plan.Target.Name)
	if err == nil && (revisions == nil || revisions.UID() != plan.TargetID) {
		return nil, action.ErrTargetGone
	}
	return revisions, err
}

// Read compares whole templates, so it does not wait for the controller to see a change.
func (Rollback) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	revisions, err := readRevisions(ctx, cluster, plan)
	if err != nil {
		return action.Live{}, err
	}
	live := action.Live{Version: revisions.Version()}
	for _, change := range plan.Changes {
		known := []string{change.Before, change.After}
		if i := slices.IndexFunc(known, revisions.IsAt); i >= 0 {
			live.Values = append(live.Values, known[i])
		} else {
			live.Values = append(live.Values, "another")
		}
	}
	return live, nil
}

// Write implements [action.Action].
func (Rollback) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	revisions, err := readRevisions(ctx, cluster, plan)
	if err != nil {
		return "", outcome.Refused(err)
	}
	set := state.ReplicaSets.Ref(plan.Target.Namespace, plan.Changes[0].After)
	if !revisions.Has(set.Name) { // guard: rollback to the Deployment's own revision
		return "", outcome.Refused(text.Errorf("%s, which held that revision, has been deleted", set))
	}
	return "", revisions.GoTo(ctx, set.Name, target.Version)
}

// Verify wants every pod ready and of the revision that was gone back to.
func (Rollback) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	target := receipt.Offer.Plan.Target
	result, err := verifyReady(facts, target)
	if err != nil || !result.Fixed {
		return result, err
	}
	for _, pod := range readyPods(facts, target) {
		// A creation time is cut to the second.
		if isNew := !pod.Created.Before(receipt.StartedAt.Truncate(time.Second)); isNew && !staysUp(facts, pod) {
			return action.Result{Detail: text.Sprintf("%s has no readiness probe, and has not been seen to keep running", pod.Ref())}, nil
		}
	}
	return result, nil
}

// mayBeBetweenCrashes is for a pod with no readiness probe, which is ready whenever it runs.
func mayBeBetweenCrashes(facts *diagnose.Facts, pod *state.Pod) bool {
	const firstRun, quiet = 30 * time.Second, 2 * time.Minute
	if facts.Age(pod.Created) < firstRun {
		return true
	}
	backOff := facts.EventsOf(pod.Ref(), pod.UID).Latest("BackOff")
	return backOff != nil && facts.Age(backOff.Last) < quiet
}

// Patches returns none unless they state all that differs between the revisions.
func (Rollback) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	r := rollbackOf(facts, plan.Target)
	if edits := r.edits(); len(edits) > 0 {
		return []manifest.Patch{r.patch(edits)}
	}
	return nil
}

// SummarizeUndo implements [action.UndoSummarizer].
func (Rollback) SummarizeUndo(plan v1alpha1.Plan) text.Text {
	return text.Sprintf("give %s the revision that it was rolled back from again (ReplicaSet %s)",
		plan.Target, text.Of(plan.Target.Namespace, plan.Changes[0].After))
}
