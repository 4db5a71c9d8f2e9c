package diagnose_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/test/scenario"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestIDsOutlastPodsAndEvents(t *testing.T) {
	for _, name := range []string{"room-is-fragmented", "image-tag-does-not-exist", "container-runs-out-of-memory", "claim-name-is-misspelled"} {
		t.Run(name, func(t *testing.T) {
			before := diagnose.Diagnose(scenario.Load(t, name).Facts)

			later := scenario.Load(t, name).Facts
			later.Now = scenario.Noon.Add(time.Hour)
			clear(later.Cluster.Events)
			for _, pod := range later.Cluster.Pods.Where(func(pod *state.Pod) bool { return pod.Suspect != nil }) {
				state.Pods.Remove(later.Cluster, state.Key{Namespace: pod.Namespace, Name: pod.Name})
				replacement := pod.Suspect.DeepCopy()
				replacement.Name += "x"
				state.Pods.Put(later.Cluster, replacement)
			}
			after := diagnose.Diagnose(later)

			if len(after) != 1 || after[0].ID != before[0].ID || slices.Equal(after[0].Affected, before[0].Affected) {
				t.Errorf("want id %s on new pods, got %+v", before[0].ID, after)
			}
		})
	}
}

func TestHealthyClusterNeedsNoEventsOrQuotas(t *testing.T) {
	facts := scenario.Load(t, "healthy-objects-with-old-warnings").Facts
	for _, kind := range []*state.Kind{state.Events, state.ResourceQuotas, state.LimitRanges, state.ConfigMaps, state.VolumeAttachments} {
		facts.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Unread})
	}
	diagnose.Diagnose(facts)
	if needs := facts.Needs(); len(needs) > 0 {
		t.Errorf("asked for %v", needs)
	}
}

func TestTargets(t *testing.T) {
	const healthy, stuck = "healthy-objects-with-old-warnings", "three-pods-wait-for-one-shared-disk"
	tests := map[string]struct{ folder, target, want string }{
		"a claim gives the finding that it causes": {stuck, "pvc/data", "stuck provisioning-failed"},
		"so does the Deployment that it blocks":    {stuck, "deployments.apps web", "stuck provisioning-failed"},
		"a node that blocks nothing is healthy":    {stuck, "no/node-a", "Node node-a is healthy"},
		"a ready pod is healthy":                   {healthy, "po/db-0", "running and ready on node node-a"},
		"a bound claim is healthy":                 {healthy, "claim/data", "bound to volume pv-1"},
		"a ready workload is healthy":              {healthy, "sts/db", "1 of 1 pod ready"},
		"a near miss is suggested":                 {healthy, "pod/db-1", "Did you mean db-0?"},
		"an absent Job is not found":               {healthy, "job/backup", "Check the name and the namespace"},
		"a kind that is not diagnosed is refused":  {healthy, "secret/web", `cannot diagnose a "secret"`},
		"a bare name is refused":                   {healthy, "web", "is not KIND/NAME"},
		"an unsaved kind is not called absent":     {"claims-were-not-saved", "pvc/other", "cannot see persistentvolumeclaims"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if got := answer(scenario.Load(t, test.folder).Facts, test.target); !strings.Contains(got, test.want) {
				t.Errorf("got %q, want it to hold %q", got, test.want)
			}
		})
	}
}

func answer(facts *diagnose.Facts, target string) string {
	var err error
	if facts.Scope, err = rules.Detectors.ParseScope(strings.Fields(target), "", "shop"); err != nil {
		return err.Error()
	}
	if findings := diagnose.Diagnose(facts); len(findings) > 0 {
		return scenario.Causes(findings)
	}
	standing, err := diagnose.Standing(facts)
	if err != nil {
		return err.Error()
	}
	return standing
}

func TestHostileNamesStayQuoted(t *testing.T) {
	facts := scenario.Load(t, "hostile-names-stay-quoted").Facts
	facts.KubeContext = "a b"
	const want = `kubectl --context 'a b' logs 'pod/web; echo $(id)' -n shop -c 'it'"'"'s' --previous`
	if got := diagnose.Diagnose(facts)[0].Advice[0].Command.String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
