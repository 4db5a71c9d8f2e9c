package k8s

import (
	"bufio"
	"context"
	"errors"
	"hash/maphash"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/k8s/state"
)

// objectVersion names one state of one object.
type objectVersion struct {
	key                  state.Key
	uid, resourceVersion string
}

func versionOf(object state.Object) objectVersion {
	return objectVersion{state.Key{Namespace: object.GetNamespace(), Name: object.GetName()}, string(object.GetUID()), object.GetResourceVersion()}
}

// encodedVersion is versionOf for the protobuf of a built-in object, or of its metadata alone.
func encodedVersion(encoded []byte) objectVersion {
	const metadata, name, namespace, uid, resourceVersion = 1, 1, 3, 5, 6
	meta := state.FieldOf(encoded, metadata)
	field := func(number protowire.Number) string { return string(state.FieldOf(meta, number)) }
	return objectVersion{state.Key{Namespace: field(namespace), Name: field(name)}, field(uid), field(resourceVersion)}
}

// hashSeed is random, so nobody can make two sets of objects that add up to the same.
var hashSeed = maphash.MakeSeed()

// checksum stands for the versions of all of a kind's objects, in 16 bytes for each. Methods on nil do nothing.
type checksum struct {
	sum uint64
	// terms holds each object's part of the sum, by a hash of its key.
	terms map[uint64]uint64
}

// newChecksum returns nil for the kinds that are not listed whole as protobuf. Their metadata would cost about as much as they do.
func newChecksum(kind *state.Kind) *checksum {
	if kind.Custom || kind.MetadataOnly || kind.FieldSelector != "" {
		return nil
	}
	return &checksum{terms: map[uint64]uint64{}}
}

func (c *checksum) put(version objectVersion) {
	if c != nil {
		key, term := maphash.Comparable(hashSeed, version.key), maphash.Comparable(hashSeed, version)
		c.sum += term - c.terms[key]
		c.terms[key] = term
	}
}

func (c *checksum) remove(object state.Key) {
	if c != nil {
		key := maphash.Comparable(hashSeed, object)
		c.sum -= c.terms[key]
		delete(c.terms, key)
	}
}

// adding returns a receiver that also adds each object to the checksum.
func (c *checksum) adding(to receiver) receiver {
	if c == nil {
		return to
	}
	both := to
	both.object = func(object state.Object) error {
		c.put(versionOf(object))
		return to.object(object)
	}
	both.protobuf = func(encoded []byte) error {
		c.put(encodedVersion(encoded))
		return to.protobuf(encoded)
	}
	return both
}

// unchanged returns the cache's objects of a kind if a consistent list has just those, each with the same UID and resource version.
// Otherwise it returns nil. It does not depend on the watch that brought them.
func (c *Cache) unchanged(ctx context.Context, kind *state.Kind) *state.Cluster {
	held, want := c.withChecksum(kind)
	if held == nil {
		return nil
	}
	var sum uint64
	_, err := c.client.metadataSource(kind, streamedPageSize).listTo(ctx, protobufOnly(kind, func(metadata []byte) error {
		version := encodedVersion(metadata)
		if version.resourceVersion == "" {
			return errors.ErrUnsupported
		}
		sum += maphash.Comparable(hashSeed, version)
		return nil
	}), metav1.ListOptions{})
	if err != nil || sum != want { // guard: cached versions are the server's
		return nil
	}
	return held
}

// withChecksum returns nil for a kind that has none, or cannot be read.
func (c *Cache) withChecksum(kind *state.Kind) (held *state.Cluster, sum uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.checksums[kind] == nil || c.cluster.Coverage(kind).Completeness != state.Complete {
		return nil, 0
	}
	return c.cluster.Only(kind), c.checksums[kind].sum
}

// protobufOnly fails for a server that answers in JSON, which costs as much as whole objects do.
func protobufOnly(kind *state.Kind, each func(encoded []byte) error) receiver {
	return receiver{kind: kind, protobuf: each, object: func(state.Object) error { return errors.ErrUnsupported }}
}

// metadataSource lists a built-in kind in the whole cluster without spec and status, which spares the server most of its work.
func (c *Client) metadataSource(kind *state.Kind, limit int64) source {
	const accept = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	metadata := &state.Kind{API: state.API{Name: "PartialObjectMetadata", Resource: kind.Resource}}
	return source{list: func(ctx context.Context, options metav1.ListOptions) (page, error) {
		client, err := c.conn.BuiltIn(kind.GroupVersion)
		if err != nil {
			return page{}, err
		}
		options.Limit = limit
		request := client.Get().Resource(kind.Resource).SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
		body, err := stream(ctx, request.SetHeader("Accept", accept))
		if err != nil {
			return page{}, err
		}
		context.AfterFunc(ctx, func() { _ = body.Close() })
		return decodePage(bufio.NewReaderSize(body, 64<<10), metadata)
	}}
}
