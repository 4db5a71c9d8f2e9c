//go:build long

package layouts

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// layout is one file of testdata: this header, the repository's files, and the diff that is wanted.
type layout struct {
	// With names archives in testdata/common, whose files the layout's own replace.
	With []string `json:"with"`
	// CRLF and BOM save every file as Windows programs may.
	CRLF bool `json:"crlf"`
	BOM  bool `json:"bom"`

	// Target is KIND [NAMESPACE/]NAME, where KIND may be a Terraform resource type. It defaults to Deployment shop/web.
	Target string `json:"target"`
	// Change has lines of the form PATH: BEFORE -> AFTER.
	Change []string `json:"change"`

	// One of these leads to the repository: the source of an Application, the spec of a Flux Kustomization, or a mapping.
	Argo    object               `json:"argo"`
	Flux    object               `json:"flux"`
	Mapping *pullrequest.Mapping `json:"mapping"`
	// Release names the HelmRelease or Application that makes the target, among the objects that Argo or Flux applies.
	Release string `json:"release"`
	// Allowed is the directory that may be changed. It defaults to all.
	Allowed string `json:"allowed"`
	// Others are the environments that are deployed from outside the repository. Every top kustomization counts as one too.
	Others []pullrequest.Mapping `json:"others"`

	// Declined is a part of the reason, where no pull request is wanted.
	Declined string `json:"declined"`
	// NotLive is set where rendering does not give the live value: it has drifted, or needs a network or a controller.
	NotLive bool `json:"notLive"`

	archive *txtar.Archive
	files   map[string]string
	diff    string
	patch   manifest.Patch
}

type object = map[string]any

const diffFile = "want.diff"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readArchive(t testing.TB, name string) *txtar.Archive {
	archive, err := txtar.ParseFile(name)
	check(t, err)
	return archive
}

func readLayout(t testing.TB, name string) *layout {
	l := &layout{archive: readArchive(t, name), files: map[string]string{}}
	check(t, yaml.UnmarshalStrict(l.archive.Comment, l))
	var files []txtar.File
	for _, common := range l.With {
		files = append(files, readArchive(t, filepath.Join("testdata", "common", common+".txtar")).Files...)
	}
	for _, file := range append(files, l.archive.Files...) {
		content := string(file.Data)
		if file.Name == diffFile {
			l.diff = content
			continue
		}
		if l.CRLF {
			content = strings.ReplaceAll(content, "\n", "\r\n")
		}
		if l.BOM {
			content = "\uFEFF" + content
		}
		l.files[file.Name] = content
	}

	kind, name, _ := strings.Cut(cmp.Or(l.Target, "Deployment shop/web"), " ")
	l.patch.Target = state.Ref{Kind: kind, Name: name}
	if namespace, name, namespaced := strings.Cut(name, "/"); namespaced {
		l.patch.Target.Namespace, l.patch.Target.Name, l.patch.Namespace = namespace, name, namespace
	}
	if strings.Contains(kind, "_") {
		l.patch.Resource = kind
	}
	for _, line := range l.Change {
		path, values, _ := strings.Cut(line, ": ")
		before, after, _ := strings.Cut(values, " -> ")
		l.patch.Edits = append(l.patch.Edits, manifest.Edit{Path: parsePath(path), Before: parseValue(t, before), After: parseValue(t, after)})
	}
	return l
}

var pathStep = regexp.MustCompile(`\["(.+?)"\]|\[(\w+)=(.+?)\]|(\w+)`)

func parsePath(text string) (path manifest.Path) {
	for _, step := range pathStep.FindAllStringSubmatch(text, -1) {
		switch {
		case step[1] != "":
			path = path.Key(step[1])
		case step[2] != "":
			path = path.Item(step[2], step[3])
		default:
			path = path.Field(step[4])
		}
	}
	return path
}

func parseValue(t testing.TB, text string) (value manifest.Value) {
	switch {
	case text == "none":
	case text[0] == '"':
		check(t, json.Unmarshal([]byte(text), &value.Text))
	case text[0] == '[':
		check(t, json.Unmarshal([]byte(text), &value.List))
	default:
		value.Literal = text
	}
	return value
}
