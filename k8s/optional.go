package k8s

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/unstick-bot/unstick/k8s/state"
)

// unlessAbsent makes a kind that the cluster does not have look the same with and without the right to read it.
// The API server checks the right first, so it forbids a resource that it does not serve.
func (c *Client) unlessAbsent(kind *state.Kind, from source) source {
	absent := func(ctx context.Context, err error) bool { return apierrors.IsForbidden(err) && c.lacks(ctx, kind) }
	return source{
		list: func(ctx context.Context, options metav1.ListOptions) (page, error) {
			listed, err := from.list(ctx, options)
			if absent(ctx, err) {
				return pageOf(&unstructured.UnstructuredList{})
			}
			return listed, err
		},
		watch: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			watcher, err := from.watch(ctx, options)
			if absent(ctx, err) {
				return nil, apierrors.NewNotFound(kind.WithResource(kind.Resource).GroupResource(), "")
			}
			return watcher, err
		},
	}
}

// lacks asks discovery, which everyone may read, whether the cluster serves none of the kind's versions.
func (c *Client) lacks(ctx context.Context, kind *state.Kind) bool {
	client, err := c.conn.BuiltIn(kind.GroupVersion)
	if err != nil {
		return false
	}
	unserved := func(version string) bool {
		return IsNotFound(client.Get().AbsPath("/apis", kind.Group, version).Do(ctx).Error())
	}
	return unserved(kind.Version) && (kind.OlderVersion == "" || unserved(kind.OlderVersion))
}
