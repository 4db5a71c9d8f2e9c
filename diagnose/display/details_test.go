package display_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestArithmeticReadsInUsualUnits(t *testing.T) {
	for name, test := range map[string]struct {
		details diagnose.Details
		want    []display.Detail
	}{
		"each record has its own resource": {
			&scheduling.ResourceDetails{Resource: "cpu", Unit: "millicores", Needed: 1500, ShortBy: 1500, Fragmented: true, Closest: []scheduling.NodeRoom{
				{Node: "a", Resource: "memory", Available: 1 << 30, ShortBy: 512 << 20},
			}},
			[]display.Detail{
				{Name: "resource", Value: "cpu"}, {Name: "needed", Value: "1.5 CPU"}, {Name: "available", Value: "0 CPU"}, {Name: "short by", Value: "1.5 CPU"}, {Name: "fragmented", Value: "yes"},
				{Name: "closest", Value: "node a, resource memory, available 1Gi, short by 512Mi"},
			},
		},
		"a field's tag and a record's method give a unit": {
			&gke.AutoprovisioningDetails{PodCPU: 24000, Limits: []gke.LimitUse{{Resource: "cpu", Limit: 100, Used: 88, Needed: 44}}},
			[]display.Detail{{Name: "pod cpu", Value: "24 CPU"}, {Name: "limits", Value: "resource cpu, limit 100 vCPU, used 88 vCPU, needed 44 vCPU"}},
		},
		"a cloud quota's figures have the unit that its name shows": {
			&gke.QuotaDetails{QuotaDetails: cloudlimit.QuotaDetails{Metric: "C3_CPUS", Limit: new(24.0)}, Needed: 44},
			[]display.Detail{{Name: "metric", Value: "C3_CPUS"}, {Name: "limit", Value: "24 vCPU"}, {Name: "needed", Value: "44 vCPU"}},
		},
		"or the unit that the cloud gave": {
			&cloudlimit.QuotaDetails{Metric: "gp3-storage", Limit: new(50.5), Unit: "TiB"},
			[]display.Detail{{Name: "metric", Value: "gp3-storage"}, {Name: "limit", Value: "50.5 TiB"}},
		},
		"an object reads as in a sentence": {
			&volume.HolderDetails{Volume: "v", HeldBy: new(state.Pods.Ref("shop", "web"))},
			[]display.Detail{{Name: "volume", Value: "v"}, {Name: "held by", Value: "pod shop/web"}},
		},
	} {
		if diff := cmp.Diff(test.want, display.Details(test.details), cmp.Transformer("words", text.Text.String)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
