package k8s

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// changeCause is what kubectl rollout history shows beside a revision. The controller copies it to the current ReplicaSet.
const changeCause = "kubernetes.io/change-cause"

// Revisions are a Deployment and its ReplicaSets, read whole. Their templates hold secret values, so they stay in this package.
// They are unstructured, so that a template keeps the fields that this release does not know.
type Revisions struct {
	client     *Client
	deployment *unstructured.Unstructured
	sets       map[string]*unstructured.Unstructured
}

// Revisions returns nil if there is no such Deployment.
func (c *Client) Revisions(ctx context.Context, namespace, name string) (*Revisions, error) {
	deployments, err := c.Objects(state.Deployments, namespace)
	if err != nil {
		return nil, err
	}
	deployment, err := deployments.Get(ctx, name)
	if deployment == nil || err != nil {
		return nil, err
	}
	sets, err := c.Objects(state.ReplicaSets, namespace)
	if err != nil {
		return nil, err
	}
	// The labels only shorten the list. The owner decides.
	selected, _, _ := unstructured.NestedStringMap(deployment.Object, "spec", "selector", "matchLabels")
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	list, err := sets.resource.List(ctx, metav1.ListOptions{LabelSelector: labels.Set(selected).String()})
	if err != nil {
		return nil, c.conn.Explain(err, "list replicasets")
	}
	revisions := &Revisions{client: c, deployment: deployment, sets: map[string]*unstructured.Unstructured{}}
	for i := range list.Items {
		if set := &list.Items[i]; metav1.IsControlledBy(set, deployment) && set.GetDeletionTimestamp() == nil {
			revisions.sets[set.GetName()] = set
		}
	}
	return revisions, nil
}

// UID is the Deployment's.
func (r *Revisions) UID() string { return string(r.deployment.GetUID()) }

// Version is the Deployment's resource version.
func (r *Revisions) Version() string { return r.deployment.GetResourceVersion() }

// Has reports whether the Deployment has a ReplicaSet of the name.
func (r *Revisions) Has(replicaSet string) bool { return r.sets[replicaSet] != nil }

// IsAt reports whether the Deployment has the template of the named ReplicaSet.
func (r *Revisions) IsAt(replicaSet string) bool {
	return r.Has(replicaSet) && reflect.DeepEqual(templateOf(r.deployment), templateOf(r.sets[replicaSet]))
}

// templateOf returns a copy of the object's pod template, without the label that the controller adds.
func templateOf(object *unstructured.Unstructured) map[string]any {
	template, _, _ := unstructured.NestedMap(object.Object, "spec", "template")
	unstructured.RemoveNestedField(template, "metadata", "labels", appsv1.DefaultDeploymentUniqueLabelKey)
	return template
}

// GoTo gives the Deployment the template of one of its ReplicaSets, provided that it is still at the resource version.
func (r *Revisions) GoTo(ctx context.Context, replicaSet, version string) error {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	set, annotations := r.sets[replicaSet], map[string]string{}
	maps.Copy(annotations, r.deployment.GetAnnotations())
	delete(annotations, changeCause)
	if cause, given := set.GetAnnotations()[changeCause]; given {
		annotations[changeCause] = cause
	}
	body, err := json.Marshal([]operation{
		{"replace", "/metadata/resourceVersion", version},
		{"add", "/metadata/annotations", annotations},
		{"replace", "/spec/template", templateOf(set)},
	})
	if err != nil {
		return err
	}
	client, err := r.client.conn.BuiltIn(state.Deployments.GroupVersion)
	if err != nil {
		return err
	}
	// A retry after a lost reply would meet a conflict, and the first write would be taken for refused.
	err = client.Patch(types.JSONPatchType).Namespace(r.deployment.GetNamespace()).Resource(state.Deployments.Resource).
		Name(r.deployment.GetName()).Body(body).MaxRetries(0).Timeout(apiserver.RequestTimeout).Do(ctx).Error()
	return r.client.conn.Explain(withoutQuotes(err), "patch deployments")
}

// withoutQuotes cuts from the server's refusal what may repeat a value of the template. The status stays.
func withoutQuotes(err error) error {
	refusal, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return err
	}
	const seeWhy = "kubectl rollout undo --dry-run=server shows why"
	status := refusal.ErrStatus
	status.Details = nil
	if denier, _, denied := strings.Cut(status.Message, " denied "); denied {
		status.Message = fmt.Sprintf("%s denied it; %s", denier, seeWhy)
	} else if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		status.Message = "the API server finds the template invalid; " + seeWhy
	}
	status.Message = scrub.Text(status.Message)
	return &apierrors.StatusError{ErrStatus: status}
}
