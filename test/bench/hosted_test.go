package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// hosted is a generated cluster in a cloud. Its nodes are in pools, and its stuck pods wait for a node that the cloud does not give.
type hosted struct {
	*cluster
	provider provider
	pools    []*pool
	poolOf   map[string]*pool
	// waitsFor holds the pool that each stuck workload selects.
	waitsFor map[*workload]*pool
	// recently is when the autoscaler last reported.
	recently metav1.Time
}

// provider is what differs between GKE and EKS.
type provider interface {
	// zone gives the provider's name for one of zones.
	zone(generic string) string
	// adopt gives the node its provider id and labels, and sends what goes with it.
	adopt(h *hosted, node *corev1.Node, to sink)
	sendPools(h *hosted, to sink)
	// sendReports sends the autoscaler's events on a pod that waits for the pool.
	sendReports(h *hosted, pod *corev1.Pod, p *pool, to sink)
	causeOf(shortage) diagnose.Cause
	// heldInstances gives the cause for each instance that is stuck, by its id.
	heldInstances(h *hosted) map[string]diagnose.Cause
	// serve starts the cloud's stand-in until the test ends.
	serve(t testing.TB, h *hosted) standIn
}

// standIn is a running stand-in for a cloud.
type standIn struct {
	endpoints config.Cloud
	// calls counts the requests so far.
	calls func() int
}

// shortage is why a pool gets no more nodes.
type shortage int

const (
	noShortage shortage = iota
	atMaximum
	overQuota
	stockout
	shortages
)

// pool holds the nodes of one size among nodesPerBlock neighbours, so that the pools grow in number with the cluster.
type pool struct {
	name     string
	cpus     int64
	gpu      bool
	nodes    []int
	shortage shortage
}

const (
	nodesPerBlock = 100
	hostedName    = "bench"
)

var providers = map[string]provider{"GKE": onGKE{}, "EKS": onEKS{}}

func newHosted(seed uint64, s size, p provider) *hosted {
	h := &hosted{
		cluster: newCluster(seed, size{nodes: s.nodes, pods: s.pods}), provider: p, poolOf: map[string]*pool{}, waitsFor: map[*workload]*pool{},
		recently: metav1.NewTime(time.Now().Add(-3 * time.Minute).Truncate(time.Second)),
	}
	h.size = s
	h.addPools()
	// The smallest machines may be nearly empty. Any other is more than half full.
	large := slices.DeleteFunc(slices.Clone(h.pools), func(p *pool) bool { return p.gpu || p.cpus == machineCPUs[0] })
	for i, p := range large {
		p.shortage = shortage(i+1) % shortages
	}
	short := slices.DeleteFunc(large, func(p *pool) bool { return p.shortage == noShortage })
	for i := range s.shapes {
		p := short[i%len(short)]
		h.addStuck(&problem{cause: h.provider.causeOf(p.shortage), refusal: "Insufficient cpu", crowded: true, spoil: func(_ *cluster, w *workload) {
			w.spec.NodeSelector = map[string]string{poolLabel: p.name}
			w.requestCPU(p.cpus*600 + int64(i))
			h.waitsFor[w] = p
		}}, (s.stuckPods+i)/s.shapes)
	}
	return h
}

func (h *hosted) addPools() {
	byName := map[string]*pool{}
	for node := range h.nodes {
		p := &pool{cpus: h.cpus(node), gpu: node%gpuEvery == 0}
		if p.name = fmt.Sprintf("apps-%d-%dcpu", node/nodesPerBlock, p.cpus); p.gpu {
			p.name = fmt.Sprintf("gpu-%d", node/nodesPerBlock)
		}
		if byName[p.name] == nil {
			byName[p.name], h.pools = p, append(h.pools, p)
		}
		p = byName[p.name]
		p.nodes, h.poolOf[nodeName(node)] = append(p.nodes, node), p
	}
}

// cpusOf adds up the nodes of the pools that keep accepts.
func (h *hosted) cpusOf(keep func(*pool) bool) (cpus int64) {
	for _, p := range h.pools {
		if keep(p) {
			cpus += p.cpus * int64(len(p.nodes))
		}
	}
	return cpus
}

func (h *hosted) zones() (named []string) {
	for _, zone := range zones {
		named = append(named, h.provider.zone(zone))
	}
	return named
}

func zoneLetter(generic string) string { return strings.TrimPrefix(generic, "zone-") }

func (h *hosted) allObjects() objects {
	return objectsFrom(func(to sink) {
		h.sendHealthy(func(kind *state.Kind, object state.Object) {
			switch object := object.(type) {
			case *corev1.Node:
				object.Labels[corev1.LabelTopologyZone] = h.provider.zone(object.Labels[corev1.LabelTopologyZone])
				object.Labels[poolLabel] = h.poolOf[object.Name].name
				h.provider.adopt(h, object, to)
			case *corev1.PersistentVolume:
				values := object.Spec.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions[0].Values
				values[0] = h.provider.zone(values[0])
			}
			to(kind, object)
		})
		h.provider.sendPools(h, to)
		for _, w := range h.stuck {
			h.sendWorkload(w, func(kind *state.Kind, object state.Object) {
				if pod, isPod := object.(*corev1.Pod); isPod {
					h.provider.sendReports(h, pod, h.waitsFor[w], to)
				}
				to(kind, object)
			})
		}
	})
}

// report is an autoscaler's event, which has been repeated until recently.
func (h *hosted) report(kind *state.Kind, about metav1.Object, source, reason, message string) *corev1.Event {
	event := h.event(kind, about, corev1.EventTypeWarning, reason, message)
	event.Namespace, event.Source.Component, event.LastTimestamp = cmp.Or(event.Namespace, metav1.NamespaceDefault), source, h.recently
	return event
}

// start serves the cluster and its cloud. The configuration leads to the cloud.
func (h *hosted) start(t *testing.T) (server *replay, c *config.Config, cloud standIn) {
	cloud, c = h.provider.serve(t, h), config.Default()
	c.Namespace, c.Cloud = botNamespace, cloud.endpoints
	return startReplay(t, h.allObjects()), c, cloud
}

// verdict is what a benchmark checks of a finding.
type verdict struct {
	Cause     diagnose.Cause
	State     diagnose.State
	Workloads []state.Ref
}

// checkCauses wants each stuck workload and instance to have its own cause, and nothing else to be stuck.
func (h *hosted) checkCauses(t testing.TB, found []verdict) {
	t.Helper()
	want, got := map[string]diagnose.Cause{}, map[string]diagnose.Cause{}
	for _, w := range h.stuck {
		want[w.name] = w.problem.cause
	}
	maps.Copy(want, h.provider.heldInstances(h))
	for _, finding := range found {
		for _, workload := range finding.Workloads {
			if finding.State == diagnose.Stuck {
				got[workload.Name] = finding.Cause
			}
		}
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Fatalf("causes (-want +got):\n%s", diff)
	}
}
