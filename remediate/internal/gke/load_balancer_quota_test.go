package gke_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/gkecapacity"
	"github.com/unstick-bot/unstick/test/lab/world"
	gcpstandin "github.com/unstick-bot/unstick/test/standin/gcp"
)

func loadBalancer(name, addresses string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: ml, creationTimestamp: "2020-01-01T00:00:00Z"},
  spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [%s]}}}`, name, addresses)
}

func TestAnAddressQuotaIsAskedForAllItsLoadBalancers(t *testing.T) {
	w := world.NewGKE(t, gkecapacity.RoomInThePool())
	quota := gcpstandin.Quota{Metric: "IN_USE_ADDRESSES", Region: gkecapacity.Region, Limit: 4, Usage: 1}
	w.BringNode()
	w.Google.SetQuotas(quota)
	for _, name := range []string{"front", "back"} {
		w.Apply(loadBalancer(name, ""))
		w.Apply(gkecapacity.Event("Service", name, "SyncLoadBalancerFailed", "Quota 'IN_USE_ADDRESSES' exceeded.  Limit: 4.0 in region us-central1."))
	}
	if finding := w.Stuck(); len(finding.Fixes) > 0 || len(finding.Withheld) == 0 {
		t.Fatalf("an event alone brought the fixes %+v for: %s", finding.Fixes, finding.Summary)
	}

	quota.Usage = 4
	w.Google.SetQuotas(quota)
	w.MustSay(w.Stuck().Summary.String(), "has 4 in use, and the load balancer of Service ml/back needs 1 more")
	offer := w.Fix()
	w.MustSay(offer.Summary.String(), "from 4 to 6")
	w.MustSay(offer.Check.String(), "2 of the 2 load balancers")
	receipt := w.Run(offer)
	w.Must(w.Google.GrantQuota(quota.Key()))
	if receipt, err := w.Advance(receipt.ID); err != nil || receipt.EndedAt != nil {
		t.Fatalf("no Service has an address, and the receipt is %+v: %v", receipt, err)
	}
	w.Apply(loadBalancer("front", "{ip: 192.0.2.1}") + "\n---\n" + loadBalancer("back", "{ip: 192.0.2.2}"))
	w.MustSay(remediate.Conclusion(w.Follow(receipt)).String(), "Fixed: Google granted the request")
	if writes := w.Google.Writes(); len(writes) != 1 {
		t.Errorf("want one request, got %v", writes)
	}
}

func TestADiskQuotaIsComparedWithWhatAResizeAdds(t *testing.T) {
	w := world.NewGKE(t, gkecapacity.RoomInThePool())
	w.BringNode()
	w.Google.SetQuotas(gcpstandin.Quota{Metric: "SSD_TOTAL_GB", Region: gkecapacity.Region, Limit: 500, Usage: 450})
	w.Apply(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: ssd}, provisioner: pd.csi.storage.gke.io, parameters: {type: pd-ssd}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: ml},
  spec: {storageClassName: ssd, resources: {requests: {storage: 400Gi}}}, status: {phase: Bound, capacity: {storage: 300Gi}}}`)
	w.Apply(gkecapacity.Event("PersistentVolumeClaim", "data", "VolumeResizeFailed", "Quota 'SSD_TOTAL_GB' exceeded.  Limit: 500.0 in region us-central1."))
	w.MustSay(w.Stuck().Summary.String(), "has 450 in use, and the resize of PVC ml/data by 100Gi needs 100 more")
	w.MustSay(requested(w), "SSD-TOTAL-GB")
}
