package k8s

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// scaleManager is the field manager under which Unstick sets replicas.
const scaleManager = "unstick"

// ListedDeployment reads one Deployment through a list, which needs no right beyond those of a diagnosis.
// Unlike its scale subresource, it says who set the replicas.
func (c *Client) ListedDeployment(ctx context.Context, namespace, name string) (*appsv1.Deployment, error) {
	var found *appsv1.Deployment
	byName := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()}
	_, err := c.list(ctx, state.Deployments, namespace, byName, func(object state.Object) error {
		found = object.(*appsv1.Deployment).DeepCopy()
		return nil
	})
	if err == nil && found == nil {
		err = apierrors.NewNotFound(appsv1.Resource(state.Deployments.Resource), name)
	}
	return found, err
}

// IsScaledByOthers reports whether anyone but Unstick owns the Deployment's replicas. Whoever changes the field takes it over,
// so this shows even a change that has since been put back. A server-side apply of the same value shares it.
func IsScaledByOthers(deployment *appsv1.Deployment) bool {
	return slices.ContainsFunc(deployment.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		if entry.Manager == scaleManager || entry.FieldsV1 == nil {
			return false
		}
		var owned struct {
			Spec struct {
				Replicas *struct{} `json:"f:replicas"`
			} `json:"f:spec"`
		}
		return json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil || owned.Spec.Replicas != nil
	})
}

// ScaleDeployment sets the replicas through the scale subresource, provided that the Deployment is still at the resource version.
func (c *Client) ScaleDeployment(ctx context.Context, namespace, name, version string, replicas int64) error {
	client, err := c.conn.BuiltIn(state.Deployments.GroupVersion)
	if err != nil {
		return err
	}
	body := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"replicas":%d}}`, version, replicas)
	request := client.Patch(types.MergePatchType).Namespace(namespace).Resource(state.Deployments.Resource).Name(name).SubResource("scale").
		Param("fieldManager", scaleManager).Body(body).MaxRetries(0)
	return c.conn.Explain(request.Timeout(apiserver.RequestTimeout).Do(ctx).Error(), "patch deployments/scale")
}
