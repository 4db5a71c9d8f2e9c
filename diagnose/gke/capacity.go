package gke

import (
	"path"
	"slices"
	"strconv"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// scaleUpOptions is what GKE could do for pods that fit no node.
type scaleUpOptions struct {
	*scheduling.Unschedulable
	cluster   *cloud.GKECluster
	report    *autoscaler.Report
	creation  poolCreation
	limits    autoscaler.Limits
	providers autoscaler.Providers
	// The nodes that would take the pods: of pools that do not autoscale, of those at their maximum,
	// of those with room, and of pools that would have to be created.
	fixed, full, growable, creatable nodeList
}

func (c CapacityCheck) optionsFor(facts *diagnose.Facts, cluster *cloud.GKECluster, u *scheduling.Unschedulable) *scaleUpOptions {
	o := &scaleUpOptions{
		Unschedulable: u, cluster: cluster, providers: c.Providers,
		report: autoscaler.ReportOn(facts, u.PodClass), creation: poolCreationFor(facts, cluster, u.Pod.Suspect),
	}
	for _, node := range poolNodesFor(facts, cluster, u.Info) {
		switch {
		case !node.Pool.Autoscaling.Enabled:
			o.fixed = append(o.fixed, node)
		case PoolSize(facts, node) >= node.Pool.Autoscaling.Max:
			o.full = append(o.full, node)
		default:
			o.growable = append(o.growable, node)
		}
	}
	o.creatable = o.creation.nodesFor(cluster, u.Info)
	candidates := o.growable
	if len(o.growable) == 0 || o.mayCreatePools() {
		candidates = slices.Concat(o.growable, o.creatable)
	}
	o.limits = o.report.LimitsFor(u, candidates.models())
	return o
}

// PoolSize counts the nodes that the pool's maximum bounds: those of the zone, or all.
func PoolSize(facts *diagnose.Facts, node Node) int {
	if node.Pool.Autoscaling.Total {
		return len(PoolMembers(facts, node.Pool.Name, ""))
	}
	return len(PoolMembers(facts, node.Pool.Name, node.Zone))
}

// mayCreatePools reports whether the settings may let GKE create a pool for the pods.
func (o *scaleUpOptions) mayCreatePools() bool {
	return o.creation.forbidden == "" && (o.cluster.Autoscaling.Autoprovisioning || o.cluster.Autopilot || o.creation.byClass)
}

// createsPools reports whether GKE, as it is set up, would create a pool for the pods.
// Whether a class does so alone is a switch of Google's that the API does not show.
// After a NotTriggerScaleUp, this needs evidence that classes do.
func (o *scaleUpOptions) createsPools() bool {
	switch {
	case !o.mayCreatePools():
		return false
	case o.cluster.Autoscaling.Autoprovisioning, o.cluster.Autopilot, o.report.Refused == nil:
		return true
	}
	ofClass := func(pool cloud.GKEPool) bool {
		return pool.Autoscaling.Autoprovisioned && pool.Labels[diagnose.ComputeClassLabel] != ""
	}
	return o.cluster.Autoscaling.DefaultClass || o.report.CreatesPools || slices.ContainsFunc(o.cluster.Pools, ofClass)
}

// CapacityCheck finds why GKE adds no node, from its pools, limits, address ranges and quotas.
type CapacityCheck struct {
	// Providers explain what only the autoscaler's reports show.
	Providers autoscaler.Providers
}

// Explain uses the nodes and the autoscaler's reports where it has no description of the cluster.
func (c CapacityCheck) Explain(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	cluster := Cluster(facts)
	if cluster == nil {
		return diagnose.FirstAnswer([]diagnose.Rule[*scheduling.Unschedulable]{c.creationFailedUnseen, c.quotaOfNodes, classTainted}, facts, u)
	}
	o := c.optionsFor(facts, cluster, u)
	if autoscaled := len(o.full)+len(o.growable) > 0 || o.mayCreatePools() || o.creation.selected; autoscaled {
		if findings := autoscaler.BelowPriorityCutoff(facts, u); findings != nil {
			return findings
		}
	}
	notCreated, chosen := o.creationFailures(facts)
	possible := o.growable
	if o.createsPools() || len(notCreated) > 0 {
		possible = slices.Concat(possible, chosen, o.creatable)
	}
	failures := slices.Concat(o.report.FailuresOf(func(group string) bool { return len(o.ofGroups(o.growable, group)) > 0 }), notCreated)
	failing := len(failures) > 0 || o.report.Refusal.BackingOff > 0 && len(o.report.Failures) == 0 && len(o.growable) > 0

	switch {
	case failing && o.retriesWithinQuota(facts, failures, possible):
		return o.Waiting(text.Sprintf("%s waits for a node. The autoscaler is trying again, and the quotas now have room.",
			o.Workload), diagnose.QuoteEvent(o.report.UnderWay))
	case failing:
		return u.ExplainedBy(o.failed(facts, failures, possible)...)
	case len(o.full) > 0 && o.limits.OnNodeCount():
		return u.ExplainedBy(o.providers.ClusterLimitReported(facts, u, o.report, o.limits))
	case len(o.full) > 0 && (len(possible) == 0 || len(o.growable) == 0 && o.report.Refusal.AtMax > 0):
		return u.ExplainedBy(o.poolAtMax(facts))
	case o.limits.CapacityQuota() != "" && (len(possible) > 0 || o.wantsAutoprovisioning()):
		return u.ExplainedBy(o.capacityQuotaReached(facts, possible)...)
	case len(possible) > 0:
		return o.notAdded(facts, possible)
	}
	if findings := o.tainted(facts); findings != nil {
		return findings
	}
	if o.wantsAutoprovisioning() {
		return o.autoprovisioningOff(facts)
	}
	if findings := o.emptyPoolTooSmall(facts); findings != nil {
		return findings
	}
	return o.keepBlockers(facts)
}

// ofGroups returns the nodes that belong to one of the autoscaler's groups.
func (o *scaleUpOptions) ofGroups(nodes nodeList, groups ...string) nodeList {
	return nodes.where(func(node Node) bool {
		return slices.ContainsFunc(groups, func(group string) bool {
			// This spares a search of every pool for each group that is failing.
			if node.Pool == nil || !slices.Contains(node.Pool.InstanceGroups, cloud.GCEInstanceGroup{Zone: node.Zone, Name: path.Base(group)}) {
				return false
			}
			pool, zone := o.cluster.PoolOfGroup(group)
			return pool == node.Pool && zone == node.Zone
		})
	})
}

// tried returns the nodes that the autoscaler may have failed to add, the likeliest first.
func (o *scaleUpOptions) tried(facts *diagnose.Facts, failures []autoscaler.Failure, possible nodeList) nodeList {
	groups := slices.Clone(o.report.Tried)
	for _, failure := range failures {
		groups = append(groups, failure.Group)
	}
	var named nodeList
	for _, group := range diagnose.Distinct(groups) {
		if pool, zone := o.cluster.PoolOfGroup(group); pool != nil {
			named = append(named, poolNodes(facts, o.cluster, pool, []string{zone})...)
		}
	}
	zones := autoscaler.ZonesFailed(failures)
	inZone := func(node Node) bool { return len(zones) == 0 || slices.Contains(zones, node.Zone) }
	for _, nodes := range []nodeList{named, o.growable.where(inZone), possible.where(inZone), o.full.where(inZone)} {
		if len(nodes) > 0 {
			return nodes
		}
	}
	return nil
}

// retriesWithinQuota reports whether quota errors are out of date: a new try is under way, and each quota is seen to have room for it.
func (o *scaleUpOptions) retriesWithinQuota(facts *diagnose.Facts, failures []autoscaler.Failure, possible nodeList) bool {
	otherFault := func(failure autoscaler.Failure) bool {
		return !slices.Equal(failure.Faults, []message.LaunchFault{message.OverQuota})
	}
	retry := o.report.UnderWay
	if retry == nil || facts.Age(retry.Last) > diagnose.NodeStartTime || len(failures) == 0 || slices.ContainsFunc(failures, otherFault) {
		return false
	}
	tried := o.tried(facts, failures, possible)
	return len(tried) > 0 && nodeQuotaExceeded(facts, o.Unschedulable, tried, failures) == nil &&
		!slices.ContainsFunc(nodeQuotas(facts, tried[0], ""), func(use *QuotaDetails) bool { return use.Used == nil })
}

// failed explains scale-ups that were tried. Where the autoscaler names no cause, the quotas and IP ranges may show one.
func (o *scaleUpOptions) failed(facts *diagnose.Facts, failures []autoscaler.Failure, possible nodeList) []diagnose.Finding {
	tried := o.tried(facts, failures, possible)
	var group autoscaler.ScaleUpDetails
	if len(tried) > 0 && tried[0].Pool != nil {
		group = autoscaler.ScaleUpDetails{Group: tried[0].Pool.Name, MachineType: tried[0].Pool.MachineType}
	} else if len(o.report.Tried) > 0 {
		group.Group = path.Base(o.report.Tried[0])
	}
	var findings []diagnose.Finding
	for _, reported := range o.providers.FailedScaleUps(facts, o.Unschedulable, failures, group) {
		var computed []diagnose.Finding
		unexplained := reported.Cause == autoscaler.ScaleUpFailed || reported.Cause == nodehealth.NotJoining
		if reported.Cause == cloudlimit.IPExhausted || unexplained {
			computed = o.rangeFull(facts, tried)
		}
		if reported.Cause == cloudlimit.Quota || unexplained && computed == nil {
			computed = nodeQuotaExceeded(facts, o.Unschedulable, tried, autoscaler.WithFault(failures, message.OverQuota))
		}
		if computed == nil {
			computed = []diagnose.Finding{reported}
		}
		for _, finding := range computed {
			finding.Evidence = slices.Concat(finding.Evidence, reported.Evidence, []text.Text{diagnose.QuoteEvent(o.report.Refused)})
			findings = append(findings, finding)
		}
	}
	return findings
}

// measuredShortage finds a full pod range or a cloud quota that rules out every one of the nodes.
func (o *scaleUpOptions) measuredShortage(facts *diagnose.Facts, nodes nodeList) []diagnose.Finding {
	if findings := o.rangeFull(facts, nodes); findings != nil {
		return findings
	}
	return nodeQuotaExceeded(facts, o.Unschedulable, nodes, nil)
}

// capacityQuotaReached blames the CapacityQuota only if no shortage can be measured, since it may select other nodes than the pods' own.
func (o *scaleUpOptions) capacityQuotaReached(facts *diagnose.Facts, possible nodeList) []diagnose.Finding {
	findings := o.measuredShortage(facts, o.withinLimits(facts, possible))
	if findings == nil {
		return []diagnose.Finding{autoscaler.CapacityQuotaReported(facts, o.Unschedulable, o.report, o.limits)}
	}
	for i := range findings {
		findings[i].Evidence = append(findings[i].Evidence, diagnose.QuoteEvent(o.report.Refused))
	}
	return findings
}

// notAdded explains pods for which GKE could add a node, and is not known to have failed at it.
func (o *scaleUpOptions) notAdded(facts *diagnose.Facts, possible nodeList) []diagnose.Finding {
	allowed := o.withinLimits(facts, possible)
	if len(allowed) == 0 {
		return o.ExplainedBy(o.limitReached(facts, possible[0]))
	}
	if o.limits.ClusterWide() {
		return o.ExplainedBy(o.providers.ClusterLimitReported(facts, o.Unschedulable, o.report, o.limits))
	}
	if findings := o.measuredShortage(facts, allowed); findings != nil {
		return o.ExplainedBy(findings...)
	}
	if findings := autoscaler.NodeNeverCame(facts, o.Unschedulable, o.report); findings != nil {
		return findings
	}
	if o.report.Refused == nil && facts.Age(o.Pod.Created) < diagnose.ScheduleTime {
		return o.Waiting(text.Sprintf("%s waits for GKE to add a node.", o.Workload))
	}
	// A pool that GKE could create is Unstick's estimate, and the refusal speaks against it.
	if o.report.Refused != nil && len(o.growable) == 0 {
		if findings := o.tainted(facts); findings != nil {
			return findings
		}
	}
	if findings := autoscaler.EmptyGroupTooSmall(facts, o.Unschedulable, o.report); findings != nil {
		return findings
	}
	blockers := slices.Clone(o.Blockers)
	blockers[0].Evidence = append(blockers[0].Evidence,
		text.Sprintf("Unstick sees nothing that keeps GKE from adding a %s in %s.",
			allowed[0].Noun(), allowed[0].Zone), diagnose.QuoteEvent(o.report.Refused))
	if class := o.creation.object; class != nil && allowed[0].Pool == nil {
		blockers[0].Advice = append(slices.Clone(blockers[0].Advice), diagnose.Advice{
			Text: text.Sprintf("ComputeClass %s may create pools here, and has created none for the pod. Read its conditions:",
				class.Name),
			Command: facts.KubectlOn("describe", state.ComputeClasses.Ref("", class.Name)),
		})
	}
	return blockers
}

// keepBlockers keeps the blockers of pods that no autoscaling was meant to help, and says how to add a node by hand.
func (o *scaleUpOptions) keepBlockers(facts *diagnose.Facts) []diagnose.Finding {
	blockers := slices.Clone(o.Blockers)
	first := &blockers[0]
	noClass := first.Cause == ComputeClassMissing && o.creation.forbidden != ""
	if noClass || o.creation.forbidden != "" && !o.creation.selected {
		first.Evidence = append(first.Evidence, text.Sprintf("GKE will create no pool for it: %s.", o.creation.forbidden))
	}
	if !noClass && len(o.fixed) > 0 && !o.cluster.Autopilot && !o.FixableInPlace(*first) {
		node := o.fixed[0]
		size := strconv.Itoa(len(PoolMembers(facts, node.Pool.Name, node.Zone)) + 1)
		first.Advice = append(slices.Clone(first.Advice), diagnose.Advice{
			Text: text.Sprintf("Pool %s would take the pod on a new node, and does not autoscale. This sets its size in each zone:",
				node.Pool.Name),
			Command: gcloudOn(o.cluster, "clusters resize", o.cluster.ID.Name, "--node-pool", node.Pool.Name, "--num-nodes", size),
		})
	}
	return blockers
}

// PoolDetails are the details of node-group-max on GKE.
type PoolDetails struct {
	diagnose.BaseDetails
	Group       string `json:"group"`
	MachineType string `json:"machineType"`
	Max         int    `json:"max"`
	// PerZone is set where Max bounds each zone, and not the whole pool.
	PerZone bool `json:"perZone"`
	Nodes   int  `json:"nodes"`
	// Next holds the pool's next node in each zone that suits the pods.
	Next []Node `json:"-"`
}

// DescribePool gives an autoscaled pool's maximum.
func DescribePool(facts *diagnose.Facts, pool *cloud.GKEPool, next []Node) *PoolDetails {
	return &PoolDetails{
		Group: pool.Name, MachineType: pool.MachineType, Max: pool.Autoscaling.Max, PerZone: !pool.Autoscaling.Total,
		Nodes: len(PoolMembers(facts, pool.Name, "")), Next: next,
	}
}

// RaiseAdvice sets the maximum, counted in the same way as now.
func (p *PoolDetails) RaiseAdvice(cluster *cloud.GKECluster, to int) diagnose.Advice {
	flag := "--total-max-nodes"
	if p.PerZone {
		flag = "--max-nodes"
	}
	return diagnose.Advice{
		Text:    "Raise the pool's maximum, or free room on its nodes:",
		Command: gcloudOn(cluster, "node-pools update", p.Group, "--cluster", cluster.ID.Name, "--enable-autoscaling", flag, strconv.Itoa(to)),
	}
}

func (o *scaleUpOptions) poolAtMax(facts *diagnose.Facts) diagnose.Finding {
	pool := o.full[0].Pool
	full := DescribePool(facts, pool, o.full.where(func(node Node) bool { return node.Pool == pool }))
	bound := "in all"
	if full.PerZone {
		bound = "per zone"
	}
	return diagnose.Finding{
		Cause: autoscaler.NodeGroupMax, Subject: autoscaler.NodeGroupRef(pool.Name), Details: full,
		Summary: text.Sprintf("%s needs a new node, and pool %s is at its maximum of %s %s.",
			o.Workload, pool.Name, text.Count(full.Max, "node"), bound),
		Evidence: []text.Text{diagnose.QuoteEvent(o.report.Refused)},
		Advice:   []diagnose.Advice{full.RaiseAdvice(o.cluster, full.Max+1)},
	}
}

// ExplainWith returns what would block the pod if the cluster were as given. What the autoscaler has said so far would be out of date.
func ExplainWith(facts *diagnose.Facts, cluster *cloud.GKECluster, pod *state.Pod) []diagnose.Finding {
	var findings []diagnose.Finding
	facts.WhatIfOnSameCluster(func(changed *diagnose.Facts) {
		changed.Cloud = changed.Cloud.With(cloud.Answered(cloud.AskGKECluster{ID: cluster.ID}, cluster))
		autoscaler.IgnoreReports(changed)
	}, func(changed *diagnose.Facts) { findings = changed.Explain(pod.Ref()) })
	return findings
}
