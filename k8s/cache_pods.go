package k8s

import (
	"bufio"
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// headStartPerPod is how long the watch has to prove itself before the server is made to list: about a tenth of what a list takes.
const headStartPerPod = 5 * time.Microsecond

// CachedPods returns the cache's pods once it is proved that they include every write made before the call.
// It returns nil if there is no cache, or no proof. The caller must then list them.
//
// There are two proofs. Where pods keep changing, the watch soon passes the server's current version.
// Where they do not, a quiet watch looks just like a stalled one, and only a list of the pods' versions can tell.
func (c *Client) CachedPods(ctx context.Context) *state.Cluster {
	cache := c.cache.Load()
	if cache == nil {
		return nil
	}
	held, follower := cache.followPods()
	if follower == nil {
		return nil
	}
	defer cache.unfollow(follower)

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	byWatch := make(chan *state.Cluster, 1)
	go func() {
		pods := cache.podsOnceCaughtUp(ctx, follower)
		if byWatch <- pods; pods != nil {
			cancel()
		}
	}()
	apiserver.Sleep(ctx, time.Duration(held)*headStartPerPod)
	if ctx.Err() == nil {
		if pods := cache.copyOfPods(); c.serverHasSame(ctx, pods) { // guard: cached pods are the server's
			return pods
		}
	}
	cancel()
	return <-byWatch
}

func (c *Cache) copyOfPods() *state.Cluster {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.sharePods()
}

// sharePods needs the lock.
func (c *Cache) sharePods() *state.Cluster {
	pods := &state.Cluster{}
	pods.Adopt(state.Pods, c.cluster.Clone())
	pods.SetCoverage(state.Pods, state.Coverage{Completeness: state.Complete})
	return pods
}

var errPodDiffers = errors.New("a pod differs from the cache's")

// serverHasSame reports whether a consistent list has just these pods, each with the same UID and resource version.
// It does not depend on how the pods came to be held.
func (c *Client) serverHasSame(ctx context.Context, held *state.Cluster) bool {
	listed := 0
	_, err := c.podMetadata(streamedPageSize).listTo(ctx, protobufOnly(func(metadata []byte) error {
		if listed++; held.SamePod(metadata) == nil { // guard: each cached pod's version
			return errPodDiffers
		}
		return nil
	}), metav1.ListOptions{})
	return err == nil && listed == len(held.Pods) // guard: no cached pod has been deleted
}

// protobufOnly fails for a server that answers in JSON, which costs as much as whole pods do.
func protobufOnly(each func(encoded []byte) error) receiver {
	return receiver{kind: state.Pods, protobuf: each, object: func(state.Object) error { return errors.ErrUnsupported }}
}

var metadataKind = &state.Kind{API: state.API{Name: "PartialObjectMetadata", Resource: "pods' metadata"}}

// podMetadata lists the pods of the whole cluster without their spec and status, which spares the server most of its work.
func (c *Client) podMetadata(limit int64) source {
	const accept = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	return source{list: func(ctx context.Context, options metav1.ListOptions) (page, error) {
		client, err := c.conn.BuiltIn(state.Pods.GroupVersion)
		if err != nil {
			return page{}, err
		}
		options.Limit = limit
		request := client.Get().Resource(state.Pods.Resource).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
		body, err := stream(ctx, request.SetHeader("Accept", accept))
		if err != nil {
			return page{}, err
		}
		context.AfterFunc(ctx, func() { _ = body.Close() })
		return decodePage(bufio.NewReaderSize(body, 64<<10), metadataKind)
	}}
}
