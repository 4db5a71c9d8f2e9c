package bench

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/watch"
	certutil "k8s.io/client-go/util/cert"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
)

const podsPath = "/api/v1/pods"

// member is one cluster of a fleet: a replay behind TLS and HTTP/2, whose pods change, and which can hang.
type member struct {
	name, kubeconfig string
	cluster          *cluster
	replay           *replay
	// events are for the watch of pods. Lists do not show them.
	events chan []byte
	// A hung member takes requests and answers none.
	hung             atomic.Bool
	changesPerSecond atomic.Int64

	podWatches, changesSent, incidentWrites atomic.Int64
}

func startMember(t *testing.T, name string, c *cluster) *member {
	m := &member{name: name, cluster: c, replay: startReplay(t, c.allObjects()), events: make(chan []byte, 1000)}
	server := httptest.NewUnstartedServer(m)
	// A client drops all but the first of the connections that it dials at once, and the server would log each.
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	m.kubeconfig = writeFile(t, fmt.Appendf(nil, `
current-context: member
clusters: [{name: member, cluster: {server: %q, certificate-authority: %q}}]
contexts: [{name: member, context: {cluster: member, user: member}}]
users: [{name: member, user: {token: dummy}}]
`, server.URL, writeFile(t, must(certutil.EncodeCertificates(server.Certificate()))(t))))
	return m
}

func (m *member) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodGet && strings.Contains(request.URL.Path, "/incidents") {
		m.incidentWrites.Add(1)
	}
	switch {
	case m.hung.Load():
		<-request.Context().Done()
	case request.URL.Path == podsPath && request.URL.Query().Has("watch"):
		m.watchPods(request.Context(), w)
	default:
		m.replay.ServeHTTP(w, request)
	}
}

func (m *member) watchPods(ctx context.Context, w http.ResponseWriter) {
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf+";stream=watch")
	m.podWatches.Add(1)
	for {
		_ = http.NewResponseController(w).Flush() // A write fails only when the client has gone.
		select {
		case <-ctx.Done():
			return
		case event := <-m.events:
			_, _ = protobuf.LengthDelimitedFramer.NewFrameWriter(w).Write(event)
			m.changesSent.Add(1)
		}
	}
}

func (m *member) send(ctx context.Context, event watch.EventType, pod *corev1.Pod) {
	encoded, _ := pod.Marshal() // Generated types always marshal.
	frame, _ := (&metav1.WatchEvent{Type: string(event), Object: runtime.RawExtension{Raw: slices.Concat(envelope("v1", "Pod", encoded)...)}}).Marshal()
	select {
	case m.events <- frame:
	case <-ctx.Done():
	}
}

// churn has one ready pod after another fail its probe and pass it again, until the context ends or the member hangs.
func (m *member) churn(ctx context.Context, first time.Time) {
	pods, due := m.replay.byPath[podsPath].items, first
	for i := 0; ctx.Err() == nil && !m.hung.Load(); i++ {
		pod := &corev1.Pod{}
		_ = pod.Unmarshal(pods[i%len(pods)].encoded) // It was marshalled by startReplay.
		if pod.DeletionTimestamp != nil || !slices.ContainsFunc(pod.Status.Conditions, isReady) {
			continue
		}
		for _, ready := range []bool{false, true} {
			time.Sleep(time.Until(due))
			due = due.Add(time.Second / time.Duration(m.changesPerSecond.Load()))
			setReady(pod, ready)
			pod.ResourceVersion = fmt.Sprint(time.Now().UnixMicro())
			m.send(ctx, watch.Modified, pod)
		}
	}
}

func isReady(condition corev1.PodCondition) bool {
	return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
}

func setReady(pod *corev1.Pod, ready bool) {
	status := corev1.ConditionFalse
	if ready {
		status = corev1.ConditionTrue
	}
	pod.Status.ContainerStatuses[0].Ready = ready
	for i := range pod.Status.Conditions {
		if condition := &pod.Status.Conditions[i]; condition.Type == corev1.PodReady || condition.Type == corev1.ContainersReady {
			condition.Status, condition.LastTransitionTime = status, metav1.Now()
		}
	}
}

// ownClass is a problem that no two workloads share, since each wants a compute class of its own.
var ownClass = &problem{cause: scheduling.NodeSelector, refusal: unselected, spoil: func(_ *cluster, w *workload) {
	w.spec.NodeSelector = map[string]string{diagnose.ComputeClassLabel: w.name}
}}

// addStuckPod makes a new problem, and returns when it began as the pod records that: to the second.
func (m *member) addStuckPod(ctx context.Context, namespace, name string) time.Time {
	now := metav1.NewTime(time.Now().Truncate(time.Second))
	pod := &corev1.Pod{ObjectMeta: m.cluster.meta(namespace, name), Status: corev1.PodStatus{Phase: corev1.PodPending}, Spec: corev1.PodSpec{
		Containers:   []corev1.Container{container("main", "late", "10m", 8080)},
		NodeSelector: map[string]string{diagnose.ComputeClassLabel: name}, SchedulerName: corev1.DefaultSchedulerName,
	}}
	m.cluster.afflict(pod, ownClass)
	pod.ResourceVersion, pod.CreationTimestamp, pod.Status.Conditions[0].LastTransitionTime = "2", now, now
	m.send(ctx, watch.Added, pod)
	return now.Time
}
