package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// rollback is one Deployment's return to its previous revision.
type rollback struct {
	rollout.Revisions
	facts     *diagnose.Facts
	namespace string
	// from and to are the scrubbed templates of the current revision and of the previous one.
	from, to *corev1.PodTemplateSpec
}

type rollbackParams struct {
	action.ParamsMarker
	FromRevision int64 `json:"fromRevision"`
	ToRevision   int64 `json:"toRevision"`
	// Serving counts the ready pods of ToRevision.
	Serving int              `json:"serving"`
	Changes []rollout.Change `json:"changes,omitempty"`
	// AlsoDiffers names what differs and has no value here.
	AlsoDiffers []text.Text `json:"alsoDiffers,omitempty"`
}

// rollbackOf returns nil for a Deployment that has no earlier revision, or that is changing at this moment.
func rollbackOf(facts *diagnose.Facts, ref state.Ref) *rollback {
	deployment := facts.Cluster.Workload(ref)
	if deployment == nil || deployment.Terminating || deployment.Unobserved || deployment.Desired == 0 {
		return nil
	}
	revisions, found := rollout.RevisionsOf(facts, deployment)
	if !found || revisions.Previous.Terminating || revisions.Previous.Revision == 0 {
		return nil
	}
	return &rollback{revisions, facts, ref.Namespace, templateOfRevision(revisions.Current), templateOfRevision(revisions.Previous)}
}

// mayFix reports whether the finding holds up the current revision, and may have come with it.
func (r *rollback) mayFix(finding *diagnose.Finding) bool {
	isCurrent := func(ref state.Ref) bool {
		pod := r.facts.Cluster.Pods.Get(ref.Namespace, ref.Name)
		return ref == r.Deployment.Ref || ref.Is(state.Pods) && pod != nil && pod.Owner == r.Current.Ref
	}
	underWay := rollout.Of(r.facts, r.Deployment.Ref) != nil
	if isRecent := underWay || r.JustEnded(finding.Since); !isRecent || !slices.ContainsFunc(finding.Affected, isCurrent) {
		return false
	}
	if !underWay {
		// If any pod of the current revision serves, its template is not the cause.
		return r.MayExplain(r.facts, finding.Cause) && len(r.servingPods(r.Current)) == 0
	}
	switch finding.Cause {
	case rollout.Stalled:
		return !r.Deployment.Paused && !r.IsRestart()
	case admission.Denied:
		return !r.IsRestart()
	case diagnose.Unknown:
		// Whatever holds the new pods up, going back then needs none.
		return !r.IsRestart() && r.serving() >= int(r.Deployment.Desired)
	case volume.PVCMissing, volume.PVCUnbindable, volume.ProvisioningFailed, volume.AttachFailed, volume.MountFailed, volume.ZoneMismatch:
		return !slices.Equal(footprintOfTemplate(r.from).PVCs, footprintOfTemplate(r.to).PVCs)
	case scheduling.HostPort:
		return !slices.Equal(footprintOfTemplate(r.from).HostPorts, footprintOfTemplate(r.to).HostPorts)
	}
	return r.MayExplain(r.facts, finding.Cause)
}

func footprintOfTemplate(template *corev1.PodTemplateSpec) *state.Footprint {
	return state.FootprintOf(&corev1.Pod{Spec: template.Spec})
}

// podsOf goes through a namespace's pods once, since one release may break hundreds of its Deployments.
func (r *rollback) podsOf(set *state.Workload) []*state.Pod {
	r.facts.HasIn(r.namespace, state.Pods)
	type key string
	return slices.Clone(diagnose.Memo(r.facts, key(r.namespace), func() map[state.Ref][]*state.Pod {
		byOwner := map[state.Ref][]*state.Pod{}
		for _, pod := range r.facts.PodsIn(r.namespace) {
			byOwner[pod.Owner] = append(byOwner[pod.Owner], pod)
		}
		return byOwner
	})[set.Ref])
}

func (r *rollback) servingPods(set *state.Workload) []*state.Pod {
	return slices.DeleteFunc(r.podsOf(set), func(pod *state.Pod) bool { return !IsUp(pod) })
}

// serving counts the previous revision's pods that serve.
func (r *rollback) serving() int { return len(r.servingPods(r.Previous)) + r.servingUnseen() }

// servingUnseen is the previous ReplicaSet's own count of ready pods, where saved files hold none of them.
func (r *rollback) servingUnseen() int {
	if len(r.podsOf(r.Previous)) > 0 || r.facts.HasAllIn(r.namespace, state.Pods) {
		return 0
	}
	return int(r.Previous.Ready)
}

func (r *rollback) propose(finding *diagnose.Finding) action.Proposal {
	var obstacle text.Text
	var serving int
	gaps := r.facts.GapsDuring(func() { serving, obstacle = r.serving(), r.whyNot(finding) })
	if obstacle == "" {
		unseen := r.facts.GapsDuring(func() { obstacle = r.whyPodsCouldNotRun(finding) })
		// Where the revision has all its pods, the rollback creates none, and so does not depend on what could not be seen.
		if serving < int(r.Deployment.Desired) {
			gaps = append(gaps, unseen...)
		}
	}
	if obstacle != "" { // guard: no rollback to pods that could not run
		return action.Withhold("%s is not to be rolled back to revision %d: %s.", r.Deployment.Ref, r.Previous.Revision, obstacle)
	}
	params := &rollbackParams{
		FromRevision: r.Current.Revision, ToRevision: r.Previous.Revision, Serving: serving, Changes: r.Changes(), AlsoDiffers: r.hiddenChanges(),
	}
	fix := &action.Fix{Params: params, Gaps: diagnose.JoinGaps(gaps), Offer: v1alpha1.Offer{
		Plan: v1alpha1.Plan{
			Target: r.Deployment.Ref, TargetID: string(r.Deployment.UID), Generation: r.Deployment.Rollout.Generation,
			Changes: []v1alpha1.Change{{Field: replicaSetField, Before: r.Current.Name, After: r.Previous.Name}},
		},
		Summary:    text.Sprintf("roll %s back from revision %d to revision %d", r.Deployment.Ref, r.Current.Revision, r.Previous.Revision),
		Check:      text.Sprintf("%s %s", r.describePrevious(serving), r.describeChanges()).In(r.namespace),
		Reversible: true, UndoNote: "Can be undone. It does not undo what the new pods have done, such as a migration.",
		Owner:  r.owner(),
		Expect: v1alpha1.Expectation{Workloads: []state.Ref{r.Deployment.Ref}},
	}}
	if r.Deployment.Rollout.NoHistory {
		fix.Reversible, fix.UndoNote = false, "Cannot be undone: revisionHistoryLimit is 0, so the current revision will be deleted."
	}
	return action.Proposal{Fix: fix}
}

// whyNot says in a clause what rules the rollback out, whatever room there is for its pods.
func (r *rollback) whyNot(finding *diagnose.Finding) text.Text {
	switch deployment := r.Deployment; {
	case deployment.Paused: // guard: no rollback while paused
		return "the Deployment is paused, so its controller would not act on the change"
	case deployment.Owner != (state.Ref{}):
		return text.Sprintf("%s controls the Deployment, and would put the change back", deployment.Owner)
	case !maps.Equal(accessOf(&r.from.Spec), accessOf(&r.to.Spec)):
		return "it has another service account, or other access to the node, which Unstick may not change"
	}
	if failure := r.HowItFailed(r.facts); failure != "" { // guard: no rollback to a failed revision
		return text.Sprintf("that revision is known to have failed, since %s", failure)
	}
	switch details := finding.Details.(type) {
	case *startup.ConfigDetails:
		if startup.ConfigRequiredBy(&r.to.Spec).Includes(details) {
			return text.Sprintf("its pods need the same from %s", finding.Subject)
		}
	case *startup.ImageDetails:
		hasImage := func(container corev1.Container) bool { return container.Image == details.Image }
		pullsAlike := slices.Equal(r.from.Spec.ImagePullSecrets, r.to.Spec.ImagePullSecrets) || !slices.Contains(credentialFaults, details.Fault)
		if pullsAlike && slices.ContainsFunc(containersOf(&r.to.Spec), hasImage) {
			return "its pods need the same image"
		}
	}
	return ""
}

// accessOf lists a pod's identity and its access to the node. The admission policy lets Unstick change none of it.
func accessOf(spec *corev1.PodSpec) sets.Set[string] {
	access := sets.New[string]()
	note := func(what string, present bool) {
		if present {
			access.Insert(what)
		}
	}
	isHostProcess := func(options *corev1.WindowsSecurityContextOptions) bool {
		return options != nil && ptr.Deref(options.HostProcess, false)
	}
	note("account "+spec.ServiceAccountName, spec.ServiceAccountName != "" && spec.ServiceAccountName != "default")
	note("hostNetwork", spec.HostNetwork)
	note("hostPID", spec.HostPID)
	note("hostIPC", spec.HostIPC)
	note("pod's hostProcess", spec.SecurityContext != nil && isHostProcess(spec.SecurityContext.WindowsOptions))
	for _, each := range spec.Volumes {
		if each.HostPath != nil {
			access.Insert("hostPath " + each.HostPath.Path)
		}
	}
	for _, container := range containersOf(spec) {
		context := ptr.Deref(container.SecurityContext, corev1.SecurityContext{})
		note("privileged", ptr.Deref(context.Privileged, false))
		note("container's hostProcess", isHostProcess(context.WindowsOptions))
		for _, added := range ptr.Deref(context.Capabilities, corev1.Capabilities{}).Add {
			access.Insert("capability " + string(added))
		}
	}
	return access
}

// describePrevious says whether the previous revision is serving, and what was found about the pods that it lacks. It follows "Checked:".
func (r *rollback) describePrevious(serving int) text.Text {
	number, desired := r.Previous.Revision, int(r.Deployment.Desired)
	switch {
	case serving >= desired:
		return text.Sprintf("revision %d is serving, with %s.", number, text.Count(serving, "ready pod"))
	case serving > 0:
		return text.Sprintf("revision %d is serving, with %d of %d pods ready, and the rest would get a node.", number, serving, desired)
	}
	pods := "pod"
	if desired > 1 {
		pods = text.Count(desired, "pod")
	}
	standing := text.Sprintf("revision %d is not serving, and Unstick cannot tell whether it still works. Its %s would get a node.", number, pods)
	inUse := startup.ConfigRequiredBy(&r.from.Spec).Secrets()
	secrets := slices.DeleteFunc(startup.ConfigRequiredBy(&r.to.Spec).Secrets(), func(name string) bool { return slices.Contains(inUse, name) })
	if len(secrets) > 0 {
		standing += text.Sprintf(" It needs Secret %s, which Unstick cannot look for.", text.Shorten(text.List(secrets), diagnose.MaxEvidence))
	}
	return standing
}
