package k8s

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/unstick-bot/unstick/k8s/state"
)

// podServer lists pods a and b at version 10. The test decides what its watch brings, and what it says of the pods' metadata.
type podServer struct {
	emptyServer
	lists atomic.Int64
	watch atomic.Pointer[io.PipeWriter]
	// A request for either of these hangs while it is nil.
	head, metadata *metav1.PartialObjectMetadataList
}

func podJSON(name, version string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": %q, "uid": "uid-%[1]s", "resourceVersion": %q}}`, name, version)
}

func metadataOf(name, uid, version string) metav1.PartialObjectMetadata {
	return metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(uid), ResourceVersion: version}}
}

func headAt(version string, pods int64, firstUID string) *metav1.PartialObjectMetadataList {
	return &metav1.PartialObjectMetadataList{
		ListMeta: metav1.ListMeta{ResourceVersion: version, Continue: "more", RemainingItemCount: new(pods - 1)},
		Items:    []metav1.PartialObjectMetadata{metadataOf("a", firstUID, "1")},
	}
}

func (s *podServer) RoundTrip(request *http.Request) (*http.Response, error) {
	switch query := request.URL.Query(); {
	case path.Base(request.URL.Path) != state.Pods.Resource:
		return s.emptyServer.RoundTrip(request)
	case query.Has("watch"):
		seconds, err := strconv.Atoi(query.Get("timeoutSeconds"))
		events, sender := io.Pipe()
		ctx, end := context.WithTimeout(request.Context(), time.Duration(seconds)*time.Second)
		context.AfterFunc(ctx, func() {
			end()
			_ = sender.Close()
		})
		s.watch.Store(sender)
		response := reply(http.StatusOK, "")
		response.Body = events
		return response, err
	case query.Get("limit") == "1":
		return replyInProtobuf(request.Context(), s.head)
	case strings.Contains(request.Header.Get("Accept"), "as=PartialObjectMetadataList"):
		return replyInProtobuf(request.Context(), s.metadata)
	}
	s.lists.Add(1)
	return reply(http.StatusOK, `{"apiVersion": "v1", "kind": "PodList", "metadata": {"resourceVersion": "10"}, "items": [`+
		podJSON("a", "1")+","+podJSON("b", "2")+"]}"), nil
}

func replyInProtobuf(ctx context.Context, list *metav1.PartialObjectMetadataList) (*http.Response, error) {
	if list == nil {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	content, err := list.Marshal()
	if err != nil {
		return nil, err
	}
	envelope, err := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{Kind: "PartialObjectMetadataList"}, Raw: content}).Marshal()
	return reply(http.StatusOK, string(protobufMagic)+string(envelope)), err
}

// send returns once the cache has taken the event.
func (s *podServer) send(event watch.EventType, name, version string) {
	_, _ = fmt.Fprintf(s.watch.Load(), `{"type": %q, "object": %s}`, event, podJSON(name, version)) // The test fails for want of it.
	synctest.Wait()
}

// cut ends the watch before its time, and waits for it to be resumed.
func (s *podServer) cut() {
	time.Sleep(time.Minute)
	_ = s.watch.Load().Close()
	time.Sleep(time.Second)
}

// start must be called in a synctest bubble.
func (s *podServer) start(t *testing.T) *Client {
	client := clientOf(s)
	go client.NewCache().Run(t.Context())
	synctest.Wait()
	return client
}

// cachedPodsDuring plays the events once the call is waiting for them.
func cachedPodsDuring(t *testing.T, client *Client, events func()) *state.Cluster {
	proved := make(chan *state.Cluster)
	go func() { proved <- client.CachedPods(t.Context()) }()
	time.Sleep(time.Second)
	events()
	return <-proved
}

func TestAWatchProvesThePodsOnlyOnceItHasReachedTheServersVersion(t *testing.T) {
	nothing := func(*podServer) {}
	change := func(version string) func(*podServer) {
		return func(s *podServer) { s.send(watch.Modified, "b", version) }
	}
	cutAndResumed := func(s *podServer) {
		s.cut()
		s.send(watch.Modified, "b", "15")
	}
	uncounted := headAt("20", 2, "uid-a")
	uncounted.RemainingItemCount = nil
	for name, test := range map[string]struct {
		head           *metav1.PartialObjectMetadataList
		before, during func(*podServer)
		// want is the version of pod b, or 0 if nothing is proved.
		want uint64
	}{
		"nothing has been written since the list": {headAt("10", 2, "uid-a"), nothing, nothing, 2},
		"a change reaches the version":            {headAt("20", 2, "uid-a"), nothing, change("20"), 20},
		"a change passes it":                      {headAt("20", 2, "uid-a"), nothing, change("21"), 21},
		"a new pod passes it":                     {headAt("20", 2, "uid-a"), nothing, func(s *podServer) { s.send(watch.Added, "c", "21") }, 2},
		"late changes come first": {headAt("20", 3, "uid-a"), nothing, func(s *podServer) {
			s.send(watch.Added, "c", "12")
			s.send(watch.Modified, "b", "19")
			s.send(watch.Deleted, "c", "25")
		}, 19},
		"the watch was renewed at its timeout": {headAt("20", 2, "uid-a"), func(*podServer) { time.Sleep(time.Hour) }, change("21"), 21},

		"the watch is silent":                {headAt("20", 2, "uid-a"), nothing, nothing, 0},
		"it lags":                            {headAt("20", 2, "uid-a"), nothing, change("19"), 0},
		"it was cut and resumed":             {headAt("20", 2, "uid-a"), cutAndResumed, change("21"), 0},
		"its versions have gone back":        {headAt("20", 2, "uid-a"), change("9"), change("21"), 0},
		"its versions are no numbers":        {headAt("20", 2, "uid-a"), nothing, change("abc"), 0},
		"etcd was restored to before it":     {headAt("5", 2, "uid-a"), nothing, change("21"), 0},
		"it has missed a pod":                {headAt("20", 3, "uid-a"), nothing, change("21"), 0},
		"another cluster answers":            {headAt("20", 2, "other"), nothing, change("21"), 0},
		"the server does not count its pods": {uncounted, nothing, change("21"), 0},
		"the server does not answer":         {nil, nothing, change("21"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := &podServer{head: test.head}
				client := server.start(t)
				test.before(server)
				var got uint64
				if proved := cachedPodsDuring(t, client, func() { test.during(server) }); proved != nil {
					got = proved.Pods.Named("b").Version
				}
				if got != test.want {
					t.Errorf("pod b is given at version %d, want %d", got, test.want)
				}
			})
		})
	}
}

func TestAListOfVersionsProvesThePodsOnlyIfAllAreTheSame(t *testing.T) {
	a, b := metadataOf("a", "uid-a", "1"), metadataOf("b", "uid-b", "2")
	for name, test := range map[string]struct {
		listed []metav1.PartialObjectMetadata
		proved bool
	}{
		"all are the same":      {[]metav1.PartialObjectMetadata{a, b}, true},
		"one has changed":       {[]metav1.PartialObjectMetadata{a, metadataOf("b", "uid-b", "15")}, false},
		"one has been replaced": {[]metav1.PartialObjectMetadata{a, metadataOf("b", "other", "2")}, false},
		"one has been deleted":  {[]metav1.PartialObjectMetadata{a}, false},
		"one has been added":    {[]metav1.PartialObjectMetadata{a, b, metadataOf("c", "uid-c", "15")}, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := &podServer{head: headAt("20", 2, "uid-a"), metadata: &metav1.PartialObjectMetadataList{Items: test.listed}}
				read := server.start(t).Read(t.Context(), state.Pods, "")
				if listedAgain := server.lists.Load() > 1; listedAgain == test.proved || len(read.Pods) != 2 {
					t.Errorf("read %d pods, and listed them again: %t", len(read.Pods), listedAgain)
				}
			})
		})
	}
}

func TestAListOfVersionsProvesWhatTheWatchHasBrought(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listed := []metav1.PartialObjectMetadata{metadataOf("b", "uid-b", "12"), metadataOf("c", "uid-c", "11")}
		server := &podServer{metadata: &metav1.PartialObjectMetadataList{Items: listed}}
		client := server.start(t)
		server.send(watch.Added, "c", "11")
		server.send(watch.Modified, "b", "12")
		server.send(watch.Deleted, "a", "13")
		if proved := client.CachedPods(t.Context()); proved == nil || proved.Pods.Named("b").Version != 12 || proved.Pods.Named("a") != nil {
			t.Errorf("got %+v, want the pods as the watch left them", proved)
		}
	})
}

func TestAWatchThatWasCutProvesThePodsAgainAfterANewList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &podServer{head: headAt("10", 2, "uid-a")}
		client := server.start(t)
		expect := func(when string, proved bool, lists int64) {
			t.Helper()
			if got := client.CachedPods(t.Context()) != nil; got != proved || server.lists.Load() != lists {
				t.Fatalf("%s: proved is %t after %d lists, want %t after %d", when, got, server.lists.Load(), proved, lists)
			}
		}
		server.cut()
		expect("soon after the first list", false, 1)
		time.Sleep(minRelistInterval)
		expect("later", false, 2)
		expect("after the second list", true, 2)
	})
}

func TestAChangeToProvedPodsDoesNotReachTheCache(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := (&podServer{head: headAt("10", 2, "uid-a")}).start(t)
		facts := &state.Cluster{}
		facts.Adopt(state.Pods, client.CachedPods(t.Context()))
		state.Pods.Remove(facts, state.Key{Name: "a"})
		if proved := client.CachedPods(t.Context()); proved == nil || len(proved.Pods) != 2 {
			t.Error("the cache has lost a pod")
		}
	})
}
