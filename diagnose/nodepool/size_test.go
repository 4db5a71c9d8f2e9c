package nodepool_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// reference holds figures from Karpenter's instance-type reference (karpenter.sh, "Instance Types"), which is made for AL2023 with default settings.
var reference = []struct {
	name, architecture     string
	vCPUs                  int32
	memoryMiB              int64
	enis, ipv4PerENI       int32
	cpu, allocatable, pods int64
}{
	{"t3.nano", "amd64", 2, 512, 2, 2, 1930, 74, 4},
	{"t3.micro", "amd64", 2, 1024, 2, 2, 1930, 548, 4},
	{"t3.medium", "amd64", 2, 4096, 3, 6, 1930, 3246, 17},
	{"t4g.small", "arm64", 2, 2048, 3, 4, 1930, 1359, 11},
	{"c6g.medium", "arm64", 1, 2048, 2, 4, 940, 1392, 8},
	{"m5.large", "amd64", 2, 8192, 3, 10, 1930, 6903, 29},
	{"m6a.2xlarge", "amd64", 8, 32768, 4, 15, 7910, 29317, 58},
	{"c4.4xlarge", "amd64", 16, 30720, 8, 30, 15890, 25487, 234},
	{"c5.9xlarge", "amd64", 36, 73728, 8, 30, 35840, 65269, 234},
	{"c7g.16xlarge", "arm64", 64, 131072, 15, 50, 63770, 112720, 737},
	{"m6i.16xlarge", "amd64", 64, 262144, 15, 50, 63770, 234021, 737},
	{"m7g.xlarge", "arm64", 4, 16384, 4, 15, 3920, 14103, 58},
	{"m7i-flex.large", "amd64", 2, 8192, 3, 10, 1930, 6903, 29},
	{"r5.12xlarge", "amd64", 48, 393216, 8, 30, 47810, 360795, 234},
	{"r5.16xlarge", "amd64", 64, 524288, 15, 50, 63770, 476504, 737},
	{"r6a.8xlarge", "amd64", 32, 262144, 8, 30, 31850, 239554, 234},
	{"r8g.48xlarge", "arm64", 192, 1572864, 15, 50, 191450, 1446378, 737},
	{"i3en.24xlarge", "amd64", 96, 786432, 15, 50, 95690, 718987, 737},
	{"i4i.32xlarge", "amd64", 128, 1048576, 15, 50, 127610, 961470, 737},
	{"g4dn.xlarge", "amd64", 4, 16384, 3, 10, 3920, 14481, 29},
	{"g5.xlarge", "amd64", 4, 16384, 4, 15, 3920, 14162, 58},
	{"p4d.24xlarge", "amd64", 96, 1179648, 15, 50, 95690, 1082712, 737},
	{"p5.48xlarge", "amd64", 192, 2097152, 2, 50, 191450, 1938410, 100},
	{"x2idn.32xlarge", "amd64", 128, 2097152, 15, 50, 127610, 1931403, 737},
	{"m5.metal", "amd64", 96, 393216, 15, 50, 95690, 355262, 737},
}

func referenceTypes() []cloud.AWSInstanceType {
	var types []cloud.AWSInstanceType
	for _, r := range reference {
		types = append(types, cloud.AWSInstanceType{Name: r.name, Architecture: r.architecture, VCPUs: r.vCPUs, MemoryMiB: r.memoryMiB, ENIs: r.enis, IPv4PerENI: r.ipv4PerENI})
	}
	return types
}

func typeNamed(t *testing.T, name string) *cloud.AWSInstanceType {
	t.Helper()
	for _, known := range referenceTypes() {
		if known.Name == name {
			return &known
		}
	}
	t.Fatalf("no type %s", name)
	return nil
}

// poolOf takes the pool's template spec and its class's spec as YAML.
func poolOf(t *testing.T, template, class string) *nodepool.Pool {
	t.Helper()
	pool := &nodepool.Pool{NodePool: &custom.NodePool{}, Class: &custom.NodeClass{}, VMOverhead: nodepool.DefaultVMOverhead}
	pool.Name = "main"
	if err := yaml.UnmarshalStrict([]byte(template), &pool.Spec.Template.Spec); err != nil {
		t.Fatal(err)
	}
	if err := yaml.UnmarshalStrict([]byte(class), &pool.Class.Spec); err != nil {
		t.Fatal(err)
	}
	return pool
}

// offered gives millicores, Mi and pods.
func offered(size nodepool.Size) [3]int64 {
	return [3]int64{size.Allocatable[corev1.ResourceCPU], size.Allocatable[corev1.ResourceMemory] / nodepool.Mi, size.Allocatable[corev1.ResourcePods]}
}

func TestSizesMatchKarpentersReference(t *testing.T) {
	pool := poolOf(t, "", "")
	for _, r := range reference {
		if diff := cmp.Diff([3]int64{r.cpu, r.allocatable, r.pods}, offered(pool.SizeOf(typeNamed(t, r.name)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", r.name, diff)
		}
	}
}

// An m5.large has an estimated capacity of 7,577 Mi and room for 29 pods.
func TestSettingsChangeTheSize(t *testing.T) {
	for name, test := range map[string]struct {
		template, class string
		want            [3]int64
	}{
		"Amazon Linux reserves for the network's pods whatever maxPods says": {"", "kubelet: {maxPods: 10}", [3]int64{1930, 6903, 10}},
		"Bottlerocket reserves for maxPods":                                  {"", "{amiSelectorTerms: [{alias: bottlerocket@latest}], kubelet: {maxPods: 10}}", [3]int64{1930, 7112, 10}},
		"Windows has 110 pods":                                               {"", "amiFamily: Windows2022", [3]int64{1930, 6012, 110}},
		"podsPerCore caps pods":                                              {"", "kubelet: {podsPerCore: 4}", [3]int64{1930, 6903, 8}},
		"but not on Bottlerocket":                                            {"", "{amiFamily: Bottlerocket, kubelet: {podsPerCore: 4}}", [3]int64{1930, 6903, 29}},
		"kubeReserved replaces one resource only":                            {"", "kubelet: {kubeReserved: {memory: 1Gi}}", [3]int64{1930, 6453, 29}},
		"systemReserved adds":                                                {"", "kubelet: {systemReserved: {cpu: 100m, memory: 100Mi}}", [3]int64{1830, 6803, 29}},
		"an eviction share is of the capacity":                               {"", "kubelet: {evictionHard: {memory.available: 10%}}", [3]int64{1930, 6245, 29}},
		"an eviction share of 100% is off":                                   {"", "kubelet: {evictionHard: {memory.available: 100%}}", [3]int64{1930, 7003, 29}},
		"a number too long to parse leaves the default":                      {"", `kubelet: {kubeReserved: {cpu: "1e-999999999"}}`, [3]int64{1930, 6903, 29}},
		"an expression leaves the default":                                   {"", "kubelet: {maxPods: vcpus * 8, kubeReserved: {cpu: vcpus * 30}}", [3]int64{1930, 6903, 29}},
		"v1beta1 has the settings on the pool":                               {"kubelet: {maxPods: 5}", "", [3]int64{1930, 6903, 5}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := offered(poolOf(t, test.template, test.class).SizeOf(typeNamed(t, "m5.large"))); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestTheDiskIsTheOneThatPodsWriteTo(t *testing.T) {
	const disks = "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi}}, {deviceName: /dev/xvdb, ebs: {volumeSize: 100Gi}}]"
	for class, wantGi := range map[string]int64{"": 17, "{" + disks + "}": 44, "{amiFamily: Bottlerocket, " + disks + "}": 89} {
		if got := poolOf(t, "", class).SizeOf(typeNamed(t, "m5.large")).Allocatable[corev1.ResourceEphemeralStorage] >> 30; got != wantGi {
			t.Errorf("%q: got %d Gi, want %d", class, got, wantGi)
		}
	}
}

func TestOverheadToFit(t *testing.T) {
	pool, r5 := poolOf(t, "", ""), typeNamed(t, "r5.12xlarge")
	if share, _ := pool.OverheadToFit(r5, 370_552*nodepool.Mi); share != 0.0501 {
		t.Errorf("got %v, want 0.0501", share)
	}
	if share, possible := pool.OverheadToFit(r5, 392_000*nodepool.Mi); possible {
		t.Errorf("got %v for more than the reservations leave", share)
	}
}
