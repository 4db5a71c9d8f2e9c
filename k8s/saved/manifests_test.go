package saved_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
	"github.com/unstick-bot/unstick/test/lab"
)

func readManifests(text string) (*unapplied.Set, error) {
	return saved.ReadManifests([]string{"-"}, strings.NewReader(text))
}

// listManifests gives a line for each object.
func listManifests(set *unapplied.Set) (lines []string) {
	for _, object := range set.Objects {
		at := strings.TrimPrefix(object.Position.String(), "standard input:")
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(object.Ref(), "at", at, strings.Join(object.Keys, ","), object.StrayField)), " "))
	}
	if len(set.Unknown) > 0 {
		lines = append(lines, fmt.Sprint(set.Unknown))
	}
	return lines
}

const (
	accountYAML = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a\n"
	accountJSON = `{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a"}}`
	secretYAML  = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n  annotations: {last-applied: hunter2}\nstringData:\n  password: hunter2\n"
)

func accountsAt(lines ...int) (listed []string) {
	for _, line := range lines {
		listed = append(listed, fmt.Sprint("ServiceAccount a at ", line))
	}
	return listed
}

var readableManifests = func() map[string]struct {
	text string
	want []string
} {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(accountYAML)
	return map[string]struct {
		text string
		want []string
	}{
		"comments and empty documents": {"%YAML 1.1\n---\n# a\n--- # b\n\n" + accountYAML + "...\n---\nnull\n---", accountsAt(6)},
		"CRLF and a byte-order mark":   {"\ufeff" + strings.ReplaceAll(accountYAML+"---\n"+accountYAML, "\n", "\r\n"), accountsAt(1, 6)},
		"lone carriage returns":        {strings.ReplaceAll(accountYAML+"---\n"+accountYAML, "\n", "\r"), accountsAt(1, 6)},
		"UTF-16":                       {utf16, accountsAt(1)},
		"a stream of JSON":             {accountJSON + "\n\n" + accountJSON, accountsAt(1, 3)},
		"JSON between dashes":          {accountJSON + "\n---\n" + accountJSON, accountsAt(1, 3)},
		"an array":                     {"[\n" + accountJSON + ",\n" + accountJSON + "]", accountsAt(2, 3)},
		"a typed list":                 {"apiVersion: v1\nkind: ServiceAccountList\nitems:\n- metadata: {name: a}\n- null", accountsAt(4)},
		"an empty list":                {"apiVersion: v1\nkind: List\nitems:\n", nil},
		"anchors":                      {"apiVersion: v1\nkind: List\nitems:\n- &a " + accountJSON + "\n- *a", accountsAt(4, 5)},
		"a Secret":                     {secretYAML, []string{"Secret s at 1 password"}},
		"a misspelled field":           {accountYAML + "secret: []", []string{"ServiceAccount a at 1 /secret"}},
		"a kind that is not read":      {"apiVersion: a.io/v1\nkind: Job\nspec: 7", []string{"map[Job.a.io:1]"}},
		"braces that are data": {"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  a: '{{ .A }}'\n  b: |\n    {{ .B }}",
			[]string{"ConfigMap c at 1 a,b"}},
	}
}()

func TestManifestsAreRead(t *testing.T) {
	for name, test := range readableManifests {
		set, err := readManifests(test.text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if diff := cmp.Diff(test.want, listManifests(set)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
		for _, object := range set.Objects {
			if strings.Contains(fmt.Sprint(object.Object), "hunter2") {
				t.Errorf("%s: a Secret's value was kept", name)
			}
		}
	}
}

const podYAML = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n  - name: c\n"

var badManifests = map[string]struct{ text, want string }{
	"an action as a value":        {"# a\n---\n" + accountYAML + "  namespace: {{ .Release.Namespace }}\n", ":7: this is a template"},
	"an action on its own line":   {accountYAML + "  labels:\n    {{- include \"labels\" . | nindent 4 }}\n", ":6: this is a template"},
	"an action before the object": {"{{- if .Values.on }}\n" + accountYAML + "{{- end }}\n", ":1: this is a template"},
	"an action inside a name":     {strings.Replace(accountYAML, "name: a", "name: a-{{ .Release.Name }}", 1), ":4: this is a template"},
	"an action in a quoted image": {podYAML + "    image: \"{{ .Values.image }}\"\n", ":8: this is a template"},
	"a variable as an image":      {podYAML + "    image: web:${TAG}\n", ":8: this is a template"},
	"a mistyped group":            {"apiVersion: app/v1\nkind: deployment", ":1: the API server has no such kind; write apiVersion: apps/v1 and kind: Deployment"},
	"a tab":                       {accountYAML + "\tnamespace: b\n", "not valid YAML"},
	"a number for a string":       {podYAML + "    env:\n    - name: A\n      value: 1\n", ":10: pod p has a value of the wrong form at /spec/containers/0/env/0/value"},
	"a quantity that is none":     {podYAML + "    resources:\n      requests:\n        memory: 1GB\n", ":10: pod p has a value of the wrong form"},
	"no dashes between objects":   {accountYAML + secretYAML, ":5: a second object begins"},
	"values":                      {"\nreplicas: 2\n", ":2: this is no Kubernetes object"},
	"a message":                   {"Error: chart not found\n", ":1: this is no Kubernetes object"},
	"JSON that is cut off":        {accountJSON + "\n" + accountJSON[:30], "not valid YAML or JSON"},
	"a broken Secret":             {secretYAML + "  b: *hunter2\n", "not valid YAML"},
	"a Secret of the wrong form":  {secretYAML + "data: hunter2\n", ":8: Secret s has a value of the wrong form at /data"},
	"a kustomization":             {"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", "kustomize build"},
	"a compressed file":           {"\x1f\x8b\x08\x00", "binary or compressed"},
	"an alias that holds itself":  {"a: &a [*a]", "aliases"},
}

func TestABadManifestIsNamedByItsLine(t *testing.T) {
	for name, test := range badManifests {
		_, err := readManifests(test.text)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func TestTooManyManifestsAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"over 10000 objects": strings.Repeat(accountJSON, saved.MaxManifests+1),
		"limit of 32 MiB":    strings.Repeat("#", saved.MaxManifestBytes+1),
	} {
		if _, err := readManifests(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFolderOfManifests(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"a.yml": accountYAML, "b.JSON": accountJSON, "NOTES.txt": "{{", ".hidden.yaml": "{{"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if set, err := saved.ReadManifests([]string{folder}, nil); err != nil || len(set.Objects) != 2 {
		t.Errorf("got %v, %v; want two objects", set, err)
	}
	for path, want := range map[string]string{
		"chart": "helm template", "kustomize": "kustomize build", "chart/templates/web.yaml": "web.yaml:1: this is a template",
	} {
		if _, err := saved.ReadManifests([]string{"testdata/manifests/" + path}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestWhatTheRealToolsPrint(t *testing.T) {
	for command, want := range map[string][]string{
		"helm template prod testdata/manifests/chart": {
			"Deployment prod-web at", "from shop/templates/web.yaml", "ConfigMap a at", "ConfigMap b at", "from shop/templates/tests/smoke.yaml",
		},
		"kubectl kustomize testdata/manifests/kustomize": {"ConfigMap shop/settings at 1 color", "Secret shop/token at 9 password"},
	} {
		words := strings.Fields(command)
		rendered, err := exec.CommandContext(t.Context(), lab.Program(t, words[0]), words[1:]...).Output()
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		set, err := saved.ReadManifests([]string{"-"}, bytes.NewReader(rendered))
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		for _, part := range want {
			if got := strings.Join(listManifests(set), "\n"); !strings.Contains(got, part) {
				t.Errorf("%s: %q is missing from:\n%s", command, part, got)
			}
		}
	}
}

func FuzzReadManifests(f *testing.F) {
	for _, test := range readableManifests {
		f.Add(test.text)
	}
	for _, test := range badManifests {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := readManifests(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "standard input") || strings.ContainsAny(err.Error(), "\n\x1b") {
				t.Errorf("the error does not name the input on one line: %q", err)
			}
			return
		}
		for _, object := range set.Objects {
			if object.Position.Line < 1 {
				t.Errorf("%s is at line %d", object.Ref(), object.Position.Line)
			}
		}
	})
}
