package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/people"
)

// staleRig is an executor with a cache, behind a proxy that can keep the watches of pods and nodes from it.
// The pod "job" needs a label on the only node, and most of its CPU. So would "rival", but no scheduler places that.
type staleRig struct {
	t        *testing.T
	lab      *lab.Lab
	cache    *k8s.Cache
	executor *remediate.Executor
	request  remediate.Request

	signedIn http.RoundTripper
	watches  stall
	cutWatch atomic.Pointer[context.CancelFunc]
	// While onlyTheWatch is set, no list of every pod is answered.
	onlyTheWatch atomic.Bool
	// afterHead runs once the server has given its current version.
	afterHead atomic.Pointer[func()]
	// wholeLists counts those of pods and of namespaces, which stand for every other kind.
	writes, wholeLists atomic.Int64
}

const staleNamespace = "default"

func stalePod(name, cpu, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, "+
		"spec: {%s, containers: [{name: main, image: example.com/main:1, resources: {requests: {cpu: %q}}}]}}\n", name, staleNamespace, spec, cpu)
}

func newStaleRig(t *testing.T, l *lab.Lab) *staleRig {
	r := &staleRig{t: t, lab: l}
	l.Apply(t, `{apiVersion: v1, kind: Node, metadata: {name: only},
  status: {allocatable: {cpu: "8", memory: 8Gi, pods: "10"}, conditions: [{type: Ready, status: "True"}]}}
`+stalePod("bystander", "0", "nodeName: only")+stalePod("rival", "6", "schedulerName: none")+
		stalePod("job", "6", "nodeSelector: {"+classLabel+": fast}"))
	t.Cleanup(func() {
		core := l.Client.CoreV1()
		r.must(core.Pods(staleNamespace).DeleteCollection(context.Background(), atOnce, metav1.ListOptions{}))
		r.must(core.Nodes().Delete(context.Background(), "only", atOnce))
	})

	client := r.connect()
	r.cache = client.NewCache()
	var running sync.WaitGroup
	running.Go(func() { r.cache.Run(t.Context()) })
	t.Cleanup(running.Wait)

	anHourOn := func() time.Time { return time.Now().Add(time.Hour) }
	r.executor = &remediate.Executor{Now: anHourOn, Policy: &remediate.Policy{Approvers: people.Approvers(onCall.ID)}}
	r.request = remediate.Request{
		Cluster: &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "test", Now: anHourOn, Source: gather.Live(client)}},
		Journal: &filejournal.Journal{Dir: t.TempDir()},
	}
	lab.WaitFor(t, "the scheduler's refusal, and an offer", func() bool {
		job := r.cached("job")
		return job != nil && len(job.Suspect.Status.Conditions) > 0 && r.cutWatch.Load() != nil && r.takeOffer()
	})
	r.request.Consent.Approvals = []v1alpha1.Approval{
		{User: people.Slack(onCall.ID), PlanHash: r.request.Offer.Plan.Hash(), At: metav1.NewTime(anHourOn())},
	}
	r.wholeLists.Store(0)
	return r
}

func (r *staleRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *staleRig) connect() *k8s.Client {
	upstream, err := url.Parse(r.lab.Config.Host)
	r.must(err)
	r.signedIn, err = rest.TransportFor(r.lab.Config)
	r.must(err)
	proxy := httputil.NewSingleHostReverseProxy(upstream)
	proxy.Transport, proxy.ErrorLog = r, log.New(io.Discard, "", 0)
	server := httptest.NewServer(proxy)
	r.t.Cleanup(server.Close)
	kubeconfig := filepath.Join(r.t.TempDir(), "kubeconfig")
	r.must(os.WriteFile(kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: lab,
  clusters: [{name: lab, cluster: {server: %q}}], contexts: [{name: lab, context: {cluster: lab}}]}`, server.URL), 0o600))
	client, err := k8s.Connect(kubeconfig, "")
	r.must(err)
	return client
}

func (r *staleRig) RoundTrip(request *http.Request) (*http.Response, error) {
	query, resource := request.URL.Query(), strings.TrimPrefix(request.URL.Path, "/api/v1/")
	switch {
	case request.Method != http.MethodGet:
		r.writes.Add(1)
	case query.Has("watch") && (resource == "pods" || resource == "nodes"):
		ctx, cut := context.WithCancel(request.Context())
		r.t.Cleanup(cut)
		response, err := r.signedIn.RoundTrip(request.WithContext(ctx))
		if resource == "pods" {
			r.cutWatch.Store(&cut)
		}
		if err == nil {
			response.Body = r.watches.of(ctx, response.Body)
		}
		return response, err
	case query.Has("watch"), query.Has("fieldSelector") && resource == "namespaces", resource != "pods" && resource != "namespaces":
	case query.Get("limit") == "1":
		if then := r.afterHead.Swap(nil); then != nil {
			defer (*then)()
		}
	case r.onlyTheWatch.Load() && resource == "pods":
		<-request.Context().Done()
	case !strings.Contains(request.Header.Get("Accept"), "as=PartialObjectMetadataList"):
		r.wholeLists.Add(1)
	}
	return r.signedIn.RoundTrip(request)
}

func (r *staleRig) cached(name string) *state.Pod {
	cluster, err := r.cache.Snapshot(r.t.Context())
	r.must(err)
	return cluster.Pods.Get(staleNamespace, name)
}

// takeOffer reports whether the cache, as it stands, leads to the label. That is what a card would show.
func (r *staleRig) takeOffer() bool {
	cached := r.request.Cluster.Live
	cached.Source = gather.Cached(r.cache)
	report, err := remediate.Examine(r.t.Context(), cached, diagnose.Scope{}, r.executor.Policy)
	r.must(err)
	for _, finding := range report.Findings {
		for _, fix := range finding.Fixes {
			if fix.Plan.Action == "label-node" {
				r.request.Offer = fix.Offer
				return true
			}
		}
	}
	return false
}

func (r *staleRig) remove(pod string) {
	r.must(r.lab.Client.CoreV1().Pods(staleNamespace).Delete(r.t.Context(), pod, atOnce))
}

func (r *staleRig) bind(pod string) {
	binding := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Binding", "metadata": {"name": %q}, "target": {"name": "only"}}`, pod)
	r.must(r.lab.Client.CoreV1().RESTClient().Post().Namespace(staleNamespace).Resource("pods").Name(pod).SubResource("binding").
		SetHeader("Content-Type", "application/json").Body([]byte(binding)).Do(r.t.Context()).Error())
}

// keepBusy changes a pod that does not matter, until the test ends.
func (r *staleRig) keepBusy() {
	var changing sync.WaitGroup
	r.t.Cleanup(changing.Wait)
	changing.Go(func() {
		for i, tick := 0, time.Tick(20*time.Millisecond); r.t.Context().Err() == nil; i++ {
			patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"example.com/tick": "%d"}}}`, i)
			// If this fails, the watch proves nothing and the test says so.
			_, _ = r.lab.Client.CoreV1().Pods(staleNamespace).Patch(r.t.Context(), "bystander", types.MergePatchType, patch, metav1.PatchOptions{})
			<-tick
		}
	})
}

func (r *staleRig) start() (*v1alpha1.Receipt, error) {
	return r.executor.Start(r.t.Context(), r.request)
}

func (r *staleRig) advance(receipt *v1alpha1.Receipt) v1alpha1.Outcome {
	_, err := r.executor.Advance(r.t.Context(), r.request.Cluster, r.request.Journal, receipt)
	r.must(err)
	return receipt.Outcome
}

// watchTroubles each keep the cache from seeing what happens next.
var watchTroubles = map[string]func(*staleRig){
	"stalled": func(r *staleRig) { r.watches.begin() },
	"stalled on a busy cluster": func(r *staleRig) {
		r.watches.begin()
		r.keepBusy()
	},
	"cut, and resumed on a server that lags": func(r *staleRig) {
		r.watches.begin()
		(*r.cutWatch.Load())()
	},
	// With no list to fall back on, the answer must come from the watch once it has caught up.
	"delayed until the check has begun": func(r *staleRig) {
		r.afterHead.Store(new(r.watches.begin()))
		r.onlyTheWatch.Store(true)
		r.keepBusy()
	},
}

func TestAStaleCacheCausesNoWriteAndNoFalseFixed(t *testing.T) {
	l := lab.Start(t)
	for trouble, begin := range watchTroubles {
		for name, change := range map[string]func(*staleRig){
			"a new pod fills the node":   func(r *staleRig) { l.Apply(r.t, stalePod("new", "6", "nodeName: only")) },
			"a pod is bound to the node": func(r *staleRig) { r.bind("rival") },
			"the node loses CPUs": func(r *staleRig) {
				_, err := l.Client.CoreV1().Nodes().PatchStatus(r.t.Context(), "only", []byte(`{"status": {"allocatable": {"cpu": "2"}}}`))
				r.must(err)
			},
			"the stuck pod is deleted": func(r *staleRig) { r.remove("job") },
		} {
			t.Run(trouble+": "+name, func(t *testing.T) {
				r := newStaleRig(t, l)
				begin(r)
				change(r)
				if !r.takeOffer() {
					t.Fatal("the cache saw the change, so nothing is tested")
				}
				_, err := r.start()
				refusal, refused := errors.AsType[*remediate.Refusal](err)
				if !refused || refusal.Guard != remediate.NoLongerRight || strings.Contains(err.Error(), "cannot") || r.writes.Load() > 0 {
					t.Errorf("%d writes reached the API, and the answer was %v; want a refusal for what has changed", r.writes.Load(), err)
				}
			})
		}

		t.Run(trouble+": the placed pod is replaced by one that waits", func(t *testing.T) {
			r := newStaleRig(t, l)
			receipt, err := r.start()
			r.must(err)
			lab.WaitFor(t, "the pod to be placed", func() bool { return r.cached("job").Node != "" })
			begin(r)
			r.remove("job")
			l.Apply(t, stalePod("job", "6", "schedulerName: none"))
			if outcome := r.advance(receipt); outcome != v1alpha1.Verifying {
				t.Fatalf("the outcome is %s: %s", outcome, receipt.Detail)
			}
			r.bind("job")
			if outcome := r.advance(receipt); outcome != v1alpha1.Fixed {
				t.Errorf("once the pod is placed, the outcome is %s: %s", outcome, receipt.Detail)
			}
		})
	}
}

func TestAFixIsCheckedAndVerifiedWithoutListingEveryPod(t *testing.T) {
	l := lab.Start(t)
	for name, busy := range map[string]bool{"a quiet cluster": false, "a busy cluster": true} {
		t.Run(name, func(t *testing.T) {
			r := newStaleRig(t, l)
			if r.onlyTheWatch.Store(busy); busy {
				r.keepBusy()
			}
			receipt, err := r.start()
			r.must(err)
			lab.WaitFor(t, "the pod to be placed", func() bool { return r.cached("job").Node != "" })
			if outcome := r.advance(receipt); outcome != v1alpha1.Fixed || r.writes.Load() != 1 || r.wholeLists.Load() > 0 {
				t.Errorf("the outcome is %s, after %d writes and %d lists of whole objects", outcome, r.writes.Load(), r.wholeLists.Load())
			}
		})
	}
}
