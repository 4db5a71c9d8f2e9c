package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

// replay serves a generated cluster from bytes that it has encoded beforehand, so that it costs far less than an API server.
// Every other request, as for custom kinds, ConfigMaps and Leases, goes to the in-memory stand-in.
type replay struct {
	kubeconfig string
	byPath     map[string]*collection
	others     http.Handler
	// Each of changes has the watch of pods send one of them again.
	changes chan struct{}
	// expired is closed by expire.
	expired    chan struct{}
	podWatches atomic.Int64
}

type collection struct {
	kind  *state.Kind
	items []item
}

type item struct {
	name, phase, reason string
	// ready and status are a pod's cells in the table that kubectl prints.
	ready, status string
	encoded       []byte
}

type marshaler interface{ Marshal() ([]byte, error) }

func startReplay(t *testing.T, all objects) *replay {
	others := kube.New()
	t.Cleanup(others.Close)
	r := &replay{
		byPath: map[string]*collection{}, others: httputil.NewSingleHostReverseProxy(must(url.Parse(others.URL))(t)),
		changes: make(chan struct{}, 1000), expired: make(chan struct{}),
	}
	for kind, object := range all {
		if kind.Custom || kind.MetadataOnly || kind.Namespace != "" {
			if err := others.Apply(string(must(json.Marshal(object))(t))); err != nil {
				t.Fatal(err)
			}
			continue
		}
		route := routeOf(kind)
		if r.byPath[route] == nil {
			r.byPath[route] = &collection{kind: kind}
		}
		object.SetResourceVersion("1")
		next := item{name: object.GetName(), encoded: must(object.(marshaler).Marshal())(t)}
		switch object := object.(type) {
		case *corev1.Pod:
			next.phase = string(object.Status.Phase)
			next.ready, next.status = cellsOf(object)
		case *corev1.Event:
			next.reason = object.Reason
		}
		r.byPath[route].items = append(r.byPath[route].items, next)
	}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.kubeconfig = writeFile(t, []byte(strings.Replace(string(others.Kubeconfig()), others.URL, server.URL, 1)))
	return r
}

func routeOf(kind *state.Kind) string {
	if kind.Group == "" {
		return "/api/v1/" + kind.Resource
	}
	return "/apis/" + kind.GroupVersion.String() + "/" + kind.Resource
}

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	switch c, parent := r.byPath[request.URL.Path], r.byPath[path.Dir(request.URL.Path)]; {
	case parent != nil && parent.kind == state.Nodes:
		parent.get(w, path.Base(request.URL.Path))
	case c == nil:
		r.others.ServeHTTP(w, request)
	case request.URL.Query().Has("watch"):
		r.watch(w, request, c)
	case strings.Contains(request.Header.Get("Accept"), "as=Table"):
		c.table(w, request.URL.Query())
	case strings.Contains(request.Header.Get("Accept"), "as=PartialObjectMetadataList"):
		c.listMetadata(w, request.URL.Query())
	default:
		c.list(w, request.URL.Query())
	}
}

// page returns the items that the query asks for, and the token for the next page. Like the real cache, it ignores a limit at version 0.
func (c *collection) page(query url.Values) (items []item, next string) {
	selector := fields.ParseSelectorOrDie(query.Get("fieldSelector"))
	from, _ := strconv.Atoi(query.Get("continue")) // What is absent is 0.
	limit, _ := strconv.Atoi(query.Get("limit"))
	for i, candidate := range c.items[from:] {
		if len(items) == limit && limit > 0 && query.Get("resourceVersion") != "0" {
			return items, strconv.Itoa(from + i)
		}
		if selector.Matches(fields.Set{"metadata.name": candidate.name, "status.phase": candidate.phase, "reason": candidate.reason}) {
			items = append(items, candidate)
		}
	}
	return items, ""
}

func (c *collection) list(w http.ResponseWriter, query url.Values) {
	items, next := c.page(query)
	writeList(w, c.kind.GroupVersion.String(), c.kind.Name, items, next)
}

// listMetadata cuts each item after its first field.
func (c *collection) listMetadata(w http.ResponseWriter, query url.Values) {
	items, next := c.page(query)
	for i := range items {
		_, _, length := protowire.ConsumeField(items[i].encoded)
		items[i].encoded = items[i].encoded[:length]
	}
	writeList(w, metav1.SchemeGroupVersion.String(), "PartialObjectMetadata", items, next)
}

func writeList(w http.ResponseWriter, apiVersion, kind string, items []item, next string) {
	position, _ := (&metav1.ListMeta{ResourceVersion: "1", Continue: next}).Marshal() // Generated types always marshal.
	pieces := [][]byte{fieldHead(1, len(position)), position}
	for _, item := range items {
		pieces = append(pieces, fieldHead(2, len(item.encoded)), item.encoded)
	}
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
	for batch := range slices.Chunk(envelope(apiVersion, kind+"List", pieces...), 100) {
		_, _ = w.Write(slices.Concat(batch...)) // It fails only when the client has gone.
	}
}

func (c *collection) get(w http.ResponseWriter, name string) {
	found := c.items[slices.IndexFunc(c.items, func(i item) bool { return i.name == name })]
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
	_, _ = w.Write(slices.Concat(envelope(c.kind.GroupVersion.String(), c.kind.Name, found.encoded)...))
}

func fieldHead(number protowire.Number, length int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.BytesType), uint64(length))
}

// envelope puts what names a message's type before its pieces, without copying them.
func envelope(apiVersion, kind string, pieces ...[]byte) [][]byte {
	length := 0
	for _, piece := range pieces {
		length += len(piece)
	}
	name, _ := (&runtime.TypeMeta{APIVersion: apiVersion, Kind: kind}).Marshal()
	return append([][]byte{[]byte("k8s\x00"), fieldHead(1, len(name)), name, fieldHead(2, length)}, pieces...)
}

func cellsOf(pod *corev1.Pod) (ready, status string) {
	count := 0
	for _, container := range pod.Status.ContainerStatuses {
		if container.Ready {
			count++
		}
	}
	if status = string(pod.Status.Phase); pod.DeletionTimestamp != nil {
		status = "Terminating"
	}
	return fmt.Sprintf("%d/%d", count, len(pod.Spec.Containers)), status
}

// table is asked only for pods.
func (c *collection) table(w http.ResponseWriter, query url.Values) {
	table := metav1.Table{TypeMeta: metav1.TypeMeta{Kind: "Table"}}
	for _, name := range []string{"Name", "Ready", "Status", "Restarts", "Age", "IP", "Node", "Nominated Node", "Readiness Gates"} {
		table.ColumnDefinitions = append(table.ColumnDefinitions, metav1.TableColumnDefinition{Name: name})
	}
	items, _ := c.page(query)
	for _, pod := range items {
		table.Rows = append(table.Rows, metav1.TableRow{Cells: []any{pod.name, pod.ready, pod.status, "0", "60m", "<none>", nodeName(0), "<none>", "<none>"}})
	}
	_ = json.NewEncoder(w).Encode(table)
}

// expire ends the watches that are open, as too old, so that every generated kind is listed again.
func (r *replay) expire() { close(r.expired) }

func (r *replay) watch(w http.ResponseWriter, request *http.Request, c *collection) {
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf+";stream=watch")
	stream := http.NewResponseController(w)
	_ = stream.Flush()
	send := func(event watch.EventType, kind string, encoded []byte) {
		frame, _ := (&metav1.WatchEvent{Type: string(event), Object: runtime.RawExtension{Raw: slices.Concat(envelope("v1", kind, encoded)...)}}).Marshal()
		_, _ = protobuf.LengthDelimitedFramer.NewFrameWriter(w).Write(frame)
		_ = stream.Flush()
	}
	expired := r.expired
	select {
	case <-expired:
		expired = nil
	default:
	}
	var changes chan struct{}
	if c.kind == state.Pods {
		changes = r.changes
		r.podWatches.Add(1)
	}
	for i := 0; ; i++ {
		select {
		case <-request.Context().Done():
			return
		case <-changes:
			send(watch.Modified, c.kind.Name, c.items[i%len(c.items)].encoded)
		case <-expired:
			status, _ := apierrors.NewResourceExpired("too old resource version").ErrStatus.Marshal()
			send(watch.Error, "Status", status)
			return
		}
	}
}
