package k8s

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Objects reads, creates and deletes whole objects of one kind in one namespace.
// They are unstructured, so that one which is recreated keeps the fields that this release does not know.
type Objects struct {
	client   *Client
	kind     *state.Kind
	resource dynamic.ResourceInterface
	dryRun   []string
}

// Objects opens no connection.
func (c *Client) Objects(kind *state.Kind, namespace string) (Objects, error) {
	client, err := dynamic.NewForConfigAndClient(c.conn.Config, c.conn.HTTP)
	if err != nil {
		return Objects{}, err
	}
	return Objects{client: c, kind: kind, resource: client.Resource(kind.WithResource(kind.Resource)).Namespace(namespace)}, nil
}

// Get returns nil if there is no such object.
func (o Objects) Get(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	object, err := o.resource.Get(ctx, name, metav1.GetOptions{})
	if IsNotFound(err) {
		return nil, nil
	}
	return object, o.client.conn.Explain(err, "get "+o.kind.Resource)
}

// Create makes the object, unless one of its name exists.
func (o Objects) Create(ctx context.Context, object *unstructured.Unstructured) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	_, err := o.resource.Create(ctx, object, metav1.CreateOptions{DryRun: o.dryRun})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return o.client.conn.Explain(err, "create "+o.kind.Resource)
}

// Delete asks for the object's deletion, provided that it is still as given.
func (o Objects) Delete(ctx context.Context, object *unstructured.Unstructured) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	unchanged := &metav1.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}
	err := o.resource.Delete(ctx, object.GetName(), metav1.DeleteOptions{Preconditions: unchanged, DryRun: o.dryRun})
	return o.client.conn.Explain(err, "delete "+o.kind.Resource)
}

// Remove deletes the object with that UID, provided that it is still at the resource version. A pod gets its whole grace period.
// What the object owns goes after it: by the API's default, a Job's pods would be left behind.
func (o Objects) Remove(ctx context.Context, name string, uid types.UID, version string) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	err := o.resource.Delete(ctx, name, metav1.DeleteOptions{
		Preconditions: &metav1.Preconditions{UID: &uid, ResourceVersion: &version}, PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
	return o.client.conn.Explain(err, "delete "+o.kind.Resource)
}

// CanReplace asks the server, in a dry run, whether it would delete the one object and admit the other.
func (o Objects) CanReplace(ctx context.Context, old, replacement *unstructured.Unstructured) error {
	o.dryRun = []string{metav1.DryRunAll}
	if err := o.Delete(ctx, old); err != nil {
		return err
	}
	return o.Create(ctx, replacement)
}

// PVCsFilledFrom names the PVCs that refer to a GCPDataSource.
func (c *Client) PVCsFilledFrom(ctx context.Context, namespace, source string) ([]string, error) {
	var names []string
	_, err := c.list(ctx, state.PVCs, namespace, metav1.ListOptions{}, func(object state.Object) error {
		if state.DataSourceName(object.(*corev1.PersistentVolumeClaim)) == source {
			names = append(names, object.GetName())
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the PVCs in %s: %w", namespace, err)
	}
	return names, nil
}

// Server is the address of the API server, or its cloud's name for a cluster that is reached through one.
func (c *Client) Server() string { return c.conn.Name }
