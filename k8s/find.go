package k8s

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// FindWhole reads one object without scrubbing it, or returns nil. It lists by name, so the rights of a diagnosis are enough.
func (c *Client) FindWhole(ctx context.Context, kind *state.Kind, namespace, name string) (*unstructured.Unstructured, error) {
	objects, err := c.Objects(kind, namespace)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	list, err := objects.resource.List(ctx, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()})
	if err != nil || len(list.Items) == 0 {
		return nil, c.conn.Explain(err, "list "+kind.Resource)
	}
	return &list.Items[0], nil
}
