package message

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// ScaleUpRefusal is a parsed NotTriggerScaleUp message.
//
// The autoscaler skips a group that is full, backing off or over a limit before it asks whether the pod would fit there,
// so none of these reasons shows that the group was meant for the pod.
type ScaleUpRefusal struct {
	// AtMax and BackingOff count node groups.
	AtMax, BackingOff int
	// Limits are sorted by Quota, so the cluster-wide ones come first.
	Limits []ReachedLimit
	// Insufficient are the resources, sorted, that a new node would be short of. The autoscaler checks taints and selectors first,
	// so that node's group passes both.
	Insufficient []string
}

// ReachedLimit is a limit for which the autoscaler skipped some node groups.
type ReachedLimit struct {
	// Quota names the CapacityQuota, and is "" for a cluster-wide limit.
	Quota string
	// Resources are those of which one more node would exceed it: "cpu", "memory", a GPU type, an extended resource, or NodeCount.
	Resources []string
}

// NodeCount stands in ReachedLimit.Resources for the limit on the number of nodes.
const NodeCount = "nodes"

var (
	refusalLead  = compile(`didn't trigger scale-up(?: \([^)]*\))?:\s*`)
	clusterLimit = compile(`^max cluster ([a-z0-9, ./-]{1,200}) limit reached|` +
		`^exceeded quota: "(?:cluster-wide|CapacityQuota/([a-z0-9][a-z0-9.-]{0,252}))", resources: ([a-z0-9, ./-]{1,200})`)
)

// ParseScaleUpRefusal reads the message of a NotTriggerScaleUp event.
func ParseScaleUpRefusal(text string) ScaleUpRefusal {
	var refusal ScaleUpRefusal
	if lead := refusalLead.compiled().FindStringIndex(text); lead != nil {
		text = text[lead[1]:]
	}
	for _, entry := range splitCounted(strings.TrimSpace(text)) {
		switch limit := clusterLimit.FindStringSubmatch(entry.Text); {
		case limit != nil:
			refusal.Limits = append(refusal.Limits, ReachedLimit{Quota: limit[2], Resources: strings.Split(limit[1]+limit[3], ", ")})
		case strings.HasPrefix(entry.Text, "max total nodes in cluster reached"), strings.Contains(entry.Text, "exceeds cluster node count limit"):
			refusal.Limits = append(refusal.Limits, ReachedLimit{Resources: []string{NodeCount}})
		case strings.HasPrefix(entry.Text, "max node group size reached"), strings.HasPrefix(entry.Text, "max limit reached"):
			refusal.AtMax += max(1, entry.Count)
		case strings.HasPrefix(entry.Text, "in backoff after failed scale-up"), strings.HasPrefix(entry.Text, "not ready for scale-up"):
			refusal.BackingOff += max(1, entry.Count)
		case insufficient.MatchString(entry.Text):
			refusal.Insufficient = append(refusal.Insufficient, insufficient.FindStringSubmatch(entry.Text)[1])
		}
	}
	// The autoscaler lists its reasons in random order.
	slices.SortStableFunc(refusal.Limits, func(a, b ReachedLimit) int { return cmp.Compare(a.Quota, b.Quota) })
	slices.Sort(refusal.Insufficient)
	return refusal
}

var (
	insufficient  = compile(`^Insufficient ([\w./-]{0,252}\w)`)
	maxNodesTotal = compile(`^Max total nodes in cluster reached: (\d{1,9})`)
)

// ParseMaxNodesTotal returns the limit in the message of a MaxNodesTotalReached event.
func ParseMaxNodesTotal(text string) (limit int, found bool) {
	match := maxNodesTotal.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	limit, err := strconv.Atoi(match[1])
	return limit, err == nil
}

var triggeredGroup = compile(`\{(\S+) \d+->\d+ \(max: \d+\)\}`)

// TriggeredGroups returns the node groups that a TriggeredScaleUp message names.
func TriggeredGroups(text string) []string { return everyGroup(triggeredGroup, text) }

// LaunchFault is why a cloud gave no machine.
type LaunchFault int

// The faults. Quota and stockout share the autoscaler's error class OutOfResource, which therefore decides nothing.
const (
	OverQuota LaunchFault = iota + 1
	OutOfStock
	OutOfAddresses
)

var launchFaults = append([]wording[LaunchFault]{
	meansExactly(OverQuota, `GCE quota exceeded|QUOTA_EXCEEDED|Quota '[^']+' exceeded|(?i:insufficient \w* ?quota to satisfy)|`+
		`\b(?:Vcpu|Instance)LimitExceeded|MaxSpotInstanceCountExceeded|Max spot instance count exceeded|than your current (?:vCPU|instance) limit|quota allows for \d+ more running`),
	meansExactly(OutOfStock, `GCE out of resources|RESOURCE_POOL_EXHAUSTED|GCE_STOCKOUT|does not have enough resources available|`+
		`InsufficientInstanceCapacity|UnfulfillableCapacity|do not have sufficient \S+ capacity|no Spot capacity available`),
	meansExactly(OutOfAddresses, `IP space (?:of '[^']*' is )?exhausted|IP_SPACE_EXHAUSTED|InsufficientFreeAddresses|not enough free addresses`),
}, azureFaults...)

// launchFaultsIn returns each fault that a cloud's or an autoscaler's error names. One message can name several.
func launchFaultsIn(text string) []LaunchFault {
	var faults []LaunchFault
	for _, known := range launchFaults {
		if !slices.Contains(faults, known.meaning) && known.pattern.MatchString(text) {
			faults = append(faults, known.meaning)
		}
	}
	return faults
}

// ScaleUpFailure is an autoscaler's account of a node that did not come. What it leaves out is empty.
type ScaleUpFailure struct {
	Group string
	// Zones are not paired with Faults.
	Zones  []string
	Faults []LaunchFault
	// Range is the exhausted subnet or secondary range.
	Range string
	// Why is Unstick's own description of an error that is none of the Faults.
	Why string
}

var (
	failedGroup    = compile(`(?:nodes to|added to|failed for) group (\S+?):?\s|node group "([^"\s]+)" failed|\bnode_group=(\S+)`)
	failedZones    = compile(`scale up in zones ([a-z0-9, -]+) associated`)
	zoneInPath     = compile(`/zones/([a-z0-9-]+)`)
	exhaustedRange = compile(`IP space of '[^']*/([a-z0-9-]+)' is exhausted`)
)

var otherFailures = []wording[string]{
	meansExactly("the nodes' service account has been deleted", `Service Account was deleted`),
	meansExactly("its reservation is full, missing or does not match",
		`Reservation (?:not|capacity|incompatible)|Invalid Reservation|affinity reservations|_RESERVATION|RESERVATION_`),
	meansExactly("a permission is missing", `PERMISSIONS_ERROR`),
	meansExactly("an organization policy forbids external IP addresses", `VM_EXTERNAL_IP_ACCESS_POLICY_CONSTRAINT`),
	meansExactly("its TPU settings are not valid", `Invalid TPU|UNSUPPORTED_TPU_CONFIGURATION`),
	meansExactly("its compact placement is not supported", `Unsupported Compact Placement`),
	meansExactly("Azure could not provision the VM", `provisioning-state-failed`),
	meansExactly(NotJoinedInTime, `failed to appear in time|failed to register within|Scale-up timed out for node group`),
}

// NotJoinedInTime is the ScaleUpFailure.Why of a scale-up that the cloud accepted, and that brought no node.
const NotJoinedInTime = "its new nodes did not join in time"

// ParseScaleUpFailure reads GKE's FailedScaleUp event on a pod, the autoscaler's ScaleUpFailed, ScaleUpTimedOut,
// FailedToScaleUpGroup and FailedToCreateNodeGroup events on its status, and the error of a group that is backing off.
func ParseScaleUpFailure(text string) ScaleUpFailure {
	failure := ScaleUpFailure{
		Group: group(failedGroup, text), Faults: launchFaultsIn(text), Range: group(exhaustedRange, text), Why: firstMeaning(text, otherFailures, ""),
	}
	if zones := cmp.Or(group(failedZones, text), ZoneInPath(text)); zones != "" {
		failure.Zones = commaList(zones)
	}
	return failure
}

// ZoneInPath returns the zone of the first Compute Engine resource in the text, such as a node group's URL, or "".
func ZoneInPath(text string) string { return group(zoneInPath, text) }

var createdPool = compile(`\bnap-([a-z][a-z0-9]{1,5}-[a-z]{1,12}(?:-\d{1,4}[a-z]?)?)-`)

// CreatedPoolMachine returns the machine type in the name of a pool that GKE creates, or "". A long type is cut short there.
func CreatedPoolMachine(name string) string { return group(createdPool, name) }
