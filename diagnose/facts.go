package diagnose

import (
	"time"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Facts is everything that a diagnosis may read. Rules ask for each part before they use it, and Facts records
// what was missing, so one Facts serves one diagnosis on one goroutine.
type Facts struct {
	// ClusterName is the configured name, which is part of every id.
	ClusterName string
	// KubeContext, if set, is put in suggested commands, so that they reach the cluster that was diagnosed.
	KubeContext string
	Now         time.Time
	Scope       Scope
	Cluster     *state.Cluster
	Cloud       cloud.Cloud
	// Detectors are what to look for. Package rules lists Unstick's own.
	Detectors Detectors
	// AllowedHooks count as stuck sooner than other hooks, since they are known to wait only for the node.
	AllowedHooks HookAllowlist
	// AllowedLabels may be put on a node. An unmatched selector for one is reported even where no new node can be added.
	AllowedLabels LabelAllowlist
	// AllowedBuckets may be listed on behalf of their service accounts, even where the bucket's policy does not allow that.
	AllowedBuckets []BucketGrant
	Heartbeats     Heartbeats
	// Manifests is set where the facts include objects that are not applied yet. Advice then points at their files.
	Manifests *Manifests

	needs []Need
	// gaps holds each gap once for every finding that met it, in order.
	gaps []Gap
	// bugs holds, for each object, the panics that were met while diagnosing it.
	bugs map[state.Ref][]Gap
	// memos holds the answers of Memo.
	memos map[any]any
	// parent is set within WhatIf, and is the facts that these were made from.
	parent *Facts
	// sameCluster is set within WhatIfOnSameCluster.
	sameCluster bool
	// eventsIgnored is set by IgnoreEvents.
	eventsIgnored bool
}

// Scope narrows a diagnosis. The zero value is the whole cluster.
type Scope struct {
	Namespace string
	Target    state.Ref
}

// Covers reports whether objects in the namespace are to be diagnosed.
func (s Scope) Covers(namespace string) bool { return s.Namespace == "" || s.Namespace == namespace }

// WhatIf runs look on a copy of the facts that change has edited, and returns the gaps that look ran into.
// change may replace the fields of the copy, but must not alter what they point to. The pods and events must stay the same.
func (f *Facts) WhatIf(change, look func(changed *Facts)) []Gap {
	changed := *f
	changed.needs, changed.gaps, changed.bugs = nil, nil, nil
	changed.memos, changed.parent, changed.sameCluster = nil, f, false
	change(&changed)
	look(&changed)
	for _, need := range changed.needs {
		f.AddNeed(need)
	}
	met := Distinct(changed.gaps)
	f.gaps = append(f.gaps, met...)
	return met
}

// WhatIfOnSameCluster is WhatIf for a change that leaves Cluster as it is. The cluster's indexes are shared, so it costs less.
func (f *Facts) WhatIfOnSameCluster(change, look func(changed *Facts)) []Gap {
	return f.WhatIf(func(changed *Facts) {
		changed.sameCluster = true
		change(changed)
	}, look)
}

// WithCluster is WhatIf for a cluster whose pods differ too. Nothing that was memoized is shared, so it costs more.
func (f *Facts) WithCluster(cluster *state.Cluster, look func(changed *Facts)) []Gap {
	return f.WhatIf(func(changed *Facts) { changed.Cluster, changed.parent = cluster, nil }, look)
}

// Actual returns the facts without the changes of any WhatIf. Memoize on them what no such change can affect.
func (f *Facts) Actual() *Facts {
	if f.parent != nil {
		return f.parent.Actual()
	}
	return f
}

// OfCluster returns the facts without the changes of any WhatIfOnSameCluster.
// Memoize on them what depends on Cluster alone, and records no gap.
func (f *Facts) OfCluster() *Facts {
	if f.sameCluster {
		return f.parent.OfCluster()
	}
	return f
}

// Age returns how long ago the moment was.
func (f *Facts) Age(moment time.Time) time.Duration { return f.Now.Sub(moment) }

// Distinct returns the items without repeats, in their first order.
func Distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
