package k8s

import (
	"context"
	"slices"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// maxNamesSelected keeps a request's address short enough for any proxy.
const maxNamesSelected = 100

// ReadPart returns one namespace's objects of a kind, where ReadAsOf would give those of every namespace.
func (c *Client) ReadPart(ctx context.Context, kind *state.Kind, namespace string, freshness Freshness) *state.Cluster {
	part, _, err := c.fill(ctx, kind, namespace, freshness)
	if err == nil {
		part.SetCoverage(kind, state.Coverage{Completeness: state.InScope})
	}
	return part
}

// ReadNamed returns some objects of a cluster-wide kind, by a label that holds their names. No field selector takes several.
// If one is not found that way, it reads them all, which shows whether that one exists.
func (c *Client) ReadNamed(ctx context.Context, kind *state.Kind, label string, names []string, freshness Freshness) *state.Cluster {
	if len(names) > maxNamesSelected {
		return c.ReadAsOf(ctx, kind, "", freshness)
	}
	part := &state.Cluster{}
	if len(names) > 0 {
		part, _, _ = c.fillWhere(ctx, kind, "", oneOf(label, names), freshness)
	}
	if slices.ContainsFunc(names, func(name string) bool { return !kind.Has(part, state.Key{Name: name}) }) {
		return c.ReadAsOf(ctx, kind, "", freshness)
	}
	part.SetCoverage(kind, state.Coverage{Completeness: state.InScope})
	return part
}

// ReadEndpointsOf returns the EndpointSlices of the Services that have these names. If it cannot, it leaves them unread.
func (c *Client) ReadEndpointsOf(ctx context.Context, services []string, freshness Freshness) *state.Cluster {
	if len(services) == 0 || len(services) > maxNamesSelected {
		return &state.Cluster{}
	}
	part, _, err := c.fillWhere(ctx, state.EndpointSlices, "", oneOf(discoveryv1.LabelServiceName, services), freshness)
	if err != nil {
		return &state.Cluster{}
	}
	part.SetCoverage(state.EndpointSlices, state.Coverage{Completeness: state.SuspectsOnly})
	return part
}

func oneOf(label string, values []string) string {
	return label + " in (" + strings.Join(values, ",") + ")"
}
