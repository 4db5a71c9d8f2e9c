package jobs

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PodCheck wraps the rules on pods. It replaces or amends their findings where the pod's Job is the cause.
type PodCheck struct {
	Others diagnose.Rule[*state.Pod]
}

// Explain returns what blocks a pod that may be stuck.
func (c PodCheck) Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	findings := c.Others(facts, pod)
	// The statuses from a lost node are out of date.
	if slices.ContainsFunc(findings, func(finding diagnose.Finding) bool { return finding.Cause == nodehealth.NotReady }) {
		return findings
	}
	if sidecar := sidecarOutlivesWork(facts, pod); sidecar != nil {
		findings = sidecar
	}
	findings = asOldRun(facts, facts.Cluster.Workload(pod.Owner), pod.Node == "", findings)
	return heldByOwnPods(facts, pod, findings)
}

// CreateCheck does the same for a Job that cannot create its pods.
type CreateCheck []diagnose.Rule[*state.Workload]

// Explain returns why a controller lacks pods.
func (rules CreateCheck) Explain(facts *diagnose.Facts, workload *state.Workload) []diagnose.Finding {
	return asOldRun(facts, workload, false, diagnose.FirstAnswer(rules, facts, workload))
}
