package k8s

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/internal/decode"
	"github.com/unstick-bot/unstick/k8s/internal/scheme"
	"github.com/unstick-bot/unstick/k8s/state"
)

// source lists and watches one kind, in whatever form is cheapest for it.
type source struct {
	list  listFunc
	watch apiserver.WatchFunc
}

// listFunc asks for one page, and returns once it is known where that ends. The page can be read until the context does.
type listFunc func(context.Context, metav1.ListOptions) (page, error)

// page is one part of a list, whose objects may still be on their way.
type page struct {
	metav1.ListMeta
	passTo func(receiver) error
}

// receiver takes the objects of a list, in whichever form they come.
type receiver struct {
	kind     *state.Kind
	object   func(state.Object) error
	protobuf func([]byte) error
}

func passingTo(kind *state.Kind, each func(state.Object) error) receiver {
	return receiver{kind, each, func(encoded []byte) error {
		object := kind.New()
		if err := object.(interface{ Unmarshal([]byte) error }).Unmarshal(encoded); err != nil {
			return err
		}
		return each(object)
	}}
}

func storingIn(kind *state.Kind, cluster *state.Cluster) receiver {
	to := passingTo(kind, func(object state.Object) error {
		kind.Put(cluster, object)
		return nil
	})
	switch kind {
	case state.Pods:
		to.protobuf = (&state.PodLoader{Into: cluster}).Put
	case state.ReplicaSets:
		var revisions decode.ReplicaSets
		to.protobuf = func(encoded []byte) error {
			set, err := revisions.Next(encoded)
			if err != nil {
				return err
			}
			return to.object(set)
		}
	}
	return to
}

const (
	// bufferedPageSize is for a page that is held in memory whole. A streamed page is not, so it can be larger and save etcd requests.
	bufferedPageSize = 500
	streamedPageSize = 2500
)

func (c *Client) sourceOf(kind *state.Kind, namespace string) (source, error) {
	from, err := c.cheapestSource(kind, namespace)
	if err == nil && kind.Optional() {
		from = c.unlessAbsent(kind, from)
	}
	return from, err
}

func (c *Client) cheapestSource(kind *state.Kind, namespace string) (source, error) {
	namespace = cmp.Or(kind.Namespace, namespace)
	if kind.MetadataOnly {
		client, err := metadata.NewForConfigAndClient(c.conn.Config, c.conn.HTTP)
		if err != nil {
			return source{}, err
		}
		resource := client.Resource(kind.WithResource(kind.Resource)).Namespace(namespace)
		list := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return resource.List(ctx, options)
		}
		return source{bufferedList(list), resource.Watch}, nil
	}

	if kind.Custom {
		return c.customSource(kind, namespace)
	}

	client, err := c.conn.BuiltIn(kind.GroupVersion)
	if err != nil {
		return source{}, err
	}
	request := func(options metav1.ListOptions) *rest.Request {
		return client.Get().NamespaceIfScoped(namespace, namespace != "").Resource(kind.Resource).VersionedParams(&options, scheme.ParameterCodec)
	}
	return source{
		list: func(ctx context.Context, options metav1.ListOptions) (page, error) {
			options.Limit = streamedPageSize
			body, err := stream(ctx, request(options))
			if kind.Recent && IsNotFound(err) {
				return pageOf(&unstructured.UnstructuredList{})
			}
			if err != nil {
				return page{}, err
			}
			context.AfterFunc(ctx, func() { _ = body.Close() })
			return decodePage(bufio.NewReaderSize(body, 64<<10), kind)
		},
		watch: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.Watch = true
			return request(options).Watch(ctx)
		},
	}, nil
}

// customSource reads the newest version of the kind that the cluster serves. If it serves none, the list is empty.
// A Recent list gives no resource version to watch from.
func (c *Client) customSource(kind *state.Kind, namespace string) (source, error) {
	client, err := dynamic.NewForConfigAndClient(c.conn.Config, c.conn.HTTP)
	if err != nil {
		return source{}, err
	}
	current, older := kind.WithResource(kind.Resource), kind.WithResource(kind.Resource)
	older.Version = kind.OlderVersion
	open := func(ctx context.Context, version schema.GroupVersionResource, options metav1.ListOptions) (io.ReadCloser, error) {
		client, err := c.conn.Custom(version.GroupVersion(), scheme.Codecs.WithoutConversion())
		if err != nil {
			return nil, err
		}
		return stream(ctx, client.Get().NamespaceIfScoped(namespace, namespace != "").Resource(kind.Resource).
			SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion))
	}
	list := func(ctx context.Context, options metav1.ListOptions) (page, error) {
		// The server's cache has no pages.
		paged := options.ResourceVersion != string(Recent)
		if paged {
			options.Limit = bufferedPageSize
		}
		body, err := open(ctx, current, options)
		if IsNotFound(err) && older.Version != "" {
			body, err = open(ctx, older, options)
		}
		if IsNotFound(err) {
			return pageOf(&unstructured.UnstructuredList{})
		}
		if err != nil {
			return page{}, err
		}
		context.AfterFunc(ctx, func() { _ = body.Close() })
		if paged {
			return jsonPage(body, kind)
		}
		return page{passTo: func(to receiver) error { return decode.Items(body, kind, to.object) }}, nil
	}
	start := func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		watcher, err := client.Resource(current).Namespace(namespace).Watch(ctx, options)
		if IsNotFound(err) && older.Version != "" {
			return client.Resource(older).Namespace(namespace).Watch(ctx, options)
		}
		return watcher, err
	}
	return source{list, start}, nil
}

// jsonPage holds the page's text, since the server sends the items before it says where they end.
func jsonPage(body io.Reader, kind *state.Kind) (page, error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return page{}, truncated(err)
	}
	position, err := decode.ListMeta(text)
	return page{position, func(to receiver) error { return decode.Items(bytes.NewReader(text), kind, to.object) }}, err
}

// stream asks again if the connection drops before the reply begins. client-go does that only for a reply that it reads whole.
func stream(ctx context.Context, request *rest.Request) (body io.ReadCloser, err error) {
	dropped := func(err error) bool { return utilnet.IsConnectionReset(err) || utilnet.IsProbableEOF(err) }
	err = retry.OnError(retry.DefaultBackoff, dropped, func() (err error) {
		body, err = request.Stream(ctx)
		return err
	})
	return body, err
}

// bufferedList lists through a client that decodes a whole page at once.
func bufferedList(list func(context.Context, metav1.ListOptions) (runtime.Object, error)) listFunc {
	return func(ctx context.Context, options metav1.ListOptions) (page, error) {
		// The server's cache would ignore the limit.
		options.Limit, options.ResourceVersion = bufferedPageSize, string(Current)
		decoded, err := list(ctx, options)
		if err != nil {
			return page{}, err
		}
		return pageOf(decoded)
	}
}

// decodePage takes JSON too, which a server is free to answer with.
func decodePage(body *bufio.Reader, kind *state.Kind) (page, error) {
	if start, err := body.Peek(len(protobufMagic)); err != nil {
		return page{}, truncated(err)
	} else if bytes.Equal(start, protobufMagic) {
		return streamPage(body, kind)
	}
	text, err := io.ReadAll(body)
	if err != nil {
		return page{}, truncated(err)
	}
	decoded, err := runtime.Decode(scheme.Codecs.UniversalDeserializer(), text)
	if err != nil {
		return page{}, decode.ErrNotAList
	}
	return pageOf(decoded)
}

func pageOf(list runtime.Object) (page, error) {
	position, err := meta.ListAccessor(list)
	if err != nil {
		return page{}, err
	}
	passTo := func(to receiver) error {
		return meta.EachListItem(list, func(item runtime.Object) error {
			object, err := objectOf(to.kind, item)
			if err != nil {
				return err
			}
			return to.object(object)
		})
	}
	return page{metav1.ListMeta{ResourceVersion: position.GetResourceVersion(), Continue: position.GetContinue()}, passTo}, nil
}

// objectOf turns what a source gives into the kind's own type.
func objectOf(kind *state.Kind, received runtime.Object) (state.Object, error) {
	switch received := received.(type) {
	case *metav1.PartialObjectMetadata:
		object := kind.New()
		object.SetNamespace(received.Namespace)
		object.SetName(received.Name)
		object.SetResourceVersion(received.ResourceVersion)
		object.SetCreationTimestamp(received.CreationTimestamp)
		return object, nil
	case *unstructured.Unstructured:
		object := kind.New()
		return object, runtime.DefaultUnstructuredConverter.FromUnstructured(received.Object, object)
	case state.Object:
		return received, nil
	}
	return nil, fmt.Errorf("the server sent a %T among %s", received, kind.Resource)
}
