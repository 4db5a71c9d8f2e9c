// Package gitops describes a fix as a patch to the repository that defines its target, and names the tool
// (Argo CD, Flux, Helm or Terraform) that would revert a change made only to the live target.
package gitops

import (
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// LiteralEdit sets a number, a boolean or a quantity as the change does.
func LiteralEdit(path manifest.Path, change v1alpha1.Change) manifest.Edit {
	return manifest.Edit{Path: path, Before: manifest.Value{Literal: change.Before}, After: manifest.Value{Literal: change.After}}
}

// TextEdit sets a string as the change does.
func TextEdit(path manifest.Path, change v1alpha1.Change) manifest.Edit {
	return manifest.Edit{Path: path, Before: manifest.Value{Text: change.Before}, After: manifest.Value{Text: change.After}}
}

// ListEdit sets a list of strings, which the change holds joined by commas.
func ListEdit(path manifest.Path, change v1alpha1.Change) manifest.Edit {
	list := func(joined string) manifest.Value { return manifest.Value{List: strings.Split(joined, ",")} }
	return manifest.Edit{Path: path, Before: list(change.Before), After: list(change.After)}
}
