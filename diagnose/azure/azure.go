// Package azure explains the errors of AKS's autoscaler and node auto-provisioning. Unstick has no Azure client, so these
// findings rest on the errors alone and get no fix.
package azure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Provider gives Azure's explanations and advice for the findings that rest on the autoscaler's reports.
var Provider = autoscaler.Provider{
	Name:         message.Azure,
	QuotaCommand: quotaCommand,
	Matches: func(_ *diagnose.Facts, u *scheduling.Unschedulable, failures []autoscaler.Failure) bool {
		return Matches(u, failures)
	},
	RaiseGroupMax: "Raise the pool's --max-count with az aks nodepool update --update-cluster-autoscaler, not on its scale set. See each pool's size:",
	Faults: map[message.LaunchFault]autoscaler.FaultExplainer{
		message.OverQuota:      quotaReported,
		message.OutOfAddresses: subnetReported,
		message.OutOfStock:     stockoutReported,
	},
	FailureAdvice: []diagnose.Advice{{
		Text: "Azure's activity log has the whole error, such as a lack of capacity for the VM size:",
		Command: diagnose.ShellCommand("az", "monitor", "activity-log", "list", "--status", "Failed", "--offset", "2h", "--query",
			"[].[resourceId, properties.statusMessage]"),
	}},
}

var azureNode = fit.Trait{Name: "azure", Has: func(node *corev1.Node) bool { return strings.HasPrefix(node.Spec.ProviderID, "azure://") }}

// Matches reports whether the cluster is on Azure. It checks the errors too, since the nodes may not have been saved.
func Matches(u *scheduling.Unschedulable, failures []autoscaler.Failure) bool {
	var said []string
	for _, failure := range failures {
		said = append(said, failure.Group, failure.Evidence.String())
	}
	// Replicas get the same message.
	return len(u.Nodes.Having(azureNode)) > 0 || slices.ContainsFunc(diagnose.Distinct(said), message.FromAzure)
}

// QuotaDetails are the details of cloud-quota on Azure. What the error leaves out is nil.
type QuotaDetails struct {
	cloudlimit.QuotaDetails
	Group string   `json:"group,omitempty"`
	Used  *float64 `json:"used,omitempty"`
	Left  *float64 `json:"left,omitempty"`
	// Needed is for the whole scale-up, which may be of several nodes.
	Needed *float64 `json:"needed,omitempty"`
}

// quotaIn returns the first quota that the failures name. One error may be cut short where another is whole.
func quotaIn(failures []autoscaler.Failure) message.AzureQuota {
	var best message.AzureQuota
	for _, failure := range failures {
		said := message.ParseAzureQuota(failure.Evidence.String())
		if best.Name == "" && best.Needed == nil || said.Name == best.Name && best.Needed == nil && said.Needed != nil {
			best = said
		}
	}
	return best
}

func quotaReported(
	facts *diagnose.Facts, u *scheduling.Unschedulable, failures []autoscaler.Failure, tried autoscaler.ScaleUpDetails,
) diagnose.Finding {
	said := quotaIn(failures)
	quota := &QuotaDetails{
		QuotaDetails: *cloudlimit.ReportedQuota(facts, message.CloudQuota{
			Provider: message.Azure, Metric: cmp.Or(said.Name, cloudlimit.Unnamed), Limit: said.Limit, Region: said.Region,
		}),
		Group: tried.Group, Used: said.Used, Left: said.Left, Needed: said.Needed,
	}
	if said.Limit != nil && said.Used != nil {
		quota.Left = new(*said.Limit - *said.Used)
	}
	ask := "Ask Azure for a higher quota"
	if said.Used != nil && said.Needed != nil {
		ask = fmt.Sprintf("Ask Azure for a limit of at least %.0f", *said.Used+*said.Needed)
	}
	also := "A VM counts against both its family's vCPU quota and the region's total, so check both:"
	if said.Name == message.AzureSpotCores {
		also = "Spot VMs have this low-priority quota to themselves, so a regular pool may still grow. See the quotas:"
	}
	return diagnose.Finding{
		Cause: cloudlimit.Quota, Subject: cloudlimit.QuotaRef(quota.Metric), Details: quota, Summary: quota.summary(u, tried),
		Advice: []diagnose.Advice{{Text: text.Sprintf("%s on the portal's Quotas page, or delete VMs that use it. %s", ask, also),
			Command: quotaCommand(quota.Region)}},
	}
}

func (q *QuotaDetails) summary(u *scheduling.Unschedulable, tried autoscaler.ScaleUpDetails) text.Text {
	switch {
	case q.Metric == cloudlimit.Unnamed:
		return text.Sprintf("An Azure quota has no room for %s. The error does not say which.", tried.NodeFor(u))
	case q.Needed == nil || q.Left == nil || *q.Needed <= *q.Left:
		return text.Sprintf("%s has no room for %s.", q.Title(), tried.NodeFor(u))
	}
	has := fmt.Sprintf("%.0f left", *q.Left)
	if q.Used != nil {
		has = fmt.Sprintf("%.0f in use", *q.Used)
	}
	return text.Sprintf("%s has %s, and the scale-up for %s needs %.0f: short by %.0f.",
		q.Title(), has, u.Workload, *q.Needed, *q.Needed-*q.Left)
}

// SubnetDetails are the details of ip-exhausted on Azure. They count addresses.
type SubnetDetails struct {
	autoscaler.ScaleUpDetails
	Subnet    string `json:"subnet,omitempty"`
	CIDR      string `json:"cidr,omitempty"`
	Needed    int    `json:"needed,omitempty"`
	Available int    `json:"available,omitempty"`
}

func subnetReported(_ *diagnose.Facts, u *scheduling.Unschedulable, failures []autoscaler.Failure, tried autoscaler.ScaleUpDetails) diagnose.Finding {
	var said message.AzureSubnet
	for _, failure := range failures {
		if next := message.ParseAzureSubnet(failure.Evidence.String()); said == (message.AzureSubnet{}) || said.Needed == 0 && next.Needed > 0 {
			said = next
		}
	}
	which := "The subnet of " + tried.GroupName()
	advice := diagnose.Advice{
		Text:    "More quota or a higher maximum would not help. Add a node pool on a larger subnet, and move the pods to it. See the subnets:",
		Command: diagnose.ShellCommand("az", "network", "vnet", "list", "--query", "[].subnets[].{id:id, prefix:addressPrefix}"),
	}
	switch {
	case said.Name == message.AzurePodCIDR:
		which = "The cluster's pod CIDR"
		advice = diagnose.Advice{
			Text:    "More quota would not help. Each node takes a whole block, so expand the pod CIDR or lower other pools' maximums. See it:",
			Command: diagnose.ShellCommand("az", "aks", "list", "--query", "[].{name:name, podCidr:networkProfile.podCidr}"),
		}
	case said.Name != "":
		which = text.Sprintf("Subnet %s", said.Name)
	}
	if said.ID != "" {
		advice.Command = diagnose.ShellCommand("az", "network", "vnet", "subnet", "show", "--ids", said.ID)
	}
	if said.CIDR != "" {
		which += text.Sprintf(" (%s)", said.CIDR)
	}
	summary := text.Sprintf("%s has too few free addresses for %s.", which, tried.NodeFor(u))
	switch {
	case said.Available > 0 && said.Needed > said.Available:
		summary = text.Sprintf("%s has %d addresses, and with the scale-up for %s AKS needs %d: short by %d.",
			which, said.Available, u.Workload, said.Needed, said.Needed-said.Available)
	case said.Needed > 1:
		summary = text.Sprintf("%s has no room for the %d addresses that the scale-up for %s needs.", which, said.Needed, u.Workload)
	}
	return diagnose.Finding{
		Cause: cloudlimit.IPExhausted, Subject: state.Ref{Kind: "IPRange", Name: cmp.Or(said.Name, said.CIDR, cloudlimit.Unnamed)},
		Summary: summary, Advice: []diagnose.Advice{advice},
		Details: &SubnetDetails{tried, said.Name, said.CIDR, said.Needed, said.Available},
	}
}

func stockoutReported(
	facts *diagnose.Facts, u *scheduling.Unschedulable, failures []autoscaler.Failure, tried autoscaler.ScaleUpDetails,
) diagnose.Finding {
	said, region := message.ParseAzureStockout(autoscaler.JoinEvidence(failures)), cloudlimit.RegionOfNodes(facts)
	tried.MachineType = cmp.Or(said.Size, tried.MachineType)
	where := ""
	if said.Zone != "" {
		tried.Zones, where = []string{said.Zone}, " in zone "+said.Zone
	} else if region != "" {
		where = " in " + region
	}
	lack := "has no " + strings.TrimSpace(tried.MachineType+" capacity")
	advice := "Add a node pool with another VM size or zone, or use a capacity reservation."
	switch {
	case said.Restricted:
		lack = "does not now offer this subscription " + cmp.Or(tried.MachineType, "the VM size")
	case said.Overconstrained:
		advice = "No hardware there has all that the pool asks for together. Add a node pool with another VM size or zone, " +
			"or without its proximity placement group, ephemeral OS disk or accelerated networking."
	}
	if len(autoscaler.WithFault(failures, message.OverQuota)) == 0 {
		advice = "More quota would not help. " + advice
	}
	if len(u.Info.Bound) > 0 {
		advice += " A zonal disk ties the pod to its zone, so try another size first."
	}
	return diagnose.Finding{
		Cause: cloudlimit.Stockout, Subject: tried.Subject(u), Details: &tried,
		Summary: text.Sprintf("Azure %s%s, so %s cannot add a node for %s.",
			lack, where, cmp.Or(tried.NamedGroup(), "the autoscaler"), u.Workload),
		Advice: []diagnose.Advice{{Text: text.Sprintf("%s See the sizes on offer:", advice),
			Command: regionalCommand(region, "vm", "list-skus", "--resource-type", "virtualMachines", "--all")}},
	}
}
