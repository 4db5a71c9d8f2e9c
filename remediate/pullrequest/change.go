package pullrequest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
)

// Change is a fix or a step of advice, as it would be made in a repository.
type Change struct {
	// Plan is the fix's. For advice it has only the cluster and the target.
	Plan v1alpha1.Plan
	// Summary says what it does, and Check what that was found to do, if it was simulated.
	Summary, Check text.Text
	Patches        []manifest.Patch
	// Fix is nil for advice.
	Fix *remediate.Fix
}

// Hash covers the cluster and the patches.
func (c *Change) Hash() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", c.Plan.Cluster)
	for _, patch := range c.Patches {
		fmt.Fprintf(hash, "%q", []string{patch.Target.GroupKind(), patch.Target.Path(), patch.Resource})
		for _, edit := range patch.Edits {
			fmt.Fprintf(hash, "%q", []string{edit.Path.String(), edit.Before.String(), edit.After.String()})
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Instruction tells a person how to make the change by hand.
func (c *Change) Instruction() text.Text { return gitops.Instruction(c.Patches) }

// ChangesOf returns a finding's fixes that a repository could hold, and then its advice that is one exact edit.
// A fix counts whether or not the policy lets it run, but not if it rests on something that could not be read.
func ChangesOf(cluster string, finding *remediate.Assessment) []Change {
	var changes []Change
	add := func(change Change) {
		if len(change.Patches) > 0 && !slices.ContainsFunc(changes, func(other Change) bool { return other.Hash() == change.Hash() }) {
			changes = append(changes, change)
		}
	}
	for i := range finding.Fixes {
		if fix := &finding.Fixes[i]; fix.Confirmed() {
			add(Change{Plan: fix.Plan, Summary: fix.Summary, Check: fix.Check, Patches: fix.Patches, Fix: fix})
		}
	}
	for _, advice := range finding.Advice {
		if patch := advice.Patch; patch != nil {
			plan := v1alpha1.Plan{Cluster: cluster, Target: patch.Target}
			add(Change{Plan: plan, Summary: advice.Text.TrimSuffix(":"), Patches: []manifest.Patch{*patch}})
		}
	}
	return changes
}

// Changes returns those of ChangesOf that are Offered.
func (o *Opener) Changes(cluster string, finding *remediate.Assessment) []Change {
	if o == nil {
		return nil
	}
	return slices.DeleteFunc(ChangesOf(cluster, finding), func(change Change) bool { return !o.Offered(&change) })
}

// Offered reports whether the settings could lead the change to a repository. It makes no call, so Prepare may still decline.
func (o *Opener) Offered(change *Change) bool { return o != nil && o.whyNotOffered(change) == nil }

func (o *Opener) whyNotOffered(change *Change) error {
	if len(change.Patches) == 0 {
		return decline("This change is to nothing that a repository defines.")
	}
	cluster, first := change.Plan.Cluster, change.Patches[0]
	mapping := o.settings.mappingOf(cluster, first)
	for _, patch := range change.Patches {
		together := patch.Target.Namespace == first.Target.Namespace && o.settings.mappingOf(cluster, patch) == mapping
		switch {
		case patch.Adds != "":
			return decline("This change needs a new %s, and Unstick only changes what is there.", patch.Resource)
		case !together || mapping == nil && patch.Manager != first.Manager:
			return decline("This change is to several objects that are not defined together.")
		}
	}
	hasPaths := func(listed *repository) bool { return len(listed.allowed(cluster, first.Target.Namespace)) > 0 }
	switch {
	case mapping != nil:
		return nil
	case first.Resource != "" || !leadsToGit(first.Manager):
		return decline("Neither Argo CD nor Flux manages %s, and nothing under pullRequests.mappings says where it is defined.", first.Target)
	case !slices.ContainsFunc(o.repositories, hasPaths):
		return decline("No path under pullRequests.repositories is allowed for %s.", first.Target)
	}
	return nil
}

func leadsToGit(manager managedby.Manager) bool {
	return slices.Contains([]managedby.Kind{managedby.ArgoApplication, managedby.FluxKustomization, managedby.FluxHelmRelease}, manager.Kind)
}
