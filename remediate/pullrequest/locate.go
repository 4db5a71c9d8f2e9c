package pullrequest

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate/internal/source"
)

// place is where a target may be defined.
type place struct {
	checkout
	definition source.Definition
	// checks say how the target led there.
	checks []string
}

// checkout is a listed repository at a revision, which is empty for its default branch.
type checkout struct {
	repository *repository
	branch     string
}

// site is a cluster that holds objects.
type site struct {
	name string
	kube *k8s.Client
}

// locator follows one change's target to its source.
//
// A tenant can write any mark on its own objects, and may be able to create an Application or a Kustomization with any path.
// So a mark counts only if the owner's own record agrees, and whatever the owner says, a file is changed only under the paths
// that the settings allow for the target's namespace.
type locator struct {
	*Opener
	cluster   site
	namespace string
	// inRelease is set while a release's own marks are followed, which happens once.
	inRelease bool
}

// locate returns at least one place, or an error.
func (o *Opener) locate(ctx context.Context, request *Request) ([]place, error) {
	patches := request.Change.Patches
	l := &locator{Opener: o, cluster: site{request.Cluster.Name(), request.Cluster.Kube}, namespace: patches[0].Target.Namespace}
	if mapping := o.settings.mappingOf(l.cluster.name, patches[0]); mapping != nil {
		return l.mapped(ctx, mapping, request)
	}
	var targets []object
	for _, patch := range patches {
		targets = append(targets, objectOf(patch.Target))
	}
	return l.follow(ctx, l.cluster, patches[0].Manager, targets)
}

func (l *locator) follow(ctx context.Context, in site, manager managedby.Manager, targets []object) ([]place, error) {
	switch manager.Kind {
	case managedby.ArgoApplication:
		return l.followApplication(ctx, in, manager, targets)
	case managedby.FluxKustomization:
		return l.followKustomization(ctx, in, manager, targets)
	}
	return l.followHelmRelease(ctx, in, manager, targets)
}

func (l *locator) mapped(ctx context.Context, mapping *Mapping, request *Request) ([]place, error) {
	listed, err := l.named(mapping.Repository)
	if err != nil {
		return nil, err
	}
	definition := source.Definition{Allowed: listed.allowed(l.cluster.name, l.namespace)}
	if helm := mapping.Helm; helm != nil {
		definition.Helm = &source.Helm{Name: helm.Release, ValuesFiles: []string{}}
		for _, file := range helm.ValuesFiles {
			definition.Helm.ValuesFiles = append(definition.Helm.ValuesFiles, path.Clean(file))
		}
		definition.Allowed = append(definition.Allowed, definition.Helm.ValuesFiles...)
		if helm.Chart != "" {
			definition.Helm.Chart = path.Clean(helm.Chart)
		}
		release := managedby.Manager{Kind: managedby.HelmRelease, Name: l.namespace + "/" + helm.Release}
		if definition.Helm.Workloads, err = l.workloadsOf(ctx, release); err != nil {
			return nil, err
		}
	} else {
		definition.Dir = path.Clean(mapping.Path)
		definition.Allowed = append(definition.Allowed, definition.Dir)
	}
	if mapping.Terraform {
		definition.Cluster = request.Cluster.Live.Cloud.Site.EKS.Name
		if id, onGKE := cloud.ParseGKEClusterID(request.Change.Plan.TargetID); onGKE {
			definition.Cluster = id.Name
		}
	}
	check := fmt.Sprintf("Unstick's configuration says that this repository defines %s.", request.Change.Patches[0].Target.String())
	return []place{{checkout{listed, mapping.Branch}, definition, []string{check}}}, nil
}

// workloadKinds are those whose pods a chart's values may set.
var workloadKinds = []*state.Kind{state.Deployments, state.StatefulSets, state.DaemonSets, state.CronJobs}

// workloadsOf lists a release's workloads in the target's namespace, by their marks.
func (l *locator) workloadsOf(ctx context.Context, release managedby.Manager) ([]state.Ref, error) {
	var workloads []state.Ref
	for _, kind := range workloadKinds {
		err := l.cluster.kube.ListIn(ctx, kind, l.namespace, func(workload state.Object) error {
			if kind.ManagerOf(workload) == release {
				workloads = append(workloads, kind.RefTo(workload))
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("cannot list the release's %s: %w", kind.Resource, err)
		}
	}
	return workloads, nil
}

// checkoutOf finds the listed repository that an owner's URL names.
func (l *locator) checkoutOf(cloneURL, revision string) (checkout, error) {
	i := slices.IndexFunc(l.repositories, func(listed *repository) bool {
		return listed.isAt(cloneURL) // guard: only a listed repository
	})
	switch address := repositoryAddress(cloneURL); {
	case address == "":
		return checkout{}, decline("The source is not a Git repository, but something such as an OCI artifact.")
	case i < 0:
		return checkout{}, decline("The source is %s, which is not under pullRequests.repositories.", address)
	}
	if revision == "HEAD" {
		revision = ""
	}
	return checkout{l.repositories[i], strings.TrimPrefix(revision, "refs/heads/")}, nil
}

// placeAt is the only way from an owner to a place, and takes what may be changed from the settings alone.
func (l *locator) placeAt(at checkout, definition source.Definition, checks ...string) place {
	definition.Allowed = at.repository.allowed(l.cluster.name, l.namespace)
	return place{at, definition, checks}
}

// cleanPath reads a path that an owner gives, from a directory of the repository.
func cleanPath(from, given string) (string, error) {
	if strings.HasPrefix(given, "/") {
		from = "."
	}
	if clean := path.Join(from, given); fs.ValidPath(clean) {
		return clean, nil
	}
	return "", decline("The source's path %s leads out of the repository.", given)
}

// object names one as Argo CD and Flux do.
type object struct{ Group, Kind, Namespace, Name string }

func objectOf(ref state.Ref) object {
	named := object{ref.Group, ref.Kind, ref.Namespace, ref.Name}
	if i := slices.IndexFunc(state.Kinds, ref.Is); i >= 0 {
		named.Group = state.Kinds[i].Group
	}
	return named
}

func (o object) ref() state.Ref { return state.Ref{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name} }

// missingFrom returns a target that is not in an owner's record.
func missingFrom(record, targets []object) (state.Ref, bool) {
	for _, target := range targets {
		if !slices.Contains(record, target) {
			return target.ref(), true
		}
	}
	return state.Ref{}, false
}

func workloadsIn(record []object) []state.Ref {
	var workloads []state.Ref
	for _, listed := range record {
		if slices.ContainsFunc(workloadKinds, func(kind *state.Kind) bool { return kind.Name == listed.Kind && kind.Group == listed.Group }) {
			workloads = append(workloads, listed.ref())
		}
	}
	return workloads
}

// owner is a live Application, Kustomization, HelmRelease or GitRepository.
type owner struct {
	*unstructured.Unstructured
	in site
}

func (o owner) String() string { return o.GetKind() + " " + o.GetNamespace() + "/" + o.GetName() }

// readOwner decodes the object that NAMESPACE/NAME names into fields.
func readOwner[T any](ctx context.Context, in site, resource schema.GroupVersionResource, kind, name string, fields *T) (owner, error) {
	namespace, bare, _ := strings.Cut(name, "/")
	if len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(bare)) > 0 {
		return owner{}, decline("%q is not the namespace and name of a %s.", name, kind)
	}
	live, err := in.kube.GetWhole(ctx, resource, namespace, bare)
	switch {
	case err != nil:
		return owner{}, fmt.Errorf("cannot read the %s that leads to the source: %w", kind, err)
	case live == nil:
		return owner{}, decline("Cluster %s has no %s %s.", in.name, kind, name)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, fields); err != nil {
		return owner{}, decline("%s %s has a form that Unstick cannot read.", kind, name)
	}
	return owner{live, in}, nil
}

// OwnerResources are what is read to follow an object to its source. Each needs only get.
var OwnerResources = []schema.GroupVersionResource{applications, kustomizations, helmReleases, gitRepositories}
