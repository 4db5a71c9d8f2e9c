package bench

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
)

// traffic counts requests, and the bytes of their replies.
type traffic struct {
	next            http.RoundTripper
	requests, bytes atomic.Int64
}

func (c *traffic) RoundTrip(request *http.Request) (*http.Response, error) {
	c.requests.Add(1)
	response, err := c.next.RoundTrip(request)
	if err == nil {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(response.Body, c), response.Body}
	}
	return response, err
}

func (c *traffic) Write(read []byte) (int, error) {
	c.bytes.Add(int64(len(read)))
	return len(read), nil
}

func trafficOf(t *testing.T, l *lab.Lab, findings int, namespace string, target ...string) *traffic {
	client := must(k8s.Connect(l.Kubeconfig, ""))(t)
	var counted *traffic
	plain := client.Conn().HTTP.Transport
	scope := must(rules.Detectors.ParseScope(target, namespace, ""))(t)
	// The server's cache of a kind may still be starting, or be behind the fill.
	l.WaitFor(t, "the findings in "+namespace, func() bool {
		counted = &traffic{next: plain}
		client.Conn().HTTP.Transport = counted
		report, err := remediate.Examine(t.Context(), gather.Gatherer{Now: time.Now, Source: gather.Recent(client)}, scope, &remediate.Policy{})
		return err == nil && len(report.Findings) == findings && len(report.Gaps) == 0
	})
	return counted
}

// fillAndSettle returns once the server's cache of each kind has the objects.
func fillAndSettle(t *testing.T, l *lab.Lab, all objects) {
	l.Fill(t, all)
	client := must(k8s.Connect(l.Kubeconfig, ""))(t)
	count := func(kind *state.Kind, freshness k8s.Freshness) (objects int) {
		for range kind.Keys(client.ReadAsOf(t.Context(), kind, metav1.NamespaceAll, freshness)) {
			objects++
		}
		return objects
	}
	for _, kind := range state.Kinds {
		l.WaitFor(t, "the server's cache of "+kind.Resource, func() bool { return count(kind, k8s.Recent) == count(kind, k8s.Current) })
	}
}

func TestOneNamespaceTakesNoMoreReadingAsItsClusterGrows(t *testing.T) {
	const nodes = 10
	l, grown := lab.Start(t), newCluster(*seed, size{nodes: 100, pods: 1000})
	fillAndSettle(t, l, objectsFrom(func(to sink) {
		for i := range nodes {
			to(state.Nodes, grown.node(i))
		}
		for kind, object := range scopedObjects(nodes) {
			to(kind, object)
		}
	}))
	var before []*traffic
	for _, c := range scopedCases {
		before = append(before, trafficOf(t, l, c.findings, c.namespace, c.target...))
	}
	fillAndSettle(t, l, grown.healthyObjects())
	for i, c := range scopedCases {
		small, large := before[i], trafficOf(t, l, c.findings, c.namespace, c.target...)
		// Webhooks and DaemonSets have come, and are read whole.
		if large.requests.Load() > small.requests.Load() || large.bytes.Load() > small.bytes.Load()*5/4 {
			t.Errorf("%s: from %d requests and %d bytes to %d and %d", c.what, small.requests.Load(), small.bytes.Load(), large.requests.Load(), large.bytes.Load())
		}
	}
}
