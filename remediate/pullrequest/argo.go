package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate/internal/source"
)

var applications = schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}

// application has the fields of Argo CD's Application that lead to its sources.
type application struct {
	Spec struct {
		Source      *argoSource     `json:"source"`
		Sources     []argoSource    `json:"sources"`
		Hydrator    *struct{}       `json:"sourceHydrator"`
		Destination argoDestination `json:"destination"`
	} `json:"spec"`
	Status struct {
		Resources []struct {
			Group     string `json:"group"`
			Kind      string `json:"kind"`
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			// RequiresPruning is set for an object that has the Application's mark and is not in its source.
			RequiresPruning bool `json:"requiresPruning"`
		} `json:"resources"`
	} `json:"status"`
}

type argoDestination struct {
	Server string `json:"server"`
	Name   string `json:"name"`
}

type argoSource struct {
	RepoURL  string    `json:"repoURL"`
	Revision string    `json:"targetRevision"`
	Path     string    `json:"path"`
	Chart    string    `json:"chart"`
	Ref      string    `json:"ref"`
	Plugin   *struct{} `json:"plugin"`
	Helm     *struct {
		ValueFiles []string `json:"valueFiles"`
	} `json:"helm"`
}

// maxSources bounds how many repositories one request reads.
const maxSources = 8

func (l *locator) followApplication(ctx context.Context, in site, manager managedby.Manager, targets []object) ([]place, error) {
	name, home := manager.Name, in
	if !strings.Contains(name, "/") {
		name = cmp.Or(l.settings.ArgoCD.Namespace, "argocd") + "/" + name
	}
	if l.ArgoCluster != nil {
		home = site{l.settings.ArgoCD.Cluster, l.ArgoCluster}
	}
	var app application
	live, err := readOwner(ctx, home, applications, "Application", name, &app)
	if err != nil {
		return nil, err
	}
	sources := app.Spec.Sources
	if len(sources) == 0 && app.Spec.Source != nil {
		sources = []argoSource{*app.Spec.Source}
	}
	switch missing, isMissing := missingFrom(app.resources(), targets); {
	case isMissing: // guard: an Application lists the object that names it
		return nil, decline("%s is marked as belonging to %s, which does not list it among its resources.", missing, live)
	case !app.Spec.Destination.is(in, home): // guard: an Application deploys to the object's cluster
		return nil, decline("%s deploys to another cluster than %s. If it is the same, give it the name that Argo CD has for it.", live, in.name)
	case app.Spec.Hydrator != nil:
		return nil, decline("%s syncs from a branch that Argo CD's hydrator writes.", live)
	case len(sources) > maxSources:
		return nil, decline("%s has more than the %d sources that Unstick reads.", live, maxSources)
	}
	checks := []string{fmt.Sprintf("Argo CD's %s lists %s among its resources.", live, targets[0].ref().String())}

	var places []place
	var declines []error
	for _, from := range sources {
		var found []place
		switch {
		case from.Path == "" && from.Chart == "" && from.Ref != "":
			continue
		case from.Plugin != nil:
			err = decline("%s renders its source with a plugin.", live)
		case from.Helm != nil || from.Chart != "":
			found, err = l.placesOf(ctx, l.releaseOf(live, from, sources, source.Helm{Workloads: workloadsIn(app.resources())}, checks))
		default:
			found, err = l.directoryOf(live, from.RepoURL, from.Revision, from.Path, checks)
		}
		if isDeclined(err) {
			declines = append(declines, err)
		} else if err != nil {
			return nil, err
		}
		places = append(places, found...)
	}
	if len(places) == 0 {
		return nil, cmp.Or(joinReasons(declines), decline("%s has no source with manifests.", live))
	}
	if len(declines) > 0 {
		for i := range places {
			places[i].checks = append(slices.Clip(places[i].checks), "The Application has other sources, which could not be searched.")
		}
	}
	return places, nil
}

func (a *application) resources() []object {
	var record []object
	for _, listed := range a.Status.Resources {
		if !listed.RequiresPruning {
			record = append(record, object{listed.Group, listed.Kind, listed.Namespace, listed.Name})
		}
	}
	return record
}

// is reports whether an Application in home deploys to the cluster.
func (d argoDestination) is(cluster, home site) bool {
	server := strings.TrimSuffix(d.Server, "/")
	if server == "https://kubernetes.default.svc" || d.Name == "in-cluster" {
		return cluster.name == home.name
	}
	return d.Name == cluster.name || server != "" && server == strings.TrimSuffix(cluster.kube.Server(), "/")
}

// directoryOf is the place of the manifests or the kustomization that an owner applies.
func (l *locator) directoryOf(applier owner, cloneURL, revision, directory string, checks []string) ([]place, error) {
	at, err := l.checkoutOf(cloneURL, revision)
	if err != nil {
		return nil, err
	}
	if directory, err = cleanPath(".", directory); err != nil {
		return nil, err
	}
	return []place{l.placeAt(at, source.Definition{Dir: directory, Applier: applier.Unstructured}, checks...)}, nil
}

// releaseOf finds a chart source's files. The repository of the last values file counts, since that file overrides the others.
func (l *locator) releaseOf(live owner, from argoSource, sources []argoSource, helm source.Helm, checks []string) release {
	r := release{owner: live, helm: helm, checks: checks}
	var files []string
	if from.Helm != nil {
		files = from.Helm.ValueFiles
	}
	sourceOf := func(file string) (holder argoSource, name string) {
		ref, rest, _ := strings.Cut(file, "/")
		if i := slices.IndexFunc(sources, func(other argoSource) bool { return other.Ref != "" && "$"+other.Ref == ref }); i >= 0 {
			return sources[i], "/" + rest
		}
		return from, file
	}
	last := from
	if len(files) > 0 {
		last, _ = sourceOf(files[len(files)-1])
	}
	if last.Chart != "" {
		r.noFiles = decline("The chart of %s comes from a chart repository, with no values file from Git.", live)
		return r
	}
	at, err := l.checkoutOf(last.RepoURL, last.Revision)
	isThere := func(other argoSource) bool {
		found, _ := l.checkoutOf(other.RepoURL, other.Revision)
		return other.Chart == "" && found == at
	}
	if err == nil && isThere(from) {
		r.helm.Chart, err = cleanPath(".", from.Path)
	}
	r.helm.ValuesFiles = []string{}
	for _, file := range files {
		switch holder, name := sourceOf(file); {
		case err != nil:
		case strings.Contains(file, "://") || strings.ContainsAny(name, "$*"):
			err = decline("%s has a values file that is a URL, a pattern or a variable.", live)
		case isThere(holder):
			name, err = cleanPath(cmp.Or(r.helm.Chart, "."), name)
			r.helm.ValuesFiles = append(r.helm.ValuesFiles, name)
		default:
			// It may override the files before it, so only those after it are safe to change.
			r.helm.Chart, r.helm.ValuesFiles = "", []string{}
		}
	}
	if r.noFiles = err; err == nil {
		r.files = at
	}
	return r
}
