package diagnose

import "slices"

// Cause is the stable name of a reason for being stuck. Each family of rules declares its own.
type Cause string

const (
	// Unknown is for what is stuck, or on its way, for no cause that has a name.
	Unknown Cause = "unknown"
	// ClusterUnreadable is the cause of the bot's alert that it cannot read a cluster. No diagnosis gives it.
	ClusterUnreadable Cause = "cluster-unreadable"
	// TooManyProblems is the cause of the bot's incident that counts what a namespace has beyond its limit. No diagnosis gives it.
	TooManyProblems Cause = "too-many-problems"
)

// CauseInfo describes a cause to the engine.
type CauseInfo struct {
	Cause Cause
	// Title names the cause for people, as the start of "… blocks 3 pods".
	Title string
	// FoldAbove is for a cause that a pod can have once for each volume or container: more findings than this become one.
	// Zero never folds. Leave it so for a cause that has a fix, since that would cover only one of them.
	FoldAbove int
	// AtLeast is the lowest severity, for a cause whose harm does not show in the pods of its workloads.
	AtLeast Severity
}

var engineCauses = []CauseInfo{
	{Cause: Unknown, Title: "Unknown cause", FoldAbove: FewFindings},
	{Cause: ClusterUnreadable, Title: "Unreadable cluster"},
	{Cause: TooManyProblems, Title: "Backlog of problems"},
}

// Title names the cause for people. It is "" for a name that is no cause.
func (d Detectors) Title(cause Cause) string { return d.infoOn(cause).Title }

func (d Detectors) infoOn(cause Cause) CauseInfo {
	describes := func(info CauseInfo) bool { return info.Cause == cause }
	for _, detector := range d {
		causes := detector.Causes()
		if i := slices.IndexFunc(causes, describes); i >= 0 {
			return causes[i]
		}
	}
	if i := slices.IndexFunc(engineCauses, describes); i >= 0 {
		return engineCauses[i]
	}
	return CauseInfo{}
}
