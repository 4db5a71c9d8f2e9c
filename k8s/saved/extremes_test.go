package saved

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
)

// extremeObjects are all legal. The gates keep the scheduler from changing the pods between two reads.
const extremeObjects = `
apiVersion: v1
kind: Pod
metadata: {name: huge}
spec:
  schedulingGates: [{name: example.com/hold}]
  containers:
  - {name: a, image: a, resources: {requests: {cpu: "1e30", memory: 100Ei, ephemeral-storage: "1e9999"}}}
  - {name: b, image: b, resources: {requests: {cpu: "1e-30", memory: "99999999999999999999", ephemeral-storage: 1Gi}}}
  volumes:
  - {name: scratch, emptyDir: {sizeLimit: "1e9999"}}
  - {name: merge-key, csi: {driver: example.com, volumeAttributes: {"<<": text}}}
---
apiVersion: v1
kind: Pod
metadata: {name: no-phase}
spec:
  schedulingGates: [{name: example.com/hold}]
  containers: [{name: a, image: a}]
status: {phase: ""}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: huge}
spec: {accessModes: [ReadWriteOnce], storageClassName: none, resources: {requests: {storage: "1e30"}}}
---
apiVersion: v1
kind: Event
metadata: {name: beyond-the-calendar}
involvedObject: {kind: Pod, namespace: default, name: huge}
reason: FailedMount
firstTimestamp: "0000-01-01T00:00:00+23:00"
lastTimestamp: "9999-12-31T23:59:59-23:00"
---
apiVersion: v1
kind: Event
metadata: {name: from-the-future}
involvedObject: {kind: Pod, namespace: default, name: huge}
reason: FailedMount
lastTimestamp: "2999-01-01T00:00:00Z"
`

func TestWhatTheAPIServerAcceptsLoadsTheSameEveryWay(t *testing.T) {
	kubectl := lab.Program(t, "kubectl")
	cluster := lab.Start(t)
	cluster.Apply(t, extremeObjects)
	client, err := k8s.Connect(cluster.Kubeconfig, "")
	must(t, err)
	live := &state.Cluster{}
	for _, kind := range []*state.Kind{state.Pods, state.PVCs, state.Events} {
		live.Adopt(kind, client.Read(t.Context(), kind, ""))
	}
	huge := live.Pods.Get("default", "huge").Requests
	if min(huge["cpu"], huge["memory"], huge["ephemeral-storage"]) < 1<<60 {
		t.Errorf("the huge pod requests %v", huge)
	}

	viaKubectl := func(format string) func(*testing.T) *Input {
		return func(t *testing.T) *Input {
			text, err := exec.CommandContext(t.Context(), kubectl, "get", "pods,pvc,events", "-o", format, "--kubeconfig", cluster.Kubeconfig, "--cache-dir", t.TempDir()).Output()
			must(t, err)
			return mustLoadText(t, string(text))
		}
	}
	for name, load := range map[string]func(*testing.T) *Input{
		"JSON": viaKubectl("json"),
		"YAML": viaKubectl("yaml"),
		"a snapshot": func(t *testing.T) *Input {
			dir := filepath.Join(t.TempDir(), "snapshot")
			_, err := Write(t.Context(), dir, time.Now(), state.Kinds, func(_ context.Context, kind *state.Kind, each func(state.Object) error) error {
				return client.List(t.Context(), kind, each)
			})
			must(t, err)
			return mustLoad(t, dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			input := load(t)
			read := func(c *state.Cluster) state.Cluster {
				return state.Cluster{Pods: c.Pods, Events: state.Table[*state.Event]{
					{Name: "beyond"}: c.Events.Get("default", "beyond-the-calendar"), {Name: "future"}: c.Events.Get("default", "from-the-future"),
				}}
			}
			if diff := objectsDiff(new(read(live)), new(read(input.Cluster))); diff != "" {
				t.Errorf("objects (-live +saved):\n%s", diff)
			}
			if diff := cmp.Diff(live.PVCs.Get("default", "huge").Spec, input.Cluster.PVCs.Get("default", "huge").Spec); diff != "" {
				t.Errorf("claim (-live +saved):\n%s", diff)
			}
			if input.Newest.After(time.Now()) {
				t.Errorf("one event moved the time of the whole input to %s", input.Newest)
			}
		})
	}
}

func TestAHugeExponentIsAddedUpAtOnce(t *testing.T) {
	for _, quantity := range []string{`"1e999999999"`, `"12345678901234567890.5E+999999999"`, `1e30`, `"1` + strings.Repeat("0", 1<<20) + `"`} {
		containers := `{"resources":{"requests":{"cpu":` + quantity + `}}},{"resources":{"requests":{"cpu":"1m","memory":"0e999999999"}}},{`
		pod := mustLoadText(t, strings.Replace(podJSON, `"containers":[{`, `"containers":[`+containers, 1)).Cluster.Pods.Get("shop", "web")
		if pod.Requests["cpu"] < 1<<60 || pod.Requests["memory"] != 0 {
			t.Errorf("with %.40s the pod requests %v", quantity, pod.Requests)
		}
	}
}

func TestACustomResourceNeverSpoilsTheFile(t *testing.T) {
	const metadata = `"metadata":{"name":"odd","uid":"o"}`
	input := mustLoadText(t, podJSON+
		`{"apiVersion":"example.com/v1","kind":"Menu",`+metadata+`,"items":["soup"]}`+
		`{"apiVersion":"example.com/v1","kind":"AllowList",`+metadata+`,"items":[{"cidr":"192.0.2.0/24"}]}`+
		`{"apiVersion":"karpenter.k8s.aws/v1","kind":"EC2NodeClass",`+metadata+`,"spec":{"blockDeviceMappings":[{"ebs":{"volumeSize":"1e30"}}]}}`+
		`{"apiVersion":"karpenter.sh/v1","kind":"NodePool",`+metadata+`,"spec":{"limits":{"cpu":"1e1.5"}}}`)
	if class := input.Cluster.EC2NodeClasses.Named("odd"); len(input.Cluster.Pods) != 1 || class == nil || class.Spec.BlockDeviceMappings[0].EBS.VolumeSize.Value() < 1<<60 {
		t.Errorf("got %d pods and the class %+v", len(input.Cluster.Pods), class)
	}
	if got := input.Cluster.Coverage(state.NodePools); got.Completeness != state.Unreadable || !strings.Contains(got.Reason, "odd has a value of the wrong form at /spec/limits") {
		t.Errorf("NodePools are %+v, want a gap that names the object and its field", got)
	}
}
