package k8s

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/metadata"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	notStarted = "status.phase!=Running,status.phase!=Succeeded"
	succeeded  = "status.phase=Succeeded"
	running    = "status.phase=Running"
	// Past this many names, one list of the running pods costs less than a request for each.
	maxNamesFetched = 24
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
// It costs a small part of reading every pod.
func (c *Client) AddTroubled(ctx context.Context, cluster *state.Cluster, namespace, name string, freshness Freshness) error {
	var ofSucceeded []string
	var screening sync.WaitGroup
	screening.Go(func() {
		names, screened := c.deletedSucceededPods(ctx, namespace, freshness)
		ofSucceeded = selectorsFor(succeeded, names, screened)
	})
	names, screened := c.troubledRunningPods(ctx, namespace, freshness)
	screening.Wait()
	selectors := append(selectorsFor(running, names, screened), ofSucceeded...)
	if name != "" {
		selectors = append(selectors, named(name))
	}

	fetched := make([]*state.Cluster, len(selectors))
	group, ctx := errgroup.WithContext(ctx)
	for i, selector := range selectors {
		group.Go(func() (err error) {
			fetched[i], err = c.podsWhere(ctx, namespace, selector, freshness)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, more := range fetched {
		maps.Copy(cluster.Pods, more.Pods)
	}
	cluster.SetCoverage(state.Pods, state.Coverage{Completeness: state.SuspectsOnly})
	return nil
}

// selectorsFor selects the pods that a screening of one phase has named, or else the whole phase.
func selectorsFor(phase string, names []string, screened bool) (selectors []string) {
	if !screened || len(names) > maxNamesFetched {
		return []string{phase}
	}
	for _, name := range names {
		selectors = append(selectors, named(name))
	}
	return selectors
}

// deletedSucceededPods reads metadata, since the row of a finished pod does not show that it is being deleted.
// A pod that a finalizer holds is in this phase once its containers have stopped.
func (c *Client) deletedSucceededPods(ctx context.Context, namespace string, freshness Freshness) (names []string, screened bool) {
	client, err := metadata.NewForConfigAndClient(c.conn.Config, c.conn.HTTP)
	if err != nil {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	list, err := client.Resource(state.Pods.WithResource(state.Pods.Resource)).Namespace(namespace).
		List(ctx, metav1.ListOptions{FieldSelector: succeeded, ResourceVersion: string(freshness)})
	if err != nil {
		return nil, false
	}
	for i := range list.Items {
		if pod := &list.Items[i]; pod.DeletionTimestamp != nil {
			names = append(names, pod.Name)
		}
	}
	return names, true
}

func (c *Client) podsWhere(ctx context.Context, namespace, fieldSelector string, freshness Freshness) (*state.Cluster, error) {
	cluster := &state.Cluster{Pods: state.Table[*state.Pod]{}}
	_, err := c.listTo(ctx, storingIn(state.Pods, cluster), namespace,
		metav1.ListOptions{FieldSelector: fieldSelector, ResourceVersion: string(freshness)})
	return cluster, err
}

func named(name string) string { return fields.OneTermEqualSelector("metadata.name", name).String() }

// podTable is the table that kubectl get prints. Without objects it has no namespaces, and is small.
type podTable struct {
	Kind    string `json:"kind"`
	Columns []struct {
		Name string `json:"name"`
	} `json:"columnDefinitions"`
	Rows []struct {
		Cells []string `json:"cells"`
	} `json:"rows"`
}

// troubledRunningPods names the running pods whose rows show that they may be stuck.
// If the server gives no table that it understands, it reports false, and the caller's plain list shows any real error.
func (c *Client) troubledRunningPods(ctx context.Context, namespace string, freshness Freshness) (names []string, screened bool) {
	client, err := c.conn.BuiltIn(state.Pods.GroupVersion)
	if err != nil {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	body, err := client.Get().NamespaceIfScoped(namespace, namespace != "").Resource(state.Pods.Resource).
		Param("fieldSelector", running).Param("includeObject", "None").Param("resourceVersion", string(freshness)).
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").Stream(ctx)
	if err != nil {
		return nil, false
	}
	defer body.Close()
	var table podTable
	if err := json.UnmarshalRead(body, &table); err != nil || table.Kind != "Table" {
		return nil, false
	}
	var headings []string
	for _, column := range table.Columns {
		headings = append(headings, column.Name)
	}
	if !strings.HasPrefix(strings.Join(headings, " "), "Name Ready Status Restarts") {
		return nil, false
	}

	troubled, gates := map[string]bool{}, slices.Index(headings, "Readiness Gates")
	for _, row := range table.Rows {
		if len(row.Cells) != len(headings) {
			return nil, false
		}
		if signsInRow(row.Cells).MayBeStuck() || gates >= 0 && fallsShort(row.Cells[gates]) {
			troubled[row.Cells[0]] = true
		}
	}
	return slices.Collect(maps.Keys(troubled)), true
}

// signsInRow reads a row such as "web-0", "1/2", "Running", "5 (2m ago)". It judges nothing.
// A row adds up the pod's containers, so it errs towards trouble.
func signsInRow(cells []string) state.Signs {
	status := cells[2]
	count, age, _ := strings.Cut(cells[3], " ")
	restarts, err := strconv.ParseInt(count, 10, 32)
	if err != nil {
		restarts = 1
	}
	return state.Signs{
		Terminating: status == "Terminating", Ready: status == "Running" && !fallsShort(cells[1]),
		Restarts: int32(restarts), ShortRun: !strings.ContainsAny(age, "hdy"),
	}
}

// fallsShort reports whether a cell is a count such as "1/2".
func fallsShort(cell string) bool {
	have, want, isCount := strings.Cut(cell, "/")
	return isCount && have != want
}
