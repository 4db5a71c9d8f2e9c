package state

// AWSLoadBalancingService is Elastic Load Balancing's code in Service Quotas.
const AWSLoadBalancingService = "elasticloadbalancing"

// AWSLoadBalancerType is a type of load balancer. Each has a regional quota of its own.
type AWSLoadBalancerType string

// The types that Services and Ingresses get.
const (
	AWSApplicationLoadBalancer AWSLoadBalancerType = "application"
	AWSNetworkLoadBalancer     AWSLoadBalancerType = "network"
	AWSClassicLoadBalancer     AWSLoadBalancerType = "classic"
)

var awsLoadBalancerQuotas = map[AWSLoadBalancerType]string{
	AWSApplicationLoadBalancer: "L-53DA6B97", AWSNetworkLoadBalancer: "L-69A177A2", AWSClassicLoadBalancer: "L-E9E9831D",
}

// Quota is that on the number of such load balancers in a region.
func (t AWSLoadBalancerType) Quota() AWSQuotaID {
	return AWSQuotaID{AWSLoadBalancingService, awsLoadBalancerQuotas[t]}
}

// Metric names the quota in one word: "network-load-balancers".
func (t AWSLoadBalancerType) Metric() string { return string(t) + "-load-balancers" }

// AWSLoadBalancerCounts holds the number of an account's load balancers in a region, by type.
type AWSLoadBalancerCounts map[AWSLoadBalancerType]int64

// AskAWSLoadBalancers asks how many load balancers the account has in the region.
type AskAWSLoadBalancers struct {
	Asking[AWSLoadBalancerCounts]
	EKSClusterID
}

// About implements Question.
func (AskAWSLoadBalancers) About() string { return "the account's load balancers" }

// GapKey implements Question.
func (AskAWSLoadBalancers) GapKey() string { return "aws-load-balancers" }
