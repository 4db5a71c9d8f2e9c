package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state/managedby"
)

var (
	kustomizations  = schema.GroupVersionResource{Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Resource: "kustomizations"}
	helmReleases    = schema.GroupVersionResource{Group: "helm.toolkit.fluxcd.io", Version: "v2", Resource: "helmreleases"}
	gitRepositories = schema.GroupVersionResource{Group: "source.toolkit.fluxcd.io", Version: "v1", Resource: "gitrepositories"}
)

// fluxOwner has the fields of a Kustomization and of a HelmRelease that lead to their source.
type fluxOwner struct {
	Spec struct {
		Suspend         bool      `json:"suspend"`
		KubeConfig      *struct{} `json:"kubeConfig"`
		TargetNamespace string    `json:"targetNamespace"`
		// Path and SourceRef are a Kustomization's.
		Path      string    `json:"path"`
		SourceRef sourceRef `json:"sourceRef"`
		// Chart is a HelmRelease's, unless it has a chartRef.
		Chart struct {
			Spec struct {
				Chart       string    `json:"chart"`
				SourceRef   sourceRef `json:"sourceRef"`
				ValuesFiles []string  `json:"valuesFiles"`
			} `json:"spec"`
		} `json:"chart"`
	} `json:"spec"`
	Status struct {
		Inventory *struct {
			Entries []struct {
				ID string `json:"id"`
			} `json:"entries"`
		} `json:"inventory"`
	} `json:"status"`
}

type sourceRef struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type gitRepository struct {
	Spec struct {
		URL string `json:"url"`
		Ref struct {
			Branch string `json:"branch"`
			Tag    string `json:"tag"`
			SemVer string `json:"semver"`
			Name   string `json:"name"`
			Commit string `json:"commit"`
		} `json:"ref"`
		Include []struct{} `json:"include"`
	} `json:"spec"`
}

// inventory reads ids of the form NAMESPACE_NAME_GROUP_KIND.
func (f *fluxOwner) inventory() []object {
	if f.Status.Inventory == nil {
		return nil
	}
	var record []object
	for _, entry := range f.Status.Inventory.Entries {
		if parts := strings.Split(entry.ID, "_"); len(parts) == 4 {
			record = append(record, object{Namespace: parts[0], Name: parts[1], Group: parts[2], Kind: parts[3]})
		}
	}
	return record
}

// confirm checks the owner's record of the targets, and returns what to say of it.
func (f *fluxOwner) confirm(live owner, targets []object) ([]string, error) {
	check := fmt.Sprintf("Flux's %s lists %s in its inventory.", live, targets[0].ref().String())
	missing, isMissing := missingFrom(f.inventory(), targets)
	// Only recent releases of Flux keep an inventory for a HelmRelease.
	if live.GetKind() == string(managedby.FluxHelmRelease) && f.Status.Inventory == nil {
		namespace := cmp.Or(f.Spec.TargetNamespace, live.GetNamespace())
		check = fmt.Sprintf("Flux's %s installs into the namespace %s, and %s has its mark.", live, namespace, targets[0].ref().String())
		isMissing = targets[0].Namespace != "" && targets[0].Namespace != namespace // guard: a HelmRelease installs into the object's namespace
	}
	switch {
	case isMissing: // guard: a Flux inventory lists the object that names it
		return nil, decline("%s is marked as belonging to %s, which has no record of applying it.", missing, live)
	case f.Spec.KubeConfig != nil:
		return nil, decline("%s applies to another cluster.", live)
	case f.Spec.Suspend:
		return []string{check, fmt.Sprintf("%s is suspended, so a merge is applied only once it is resumed.", live)}, nil
	}
	return []string{check}, nil
}

func (l *locator) followKustomization(ctx context.Context, in site, manager managedby.Manager, targets []object) ([]place, error) {
	var kustomization fluxOwner
	live, err := readOwner(ctx, in, kustomizations, "Kustomization", manager.Name, &kustomization)
	if err != nil {
		return nil, err
	}
	checks, err := kustomization.confirm(live, targets)
	if err != nil {
		return nil, err
	}
	cloneURL, branch, err := gitSourceOf(ctx, live, kustomization.Spec.SourceRef)
	if err != nil {
		return nil, err
	}
	return l.directoryOf(live, cloneURL, branch, kustomization.Spec.Path, checks)
}

func (l *locator) followHelmRelease(ctx context.Context, in site, manager managedby.Manager, targets []object) ([]place, error) {
	var fields fluxOwner
	live, err := readOwner(ctx, in, helmReleases, "HelmRelease", manager.Name, &fields)
	if err != nil {
		return nil, err
	}
	r := release{owner: live}
	if r.checks, err = fields.confirm(live, targets); err != nil {
		return nil, err
	}
	if r.helm.Workloads = workloadsIn(fields.inventory()); fields.Status.Inventory == nil {
		if r.helm.Workloads, err = l.workloadsOf(ctx, manager); err != nil {
			return nil, err
		}
	}
	if r.noFiles = l.findChart(ctx, &r, &fields); r.noFiles != nil && !isDeclined(r.noFiles) {
		return nil, r.noFiles
	}
	return l.placesOf(ctx, r)
}

// findChart fills in the release's files, if its chart is in a listed repository.
func (l *locator) findChart(ctx context.Context, r *release, fields *fluxOwner) error {
	chart := fields.Spec.Chart.Spec
	cloneURL, branch, err := gitSourceOf(ctx, r.owner, chart.SourceRef)
	if err != nil {
		return err
	}
	at, err := l.checkoutOf(cloneURL, branch)
	if err != nil {
		return err
	}
	if r.helm.Chart, err = cleanPath(".", chart.Chart); err != nil {
		return err
	}
	for _, file := range chart.ValuesFiles {
		if file, err = cleanPath(".", file); err != nil {
			return err
		}
		r.helm.ValuesFiles = append(r.helm.ValuesFiles, file)
	}
	r.files = at
	return nil
}

// gitSourceOf returns the URL and the branch of an owner's GitRepository.
func gitSourceOf(ctx context.Context, user owner, ref sourceRef) (cloneURL, branch string, err error) {
	if ref.Kind != "GitRepository" {
		return "", "", decline("The source of %s is not a Git repository, but of the kind %s.", user, cmp.Or(ref.Kind, "OCIRepository or HelmChart"))
	}
	var git gitRepository
	live, err := readOwner(ctx, user.in, gitRepositories, ref.Kind, cmp.Or(ref.Namespace, user.GetNamespace())+"/"+ref.Name, &git)
	if err != nil {
		return "", "", err
	}
	// Flux takes the first that is set of commit, name, semver, tag and branch.
	at := git.Spec.Ref
	named, isBranch := strings.CutPrefix(at.Name, "refs/heads/")
	switch pin := cmp.Or(at.Commit, at.Name, at.SemVer, at.Tag); {
	case len(git.Spec.Include) > 0:
		return "", "", decline("%s includes other repositories, so Unstick cannot tell which of them holds a file.", live)
	case isBranch && at.Commit == "":
		return git.Spec.URL, named, nil
	case pin != "":
		return "", "", decline("%s is pinned to %s, so merging a pull request would not change what is applied.", live, pin)
	}
	return git.Spec.URL, cmp.Or(at.Branch, "master"), nil
}
