package watcher_test

import (
	"testing"

	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestQuietCauses(t *testing.T) {
	web := []state.Ref{state.Deployments.Ref("shop", "web")}
	for name, test := range map[string]struct {
		list   watcher.QuietCauses
		impact diagnose.Impact
		silent bool
	}{
		"by default a bad image is quiet while pods serve": {nil, diagnose.Impact{Degraded: web}, true},
		"it alerts once no pod is ready":                   {nil, diagnose.Impact{Down: web}, false},
		"or the rollout is past its deadline":              {nil, diagnose.Impact{Stalled: web}, false},
		"or a drain waits for it":                          {nil, diagnose.Impact{BlocksDrain: true}, false},
		"a listed cause never alerts":                      {watcher.QuietCauses{startup.ImagePull}, diagnose.Impact{Down: web}, true},
		"an empty list silences nothing":                   {watcher.QuietCauses{}, diagnose.Impact{}, false},
	} {
		if got := test.list.Silence(&diagnose.Finding{Cause: startup.ImagePull, Impact: test.impact}); got != test.silent {
			t.Errorf("%s: silent is %t", name, got)
		}
	}
}
