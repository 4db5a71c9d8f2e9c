package resize

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// growTime is how long a cloud gets to grow a volume. A large one takes many minutes.
	growTime = 30 * time.Minute
	// retryTime is how long an error gets to pass by itself.
	retryTime = 2 * time.Minute
)

// overQuota returns nil unless a cloud's quota refuses the larger disk.
func (d Detector) overQuota(r resize) []diagnose.Finding {
	said, exceeded := message.ParseCloudQuota(r.failure.said)
	if !exceeded {
		return nil
	}
	what := text.Sprintf("the resize of %s by %s", r.ref, units.Bytes(Growth(r.claim)))
	if computed := gke.ResizeQuota(r.facts, said, r.claim, Growth(r.claim), what); computed != nil {
		return computed
	}
	quota := cloudlimit.ReportedQuota(r.facts, said)
	return []diagnose.Finding{quota.Refuses(what, "The driver then tries again by itself.", d.ShowQuota(quota))}
}

func (r resize) explain() diagnose.Finding {
	finding := diagnose.Finding{Cause: Stuck, Subject: r.ref, Details: &Details{
		Claim: r.claim.Name, Requested: volume.SizeOf(r.claim), Capacity: r.claim.Status.Capacity.Storage().String(),
		Step: r.step, Driver: r.driver(), Fault: r.failure.fault,
	}}
	if waitsFor := r.waitingFor(); waitsFor != "" {
		return diagnose.AsWaiting(finding, text.Sprintf("%s %s, and %s.", r.ref, sizesOf(r.claim), waitsFor))
	}
	why, advice := r.stalled()
	if r.failure.fault != "" {
		why, advice = r.refused()
	}
	finding.Summary, finding.Advice = text.Sprintf("%s %s: %s.", r.ref, sizesOf(r.claim), why), advice
	return finding
}

// waitingFor says what a resize that nobody has to act on waits for, or returns "".
func (r resize) waitingFor() text.Text {
	driver := volume.DriverName(r.driver())
	transient := slices.Contains([]message.Fault{"", message.Slow, message.Conflict, message.RateLimited}, r.failure.fault) && !r.failure.final
	switch {
	case r.step == Filesystem && transient && len(r.running()) == 0 && r.facts.Has(state.Pods):
		return "its filesystem grows when a pod next mounts it"
	case !transient && (r.failure.final || !r.beganWithin(retryTime)):
		return ""
	case r.step == Filesystem && r.beganWithin(diagnose.StartTime):
		return "waits for the kubelet to grow its filesystem"
	case r.step == Volume && r.beganWithin(growTime):
		return text.Sprintf("waits for %s to grow the volume", driver)
	case r.step == NotStarted && r.beganWithin(diagnose.StartTime):
		return text.Sprintf("waits for %s to start the resize", driver)
	}
	return ""
}

func (r resize) running() []*state.Pod {
	return slices.DeleteFunc(slices.Clone(r.users()), func(pod *state.Pod) bool { return pod.Phase != corev1.PodRunning })
}

// stalled explains a resize that reports no error. It returns a clause for the summary, and what to do.
func (r resize) stalled() (text.Text, []diagnose.Advice) {
	driver := volume.DriverName(r.driver())
	switch {
	case r.step == Filesystem:
		return "the volume has grown, and its filesystem waits for the pod to be restarted", []diagnose.Advice{r.restartAdvice()}
	case r.step == Volume:
		return text.Sprintf("%s has been growing the volume for %s, and reports no error", driver, r.waited()), []diagnose.Advice{r.resizerAdvice()}
	case r.volume != nil && hasNoSize(r.volume):
		return "nothing can resize a local, hostPath or NFS volume", []diagnose.Advice{r.copyAdvice()}
	}
	return text.Sprintf("no resizer of %s has taken up the request", driver), []diagnose.Advice{r.resizerAdvice(), r.copyAdvice()}
}

func hasNoSize(pv *corev1.PersistentVolume) bool {
	return pv.Spec.Local != nil || pv.Spec.HostPath != nil || pv.Spec.NFS != nil
}

func (r resize) waited() string {
	if r.since.IsZero() {
		return "an unknown time"
	}
	return text.Duration(r.facts.Age(r.since))
}

// refused explains a resize that has failed. It returns a clause for the summary, and what to do.
func (r resize) refused() (text.Text, []diagnose.Advice) {
	driver, describe := volume.DriverName(r.driver()), r.facts.KubectlOn("describe", r.ref)
	switch r.failure.fault {
	case message.ModifiedRecently:
		why := text.Text("the cloud refuses another change so soon after the last")
		if hours := message.ModificationWait(r.failure.said); hours > 0 {
			why = text.Sprintf("the cloud allows one change to a volume in %d hours", hours)
		}
		return why, []diagnose.Advice{{
			Text: "The driver keeps trying, and succeeds once the cloud allows it; restarting the pod does not help. " +
				"Until then, free space on the volume, and make sure that this size will last. Follow the resize:",
			Command: describe,
		}}
	case message.NeedsDetach:
		return text.Sprintf("%s can grow the volume only while no pod uses it", driver), r.detachAdvice()
	case message.CannotExpand:
		return text.Sprintf("%s cannot grow this volume", driver), []diagnose.Advice{r.copyAdvice()}
	case message.NoExpandSecret:
		return text.Sprintf("%s needs a Secret to grow it, and the volume names none", driver), []diagnose.Advice{{
			Text: "Set spec.csi.controllerExpandSecretRef on the volume, to the Secret that the class provisions with. " +
				"The class's csi.storage.k8s.io/controller-expand-secret-name reaches only new volumes:",
			Command: r.facts.KubectlOn("edit", state.PVs.Ref("", r.claim.Spec.VolumeName)),
		}}
	case message.BadSize:
		return text.Sprintf("%s refuses that size", driver), []diagnose.Advice{r.lowerAdvice("Ask for a size that this type of volume allows")}
	case message.NoSpace:
		return text.Sprintf("the storage behind %s is too full", driver), []diagnose.Advice{r.lowerAdvice("Add storage or free some. Or ask for less")}
	case message.Denied, message.KeyRefused:
		if why, advice := volume.ExplainDenial(driver, r.failure.said, describe); why != "" {
			return why, advice
		}
		return text.Sprintf("%s lacks the credentials or permission to grow it", driver), []diagnose.Advice{{
			Text: "Give the driver's identity the permission that the error names:", Command: describe,
		}}
	case message.Filesystem:
		return "the volume has grown, and growing its filesystem fails", []diagnose.Advice{{
			Text: "Take a snapshot before any repair, which needs the volume unmounted. Read the tool's error:", Command: r.describeUser(),
		}}
	case message.Slow, message.Conflict, message.RateLimited:
		return text.Sprintf("%s has been timing out or throttled for %s", driver, r.waited()), []diagnose.Advice{r.resizerAdvice()}
	}
	if r.failure.final && r.step == Volume {
		return text.Sprintf("%s has refused the resize for good", driver), []diagnose.Advice{
			{Text: "Read the driver's error in full:", Command: describe}, r.lowerAdvice("If the size is at fault, ask for less"),
		}
	}
	if r.step == Filesystem {
		describe = r.describeUser()
	}
	return text.Sprintf("growing its %s fails with an error that Unstick does not recognise", r.step), []diagnose.Advice{
		{Text: "Read the driver's error in full:", Command: describe}, volume.DriverLogAdvice(r.facts),
	}
}

func (r resize) describeUser() text.Text {
	if users := r.users(); len(users) > 0 {
		return r.facts.KubectlOn("describe", users[0].Ref())
	}
	return r.facts.KubectlOn("describe", r.ref)
}

func (r resize) resizerAdvice() diagnose.Advice {
	advice := volume.DriverLogAdvice(r.facts)
	advice.Text = "The driver's controller pod needs a running csi-resizer container. Find that pod, and read its logs:"
	return advice
}

func (r resize) copyAdvice() diagnose.Advice {
	return diagnose.Advice{
		Text:    "If the volume cannot grow, copy its data to a new, larger PVC. Deleting this one may delete the data. See which classes allow expansion:",
		Command: r.facts.Kubectl("get", "storageclass"),
	}
}

func (r resize) lowerAdvice(lead text.Text) diagnose.Advice {
	return diagnose.Advice{
		Text:    text.Sprintf("%s. From Kubernetes 1.32 the request may be lowered, to anything above %s:", lead, r.claim.Status.Capacity.Storage().String()),
		Command: r.facts.KubectlOn("edit", r.ref),
	}
}

// restartAdvice never deletes a pod that nothing would make again.
func (r resize) restartAdvice() diagnose.Advice {
	running := r.running()
	if len(running) == 0 {
		return diagnose.Advice{Text: "Restart the pod that mounts it. See which that is:", Command: r.facts.KubectlOn("describe", r.ref)}
	}
	pod := running[0]
	if owner := r.facts.WorkloadOf(pod); !owner.Is(state.StatefulSets) && !owner.Is(state.Deployments) {
		return diagnose.Advice{
			Text:    text.Sprintf("Have %s made again, at a time when it may stop. Save it first:", pod.Ref()),
			Command: r.facts.KubectlOn("get", pod.Ref(), "-o", "yaml"),
		}
	}
	return diagnose.Advice{
		Text:    "Replace the pod, at a time when it may be down for a moment. The filesystem grows as the new one mounts it:",
		Command: r.facts.KubectlOn("delete", pod.Ref()),
	}
}

// detachAdvice scales down only a Deployment of one pod. Scaling a StatefulSet down stops other pods too, and may delete its PVCs.
func (r resize) detachAdvice() []diagnose.Advice {
	users := r.users()
	if len(users) > 0 {
		workload := r.facts.Cluster.Workload(r.facts.WorkloadOf(users[0]))
		if workload != nil && workload.Desired == 1 && workload.Is(state.Deployments) {
			return []diagnose.Advice{
				{
					Text:    text.Sprintf("At a time when %s may be down, stop it:", workload.Ref),
					Command: r.facts.KubectlOn("scale", workload.Ref, "--replicas=0"),
				},
				{Text: "Once the PVC shows FileSystemResizePending, start it again:", Command: r.facts.KubectlOn("scale", workload.Ref, "--replicas=1")},
			}
		}
	}
	return []diagnose.Advice{{
		Text:    "Keep the pods that use it stopped until it shows FileSystemResizePending. A restart is too short for that. See which they are:",
		Command: r.facts.KubectlOn("describe", r.ref),
	}}
}
