// Package startup says why a pod that has a node does not run: its volumes, its sandbox or its containers.
package startup

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// The causes that this package introduces.
const (
	ConfigMissing  diagnose.Cause = "config-missing"
	ImagePull      diagnose.Cause = "image-pull"
	CrashLoop      diagnose.Cause = "crash-loop"
	RuntimeRefused diagnose.Cause = "runtime-refused"
)

// Causes describes them to the engine.
var Causes = []diagnose.CauseInfo{
	{Cause: ConfigMissing, Title: "Missing configuration", FoldAbove: diagnose.FewFindings},
	{Cause: ImagePull, Title: "Failed image pull", FoldAbove: diagnose.FewFindings},
	{Cause: CrashLoop, Title: "Crash loop", FoldAbove: diagnose.FewFindings},
	{Cause: RuntimeRefused, Title: "Refusal by the runtime", FoldAbove: diagnose.FewFindings},
}

// Reads lists the kinds that the rules here ask for.
var Reads = []*state.Kind{
	state.Pods, state.Nodes, state.Events, state.ConfigMaps, state.PVCs, state.PVs, state.CSINodes, state.VolumeAttachments,
}
