package message

import "testing"

func FuzzLoadBalancerResizeAndMetricErrors(f *testing.F) {
	seed(f)
	f.Add("unable to resolve at least one subnet (0 match VPC and tags: [kubernetes.io/role/internal-elb])")
	f.Add("TooManyLoadBalancers: PublicIPCountLimitReached: Cannot create more than 10 public IP addresses")
	f.Add("missing request for cpu in container web of Pod web-0; Wait at least 6 hours")
	f.Fuzz(func(t *testing.T, text string) {
		if ParseLoadBalancerFault(text) == "" || ResizeFault(text) == "" || ParseMetricFault(text) == "" {
			t.Error("an error has no fault")
		}
		resource, container := MissingRequest(text)
		mustQuote(t, text, SubnetRoleTag(text), AWSLoadBalancerLimit(text), UnregisteredResource(text), resource, container)
		if hours := ModificationWait(text); hours < 0 || hours > 999 {
			t.Errorf("a wait of %d hours", hours)
		}
		if quota, _ := AzureAddressQuota(text); quota.Limit != nil && *quota.Limit < 0 {
			t.Errorf("a limit of %g", *quota.Limit)
		}
	})
}
