package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate/internal/source/declared"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// environment is a directory that is deployed, and the way in which it is built.
type environment struct {
	name, dir string
	applier   kustomize.Applier
}

// editManifests makes a patch in plain manifests or a kustomization. It builds before and after, to see that nothing else changes.
func (e *editor) editManifests(patch manifest.Patch) error {
	live, err := fromCluster(e.Applier)
	if err != nil {
		return err
	}
	substitutes := func(edit manifest.Edit) bool { return strings.Contains(edit.After.String(), "${") }
	if live.Get("spec", "postBuild").IsSet() && slices.ContainsFunc(patch.Edits, substitutes) {
		return repo.Decline("Flux would take a part of the new value for a postBuild variable.")
	}
	applier, words := kustomize.ApplierOf(live, e.Dir), []string{patch.Target.Kind, patch.Target.Name}
	if applier.Renames() {
		words = words[:1]
	}
	before, err := e.builder.Build(e.files, e.Dir, applier, words...)
	if err != nil {
		return err
	}
	index, err := before.Find(patch.Target, e.Dir)
	if err != nil {
		return err
	}
	if err := before.RequireUnlocked(patch, nil); err != nil {
		return err
	}
	if err := field.RequireLive(before.Objects[index].Node, patch); err != nil {
		return err
	}

	files, after := e.files, before
	places, err := field.Make(before.Objects[index].Node, patch.Edits, func(rewrite yamltree.Rewrite) (*yamltree.Node, error) {
		files = files.With(rewrite.Name, []byte(rewrite.Text))
		if after, err = e.builder.Build(files, e.Dir, applier, words...); err != nil {
			return nil, err
		}
		if len(after.Objects) != len(before.Objects) {
			return nil, repo.Decline("Editing %s would change which objects are made.", rewrite.Name)
		}
		return after.Objects[index].Node, nil
	})
	if err != nil {
		return err
	}
	if other := before.Unplanned(after, index, patch.Edits); other != "" {
		return repo.Decline("The value at %s also sets %s. Give %s a value of its own.", places[0].Place(), other, patch.Target)
	}
	if err := after.RequireUnlocked(patch, places); err != nil {
		return err
	}
	others, err := e.otherEnvironments(files.ChangedSince(e.files), before, live)
	if err != nil {
		return err
	}
	for _, other := range others {
		if err := e.requireUnchanged(other, files, patch, places); err != nil {
			return err
		}
	}
	e.files = files
	e.check("Built %s before and after: only the planned fields of %s differ.", e.Dir, patch.Target)
	if len(others) > 0 {
		e.check("Built %s that may use the same files: nothing differs there.", text.Count(len(others), "other environment"))
	}
	return nil
}

func (e *editor) requireUnchanged(other environment, files *repo.Repo, patch manifest.Patch, places []*yamltree.Node) error {
	var builds []*kustomize.Build
	for _, version := range []*repo.Repo{e.files, files} {
		build, err := e.builder.Build(version, other.dir, other.applier, patch.Target.Kind)
		if err == nil {
			err = build.RequireUnlocked(patch, places)
		}
		if repo.IsDeclined(err) {
			return repo.Decline("The value at %s may be shared with %s. %v", places[0].Place(), other.name, err)
		} else if err != nil {
			return err
		}
		builds = append(builds, build)
	}
	if builds[0].Unplanned(builds[1], -1, nil) != "" {
		return repo.Decline("The value at %s is shared with %s, which would change too. Change it there if both should, or else override it for %s alone.",
			places[0].Place(), other.name, e.Dir)
	}
	return nil
}

// baseName matches what is there to be built on. A database is not.
var baseName = regexp.MustCompile(`(?i:(^|[^a-z])base|common|shared|default)|Base`)

// contentName matches a directory that is named for what it holds, and so is no environment: clusters/prod includes apps/prod.
var contentName = regexp.MustCompile(`^(apps|applications|infra|infrastructure|overlays|services|tenants|workloads)$`)

// differingPart returns the index of the only part in which two paths differ, as envs/prod/web and envs/staging/web do, or else -1.
func differingPart(one, other []string) int {
	if len(one) != len(other) {
		return -1
	}
	for i := range one {
		if one[i] != other[i] && slices.Equal(one[:i], other[:i]) && slices.Equal(one[i+1:], other[i+1:]) {
			return i
		}
	}
	return -1
}

// otherEnvironments returns what may be built from the changed files, besides the target's own directory.
func (e *editor) otherEnvironments(changed []string, own *kustomize.Build, live *yamltree.Node) ([]environment, error) {
	if err := e.loadGraph(); err != nil {
		return nil, err
	}
	var others []environment
	users := e.graph.Users(changed...)
	for _, dir := range users {
		// overlays/prod is an environment itself, even where overlays/prod-eu builds on it.
		parts := strings.Split(dir, "/")
		i := differingPart(parts, strings.Split(e.Dir, "/"))
		isSibling := i >= 0 && e.graph.IsOverlay(dir) && !baseName.MatchString(parts[i]) && !contentName.MatchString(parts[i])
		if isSibling || !slices.Contains(own.Dirs, dir) {
			others = append(others, environment{name: dir, dir: dir})
		}
	}
	foundOwn := false
	for _, group := range []string{declared.Argo, declared.FluxKustomization} {
		appliers, err := declared.Find(e.files, e.builder, e.graph, group)
		if err != nil {
			return nil, err
		}
		for _, applier := range appliers {
			for _, dir := range appliedDirs(applier, live) {
				holds := func(name string) bool { return repo.Within(dir, name) }
				reads := kustomize.FileIn(e.files, dir) == "" && slices.ContainsFunc(slices.Concat(changed, users), holds)
				// An applier's components can lie anywhere.
				hasComponents := applier.Get("spec", "components") != nil || applier.Get("spec", "source", "kustomize", "components") != nil
				if dir == e.Dir && !foundOwn && declared.MayBe(applier, live) {
					foundOwn = true
				} else if e.files.IsDir(dir) && (reads || hasComponents || slices.Contains(users, dir)) {
					name := applier.Text("kind") + " " + applier.Ref().Name + " at " + applier.Get("kind").Place()
					others = append(others, environment{name, dir, kustomize.ApplierOf(applier.Node, dir)})
				}
			}
		}
	}
	return others, nil
}

// appliedDirs returns the directories that a declared Kustomization or Application may apply from this repository and branch.
func appliedDirs(applier kustomize.Object, live *yamltree.Node) []string {
	if applier.Text("kind") == "Kustomization" && applier.Text("spec", "sourceRef", "kind") == "GitRepository" {
		// A source of another name may well be this repository, but its root is rather that of some project's own.
		if kustomize.Clean(applier.Text("spec", "path")) == "." && applier.Text("spec", "sourceRef", "name") != live.Text("spec", "sourceRef", "name") {
			return nil
		}
		return []string{kustomize.Clean(applier.Text("spec", "path"))}
	}
	var dirs []string
	for _, source := range kustomize.Sources(applier.Node) {
		if source.Get("path") != nil && !declared.Elsewhere(source, live) {
			dirs = append(dirs, kustomize.Clean(source.Text("path")))
		}
	}
	return dirs
}
