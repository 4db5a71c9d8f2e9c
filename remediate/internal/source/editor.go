package source

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/terraform"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// editor makes one patch after another.
type editor struct {
	Definition
	files   *repo.Repo
	builder *kustomize.Builder
	graph   *kustomize.Graph
	checks  []string
}

func (e *editor) edit(patch manifest.Patch) error {
	isMalformed := func(edit manifest.Edit) bool { return len(edit.Path) == 0 || edit.Path[0].IsItem() }
	switch {
	case patch.Adds != "":
		return repo.Decline("The change needs a new %s, and Unstick only changes values that are there.", patch.Resource)
	case len(patch.Edits) == 0 || slices.ContainsFunc(patch.Edits, isMalformed):
		return repo.Decline("The change to %s names no field.", patch.Target)
	case patch.Resource != "":
		return e.editTerraform(patch)
	case e.Helm != nil:
		return e.editHelm(*e.Helm, true, patch)
	case e.files.Has(path.Join(e.Dir, "Chart.yaml")) && kustomize.FileIn(e.files, e.Dir) == "":
		return e.editHelm(Helm{Chart: e.Dir, Release: e.Applier, Workloads: workloadsOf(e.Applier)}, false, patch)
	}
	return e.editManifests(patch)
}

func (e *editor) editTerraform(patch manifest.Patch) error {
	files, check, err := terraform.Edit(e.files, e.Dir, e.Cluster, patch)
	if err == nil {
		e.files, e.checks = files, append(e.checks, check)
	}
	return err
}

func (e *editor) check(format string, args ...any) {
	e.checks = append(e.checks, fmt.Sprintf(format, args...))
}

// loadGraph reads the kustomizations once. No edit changes what they include.
func (e *editor) loadGraph() (err error) {
	if e.graph == nil {
		e.graph, err = e.builder.Graph(e.files)
	}
	return err
}

// A comment in a file's first lines says so, or helm template has left its mark.
var generatedFile = regexp.MustCompile(`\A(.*\n){0,4}\W*(#|//).*(?i:do not (edit|modify)|auto-?generated)|(?m:^# Source: \S+/templates/)`)

func (e *editor) requireWritable(file File) error {
	if !e.allows(file.Path) {
		return repo.Decline("The value is set in %s, which is outside the directories that Unstick may change for this target.", file.Path)
	}
	if link := e.files.LinkTo(file.Path); link != "" {
		return repo.Decline("The value is set in %s, which is also used through the symbolic link %s.", file.Path, link)
	}
	if generatedFile.Match(file.Before) {
		return repo.Decline("The value is set in %s, which says that it is generated. Change what it is generated from.", file.Path)
	}
	return nil
}

// workloadsOf reads an Application's record, for a directory that has turned out to hold a chart.
func workloadsOf(application *unstructured.Unstructured) []state.Ref {
	if application == nil {
		return nil
	}
	var workloads []state.Ref
	resources, _, _ := unstructured.NestedSlice(application.Object, "status", "resources") // With none, the change is declined.
	for _, resource := range resources {
		fields, _ := resource.(map[string]any)
		text := func(key string) string { value, _ := fields[key].(string); return value }
		for _, kind := range []*state.Kind{state.Deployments, state.StatefulSets, state.DaemonSets, state.CronJobs} {
			if kind.Name == text("kind") && kind.Group == text("group") {
				workloads = append(workloads, kind.Ref(text("namespace"), text("name")))
			}
		}
	}
	return workloads
}

// fromCluster converts a live object, which may be nil. Its status can be large, and is not needed.
func fromCluster(object *unstructured.Unstructured) (*yamltree.Node, error) {
	if object == nil {
		return nil, nil
	}
	return yamltree.FromCluster(cmp.Or(object.GetKind(), "object")+" "+object.GetName(), map[string]any{
		"apiVersion": object.GetAPIVersion(), "kind": object.GetKind(), "spec": object.Object["spec"],
		"metadata": map[string]string{"name": object.GetName(), "namespace": object.GetNamespace()},
	})
}
