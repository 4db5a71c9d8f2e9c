package k8s

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

// GetWhole reads one object without scrubbing it, for kinds that are neither cached nor stored. It returns nil if there is none.
func (c *Client) GetWhole(ctx context.Context, resource schema.GroupVersionResource, namespace, name string) (*unstructured.Unstructured, error) {
	client, err := dynamic.NewForConfigAndClient(c.conn.Config, c.conn.HTTP)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	object, err := client.Resource(resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	explained := c.conn.Explain(err, "get "+resource.GroupResource().String())
	switch {
	case IsNotFound(err):
		return nil, nil
	case apierrors.IsForbidden(err):
		return nil, outcome.Permanent(explained)
	}
	return object, explained
}
