package k8s

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/internal/scheme"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// NodePool reads one of Karpenter's pools from the server.
func (c *Client) NodePool(ctx context.Context, name string) (*custom.NodePool, error) {
	pool := &custom.NodePool{}
	return pool, c.readNodePool(ctx, name, pool)
}

func (c *Client) readNodePool(ctx context.Context, name string, into any) error {
	client, err := c.conn.Custom(state.NodePools.GroupVersion, scheme.Codecs.WithoutConversion())
	if err != nil {
		return err
	}
	result := client.Get().Resource(state.NodePools.Resource).Name(name).Timeout(apiserver.RequestTimeout).Do(ctx)
	if err := result.Error(); err != nil {
		return c.conn.Explain(err, "get nodepools")
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

// SetNodePoolLimits sets the given limits and no others, provided that the pool is still at the resource version.
func (c *Client) SetNodePoolLimits(ctx context.Context, name, version string, limits corev1.ResourceList) error {
	return c.patchNodePool(ctx, name, version, limits, "limits")
}

// NodePoolRequirements are a pool's requirements with every field that the server holds, since a patch replaces them all.
type NodePoolRequirements struct {
	name, version string
	requirements  []any
}

// NodePoolRequirements reads a pool's requirements for editing.
func (c *Client) NodePoolRequirements(ctx context.Context, name string) (*NodePoolRequirements, error) {
	var pool unstructured.Unstructured
	if err := c.readNodePool(ctx, name, &pool); err != nil {
		return nil, err
	}
	requirements, _, err := unstructured.NestedSlice(pool.Object, "spec", "template", "spec", "requirements")
	return &NodePoolRequirements{name, pool.GetResourceVersion(), requirements}, err
}

// Version is the resource version at which the lists were read.
func (l *NodePoolRequirements) Version() string { return l.version }

// Set replaces the values of the In requirement on the key.
func (l *NodePoolRequirements) Set(key string, values []string) error {
	for _, entry := range l.requirements {
		if requirement, _ := entry.(map[string]any); requirement["key"] == key && requirement["operator"] == string(corev1.NodeSelectorOpIn) {
			requirement["values"] = values
			return nil
		}
	}
	return fmt.Errorf("NodePool %s has no list for %s", l.name, key)
}

// SaveNodePoolRequirements writes the requirements, provided that the pool has not changed since they were read.
func (c *Client) SaveNodePoolRequirements(ctx context.Context, lists *NodePoolRequirements) error {
	return c.patchNodePool(ctx, lists.name, lists.version, lists.requirements, "template", "spec", "requirements")
}

// patchNodePool merges the value into the field at the path under spec.
func (c *Client) patchNodePool(ctx context.Context, name, version string, value any, path ...string) error {
	for _, field := range slices.Backward(path) {
		value = map[string]any{field: value}
	}
	body, err := json.Marshal(map[string]any{"metadata": map[string]string{"resourceVersion": version}, "spec": value})
	if err != nil {
		return err
	}
	client, err := c.conn.Custom(state.NodePools.GroupVersion, scheme.Codecs.WithoutConversion())
	if err != nil {
		return err
	}
	request := client.Patch(types.MergePatchType).Resource(state.NodePools.Resource).Name(name).Body(body).MaxRetries(0)
	return c.conn.Explain(request.Timeout(apiserver.RequestTimeout).Do(ctx).Error(), "patch nodepools")
}
