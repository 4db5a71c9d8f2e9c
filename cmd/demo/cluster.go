package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

// simulatedCluster is an in-memory API server with a scheduler and kubelets of the simplest kind.
type simulatedCluster struct {
	config.Cluster
	server *kube.Server
}

func (d *demo) startCluster(scenario scenario) (*simulatedCluster, error) {
	c := &simulatedCluster{server: kube.New()}
	d.closers = append(d.closers, c.server.Close)
	c.Name, c.Kubeconfig = scenario.cluster, filepath.Join(d.dir, scenario.cluster+".kubeconfig")
	if err := os.WriteFile(c.Kubeconfig, c.server.Kubeconfig(), 0o600); err != nil {
		return nil, err
	}
	if scenario.objects != "" {
		if err := c.apply(scenario.objects); err != nil {
			return nil, err
		}
	}
	d.background(func() error { return c.schedule(d.ctx) })
	return c, nil
}

// apply creates the objects of a file in incidents.
func (c *simulatedCluster) apply(file string) error {
	ago := func(text string) (string, error) {
		d, err := time.ParseDuration(text)
		return strconv.Quote(time.Now().Add(-d).UTC().Format(time.RFC3339)), err
	}
	list := func(items ...string) []string { return items }
	parsed, err := template.New(file).Funcs(template.FuncMap{"ago": ago, "list": list}).ParseFS(incidentFiles, "incidents/"+file)
	if err != nil {
		return err
	}
	var objects strings.Builder
	if err := parsed.Execute(&objects, nil); err != nil {
		return err
	}
	return c.server.Apply(objects.String())
}

// applyOnce simulates the cluster's response to a fix: it creates the file's objects once due says so.
func (d *demo) applyOnce(c *simulatedCluster, file string, due func() (bool, error)) {
	d.once(due, func() error { return c.apply(file) })
}

func (d *demo) once(due func() (bool, error), respond func() error) {
	d.background(func() error {
		err := wait.PollUntilContextCancel(d.ctx, schedulerPause, false, func(context.Context) (bool, error) { return due() })
		if err != nil {
			// At the demo's end this is the context's own error, which changes nothing.
			return err
		}
		return respond()
	})
}

// schedulerPause is long enough for a person to see the card say Running.
const schedulerPause = time.Second

// schedule starts each waiting pod on the first node that fits. The tests, not the demo, check that against the real scheduler.
func (c *simulatedCluster) schedule(ctx context.Context) error {
	reader, err := k8s.Connect(c.Kubeconfig, "")
	if err != nil {
		return err
	}
	writer, err := corev1client.NewForConfig(&rest.Config{Host: c.server.URL})
	if err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(schedulerPause):
		}
		var cluster state.Cluster
		for _, kind := range []*state.Kind{state.Pods, state.Nodes, state.PVCs, state.PVs, state.StorageClasses} {
			cluster.Adopt(kind, reader.Read(ctx, kind, ""))
		}
		model := fit.New(&cluster)
		for _, pod := range cluster.Pods.Where(awaitsDefaultScheduler) {
			demand := model.PodInfo(pod.Suspect)
			nodes := demand.Feasible()
			if len(nodes) == 0 {
				continue
			}
			model.Place(demand, nodes[0])
			started := fmt.Appendf(nil, `{"spec":{"nodeName":%q},"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`,
				nodes[0].Name)
			if _, err := writer.Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, started, metav1.PatchOptions{}); err != nil {
				return err
			}
		}
	}
}

func awaitsDefaultScheduler(pod *state.Pod) bool {
	return pod.Suspect != nil && pod.Node == "" && cmp.Or(pod.Suspect.Spec.SchedulerName,
		corev1.DefaultSchedulerName) == corev1.DefaultSchedulerName
}
