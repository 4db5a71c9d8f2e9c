package autoscaler_test

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
)

// refusal is a cloud's error, and the finding that it must give.
type refusal struct {
	said    string
	cause   diagnose.Cause
	summary string
}

func (r refusal) check(t *testing.T, facts *diagnose.Facts) diagnose.Finding {
	t.Helper()
	findings := diagnose.Diagnose(facts)
	if len(findings) != 1 || findings[0].Cause != r.cause || !strings.Contains(findings[0].Summary.String(), r.summary) {
		t.Fatalf("want %s with %q, got:\n%s", r.cause, r.summary, scenario.Render(t, findings))
	}
	scenario.Check(t, findings[0])
	return findings[0]
}

// withScaleUpError loads a scenario, and puts the error in its ScaleUpFailed event.
func withScaleUpError(t *testing.T, folder, said string) *diagnose.Facts {
	t.Helper()
	loaded := scenario.Load(t, folder).Facts
	for _, event := range loaded.Cluster.Events {
		if event.Reason == "ScaleUpFailed" {
			lead, _, _ := strings.Cut(event.Message, " due to ")
			event.Message = lead + " due to " + said
		}
	}
	return loaded
}

func TestAzuresWordingsAreUnderstood(t *testing.T) {
	const approved = `Code="OperationNotAllowed" Message="Operation could not be completed as it results in exceeding approved `
	for name, test := range map[string]refusal{
		"the regional quota": {
			said:  approved + `Total Regional Cores quota. Additional details - Location: WestUS2, Current Limit: 100, Current Usage: 96, Additional Required: 8, (Minimum) New Limit Required: 104."`,
			cause: cloudlimit.Quota, summary: "Azure quota Total Regional Cores (limit 100, westus2) has 96 in use, and the scale-up for pod shop/worker needs 8: short by 4.",
		},
		"the Spot quota": {
			said:  approved + `LowPriorityCores quota. Additional details - Location: eastus, Current Limit: 3, Current Usage: 2, Additional Required: 2, (Minimum)"`,
			cause: cloudlimit.Quota, summary: "LowPriorityCores (limit 3, eastus) has 2 in use",
		},
		"a family with no quota": {
			said:  approved + `Standard NCASv3_T4 Family Cores quota. Additional details - Current Limit: 0, Current Usage: 0, Additional Required: 4."`,
			cause: cloudlimit.Quota, summary: "Standard NCASv3_T4 Family Cores (limit 0, northeurope)",
		},
		"the older wording": {
			said:  `Operation results in exceeding quota limits of Core. Maximum allowed: 12, Current in use: 10, Additional requested: 4. Please read more`,
			cause: cloudlimit.Quota, summary: "Total Regional Cores (limit 12, northeurope) has 10 in use",
		},
		"the older wording for a family": {
			said:  `it results in exceeding quota limit of standardFSv2Family Cores. Maximum allowed: 50, Current in use: 48, Additional requested: 16.`,
			cause: cloudlimit.Quota, summary: "standardFSv2Family Cores (limit 50,",
		},
		"AKS's own check of the region": {
			said:  `ErrCode_InsufficientVCPUQuota: Insufficient regional vcpu quota left for location uksouth. left regional vcpu quota 1, requested quota 6. If`,
			cause: cloudlimit.Quota, summary: "Total Regional Cores (uksouth) has 1 left, and the scale-up for pod shop/worker needs 6: short by 5.",
		},
		"AKS's own check of a family": {
			said:  `ErrCode_InsufficientVCPUQuota: Insufficient vcpu quota requested 4, remaining 0 for family standardEASv4Family for region eastus.`,
			cause: cloudlimit.Quota, summary: "standardEASv4Family Cores (eastus) has 0 left",
		},
		"a figure that is cut short": {said: approved + `Total Regional Cores quota. Current Limit: 10...`, cause: cloudlimit.Quota, summary: "Total Regional Cores (northeurope) has no room"},
		"a bare quota code":          {said: `Code="QuotaExceeded"`, cause: cloudlimit.Quota, summary: "An Azure quota"},
		"a full subnet": {
			said:  `Code="SubnetIsFull" Message="Subnet pods with address prefix 10.1.0.0/24 does not have enough capacity for 111 IP addresses."`,
			cause: cloudlimit.IPExhausted, summary: "Subnet pods (10.1.0.0/24) has no room for the 111 addresses",
		},
		"a small subnet": {
			said:  `InsufficientSubnetSize: Pre-allocated IPs 279 exceeds IPs available 251 in Subnet Cidr 10.2.0.0/24, Subnet Name apps. http://aka.ms/aks/insufficientsubnetsize`,
			cause: cloudlimit.IPExhausted, summary: "Subnet apps (10.2.0.0/24) has 251 addresses, and with the scale-up for pod shop/worker AKS needs 279: short by 28.",
		},
		"a small pod range": {
			said:  `InsufficientSubnetSize: Pre-allocated IPs 768 exceeds IPs available 512 in Subnet Cidr 10.244.0.0/23, Subnet Name networkProfile.podCIDR. If`,
			cause: cloudlimit.IPExhausted, summary: "The cluster's pod CIDR (10.244.0.0/23)",
		},
		"a bare subnet code":      {said: `InsufficientSubnetSize`, cause: cloudlimit.IPExhausted, summary: "The subnet of node group web"},
		"no capacity":             {said: `AllocationFailed`, cause: cloudlimit.Stockout, summary: "Azure has no Standard_D2s_v5 capacity in northeurope"},
		"no capacity in the zone": {said: `ZonalAllocationFailed`, cause: cloudlimit.Stockout, summary: "Azure has no"},
		"too many constraints":    {said: `OverconstrainedAllocationRequest`, cause: cloudlimit.Stockout, summary: "Azure has no"},
		"a restricted size":       {said: `SkuNotAvailable: Following SKUs have failed for Capacity Restrictions: Standard_NC6s_v3`, cause: cloudlimit.Stockout, summary: "Standard_NC6s_v3"},
		"a failed VM": {
			said:  `OutOfResource.provisioning-state-failed; source errors: Azure failed to provision a node for this node group`,
			cause: autoscaler.ScaleUpFailed, summary: "Azure could not provision the VM",
		},
		"throttling is no quota": {said: `Code="OperationNotAllowed" Message="too many requests have been received"`, cause: autoscaler.ScaleUpFailed, summary: "cannot name"},
		"a denied subnet": {
			said: `LinkedAuthorizationFailed: The client 'c0ffee' with object id 'b0b' has permission to perform action 'Microsoft.Compute/virtualMachineScaleSets/write' on scope '/subscriptions/0/x'; ` +
				`however, it does not have permission to perform action(s) 'Microsoft.Network/virtualNetworks/subnets/join/action' on the linked scope(s) '/subscriptions/0/virtualNetworks/hub/subnets/apps'`,
			cause: autoscaler.ScaleUpFailed, summary: "identity c0ffee is denied Microsoft.Network/virtualNetworks/subnets/join/action on subnet apps",
		},
	} {
		t.Run(name, func(t *testing.T) {
			finding := test.check(t, withScaleUpError(t, "aks-allocation-is-overconstrained", test.said))
			for _, advice := range finding.Advice {
				if said := advice.Text.String() + " " + advice.Command.String(); strings.Contains(said, "gcloud") || strings.Contains(said, "aws ") || strings.Contains(said, "pod range") {
					t.Errorf("advice for another cloud: %s", said)
				}
			}
		})
	}
}

func TestAzuresErrorOnAPodNeedsNoNodes(t *testing.T) {
	facts := scenario.Load(t, "gke-stockout-and-nodes-were-not-saved").Facts
	for _, event := range facts.Cluster.Events {
		if event.Reason == "FailedScaleUp" {
			event.Message = "ErrCode_InsufficientVCPUQuota: Insufficient vcpu quota requested 8, remaining 2 for family standardDSv3Family for region eastus."
		}
	}
	refusal{cause: cloudlimit.Quota, summary: "Azure quota standardDSv3Family Cores (eastus) has 2 left"}.check(t, facts)
}

func TestAnInstanceThatNeverJoinsIsNamedWithItsRole(t *testing.T) {
	facts := scenario.Load(t, "nodepool-instance-never-joins").Facts
	facts.Cluster.EC2NodeClasses.Named("default").Spec.Role = "shop-nodes"
	refusal{cause: nodehealth.NotJoining, summary: "with role shop-nodes"}.check(t, facts)
}

func TestTheAutoscalersErrorIsNamedInTheSummary(t *testing.T) {
	for name, test := range map[string]refusal{
		"an AWS subnet": {said: "There are not enough free addresses in subnet 'subnet-0a1a1a1a' to satisfy the request", cause: cloudlimit.IPExhausted, summary: "Subnet subnet-0a1a1a1a has"},
		"an AWS quota":  {said: "You have requested more vCPU capacity than your current vCPU limit of 64 allows", cause: cloudlimit.Quota, summary: "on-demand-vcpus (limit 64 vCPU"},
		"an AWS type":   {said: "We currently do not have sufficient p5.48xlarge capacity in the Availability Zone", cause: cloudlimit.Stockout, summary: "p5.48xlarge"},
		"a shared VPC's subnet": {
			said:  "Other.PERMISSIONS_ERROR; source errors: Required 'compute.subnetworks.use' permission for 'projects/host/regions/us-central1/subnetworks/shared'",
			cause: autoscaler.ScaleUpFailed, summary: "compute.subnetworks.use on subnet shared is denied",
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.check(t, withScaleUpError(t, "autoscaler-names-an-exhausted-subnet", test.said))
		})
	}
}

func TestWhatEC2RefusesIsNamedInTheSummary(t *testing.T) {
	const denied = "User: arn:aws:sts::111122223333:assumed-role/karpenter/17 is not authorized to perform: "
	for said, summary := range map[string]string{
		denied + "iam:PassRole on resource: arn:aws:iam::111122223333:role/eks/nodes because no policy allows it":             "role karpenter is denied iam:PassRole on role nodes.",
		denied + "kms:CreateGrant on resource: arn:aws:kms:us-west-2:111122223333:key/12ab-34 with an explicit deny":          "kms:CreateGrant on KMS key 12ab-34 by an explicit deny.",
		denied + "ec2:RunInstances on resource: arn:aws:ec2:us-west-2:111122223333:instance/* with an explicit deny in a SCP": "role karpenter is denied ec2:RunInstances by",
		"User is not authorized to perform this operation due to a service control policy":                                    "denied by a service control policy.",
		"User is not authorized to perform this operation due to a permission boundary":                                       "denied by a permissions boundary.",
		"Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state":                                    "its KMS key cannot be used.",
		"The security group 'sg-0c3c3c3c' does not exist in VPC 'vpc-0d4d4d4d'":                                               "security group sg-0c3c3c3c cannot be used.",
		"The subnet ID 'subnet-0a1a1a1a' does not exist":                                                                      "subnet subnet-0a1a1a1a cannot be used.",
		"The image id '[ami-0e5e5e5e]' does not exist":                                                                        "image ami-0e5e5e5e cannot be used.",
		"You are not authorized to use launch template: lt-0f6f6f6f":                                                          "use of launch template lt-0f6f6f6f is denied.",
		"InternalError: try again later (launch template lt-0f6f6f6f)":                                                        "names no quota, stockout or full subnet.",
		"AuthFailure.ServiceLinkedRoleCreationNotPermitted":                                                                   "service-linked role for Spot",
	} {
		t.Run(summary, func(t *testing.T) {
			facts := scenario.Load(t, "nodepool-may-not-launch").Facts
			launched := &facts.Cluster.NodeClaims.Named("apps-aaaaa").Status.Conditions[0]
			launched.Reason, launched.Message = "LaunchFailed", said
			refusal{cause: autoscaler.ScaleUpFailed, summary: summary}.check(t, facts)
		})
	}
}

func TestWhatANodeClassLacksIsNamedInTheSummary(t *testing.T) {
	for _, test := range []struct{ condition, said, summary string }{
		{"SecurityGroupsReady", "SecurityGroupSelector did not match any SecurityGroups", "finds no security group"},
		{"AMIsReady", "AMISelector did not match any AMIs", "finds no image"},
		{"InstanceProfileReady", "Role auto-nodes is unauthorized to join nodes to the cluster", "role auto-nodes"},
		{"ValidationSucceeded", "Controller isn't authorized to call ec2:CreateFleet", "ec2:CreateFleet is denied"},
		{"Ready", "Failed to detect the cluster CIDR", "cluster's CIDR"},
	} {
		t.Run(test.condition, func(t *testing.T) {
			facts := scenario.Load(t, "nodepool-class-is-not-ready").Facts
			failing := &facts.Cluster.EC2NodeClasses.Named("default").Status.Conditions[0]
			failing.Type, failing.Reason, failing.Message = test.condition, "Failed", test.said
			refusal{cause: karpenter.NoPool, summary: test.summary}.check(t, facts)
		})
	}
}

func TestANodePoolsTaintIsNotAlwaysToBeTolerated(t *testing.T) {
	for _, name := range []string{"nodepool-is-for-critical-addons", "nodepool-lists-a-startup-taint-as-lasting"} {
		for _, advice := range diagnose.Diagnose(scenario.Load(t, name).Facts)[0].Advice {
			if strings.Contains(advice.Text.String(), "let it tolerate") || strings.Contains(advice.Text.String(), "CriticalAddonsOnly") {
				t.Errorf("%s: %s", name, advice.Text)
			}
		}
	}
}
