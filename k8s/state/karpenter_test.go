package state_test

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

func TestANodePoolsQuantitiesAreBounded(t *testing.T) {
	readers := map[string]func(map[string]any, *custom.NodePool) error{
		"from the server": func(object map[string]any, pool *custom.NodePool) error {
			return runtime.DefaultUnstructuredConverter.FromUnstructured(object, pool)
		},
		"from JSON": func(object map[string]any, pool *custom.NodePool) error {
			text, err := json.Marshal(object)
			if err != nil {
				return err
			}
			return json.Unmarshal(text, pool)
		},
	}
	for name, test := range map[string]struct {
		quantity any
		// want is 0 for a quantity that is refused.
		want int64
	}{
		"a bare number is read":                 {int64(100), 100},
		"a modest exponent is read":             {"1e18", 1e18},
		"the exbibyte suffix is no exponent":    {"1Ei", 1 << 60},
		"one that would overflow is capped":     {"1e19", bound.MaxAmount},
		"so is a huge one":                      {"1e999999999", bound.MaxAmount},
		"a tiny one is rounded up":              {"1e-999", 1},
		"a huge exponent below zero is refused": {"1E-0999999999", 0},
	} {
		for source, read := range readers {
			t.Run(name+" "+source, func(t *testing.T) {
				const resource = "example.com/e100"
				var pool custom.NodePool
				err := read(map[string]any{"spec": map[string]any{"limits": map[string]any{resource: test.quantity}}}, &pool)
				refused := err != nil && strings.Contains(err.Error(), resource)
				if got := state.AmountOf(resource, pool.Spec.Limits[resource]); got != test.want || refused != (test.want == 0) {
					t.Errorf("got %d, %v; want %d", got, err, test.want)
				}
			})
		}
	}
}
