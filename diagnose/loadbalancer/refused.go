package loadbalancer

import (
	"cmp"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// explainFailure explains a controller's error that names no quota.
func (p pending) explainFailure(failed failure) []diagnose.Finding {
	if findings := p.cloudFault(failed); findings != nil {
		return findings
	}
	fault := failed.fault
	switch fault {
	case message.BadBackend:
		why := text.Text("its controller cannot find a Service or a port that it sends to")
		if p.ingress != nil {
			why = cmp.Or(brokenBackend(p.facts, p.ingress), why)
		}
		return p.finding(fault, why, p.backendAdvice())
	case message.NeedsNodePort:
		if p.ingress != nil {
			return p.explainNodePort()
		}
	case message.NoCertificate:
		return p.finding(fault, "its controller cannot find its TLS certificate",
			p.describe("Create the certificate that the error names, or name one that exists. See the error:"))
	case message.BadAddress:
		asked := cmp.Or(p.meta.Annotations[wellknown.GKEGlobalAddress], p.meta.Annotations[wellknown.GKERegionalAddress])
		if p.service != nil {
			asked = p.service.Spec.LoadBalancerIP
		}
		why := text.Text("the address that it asks for is not reserved where it is needed, or is in use")
		if asked != "" {
			why = text.Sprintf("the address that it asks for, %s, is not reserved where it is needed, or is in use", text.Of(p.ref.Namespace, asked))
		}
		return p.finding(fault, why, p.edit("Reserve that address or free it. Or ask for another, which DNS must then point to:"))
	case message.AddressCount:
		return p.finding(fault, "it needs one Elastic IP for each of its subnets, and names another number of them",
			p.edit("List as many EIPs in aws-load-balancer-eip-allocations as subnets in aws-load-balancer-subnets:"))
	case message.NoLocation:
		return p.finding(fault, "it names no location for its load balancer",
			p.edit("Add the annotation load-balancer.hetzner.cloud/location, with the location of the nodes:"))
	case message.MixedProtocols:
		return p.finding(fault, "its type of load balancer does not support the protocols of its ports",
			p.edit("Keep the ports of one protocol, and give the others a Service of their own. On AWS, UDP needs a Network Load Balancer:"))
	case message.LoadBalancerLimit:
		return p.finding(fault, "a quota or a limit of the cloud refuses its load balancer",
			p.describe("Raise the limit that the error names, or delete load balancers that are no longer needed. See the error:"))
	case message.LoadBalancerSlow:
		return p.finding(fault, text.Sprintf("the requests of %s time out or are throttled", p.controller.name),
			p.describe("Check that the controller can reach the cloud's API. See the error:"))
	}
	return p.finding(message.LoadBalancerOther, text.Sprintf("%s reports an error that Unstick does not recognise", p.controller.name),
		p.describe("Read the error in full:"))
}

func (p pending) explainNodePort() []diagnose.Finding {
	why, service := text.Text("it sends to node ports, and one of its Services has none"), p.withoutNodePort()
	if service != nil {
		why = text.Sprintf("it sends to node ports, and %s is of type ClusterIP", state.Services.RefTo(service))
	}
	switch {
	case p.controller != gkeIngress:
		return p.finding(message.NeedsNodePort, why, diagnose.Advice{
			Text:    "Send straight to the pods, which works where they have addresses of the VPC:",
			Command: p.facts.KubectlOn("annotate", p.ref, "--overwrite", wellknown.ALBTargetType+"=ip"),
		})
	case service != nil:
		return p.finding(message.NeedsNodePort, why, diagnose.Advice{
			Text:    "Send straight to the pods, which works in a VPC-native cluster:",
			Command: p.facts.KubectlOn("annotate", state.Services.RefTo(service), `cloud.google.com/neg={"ingress":true}`),
		})
	}
	return p.finding(message.NeedsNodePort, why, p.describe("Give the Service that the error names the type NodePort. See the error:"))
}

// cloudFault explains an error that every load balancer of its kind would get, so that they share a finding. It returns nil for any other.
func (p pending) cloudFault(failed failure) []diagnose.Finding {
	fault, describe := failed.fault, p.facts.KubectlOn("describe", p.ref)
	shared := func(why text.Text, advice ...diagnose.Advice) []diagnose.Finding {
		return p.asControllerFinding(string(fault), p.finding(fault, why, advice...))
	}
	switch fault {
	case message.NoSubnets:
		return p.explainSubnets(failed)
	case message.TooFewZones:
		return shared("its subnets are not one in each of at least two zones", p.listSubnets("Tag or name one subnet in each zone. See the subnets:"))
	case message.SubnetFull:
		return shared("its subnet has too few free addresses",
			p.describe("Free addresses in the subnet, or use a larger one. AWS needs 8 in each. See which it is:"))
	case message.NoProxySubnet:
		return shared("the region has no proxy-only subnet, which a regional Application Load Balancer needs", diagnose.Advice{
			Text:    "Create a subnet with the purpose REGIONAL_MANAGED_PROXY in the cluster's network and region. See those that exist:",
			Command: diagnose.ShellCommand("gcloud", "compute", "networks", "subnets", "list", "--filter", "purpose=REGIONAL_MANAGED_PROXY"),
		})
	case message.SecurityGroupTags:
		return shared("a node does not have exactly one security group with the cluster's tag", diagnose.Advice{
			Text: "Leave the tag kubernetes.io/cluster/NAME on just one of each node's security groups. See which have it:",
			Command: aws.Command(p.facts, "ec2", "describe-security-groups", "--filters", "Name=tag-key,Values=kubernetes.io/cluster/*",
				"--query", "SecurityGroups[].[GroupId,GroupName]", "--output", "table"),
		})
	case message.LoadBalancerDenied:
		if why, advice := volume.ExplainDenial(p.controller.name, failed.said, describe); why != "" {
			return shared(why, advice...)
		}
		return shared(text.Sprintf("%s lacks the credentials or permission to make it", p.controller.name),
			p.describe("Give the controller's identity credentials, and the permission that the error names:"))
	case message.OrganizationPolicy:
		return shared("a policy of the cloud account does not allow this type of load balancer",
			p.describe("Ask the account's owner for an exception, or use a type that is allowed. See the error:"))
	case message.AddressPoolEmpty:
		return shared("no address pool has a free address for it", diagnose.Advice{
			Text:    "Add a pool or widen one, or delete a Service that no longer needs its address. See which have one:",
			Command: p.facts.Kubectl("get", "services", "-A") + " | " + diagnose.ShellCommand("grep", "-E", "NAME|LoadBalancer"),
		})
	case message.NoTargetNodes:
		return shared("there is no node for a load balancer to send to", diagnose.Advice{
			Text:    "It needs a node without this label. See the nodes:",
			Command: p.facts.Kubectl("get", "nodes", "-L", "node.kubernetes.io/exclude-from-external-load-balancers"),
		})
	}
	return nil
}

const (
	publicSubnetTag  = "kubernetes.io/role/elb"
	privateSubnetTag = "kubernetes.io/role/internal-elb"
)

// subnetTag returns the tag of the subnets that the load balancer needs.
// Without a scheme, AWS's own controller makes a public one, and the others a private one.
func (p pending) subnetTag(failed failure) string {
	if named := message.SubnetRoleTag(failed.said); named != "" {
		return named
	}
	scheme := cmp.Or(p.meta.Annotations[wellknown.ALBScheme], p.meta.Annotations[wellknown.AWSLoadBalancerScheme])
	internal := p.meta.Annotations[wellknown.AWSLoadBalancerInternal]
	if scheme == "internet-facing" || p.controller == cloudController && (internal == "" || internal == "false") {
		return publicSubnetTag
	}
	return privateSubnetTag
}

func (p pending) explainSubnets(failed failure) []diagnose.Finding {
	tag, kind := p.subnetTag(failed), "private"
	if tag == publicSubnetTag {
		kind = "public"
	}
	findings := p.finding(message.NoSubnets, text.Sprintf("its controller finds no usable %s subnet with the tag %s", kind, tag),
		p.listSubnets(text.Sprintf("Put the tag %s=1 on one %s subnet in each zone of the cluster's VPC. "+
			"One that is tagged only for another cluster does not count. See the subnets:", tag, kind)))
	return p.asControllerFinding(tag, findings)
}

func (p pending) listSubnets(words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: aws.Command(p.facts, "ec2", "describe-subnets",
		"--query", "Subnets[].[VpcId,SubnetId,AvailabilityZone,MapPublicIpOnLaunch,Tags[].Key]")}
}
