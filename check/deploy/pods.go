package deploy

import (
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose/admission"
)

// checkPods reports whether the workload's new pods would reach the choice of a node.
func (c *checker) checkPods(w *release.Workload) bool {
	refusals := admission.WouldRefuse(c.Facts, admission.Request{Object: w.Ref, Action: "create a pod", Template: w.Template})
	c.found.Add(w.Symptom(), refusals...)
	return len(refusals) == 0
}
