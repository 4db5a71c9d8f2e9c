package k8s

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// List calls each for every object of the kind, in the whole cluster.
func (c *Client) List(ctx context.Context, kind *state.Kind, each func(state.Object) error) error {
	return c.ListIn(ctx, kind, metav1.NamespaceAll, each)
}

// ListIn is List for one namespace.
func (c *Client) ListIn(ctx context.Context, kind *state.Kind, namespace string, each func(state.Object) error) error {
	_, err := c.list(ctx, kind, namespace, metav1.ListOptions{FieldSelector: kind.FieldSelector}, each)
	return err
}

// list returns the resource version to watch from.
func (c *Client) list(
	ctx context.Context, kind *state.Kind, namespace string, options metav1.ListOptions, each func(state.Object) error,
) (version string, err error) {
	return c.listTo(ctx, passingTo(kind, each), namespace, options)
}

func (c *Client) listTo(ctx context.Context, to receiver, namespace string, options metav1.ListOptions) (version string, err error) {
	source, err := c.sourceOf(to.kind, namespace)
	if err != nil {
		return "", err
	}
	version, err = source.listTo(ctx, to, options)
	return version, c.conn.Explain(err, "list them")
}

// listTo asks for each page while the one before it arrives, so that the server need not wait for the client.
func (s source) listTo(ctx context.Context, to receiver, options metav1.ListOptions) (version string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	next, err := s.open(ctx, options)
	for err == nil && next.Continue != "" {
		arriving := next
		options.Continue, options.ResourceVersion = arriving.Continue, ""
		var asking errgroup.Group
		asking.Go(func() (err error) {
			next, err = s.open(ctx, options)
			return err
		})
		if err = arriving.passTo(to); err != nil {
			cancel()
		}
		err = cmp.Or(err, asking.Wait())
	}
	if err == nil {
		err = next.passTo(to)
	}
	return next.ResourceVersion, err
}

// open gives a page apiserver.RequestTimeout to be read.
func (s source) open(ctx context.Context, options metav1.ListOptions) (page, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	opened, err := s.list(ctx, options)
	if err != nil {
		cancel()
		return page{}, err
	}
	return page{opened.ListMeta, func(to receiver) error {
		defer cancel()
		return opened.passTo(to)
	}}, nil
}

// fill lists into a new cluster, whose coverage of the kind says how that went.
func (c *Client) fill(
	ctx context.Context, kind *state.Kind, namespace string, freshness Freshness,
) (filled *state.Cluster, version string, err error) {
	return c.fillWhere(ctx, kind, namespace, "", freshness)
}

func (c *Client) fillWhere(
	ctx context.Context, kind *state.Kind, namespace, labelSelector string, freshness Freshness,
) (filled *state.Cluster, version string, err error) {
	options := metav1.ListOptions{LabelSelector: labelSelector, ResourceVersion: string(freshness)}
	store := func(cluster *state.Cluster) receiver { return storingIn(kind, cluster) }
	return c.fillWith(ctx, kind, namespace, options, store)
}

// fillWith calls store anew each time that the list starts.
func (c *Client) fillWith(
	ctx context.Context, kind *state.Kind, namespace string, options metav1.ListOptions, store func(*state.Cluster) receiver,
) (filled *state.Cluster, version string, err error) {
	options.FieldSelector = kind.FieldSelector
	cluster := c.emptyFor(kind)
	version, err = c.listTo(ctx, store(cluster), namespace, options)
	if apiserver.IsExpired(err) {
		// etcd was compacted between two pages, and is not again for minutes.
		cluster = c.emptyFor(kind)
		version, err = c.listTo(ctx, store(cluster), namespace, options)
	}
	if err != nil {
		cluster = &state.Cluster{}
		cluster.SetCoverage(kind, state.Coverage{Completeness: state.Unreadable, Reason: err.Error()})
		return cluster, "", err
	}
	cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	return cluster, version, nil
}

// emptyFor returns a cluster to list the kind into, which shares the records of the cache if there is one.
func (c *Client) emptyFor(kind *state.Kind) *state.Cluster {
	if cache := c.cache.Load(); cache != nil {
		return cache.successor(kind)
	}
	return &state.Cluster{}
}

// Read returns the objects of a kind that matter to a namespace, or to all if that is "".
// A failure is recorded in the result's coverage.
func (c *Client) Read(ctx context.Context, kind *state.Kind, namespace string) *state.Cluster {
	return c.ReadAsOf(ctx, kind, namespace, Current)
}

// ReadAsOf is Read for a caller that may not need the very latest.
func (c *Client) ReadAsOf(ctx context.Context, kind *state.Kind, namespace string, freshness Freshness) *state.Cluster {
	within := ""
	if kind.Scope == state.OwnNamespace {
		within = namespace
	}
	if within == "" {
		if cached := c.cached(ctx, kind); cached != nil {
			return cached
		}
	}
	cluster, _, err := c.fill(ctx, kind, within, freshness)
	if kind.Scope != state.AnyNamespace || namespace == "" || !apierrors.IsForbidden(err) {
		return cluster
	}
	// A user whose RBAC covers only this namespace still gets its objects.
	if cluster, _, err = c.fill(ctx, kind, namespace, freshness); err == nil {
		cluster.SetCoverage(kind, state.Coverage{Completeness: state.Partial, Reason: "this identity may list them only in " + namespace})
	}
	return cluster
}
