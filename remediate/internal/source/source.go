// Package source finds the one place in a repository that sets a value, and changes those bytes alone.
// It does no I/O but through the file system that it is given, and declines wherever it is in doubt.
package source

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

// Definition says where in a repository a target is defined. Paths are clean and start at the repository's root, which is ".".
type Definition struct {
	// Dir holds the manifests, the kustomization or the Terraform root module.
	// With Helm it is where the manifest of Helm.Release is applied from, and is empty if that is not known.
	Dir string
	// Allowed lists the directories in which a file may be changed. With none, nothing may be.
	Allowed []string
	// Applier is the live Argo CD Application or Flux Kustomization that applies Dir, and is nil for a mapping in the configuration.
	// Its namespace, patches, images and variables are taken into account.
	// Of an Application with several sources, the one whose path is Dir counts.
	Applier *unstructured.Unstructured
	// Helm is set where a chart renders the target. If it is nil and Dir holds a Chart.yaml, Applier is taken as the release.
	Helm *Helm
	// Cluster is the name of the GKE or EKS cluster, which tells apart pools of one name in Terraform.
	Cluster string
}

func (d Definition) allows(name string) bool {
	return slices.ContainsFunc(d.Allowed, func(dir string) bool { return dir != "" && repo.Within(kustomize.Clean(dir), name) })
}

// isAllAllowed is false where a path leads elsewhere, as a tenant's own Application can to another team's files.
func (d Definition) isAllAllowed() bool {
	paths := []string{d.Dir}
	if d.Helm != nil {
		paths = append(append(paths, d.Helm.Chart), d.Helm.ValuesFiles...)
	}
	return !slices.ContainsFunc(paths, func(name string) bool { return name != "" && !d.allows(name) })
}

// Helm describes a release of a chart.
type Helm struct {
	// Chart is the chart's directory. It is empty if the chart is not in this repository.
	Chart string
	// ValuesFiles are the values files in this repository, in Helm's order: the last one wins.
	// If it is nil, they are read from Release, where a $ref is taken to be this repository.
	ValuesFiles []string
	// Release is the live Flux HelmRelease or Argo CD Application, whose inline values and parameters override the files.
	// It is nil for a mapping in the configuration.
	Release *unstructured.Unstructured
	// Name is the release's name. If it is empty, it is read from Release.
	Name string
	// Workloads lists every Deployment, StatefulSet, DaemonSet and CronJob of the release, the target included.
	// A chart that is not in the repository cannot be rendered, so only this list shows whether a value may be shared.
	// Without it, a change to such a chart's values is declined.
	Workloads []state.Ref
}

// Change is what to commit.
type Change struct {
	// Files is sorted by path, and is never empty.
	Files []File
	// Checks says in sentences what was checked and what could not be, for the description. They hold names from the repository.
	Checks []string
}

// File is an existing file, before and after the change.
type File struct {
	Path          string
	Before, After []byte
}

// Declined is the error for a change that has no one safe place in the repository. Trying again will not help.
type Declined = repo.Declined

// Edit makes the patches in the repository, all or none. An error is a *Declined, or else comes from the file system.
//
// The file system must report a symbolic link as such in ReadDir. Besides the target's own files, Edit lists the whole tree and
// reads its kustomizations, and for Helm or Terraform the files that could refer to the same chart or module, to see what else
// an edit would change. So it should be held in memory or on disk, and not be fetched file by file.
func Edit(repository fs.FS, definition Definition, patches []manifest.Patch) (Change, error) {
	original, err := repo.Open(repository)
	if err != nil {
		return Change{}, err
	}
	e := &editor{Definition: definition, files: original, builder: kustomize.NewBuilder()}
	// A patch that is already committed is no reason to leave out the others.
	nothingToDo := repo.Decline("There is no change to make.")
	for _, patch := range patches {
		err := e.edit(patch)
		switch declined, is := errors.AsType[*Declined](err); {
		case is && declined.Committed:
			nothingToDo = err
		case is && declined.WithValue != "" && definition.isAllAllowed():
			return Change{}, &Declined{Reason: declined.WithValue}
		case err != nil:
			return Change{}, err
		}
	}
	change := Change{Checks: e.checks}
	for _, name := range e.files.ChangedSince(original) {
		file := File{Path: name}
		var errBefore, errAfter error
		file.Before, errBefore = original.Read(name)
		file.After, errAfter = e.files.Read(name)
		if err := cmp.Or(errBefore, errAfter, e.requireWritable(file)); err != nil {
			return Change{}, err
		}
		change.Files = append(change.Files, file)
	}
	if len(change.Files) == 0 {
		return Change{}, nothingToDo
	}
	return change, nil
}
