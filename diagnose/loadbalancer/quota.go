package loadbalancer

import (
	"cmp"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// AWSQuotaDetails are the details of cloud-quota for the number of load balancers in a region of AWS.
type AWSQuotaDetails struct {
	cloudlimit.QuotaDetails
	Code string `json:"code"`
	// Used counts the account's load balancers of the type. It is nil where they could not be counted.
	Used *int64 `json:"used,omitempty"`

	Type cloud.AWSLoadBalancerType `json:"-"`
}

const tryAgain = "The controller then tries again by itself."

// overQuota returns nil unless the error names a quota of the cloud.
func (d Detector) overQuota(p pending, failed failure) []diagnose.Finding {
	if failed.fault != message.LoadBalancerLimit {
		return nil
	}
	findings := d.quotaNamed(p, failed.said, text.Sprintf("the load balancer of %s", p.ref))
	for i := range findings {
		findings[i].Since = p.since()
	}
	return findings
}

func (d Detector) quotaNamed(p pending, said string, what text.Text) []diagnose.Finding {
	if named, exceeded := message.ParseCloudQuota(said); exceeded {
		if computed := gke.LoadBalancerQuota(p.facts, named, what); computed != nil {
			return computed
		}
		quota := cloudlimit.ReportedQuota(p.facts, named)
		return []diagnose.Finding{quota.Refuses(what, tryAgain, d.ShowQuota(quota))}
	}
	if named, exceeded := message.AzureAddressQuota(said); exceeded {
		quota := cloudlimit.ReportedQuota(p.facts, named)
		show := diagnose.ShellCommand("az", "network", "list-usages", "--location", cmp.Or(quota.Region, "REGION"), "--output", "table")
		return []diagnose.Finding{quota.Refuses(what, tryAgain, show)}
	}
	code, service := message.AWSLoadBalancerLimit(said), cloud.AWSLoadBalancingService
	switch code {
	case "":
		return nil
	case "TooManyLoadBalancers":
		return []diagnose.Finding{p.tooManyLoadBalancers(what)}
	case "RulesPerSecurityGroupLimitExceeded", "SecurityGroupLimitExceeded":
		service = "vpc"
	case "AddressLimitExceeded":
		service = "ec2"
	}
	quota := cloudlimit.ReportedQuota(p.facts, message.CloudQuota{Provider: message.AWS, Metric: code})
	return []diagnose.Finding{quota.Refuses(what, tryAgain, aws.Command(p.facts, "service-quotas", "list-service-quotas", "--service-code", service))}
}

// awsType is decided by the object, since AWS's error is the same for each.
func (p pending) awsType() cloud.AWSLoadBalancerType {
	switch {
	case p.ingress != nil:
		return cloud.AWSApplicationLoadBalancer
	case p.controller != cloudController || p.meta.Annotations[wellknown.AWSLoadBalancerType] == "nlb":
		return cloud.AWSNetworkLoadBalancer
	}
	return cloud.AWSClassicLoadBalancer
}

func (p pending) tooManyLoadBalancers(what text.Text) diagnose.Finding {
	kind := p.awsType()
	quota := &AWSQuotaDetails{Type: kind, Code: kind.Quota().Code}
	quota.QuotaDetails = *cloudlimit.ReportedQuota(p.facts, message.CloudQuota{Provider: message.AWS, Metric: kind.Metric()})
	if id, onAWS := aws.Cluster(p.facts); onAWS {
		if info, known := diagnose.Ask(p.facts, cloud.AskAWSQuota{EKSClusterID: id, ID: kind.Quota()}); known {
			quota.Limit = &info.Value
		}
		if counts, known := diagnose.Ask(p.facts, cloud.AskAWSLoadBalancers{EKSClusterID: id}); known {
			quota.Used = new(counts[kind])
		}
	}
	finding := quota.Refuses(what, tryAgain,
		aws.Command(p.facts, "service-quotas", "get-service-quota", "--service-code", cloud.AWSLoadBalancingService, "--quota-code", quota.Code))
	finding.Details = quota
	switch {
	case quota.Used == nil || quota.Limit == nil:
	case float64(*quota.Used) >= *quota.Limit:
		finding.Summary = text.Sprintf("%s has %d in use, and %s needs 1 more.", quota.Title(), *quota.Used, what)
	default:
		finding.Summary = text.Sprintf("%s is reported to have refused %s, though Unstick counts only %d now.", quota.Title(), what, *quota.Used)
	}
	return finding
}
