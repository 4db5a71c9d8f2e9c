package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// lock stands for a part of a build that is not worked out here, and forbids the changes that it could bear on.
type lock struct {
	// why completes "… because".
	why string
	// Either edit says which edits are locked, or place which of the values in files.
	edit  func(kind string, edit manifest.Edit) bool
	place func(*yamltree.Node) bool
}

// RequireUnlocked declines a patch that the build cannot vouch for. places are the values that it rewrites, if they are known yet.
func (b *Build) RequireUnlocked(patch manifest.Patch, places []*yamltree.Node) error {
	for _, lock := range b.locks {
		locked := func(edit manifest.Edit) bool { return lock.edit != nil && lock.edit(patch.Target.Kind, edit) }
		if i := slices.IndexFunc(patch.Edits, locked); i >= 0 {
			return repo.Decline("Unstick cannot tell what changing %s would do, because %s.", patch.Edits[i].Path, lock.why)
		}
		if lock.place != nil && slices.ContainsFunc(places, lock.place) {
			return repo.Decline("Unstick cannot tell what else the edit would change, because %s.", lock.why)
		}
	}
	return nil
}

func (r *run) lockEdits(why string, locked func(kind string, edit manifest.Edit) bool) {
	r.result.locks = append(r.result.locks, lock{why: why, edit: locked})
}

// lockKind locks every object of a kind, or of any if it is empty.
func (r *run) lockKind(kind, why string) { r.lockField(kind, "", why) }

// An element of a list is written as 0, *, [name=web] or containers[0].
var listElement = regexp.MustCompile(`\[\w*=[^\]]*\]|\[\d+\]|(^|\.)(\d+|\*)(\.|$)`)

// lockField locks a field, in all elements of any list on the way, with what is above and below it.
func (r *run) lockField(kind, fieldPath, why string) {
	locked := strings.FieldsFunc(listElement.ReplaceAllString(fieldPath, "."), func(c rune) bool { return strings.ContainsRune(`.[]\`, c) })
	r.lockEdits(why, func(target string, edit manifest.Edit) bool {
		var edited []string
		for _, step := range edit.Path {
			if !step.IsItem() {
				edited = append(edited, strings.Split(step.Name, ".")...)
			}
		}
		shorter := min(len(locked), len(edited))
		return (kind == "" || kind == target) && slices.Equal(locked[:shorter], edited[:shorter])
	})
}

// lockKey locks a label or an annotation in the maps of the given names.
func (r *run) lockKey(key string, value *yamltree.Node, maps []string) {
	r.lockEdits(value.Place()+" sets "+key+" on every object", func(_ string, edit manifest.Edit) bool {
		last := len(edit.Path) - 1
		return last > 0 && edit.Path[last].Name == key && slices.Contains(maps, edit.Path[last-1].Name)
	})
}

// lockReference locks references to an object whose name kustomize changes, since it changes those too.
func (r *run) lockReference(name string, by *yamltree.Node) {
	r.lockEdits(by.Place()+" renames "+name+" and the references to it", func(_ string, edit manifest.Edit) bool {
		isName := strings.HasSuffix(strings.ToLower(edit.Path[len(edit.Path)-1].Name), "name") && !edit.Path[len(edit.Path)-1].IsKey
		return isName && (strings.Contains(edit.Before.Text, name) || edit.After.Text == name)
	})
}

// lockIfUnseen locks the values of a patch or an images entry that could also apply to objects which were not built.
func (r *run) lockIfUnseen(entry *yamltree.Node) {
	if r.result.Unseen == "" {
		return
	}
	lines := map[string]bool{}
	entry.Walk(func(_ []string, node *yamltree.Node) { lines[node.Place()] = true })
	r.result.locks = append(r.result.locks, lock{
		why:   entry.Place() + " could also apply to " + r.result.Unseen,
		place: func(place *yamltree.Node) bool { return lines[place.Place()] },
	})
}

// lockTheRest locks what replacements, vars and plugins could read or write.
func (r *run) lockTheRest(dir string, k *yamltree.Node) error {
	for _, entry := range k.Items("replacements") {
		replacements := []*yamltree.Node{entry}
		if name := entry.Text("path"); name != "" {
			file, err := r.Parse(r.files, path.Join(dir, name))
			if err != nil {
				return err
			}
			replacements = append(slices.Clone(file.First().Items()), file.Documents...)
		}
		for _, replacement := range replacements {
			r.lockReplacement(replacement)
		}
	}
	for _, variable := range k.Items("vars") {
		if fieldPath := variable.Text("fieldref", "fieldpath") + variable.Text("fieldref", "fieldPath"); fieldPath != "" {
			r.lockField(variable.Text("objref", "kind"), fieldPath, "the var at "+variable.Place()+" copies it")
		}
	}
	for _, entry := range k.Items("configurations") {
		file, err := r.Parse(r.files, path.Join(dir, entry.Text()))
		if err != nil {
			return err
		}
		for key := range file.First().Entries {
			if key != "nameReference" && key != "varReference" {
				r.lockKind("", file.Name+" changes the fields that kustomize's "+key+" applies to")
			}
		}
	}
	for _, key := range []string{"transformers", "openapi"} {
		if plugins := k.Get(key); plugins != nil && len(plugins.Children) > 0 {
			r.lockKind("", "it does not run the "+key+" at "+plugins.Place())
		}
	}
	return nil
}

func (r *run) lockReplacement(replacement *yamltree.Node) {
	if fieldPath := replacement.Text("source", "fieldPath"); fieldPath != "" {
		r.lockField(replacement.Text("source", "kind"), fieldPath, "the replacement at "+replacement.Place()+" copies it to other fields")
	}
	for _, target := range replacement.Items("targets") {
		for _, fieldPath := range target.Strings("fieldPaths") {
			why := "the replacement at " + replacement.Place() + " writes it from another field"
			if fieldPath == "metadata.name" || fieldPath == "metadata.namespace" {
				fieldPath, why = "", "the replacement at "+replacement.Place()+" renames objects"
			}
			r.lockField(target.Text("select", "kind"), fieldPath, why)
		}
	}
}
