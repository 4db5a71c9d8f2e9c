package k8s

import (
	"context"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/metadata"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/internal/decode"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	notStarted = "status.phase!=Running,status.phase!=Succeeded"
	succeeded  = "status.phase=Succeeded"
	running    = "status.phase=Running"
	// Past this many pods, one list of their whole phase costs less than a request for each, which makes the server search them all.
	maxSearches = 24
	// The server's cache finds a node's pods by an index. Such a request costs as much as this many pods of a list.
	podsPerLookup = 20
	lookupsAtOnce = 64
)

// Freshness is the resource version that a read asks for.
type Freshness string

const (
	// Current sees every write that has been made.
	Current Freshness = ""
	// Recent is the API server's own cache, as far behind as a watch. With an older etcd it is ten times quicker to search.
	Recent Freshness = "0"
)

// NotStarted returns the pods in a namespace, or in all, that are pending or have failed. AddTroubled completes the suspects.
func (c *Client) NotStarted(ctx context.Context, namespace string, freshness Freshness) (*state.Cluster, error) {
	return c.podsWhere(ctx, namespace, notStarted, freshness)
}

// AddTroubled adds the running pods that may be stuck, the pods that are being deleted, and those of the given name if there is one.
// It costs a small part of reading every pod. It returns the nodes of the cluster's pods, and of the running pods that it left out.
func (c *Client) AddTroubled(
	ctx context.Context, cluster *state.Cluster, namespace, name string, freshness Freshness,
) (nodes sets.Set[string], err error) {
	var ofSucceeded []string
	var screening sync.WaitGroup
	screening.Go(func() { ofSucceeded = c.deletedSucceededPods(ctx, namespace, freshness) })
	ofRunning, nodes := c.troubledRunningPods(ctx, namespace, freshness)
	screening.Wait()
	selectors := append(ofRunning, ofSucceeded...)
	if name != "" {
		selectors = append(selectors, named(name))
	}

	fetched := make([]*state.Cluster, len(selectors))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(lookupsAtOnce)
	for i, selector := range selectors {
		group.Go(func() (err error) {
			fetched[i], err = c.podsWhere(ctx, namespace, selector, freshness)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, more := range fetched {
		maps.Copy(cluster.Pods, more.Pods)
	}
	cluster.SetCoverage(state.Pods, state.Coverage{Completeness: state.SuspectsOnly})
	for _, pod := range cluster.Pods {
		nodes.Insert(pod.Node)
	}
	return nodes.Delete(""), nil
}

// deletedSucceededPods returns field selectors for those pods, or else for the whole phase.
// It reads metadata, since the row of a finished pod does not show that it is being deleted.
// A pod that a finalizer holds is in this phase once its containers have stopped.
func (c *Client) deletedSucceededPods(ctx context.Context, namespace string, freshness Freshness) (selectors []string) {
	client, err := metadata.NewForConfigAndClient(c.conn.Config, c.conn.HTTP)
	if err != nil {
		return []string{succeeded}
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	list, err := client.Resource(state.Pods.WithResource(state.Pods.Resource)).Namespace(namespace).
		List(ctx, metav1.ListOptions{FieldSelector: succeeded, ResourceVersion: string(freshness)})
	if err != nil {
		return []string{succeeded}
	}
	for i := range list.Items {
		if pod := &list.Items[i]; pod.DeletionTimestamp != nil {
			selectors = append(selectors, named(pod.Name))
		}
	}
	if len(selectors) > maxSearches {
		return []string{succeeded}
	}
	return selectors
}

func (c *Client) podsWhere(ctx context.Context, namespace, fieldSelector string, freshness Freshness) (*state.Cluster, error) {
	cluster := &state.Cluster{Pods: state.Table[*state.Pod]{}}
	_, err := c.listTo(ctx, storingIn(state.Pods, cluster), namespace,
		metav1.ListOptions{FieldSelector: fieldSelector, ResourceVersion: string(freshness)})
	return cluster, err
}

func named(name string) string { return fields.OneTermEqualSelector("metadata.name", name).String() }

// troubledRunningPods returns field selectors for the running pods whose rows show that they may be stuck, and every row's node.
// If the server gives no table that it understands, it selects them all, and that plain list shows any real error.
func (c *Client) troubledRunningPods(ctx context.Context, namespace string, freshness Freshness) ([]string, sets.Set[string]) {
	rows, troubled, nodes := 0, sets.New[string](), sets.New[string]()
	err := c.runningPodRows(ctx, namespace, freshness, func(row decode.PodRow) {
		rows++
		nodes.Insert(row.Node)
		if row.MayBeStuck() {
			troubled.Insert(named(row.Name) + "," + fields.OneTermEqualSelector("spec.nodeName", row.Node).String())
		}
	})
	limit := maxSearches
	if freshness == Recent {
		limit = max(limit, rows/podsPerLookup)
	}
	if err != nil || len(troubled) > limit {
		return []string{running}, nodes
	}
	return troubled.UnsortedList(), nodes
}

// runningPodRows passes on each row as it arrives. Without its objects, a table is a small part of a list.
func (c *Client) runningPodRows(ctx context.Context, namespace string, freshness Freshness, each func(decode.PodRow)) error {
	client, err := c.conn.BuiltIn(state.Pods.GroupVersion)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	body, err := client.Get().NamespaceIfScoped(namespace, namespace != "").Resource(state.Pods.Resource).
		Param("fieldSelector", running).Param("includeObject", "None").Param("resourceVersion", string(freshness)).
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").Stream(ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	return decode.PodRows(body, each)
}
