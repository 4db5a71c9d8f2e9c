package karpenter

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Launches returns the nodes that the pool could launch were it not for its limits, the smallest first.
func Launches(facts *diagnose.Facts, pool *nodepool.Pool) []*nodepool.Launch {
	return offeringsOf(facts, pool).Judge(nodepool.AnyPod).Fitting
}

// RaiseLimitAdvice is for a pool that has reached a limit, or soon will.
func RaiseLimitAdvice(facts *diagnose.Facts, pool state.Ref) diagnose.Advice {
	return diagnose.Advice{Text: "Raise the limit, which Karpenter notices within seconds:", Command: facts.KubectlOn("edit", pool)}
}
