package nodepool_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

func needsOf(t *testing.T, spec string, memoryGi int64) nodepool.PodNeeds {
	t.Helper()
	var pod corev1.PodSpec
	if err := yaml.UnmarshalStrict([]byte(spec), &pod); err != nil {
		t.Fatal(err)
	}
	return nodepool.PodNeeds{Requests: state.Amounts{"pods": 1, "memory": memoryGi << 30}, Alternatives: fit.Alternatives(&pod), Tolerations: pod.Tolerations}
}

func namesOf(launches []*nodepool.Launch) []string {
	var names []string
	for _, launch := range launches {
		names = append(names, launch.Type.Name)
	}
	return names
}

func requiring(requirements string) string { return "requirements: [" + requirements + "]" }

const (
	rFamily = "{key: karpenter.k8s.aws/instance-category, operator: In, values: [r]}"
	onlyM5  = "{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}"
)

func TestRequirementsChooseTypes(t *testing.T) {
	for name, test := range map[string]struct {
		template, pod string
		want          []string
	}{
		"Gt leaves out its bound":                       {requiring(rFamily + ", {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ['6']}"), "", []string{"r8g.48xlarge"}},
		"Gte takes it in":                               {requiring(rFamily + ", {key: karpenter.k8s.aws/instance-generation, operator: Gte, values: ['6']}"), "", []string{"r6a.8xlarge", "r8g.48xlarge"}},
		"the pod narrows the pool, by an old label too": {requiring(rFamily), "nodeSelector: {beta.kubernetes.io/arch: arm64}", []string{"r8g.48xlarge"}},
		"Auto Mode has labels of its own": {
			"{nodeClassRef: {kind: NodeClass, name: default}, " + requiring("{key: eks.amazonaws.com/instance-family, operator: In, values: [r5]}") + "}",
			"nodeSelector: {eks.amazonaws.com/compute-type: auto, eks.amazonaws.com/instance-cpu: '64'}", []string{"r5.16xlarge"},
		},
		"a label that EC2's description lacks rules nothing out": {requiring(onlyM5 + ", {key: karpenter.k8s.aws/instance-network-bandwidth, operator: Gt, values: ['500']}"), "", []string{"m5.large"}},
		"a type without a GPU has no GPU label":                  {requiring(onlyM5 + ", {key: karpenter.k8s.aws/instance-gpu-count, operator: Exists}"), "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := poolOf(t, test.template, "").Catalog(referenceTypes()).Judge(needsOf(t, test.pod, 1))
			if diff := cmp.Diff(test.want, namesOf(verdict.Allowed)); diff != "" {
				t.Errorf("allowed (-want +got):\n%s", diff)
			}
		})
	}
}

func TestMatchNeedsNoTypes(t *testing.T) {
	const terms = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}"
	const team = "{matchExpressions: [{key: team, operator: %s, values: [a]}]}"
	for name, test := range map[string]struct {
		template, pod string
		want          int
	}{
		"a custom label that the pool never names":     {"", "nodeSelector: {team: a}", 1},
		"a NotIn on a label that the pool never names": {"", fmt.Sprintf(terms, fmt.Sprintf(team, "NotIn")), 0},
		"a custom label that the pool leaves open":     {requiring("{key: team, operator: Exists}"), "nodeSelector: {team: a}", 0},
		"a capacity type that the pool rules out":      {requiring("{key: karpenter.sh/capacity-type, operator: In, values: [spot]}"), "nodeSelector: {karpenter.sh/capacity-type: on-demand}", 1},
		"one term of two is enough":                    {"", fmt.Sprintf(terms, fmt.Sprintf(team, "In")+", "+fmt.Sprintf(team, "NotIn")), 0},
		"a taint":                                      {"taints: [{key: gpu, effect: NoSchedule}]", "", 1},
		"a PreferNoSchedule taint":                     {"taints: [{key: gpu, effect: PreferNoSchedule}]", "", 0},
		"Karpenter's own labels on an Auto Mode pool":  {"nodeClassRef: {kind: NodeClass, name: default}", "nodeSelector: {karpenter.k8s.aws/instance-family: m5}", 1},
	} {
		t.Run(name, func(t *testing.T) {
			if got := poolOf(t, test.template, "").Match(needsOf(t, test.pod, 1)); got.Count() != test.want {
				t.Errorf("got %+v, want %d things in the way", got, test.want)
			}
		})
	}
}

func TestOnlyDaemonsThatWouldRunThereCount(t *testing.T) {
	pool := poolOf(t, "{taints: [{key: db, effect: NoSchedule}], "+requiring(onlyM5)+"}", "")
	const tolerant = "tolerations: [{operator: Exists}]"
	for _, spec := range []string{tolerant, "", "{nodeSelector: {kubernetes.io/os: windows}, " + tolerant + "}", "{nodeSelector: {kubernetes.io/arch: arm64}, " + tolerant + "}"} {
		pool.Daemons = append(pool.Daemons, nodepool.Daemon{PodNeeds: needsOf(t, spec, 1)})
	}
	launch := pool.Catalog(referenceTypes()).Judge(needsOf(t, tolerant, 2)).Allowed[0]
	if diff := cmp.Diff(state.Amounts{"pods": 2, "memory": 3 << 30}, state.Amounts{"pods": launch.Needed("pods"), "memory": launch.Needed("memory")}); diff != "" {
		t.Errorf("needed (-want +got):\n%s", diff)
	}
}

func TestLimitsCountWholeInstances(t *testing.T) {
	pool := poolOf(t, requiring(rFamily), "")
	pool.Spec.Limits, pool.Status.Resources = custom.Quantities{"cpu": resource.MustParse("100")}, custom.Quantities{"cpu": resource.MustParse("52")}
	if diff := cmp.Diff([]string{"r6a.8xlarge", "r5.12xlarge"}, namesOf(pool.Catalog(referenceTypes()).Judge(needsOf(t, "", 1)).Affordable)); diff != "" {
		t.Errorf("affordable (-want +got):\n%s", diff)
	}
}

func TestWidenAddsTheLeast(t *testing.T) {
	const r5 = "{key: karpenter.k8s.aws/instance-family, operator: In, values: [r5]}"
	for name, test := range map[string]struct {
		requirements string
		memoryGi     int64
		want         string
	}{
		"the same family comes first":                             {r5 + ", {key: karpenter.k8s.aws/instance-size, operator: In, values: [12xlarge]}", 400, "r5.16xlarge [{karpenter.k8s.aws/instance-size 16xlarge}]"},
		"the architecture stays, even if no requirement names it": {r5, 1200, "x2idn.32xlarge [{karpenter.k8s.aws/instance-family x2idn}]"},
		"a value cannot be added to an Lt requirement":            {r5 + ", {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ['50']}", 400, "r5.16xlarge []"},
		"nothing is big enough":                                   {r5, 4000, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got string
			if w := poolOf(t, requiring(test.requirements), "").Widen(needsOf(t, "", test.memoryGi), referenceTypes(), typeNamed(t, "r5.12xlarge")); w != nil {
				got = fmt.Sprint(w.Type.Name, " ", w.Additions)
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhatEC2SaysOfATypeNarrowsIt(t *testing.T) {
	described := *typeNamed(t, "m5.large")
	described.UsageClasses, described.ClockGHz, described.EBSMaxMbps = []string{"on-demand"}, 3.1, 4750
	for selector, want := range map[string]int{
		"karpenter.sh/capacity-type: spot":                                   0,
		"karpenter.k8s.aws/instance-cpu-sustained-clock-speed-mhz: '3100'":   1,
		"karpenter.k8s.aws/instance-ebs-bandwidth: '10000'":                  0,
		"karpenter.k8s.aws/instance-encryption-in-transit-supported: 'true'": 1,
	} {
		verdict := poolOf(t, "", "").Catalog([]cloud.AWSInstanceType{described}).Judge(needsOf(t, "nodeSelector: {"+selector+"}", 1))
		if len(verdict.Allowed) != want {
			t.Errorf("%s: %d types are allowed, want %d", selector, len(verdict.Allowed), want)
		}
	}
}

// BenchmarkJudge tries as many types as a large region has, against a dozen DaemonSets.
func BenchmarkJudge(b *testing.B) {
	var types []cloud.AWSInstanceType
	for len(types) < 1000 {
		types = append(types, referenceTypes()...)
	}
	linux := [][]nodepool.Requirement{{{Key: corev1.LabelOSStable, Operator: corev1.NodeSelectorOpIn, Values: []string{"linux"}}}}
	pod := nodepool.PodNeeds{Requests: state.Amounts{"pods": 1, "cpu": 100}, Alternatives: linux}
	pool := &nodepool.Pool{NodePool: &custom.NodePool{}, VMOverhead: nodepool.DefaultVMOverhead}
	for range 12 {
		pool.Daemons = append(pool.Daemons, nodepool.Daemon{PodNeeds: pod})
	}
	b.Run("once for each pool", func(b *testing.B) {
		for b.Loop() {
			pool.Catalog(types)
		}
	})
	catalog := pool.Catalog(types)
	b.Run("for each pod class", func(b *testing.B) {
		for b.Loop() {
			catalog.Judge(pod)
		}
	})
}
