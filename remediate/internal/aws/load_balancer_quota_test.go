package aws_test

import (
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/lab/world"
	"github.com/unstick-bot/unstick/test/standin/aws"
)

func warn(w *world.EKS, kind, name, reason, message string) {
	w.Apply(`{apiVersion: v1, kind: Event, metadata: {name: said, namespace: shop}, involvedObject: {kind: %s, namespace: shop, name: %s},
  type: Warning, reason: %s, message: %q, firstTimestamp: %q, lastTimestamp: %q}`, kind, name, reason, message, w.Ago(time.Hour), w.Ago(time.Minute))
}

func TestALoadBalancerQuotaIsFixedOnceTheServiceHasAnAddress(t *testing.T) {
	const networkLoadBalancers = "L-69A177A2"
	w := world.NewNearlyFullEKS(t)
	service := func(addresses string) {
		w.Apply(`{apiVersion: v1, kind: Service, metadata: {name: front, namespace: shop, creationTimestamp: %q},
  spec: {type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb}, status: {loadBalancer: {ingress: [%s]}}}`, w.Ago(time.Hour), addresses)
	}
	service("")
	warn(w, "Service", "front", "FailedDeployModel", "Failed deploy model due to TooManyLoadBalancers: The maximum number of load balancers has been reached")
	w.AWS.AddQuota(aws.Quota{Service: "elasticloadbalancing", Code: networkLoadBalancers, Value: 2})

	// The Service's tenant could have written the event, so the account's load balancers of that type must confirm it.
	for _, name := range []string{"net/one/01", "app/other/02", "classic"} {
		w.AWS.AddLoadBalancer(name)
	}
	w.AWS.AddNetworkInterfaces(aws.NetworkInterface{Description: "ELB net/made-by-hand/03"})
	w.MustNotWrite(w.Offer(), "only an event says")
	w.AWS.AddLoadBalancer("net/two/04")
	w.MustSay(w.Finding().Summary.String(), "network-load-balancers (limit 2", "has 2 in use")

	receipt := w.MustStart(w.Offer("from 2 to 3 load balancers"))
	mustHaveWritten(w, "servicequotas:RequestServiceQuotaIncrease DesiredValue=3 QuotaCode=L-69A177A2 ServiceCode=elasticloadbalancing")
	w.AWS.ApproveQuota(networkLoadBalancers)
	w.MustSay(w.After(time.Second, receipt), "not known yet")
	service("{hostname: front.example.com}")
	w.MustSay(w.After(time.Second, receipt), "Fixed", "1 Service got an address")
}

func TestAStorageQuotaIsFixedOnceThePVCHasGrown(t *testing.T) {
	const gp3 = "L-7A658B76"
	w := world.NewNearlyFullEKS(t)
	claim := func(capacity string) {
		w.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop, creationTimestamp: %q},
  spec: {resources: {requests: {storage: 9Ti}}}, status: {phase: Bound, capacity: {storage: %s}}}`, w.Ago(time.Hour), capacity)
	}
	claim("7Ti")
	warn(w, "PersistentVolumeClaim", "data", "VolumeResizeFailed", "VolumeLimitExceeded: You have exceeded your maximum gp3 storage limit of 50 TiB in this region.")
	w.AWS.AddQuota(aws.Quota{Service: "ebs", Code: gp3, Value: 50})
	w.AWS.AddVolumes(aws.Volume{Type: "gp3", GiB: 49 << 10})

	receipt := w.MustStart(w.Offer("from 50 to 52 TiB"))
	w.AWS.ApproveQuota(gp3)
	w.MustSay(w.After(time.Second, receipt), "not known yet")
	claim("9Ti")
	w.MustSay(w.After(time.Second, receipt), "Fixed")
}
