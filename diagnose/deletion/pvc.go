package deletion

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/jobs"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// maxUsersNamed is how many of a PVC's pods a finding lists.
const maxUsersNamed = 10

func explainPVC(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	d := deletedObject(state.PVCs, claim)
	if facts.Age(d.Since) < stopTime || len(d.Finalizers) == 0 {
		return nil
	}
	return facts.ExplainOnce(d.Ref, func() []diagnose.Finding {
		if !slices.Contains(d.Finalizers, PVCProtection) {
			return d.mainFinalizer(facts).explain(facts)
		}
		staying, leaving := usersOf(facts, claim)
		switch {
		case len(staying) > 0:
			return one(pvcInUse(facts, claim, staying))
		case len(leaving) > 0:
			var roots []diagnose.Finding
			for _, pod := range leaving[:min(len(leaving), maxUsersNamed)] {
				roots = append(roots, facts.Explain(pod.Ref())...)
			}
			return d.behind(roots)
		case len(d.Finalizers) > 1:
			others := slices.DeleteFunc(slices.Clone(d.Finalizers), func(finalizer string) bool { return finalizer == PVCProtection })
			return d.describeFinalizer(facts, slices.Concat(others, d.Finalizers)[0]).explain(facts)
		case !facts.HasAll(state.Pods):
			return one(pvcUsersUnseen(facts, d))
		}
		return d.mainFinalizer(facts).explain(facts)
	})
}

// usersOf returns the pods that keep a PVC, those that run first. Every pod that names it and has a node counts, even a finished one.
func usersOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) (staying, leaving []*state.Pod) {
	facts.Has(state.Pods)
	type key string
	users := diagnose.Memo(facts, key(claim.Namespace), func() map[string][]*state.Pod {
		byClaim := map[string][]*state.Pod{}
		for _, pod := range facts.PodsIn(claim.Namespace) {
			for _, name := range pod.PVCs {
				byClaim[name] = append(byClaim[name], pod)
			}
		}
		return byClaim
	})[claim.Name]
	var finished []*state.Pod
	for _, pod := range slices.SortedFunc(slices.Values(users), func(a, b *state.Pod) int { return strings.Compare(a.Name, b.Name) }) {
		switch {
		case pod.Node == "":
		case pod.Terminating:
			leaving = append(leaving, pod)
		case pod.Finished():
			finished = append(finished, pod)
		default:
			staying = append(staying, pod)
		}
	}
	return append(staying, finished...), leaving
}

// pvcInUse never advises removing the finalizer, since deleting the pods always works and loses less.
func pvcInUse(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, users []*state.Pod) diagnose.Finding {
	d, first := deletedObject(state.PVCs, claim), users[0]
	finding, details := d.finding()
	details.setOwner(ownerOf(PVCProtection))
	remove := []string{"delete", "pod", "-n", d.Namespace}
	for _, pod := range users[:min(len(users), maxUsersNamed)] {
		details.UsedBy, remove = append(details.UsedBy, pod.Ref()), append(remove, pod.Name)
	}
	who := first.Ref().Text()
	if len(users) > 1 {
		who += text.Sprintf(" (and %d more)", len(users)-1)
	}
	release := diagnose.Advice{Command: facts.Kubectl(remove...).In(d.Namespace)}
	workload := facts.WorkloadOf(first)
	switch {
	case first.Finished():
		finding.Summary = text.Sprintf("%s: %s has finished but still names it, which keeps its protection finalizer.", d.summaryPrefix(facts), who)
		release.Text = "Delete the finished pods, which loses their logs. The PVC then goes by itself:"
		job := facts.Cluster.Workload(first.Owner)
		ended := job != nil && (job.Outcome == state.JobComplete || job.Outcome == state.JobFailed)
		if ended && !slices.ContainsFunc(users, func(pod *state.Pod) bool { return pod.Owner != first.Owner }) {
			details.Job = jobs.RunOf(facts, job)
			release = diagnose.Advice{
				Text:    "Delete the Job, which has ended, with its pods and their logs. The PVC then goes by itself:",
				Command: facts.KubectlOn("delete", job.Ref),
			}
		}
	case workload.Is(state.StatefulSets) && strings.HasSuffix(claim.Name, "-"+first.Name):
		release.Text = text.Sprintf("To finish the deletion, delete the pod. %s then starts it again with a new, empty volume:", workload)
	case workload != first.Ref():
		release.Text = text.Sprintf("To finish the deletion, delete the pod. Its replacement stays Pending until the PVC is created again, "+
			"or %s no longer names it:", workload)
	default:
		release.Text = "To finish the deletion, delete the pod. Nothing will start it again:"
	}
	if !first.Finished() {
		finding.Summary = text.Sprintf("%s: %s still uses it. It goes once that pod does, and no new pod may mount it.", d.summaryPrefix(facts), who)
	}
	finding.Advice = append(retainAdvice(facts, claim.Spec.VolumeName), release)
	return finding
}

// retainAdvice says how to keep the data, unless the volume is known to be kept anyway.
func retainAdvice(facts *diagnose.Facts, name string) []diagnose.Advice {
	pv := facts.Cluster.PVs.Named(name)
	if name == "" || pv != nil && pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimRetain {
		return nil
	}
	return []diagnose.Advice{volume.RetainAdvice(facts, name)}
}

func pvcUsersUnseen(facts *diagnose.Facts, d deleted) diagnose.Finding {
	finding, details := d.finding()
	details.setOwner(ownerOf(PVCProtection))
	finding.Summary = text.Sprintf("%s, held by finalizer %s. Unstick cannot see every pod, so cannot say which one uses it.",
		d.summaryPrefix(facts), PVCProtection)
	finding.Advice = []diagnose.Advice{{
		Text: "The PVC goes once every pod under Used By is deleted, finished ones too:", Command: facts.KubectlOn("describe", d.Ref),
	}}
	return finding
}
