package loadbalancer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	pending = "stuck load-balancer-pending"
	waiting = "waiting load-balancer-pending"
	quota   = "stuck cloud-quota"

	syncFailed = "SyncLoadBalancerFailed"
	ownedByAWS = "annotations: {service.beta.kubernetes.io/aws-load-balancer-type: external}"
	albClass   = `{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: alb, uid: alb}, spec: {controller: ingress.k8s.aws/alb}}`
	nginxClass = `{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx, uid: nginx}, spec: {controller: k8s.io/ingress-nginx}}`
	backend    = `{apiVersion: v1, kind: Service, metadata: {name: api, namespace: shop, uid: api}, spec: {type: ClusterIP, ports: [{port: 8080}]}}`
)

var (
	onEKS = scenario.ReadyNode("eks", "topology.kubernetes.io/region: us-west-2", `providerID: "aws:///us-west-2a/i-01"`)
	onGKE = scenario.ReadyNode("gke", "cloud.google.com/gke-nodepool: general, topology.kubernetes.io/region: us-central1", "")
)

func service(minutes int, metadata, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: front, namespace: shop, creationTimestamp: %s, %s},
  spec: {type: LoadBalancer, ports: [{port: 443}], %s}}`, scenario.MinutesAgo(minutes), metadata, spec)
}

func ingress(name, class string, port int) string {
	return fmt.Sprintf(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %s, namespace: shop, creationTimestamp: %s},
  spec: {ingressClassName: %s, defaultBackend: {service: {name: api, port: {number: %d}}}}}`, name, scenario.MinutesAgo(60), class, port)
}

func TestAServiceThatItsControllerRefuses(t *testing.T) {
	cases := map[string]scenario.AdviceCase{}
	for message, want := range map[string]struct{ causes, says string }{
		"googleapi: Error 403: Quota 'IN_USE_ADDRESSES' exceeded.  Limit: 8.0 in region us-central1.":      {quota, "IN_USE_ADDRESSES (limit 8, us-central1)"},
		"TooManyLoadBalancers: Exceeded quota of account 111122223333":                                     {quota, "--quota-code L-E9E9831D"},
		"RulesPerSecurityGroupLimitExceeded: The maximum number of rules per security group":               {quota, "--service-code vpc"},
		`"code": "PublicIPCountLimitReached", "message": "Cannot create more than 10 public IP addresses"`: {quota, "Azure quota PublicIPAddresses (limit 10"},
		"could not find any suitable subnets for creating the ELB":                                         {pending, "public subnet with the tag kubernetes.io/role/elb"},
		"Multiple tagged security groups found for instance i-01":                                          {pending, "exactly one security group"},
		"InvalidSubnet: Not enough IP space available in subnet-01. ELB requires at least 8":               {pending, "too few free addresses"},
		`requested ip "203.0.113.9" is neither static nor assigned to the LB`:                              {pending, "203.0.113.9, is not reserved"},
		"count of EIP allocations (2) and subnets (3) must match":                                          {pending, "one Elastic IP for each"},
		"neither load-balancer.hetzner.cloud/location nor load-balancer.hetzner.cloud/network-zone set":    {pending, "names no location"},
		"mixed protocol is not supported for LoadBalancer":                                                 {pending, "protocols of its ports"},
		"googleapi: Error 412: Constraint constraints/compute.restrictLoadBalancerCreationForTypes":        {pending, "a policy of the cloud account"},
		"AccessDenied: User: arn:aws:sts::111122223333:assumed-role/masters/i-01 is not authorized to perform: ec2:DescribeInternetGateways": {
			pending, "Grant ec2:DescribeInternetGateways to IAM role masters",
		},
		"the moon is in the wrong phase": {pending, "does not recognise"},
	} {
		cases[message] = scenario.AdviceCase{Want: want.causes, Says: []string{want.says}, Objects: []string{
			onEKS, service(60, "", "loadBalancerIP: 203.0.113.9"),
			scenario.WarningOn("Service", "front", syncFailed, "Error syncing load balancer: failed to ensure load balancer: "+message),
		}}
	}
	cases["MetalLB has no address left"] = scenario.AdviceCase{
		Objects: []string{service(60, "", ""), scenario.WarningOn("Service", "front", "AllocationFailed", `Failed to allocate IP for "shop/front": no available IPs`)},
		Want:    pending, Says: []string{"no address pool"},
	}
	cases["a time-out does not hide the reason"] = scenario.AdviceCase{
		Objects: []string{
			service(60, ownedByAWS, ""), scenario.WarningOn("Service", "front", "FailedBuildModel", "Failed build model due to context deadline exceeded"),
			scenario.WarningOn("Service", "front", "FailedBuildModel", "unable to resolve at least one subnet"),
		},
		Want: pending, Says: []string{"private subnet with the tag kubernetes.io/role/internal-elb"},
	}
	scenario.RunAdviceCases(t, cases)
}

func TestAServiceWithNoError(t *testing.T) {
	changed := strings.NewReplacer("Warning", "Normal").Replace(scenario.WarningOn("Service", "front", "Type", "ClusterIP -> LoadBalancer"))
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"that is new":                         {Objects: []string{onEKS, service(4, "", "")}, Want: waiting},
		"that has just become a LoadBalancer": {Objects: []string{onEKS, service(9000, "", ""), changed}, Want: waiting},
		"that has an external IP":             {Objects: []string{service(60, "", "externalIPs: [192.0.2.1]")}, Want: "nothing"},
		"whose events have expired": {
			Objects: []string{onEKS, service(600, "", "")}, Want: pending, Says: []string{"sees no error"}, Never: []string{"MetalLB"},
		},
		"for a controller that is not installed": {
			Objects: []string{onEKS, service(60, ownedByAWS+", finalizers: [service.kubernetes.io/load-balancer-cleanup]", "")},
			Want:    pending, Says: []string{"it is for aws-load-balancer-controller", "Install"},
		},
		"for a controller that crashes": {
			Objects: []string{service(60, ownedByAWS, ""), scenario.CrashingDeployment("lbc", "app.kubernetes.io/name: aws-load-balancer-controller")},
			Want:    "stuck crash-loop",
		},
		"for a controller that is scaled to zero": {
			Objects: []string{service(60, ownedByAWS, ""), scenario.ReadyDeployment("aws-load-balancer-controller", 0, "a: b", "{name: main}")},
			Want:    pending, Says: []string{"scale deployment/aws-load-balancer-controller"},
		},
	})
}

func TestAnIngressWithNoAddress(t *testing.T) {
	const untagged = "Failed build model due to couldn't auto-discover subnets: unable to resolve at least one subnet (0 match VPC and tags: [kubernetes.io/role/elb])"
	refused := func(reason, message string) string { return scenario.WarningOn("Ingress", "web", reason, message) }
	nginx := scenario.ReadyDeployment("proxy", 2, "app.kubernetes.io/name: ingress-nginx", "{name: main}")
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"is one finding for all that lack subnets": {
			Objects: []string{
				onEKS, albClass, backend, ingress("web", "alb", 8080), ingress("blog", "alb", 8080),
				refused("FailedBuildModel", untagged), scenario.WarningOn("Ingress", "blog", "FailedBuildModel", untagged),
			},
			Want: pending, Says: []string{"blocks 2 Ingresses", "kubernetes.io/role/elb=1"},
		},
		"whose backend has no node port": {
			Objects: []string{onEKS, albClass, backend, ingress("web", "alb", 8080),
				refused("FailedDeployModel", "InvalidParameter: 1 validation error(s). minimum field value of 1, CreateTargetGroupInput.Port.")},
			Want: pending, Says: []string{"Service shop/api is of type ClusterIP", "target-type=ip"},
		},
		"whose backend lacks the port": {
			Objects: []string{onEKS, albClass, backend, ingress("web", "alb", 80), refused("FailedBuildModel", "unable to find port 80 on service shop/api")},
			Want:    pending, Says: []string{"port 80 of Service shop/api, which has only 8080"},
		},
		"whose controller has no credentials": {
			Objects: []string{onEKS, albClass, backend, ingress("web", "alb", 8080),
				refused("FailedBuildModel", "couldn't auto-discover subnets: WebIdentityErr: failed to retrieve credentials")},
			Want: pending, Says: []string{"lacks the credentials"}, Never: []string{"tag"},
		},
		"behind the quota of its type": {
			Objects: []string{onEKS, albClass, backend, ingress("web", "alb", 8080), refused("FailedDeployModel", "api error TooManyLoadBalancers: The maximum number")},
			Want:    quota, Says: []string{"application-load-balancers", "L-53DA6B97"},
		},
		"on GKE, behind a project's quota": {
			Objects: []string{onGKE, backend, ingress("web", "null", 8080),
				refused("Sync", "Error syncing to GCP: googleapi: Error 403: Quota 'BACKEND_SERVICES' exceeded. Limit: 5.0 globally., quotaExceeded")},
			Want: quota, Says: []string{"BACKEND_SERVICES (limit 5, global)", "project-info"},
		},
		"on GKE, with its class in the wrong place": {
			Objects: []string{onGKE, backend, ingress("web", "gce", 8080)}, Want: pending, Says: []string{"annotate ingress/web -n shop kubernetes.io/ingress.class=gce"},
		},
		"on GKE, with no backend": {Objects: []string{onGKE, ingress("web", "null", 80)}, Want: pending, Says: []string{"Service shop/api, does not exist"}},
		"on GKE, with the add-on off": {
			Objects: []string{onGKE, backend, ingress("web", "null", 8080)}, Want: pending, Says: []string{"HttpLoadBalancing"},
		},
		"in a cluster with no controller": {
			Objects: []string{backend, ingress("web", "nginx", 8080), ingress("blog", "null", 8080)}, Want: pending, Says: []string{"blocks 2 Ingresses", "no IngressClass"},
		},
		"that names no class": {
			Objects: []string{nginxClass, nginx, backend, ingress("web", "null", 8080)}, Want: pending, Says: []string{`{"ingressClassName":"nginx"}`},
		},
		"behind its controller's own Service": {
			Objects: []string{
				nginxClass, nginx, backend, ingress("web", "nginx", 8080), service(60, "", "selector: {app.kubernetes.io/name: ingress-nginx}"),
				scenario.WarningOn("Service", "front", syncFailed, "Quota 'IN_USE_ADDRESSES' exceeded.  Limit: 8.0 in region us-central1."),
			},
			Want: quota, Says: []string{"the load balancer of Service shop/front"},
		},
		"whose controller runs and publishes none": {Objects: []string{nginxClass, nginx, backend, ingress("web", "nginx", 8080)}, Want: "nothing"},
	})
}

func TestAServiceWaitsForItsPodsOfServiceLB(t *testing.T) {
	const set = `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: svclb-front-1, namespace: kube-system, uid: set}, spec: {template: {
  metadata: {labels: {svccontroller.k3s.cattle.io/svcname: front, svccontroller.k3s.cattle.io/svcnamespace: shop}}, spec: {containers: [{name: lb}]}}}}`
	scenario.AdviceCase{Objects: []string{service(60, "", ""), set}, Want: pending, Says: []string{"svclb-front-1, runs no pods"}}.Run(t)
}
