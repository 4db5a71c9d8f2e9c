package podfixes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// at gives a time on the day of the tests.
func at(clock string) string { return `"2026-06-01T` + clock + `:00Z"` }

func node(name, labels, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, creationTimestamp: %s, labels: {kubernetes.io/hostname: %[1]s, %[3]s}}, spec: {%[4]s},
  status: {allocatable: {cpu: 4, pods: 20}, conditions: [{type: Ready, status: "True"}]}}`, name, at("01:00"), labels, spec)
}

const cordoned = "unschedulable: true"

func app(image string) string { return `containers: [{name: app, image: "` + image + `"}]` }

func requesting(cpu string) string {
	return `containers: [{name: app, image: "web:2", resources: {requests: {cpu: ` + cpu + `}}}]`
}

func ownedBy(owner string) string {
	kind, name, _ := strings.Cut(owner, "/")
	version := cmp.Or(map[string]string{"Job": "batch/v1", "CronJob": "batch/v1", "Runner": "example.com/v1"}[kind], "apps/v1")
	if owner == "" {
		return "ownerReferences: []"
	}
	return fmt.Sprintf(`ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %[3]s, controller: true}]`, version, kind, name)
}

// pod is in namespace shop and was made at 11:30, unless it says otherwise. Its owner is given as KIND/NAME.
type pod struct {
	name, namespace, uid, owner, node, created, revision string
	metadata, spec, status                               string
}

func (p pod) String() string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, spec: {nodeName: %q, %s}, status: {%s},
  metadata: {name: %s, namespace: %s, uid: %s, creationTimestamp: %s, labels: {controller-revision-hash: %q}, %s, %s}}`,
		p.node, cmp.Or(p.spec, app("web:1")), p.status, p.name, cmp.Or(p.namespace, "shop"), cmp.Or(p.uid, p.name), at(cmp.Or(p.created, "11:30")),
		p.revision, ownedBy(p.owner), p.metadata)
}

// with returns the manifest of a changed copy.
func (p pod) with(change func(*pod)) string {
	change(&p)
	return p.String()
}

// A pod's statuses.
var (
	ready = `phase: Running, conditions: [{type: Ready, status: "True"}],
  containerStatuses: [{name: app, ready: true, state: {running: {startedAt: ` + at("11:31") + `}}}]`
	badImage = `phase: Pending, conditions: [{type: PodReadyToStartContainers, status: "True"}],
  containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff}}}]`
	crashing = `phase: Running, conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: app, restartCount: 9,
  state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, startedAt: ` + at("11:58") + `, finishedAt: ` + at("11:58") + `}}}]`
	betweenCrashes = `phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, restartCount: 9,
  state: {running: {startedAt: ` + at("12:00") + `}}, lastState: {terminated: {exitCode: 1, startedAt: ` + at("11:58") + `, finishedAt: ` + at("11:58") + `}}}]`
	creating = `phase: Pending, conditions: [{type: PodReadyToStartContainers, status: "False"}],
  containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]`
	unschedulable = `phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable,
  message: "0/2 nodes are available: 2 Insufficient cpu."}]`
)

func replicaSet(name string, desired, ready int, podSpec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %s, namespace: shop, creationTimestamp: %s},
  spec: {replicas: %d, template: {spec: {%s}}}, status: {replicas: %[3]d, readyReplicas: %[5]d}}`, name, at("01:00"), desired, podSpec, ready)
}

func warning(about pod, reason, message string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %s.1, namespace: %s}, type: Warning, reason: %s, message: %q, lastTimestamp: %s,
  involvedObject: {apiVersion: v1, kind: Pod, namespace: %[2]s, name: %[1]s, uid: %[1]s}}`,
		about.name, cmp.Or(about.namespace, "shop"), reason, message, at("11:59"))
}

func noNetwork(about pod) string {
	return warning(about, "FailedCreatePodSandBox", `Failed to create pod sandbox: failed to setup network for sandbox "1": plugin type="calico" failed (add)`)
}

// plus returns the objects with more, or with newer versions of some.
func plus(objects []string, more ...string) []string { return slices.Concat(objects, more) }
