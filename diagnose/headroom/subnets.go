package headroom

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// awsSubnets asks about the subnets of all the pools at once.
func awsSubnets(facts *diagnose.Facts, sources []*nodeSource) (subnets []cloud.AWSSubnet, known bool) {
	var ids []string
	for _, source := range sources {
		ids = append(ids, source.ec2.subnets...)
	}
	if len(ids) == 0 {
		return nil, false
	}
	slices.Sort(ids)
	id, _ := aws.Cluster(facts)
	return diagnose.Ask(facts, cloud.AskAWSSubnets{EKSClusterID: id, IDs: strings.Join(slices.Compact(ids), ",")})
}

// usedAddresses leaves out the five that AWS keeps of every subnet.
func usedAddresses(subnet cloud.AWSSubnet) (used int64, known bool) {
	const reserved = 5
	prefix, err := netip.ParsePrefix(subnet.CIDR)
	if err != nil || !prefix.Addr().Is4() {
		return 0, false
	}
	return max(0, 1<<(32-prefix.Bits())-reserved-int64(subnet.FreeAddresses)), true
}

func subnetConstraint(facts *diagnose.Facts, ids []string, title string) Constraint {
	return Constraint{
		ID: "subnets/" + strings.Join(ids, ","), Cause: cloudlimit.IPExhausted, Subject: subnetRef(ids[0]), Title: title, Unit: string(Addresses),
		Advice: []diagnose.Advice{{
			Text:    "Add a subnet, or free addresses: each node holds spare ones for pods (WARM_IP_TARGET). See the subnets:",
			Command: aws.Command(facts, append([]string{"ec2", "describe-subnets", "--subnet-ids"}, ids...)...),
		}},
		parts: ids,
	}
}

// addSubnets counts whole nodes in each subnet, since a node takes all its addresses from one.
func (s *nodeSource) addSubnets(facts *diagnose.Facts, sources []*nodeSource) {
	ids := slices.Compact(slices.Sorted(slices.Values(s.ec2.subnets)))
	what := text.Sprintf("the addresses of %s", s.Subject)
	if len(ids) == 0 || s.ec2.pods == 0 {
		cannotSee(facts, what, "its subnets, or the size of its nodes, are not known")
		return
	}
	addresses := subnetConstraint(facts, ids, "subnet "+ids[0])
	if len(ids) > 1 {
		addresses.Title = text.Count(len(ids), "subnet")
	}
	all, known := awsSubnets(facts, sources)
	subnets := slices.DeleteFunc(slices.Clone(all), func(subnet cloud.AWSSubnet) bool {
		_, measurable := usedAddresses(subnet)
		return !measurable || !slices.Contains(ids, subnet.ID)
	})
	switch {
	case !known:
	case len(subnets) != len(ids):
		cannotSee(facts, what, "EC2 has not given the IPv4 range of each of its subnets")
	default:
		s.measureSubnets(&addresses, subnets, sources)
	}
	s.add(addresses)
}

func (s *nodeSource) measureSubnets(addresses *Constraint, subnets []cloud.AWSSubnet, sources []*nodeSource) {
	var used, free, room int64
	for _, subnet := range subnets {
		taken, _ := usedAddresses(subnet)
		used, free = used+taken, free+int64(subnet.FreeAddresses)
	}
	addresses.Each, addresses.Estimated = addressesPerNode(s.ec2.pods, used, podSlotsIn(subnets, sources)), true
	for _, subnet := range subnets {
		room += int64(subnet.FreeAddresses) / addresses.Each
	}
	addresses.measure(used+free, used)
	addresses.Room = &room
	if fullest := slices.MinFunc(subnets, byFreeAddresses); len(subnets) > 1 {
		addresses.remarks = []string{fmt.Sprintf("the fullest, in %s, has %d free", fullest.Zone, fullest.FreeAddresses)}
	}
}

func byFreeAddresses(a, b cloud.AWSSubnet) int { return cmp.Compare(a.FreeAddresses, b.FreeAddresses) }

// podSlotsIn adds up the pod capacity of the nodes in the subnets. A node shows only its zone, so its pool tells the subnet.
func podSlotsIn(subnets []cloud.AWSSubnet, sources []*nodeSource) (slots int64) {
	for _, source := range sources {
		zones := map[string]bool{}
		for _, subnet := range subnets {
			zones[subnet.Zone] = zones[subnet.Zone] || slices.Contains(source.ec2.subnets, subnet.ID)
		}
		for _, node := range source.members {
			if zones[state.ZoneOf(node)] {
				slots += node.Status.Capacity.Pods().Value()
			}
		}
	}
	return slots
}

// addressesPerNode assumes that a new node takes as many addresses for its size as those in the subnets do. That follows the
// network plugin's settings without reading them. With 300 addresses used by nodes that hold up to 580 pods, a node for 58 takes 30.
// No node takes more than one for each pod and one for itself, which is also the answer where the subnets have no nodes yet.
func addressesPerNode(pods, used, slots int64) int64 {
	if slots == 0 {
		return pods + 1
	}
	return max(1, min(pods+1, units.CeilDiv(used*pods, slots)))
}

// subnetPools shows each subnet by itself, since one that is full stops new pods in its zone whatever the others have free.
func subnetPools(facts *diagnose.Facts, sources []*nodeSource) (pools []Pool) {
	subnets, _ := awsSubnets(facts, sources)
	for _, subnet := range subnets {
		if used, known := usedAddresses(subnet); known {
			addresses := subnetConstraint(facts, []string{subnet.ID}, "range "+subnet.CIDR)
			addresses.Each = 1
			addresses.measure(used+int64(subnet.FreeAddresses), used)
			addresses.ID, addresses.parts = "range/"+subnet.ID, nil
			pools = append(pools, Pool{Subject: addresses.Subject, Unit: Addresses, Each: subnet.Zone, Size: used, Constraints: []Constraint{addresses}})
		}
	}
	return pools
}
