package source

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

// test/layouts has the layouts that teams write. These tests are of limits, and of what no tool would deploy.

type files map[string]string

func (f files) fs() fstest.MapFS {
	all := fstest.MapFS{}
	for name, content := range f {
		all[name] = &fstest.MapFile{Data: []byte(content)}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			all[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return all
}

func deployment(name, replicas string) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: %s
spec:
  replicas: %s
  template:
    spec:
      containers:
        - name: main
          image: shop/main:1
          env: [{name: TOKEN, value: hunter2}]
`, name, replicas)
}

func scale(name string) manifest.Patch {
	edit := manifest.Edit{Path: manifest.Field("spec.replicas"), Before: manifest.Value{Literal: "2"}, After: manifest.Value{Literal: "3"}}
	return manifest.Patch{Target: state.Deployments.Ref("shop", name), Edits: []manifest.Edit{edit}}
}

func in(dir string) Definition { return Definition{Dir: dir, Allowed: []string{"."}} }

func chartWith(template string) files {
	return files{
		"app/Chart.yaml": "{name: web, version: 1.0.0}", "app/values.yaml": "replicas: 2\n",
		"app/templates/web.yaml": deployment("web", "{{ .Values.replicas }}"), "app/templates/more.yaml": template,
	}
}

func TestWhatCannotBeVouchedForIsDeclined(t *testing.T) {
	web := deployment("web", "2")
	kustomized := func(rest string) files {
		return files{"app/kustomization.yaml": "resources: [web.yaml]\n" + rest, "app/web.yaml": web}
	}
	const tooMuch = "more work than Unstick allows"
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"the directory is not there":      {files{"web.yaml": web}, "has no app on this branch"},
		"the directory is a link":         {files{"app": "-> other", "other/web.yaml": web}, "app is a symbolic link"},
		"the file is a link":              {files{"app/web.yaml": "-> ../web.yaml", "web.yaml": web}, "the symbolic link app/web.yaml"},
		"another directory links to it":   {files{"app/web.yaml": web, "staging/main.yaml": "-> ../app/web.yaml"}, "through the symbolic link staging/main.yaml"},
		"a base lies outside":             {files{"app/kustomization.yaml": "resources: [../../base]"}, "leaves the repository"},
		"a kustomization includes itself": {files{"app/kustomization.yaml": "resources: [../app]"}, "includes itself"},
		"a file is too large":             {files{"app/kustomization.yaml": "resources: [web.yaml]", "app/web.yaml": web + strings.Repeat("#", repo.MaxFileSize)}, "larger than 4 MiB"},
		"the file is not YAML":            {files{"app/web.yaml": web + "\t{"}, "is not valid YAML"},
		"another group has such a kind":   {files{"app/web.yaml": strings.Replace(web, "apps/v1", "example.com/v1", 1)}, "Nothing in app defines"},
		"the image updater has a file":    {files{"app/web.yaml": web, "app/.argocd-source-web.yaml": "{}"}, "overrides the Application's parameters"},
		"a component is remote":           {kustomized("components: [https://git.example/ha]"), "remote component"},
		"a patch tests the value":         {kustomized(`patches: [{target: {name: web}, patch: "[{op: test, path: /spec/replicas, value: 2}]"}]`), "cannot work out the patch"},
		"a patch is for another namespace": {
			kustomized(`patches: [{patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: 2}}"}]`),
			"another namespace or version",
		},
		"a patch could apply to a remote base": {
			files{"app/web.yaml": web, "app/kustomization.yaml": `resources: [web.yaml, "https://git.example/base"]
patches: [{target: {kind: Deployment}, patch: "[{op: replace, path: /spec/replicas, value: 2}]"}]`},
			"could also apply to the remote base",
		},
		"a var copies the value": {kustomized("vars: [{name: N, objref: {kind: Deployment, name: web}, fieldref: {fieldpath: spec.replicas}}]"), "the var at"},
		"another overlay cannot be built": {
			files{"app/kustomization.yaml": "resources: [web.yaml]", "app/web.yaml": web, "dev/kustomization.yaml": "resources: [../app, gone.yaml]"},
			"may be shared with dev",
		},
		"a template loops":                       {chartWith("{{ range 1000000000000 }}{{ end }}"), tooMuch},
		"a template includes itself":             {chartWith(`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`), tooMuch},
		"a template calls itself":                {chartWith(`{{ define "a" }}{{ if 1 }}{{ template "a" . }}{{ end }}{{ end }}{{ template "a" . }}`), "chart in app"},
		"a string doubles":                       {chartWith(`{{ $s := "x" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}`), tooMuch},
		"a list doubles":                         {chartWith(`{{ $l := list }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ eq $l $l }}`), tooMuch},
		"a map holds itself":                     {chartWith(`{{ $d := dict }}{{ $_ := set $d "d" $d }}`), tooMuch},
		"a function is asked for much":           {chartWith(`{{ repeat 9000 (repeat 9000 (repeat 9000 "x")) }}`), tooMuch},
		"a verb pads widely":                     {chartWith(`{{ printf "%999999[1]d" 1 }}`), tooMuch},
		"a template reads the bot's environment": {chartWith(`{{ env "HOME" }}`), "it fails at web/templates/more.yaml:1"},
		"a template fails with a value":          {chartWith(`{{ fail "hunter2" }}`), "it fails at web/templates/more.yaml:1"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Edit(test.files.fs(), in("app"), []manifest.Patch{scale("web")})
			if !repo.IsDeclined(err) || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want it declined with %q", err, test.want)
			}
		})
	}
}

func TestAChartThatMakesLessThanTheReleaseRunsIsNotTrusted(t *testing.T) {
	definition := in("")
	definition.Helm = &Helm{Chart: "app", Name: "web", Workloads: []state.Ref{scale("web").Target, scale("worker").Target}}
	repository := chartWith("{{ if .Values.worker }}\n" + deployment("worker", "{{ .Values.replicas }}") + "{{ end }}")
	_, err := Edit(repository.fs(), definition, []manifest.Patch{scale("web")})
	if !repo.IsDeclined(err) || !strings.Contains(err.Error(), "runs Deployment shop/worker") {
		t.Errorf("got %v", err)
	}
}

func TestAValueThatMayBeSecretIsNotShown(t *testing.T) {
	patch := scale("web")
	patch.Edits[0].Path = manifest.Field("spec.template.spec.containers").Item("name", "main").Field("env").Item("name", "TOKEN").Field("value")
	_, err := Edit(files{"app/web.yaml": deployment("web", "2")}.fs(), in("app"), []manifest.Patch{patch})
	if !repo.IsDeclined(err) || !strings.Contains(err.Error(), "at app/web.yaml:12 is not the live value") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAValueInAnotherTeamsDirectoryIsNotShown(t *testing.T) {
	for name, repository := range map[string]files{
		"a manifest": {"app/web.yaml": deployment("web", "4711")},
		"a chart":    {"app/Chart.yaml": "{name: shop, version: 1.0.0}", "app/templates/web.yaml": deployment("web", "4711")},
	} {
		for allowed, want := range map[string]bool{"app": true, "shop": false} {
			_, err := Edit(repository.fs(), Definition{Dir: "app", Allowed: []string{allowed}}, []manifest.Patch{scale("web")})
			if !repo.IsDeclined(err) || !strings.Contains(err.Error(), "the live value") || strings.Contains(err.Error(), "4711") != want {
				t.Errorf("%s, with %s allowed: got %v", name, allowed, err)
			}
		}
	}
}

func TestADelayOfZeroIsTheLiveValueThatIsLeftOut(t *testing.T) {
	probed := func(delay string) string {
		return deployment("web", "2") + "          livenessProbe: {initialDelaySeconds: " + delay + "}\n"
	}
	patch := scale("web")
	delay := manifest.Field("spec.template.spec.containers").Item("name", "main").Field("livenessProbe.initialDelaySeconds")
	patch.Edits = []manifest.Edit{{Path: delay, After: manifest.Value{Literal: "30"}}}
	change, err := Edit(files{"app/web.yaml": probed("0")}.fs(), in("app"), []manifest.Patch{patch})
	if err != nil || string(change.Files[0].After) != probed("30") {
		t.Errorf("got %q and %v", change.Files, err)
	}
}

func TestOnlyAnAllowedDirectoryIsChanged(t *testing.T) {
	repository := files{"apps/shop-2/web.yaml": deployment("web", "2")}.fs()
	for allowed, want := range map[string]bool{"": false, "apps/shop": false, "apps/shop-2": true, "apps/": true} {
		if _, err := Edit(repository, Definition{Dir: "apps/shop-2", Allowed: []string{allowed}}, []manifest.Patch{scale("web")}); (err == nil) != want {
			t.Errorf("with %q allowed, got %v", allowed, err)
		}
	}
}

func TestSeveralPatchesAreMadeAllOrNone(t *testing.T) {
	together := func(web, worker string) string {
		return deployment("web", web) + "---\n" + deployment("worker", worker)
	}
	for before, want := range map[string]string{together("2", "2"): together("3", "3"), together("3", "2"): together("3", "3"), together("2", "7"): ""} {
		change, err := Edit(files{"app/all.yaml": before}.fs(), in("app"), []manifest.Patch{scale("web"), scale("worker")})
		if want == "" && repo.IsDeclined(err) && change.Files == nil {
			continue
		}
		if err != nil || len(change.Files) != 1 || string(change.Files[0].Before) != before || string(change.Files[0].After) != want {
			t.Errorf("got %q and %v, want %q", change.Files, err, want)
		}
	}
}

// unreadable fails to open one file.
type unreadable struct {
	fs.FS
	name string
}

var errHost = errors.New("the host is down")

func (u unreadable) Open(name string) (fs.File, error) {
	if name == u.name {
		return nil, errHost
	}
	return u.FS.Open(name)
}

func TestAFileThatCannotBeReadIsNeverTakenForOneThatDoesNotMatter(t *testing.T) {
	repository := files{
		"app/kustomization.yaml": "resources: [web.yaml]", "app/web.yaml": deployment("web", "2"),
		"dev/kustomization.yaml": "resources: []", "clusters/apps.yaml": "{}",
	}
	for name := range repository {
		if _, err := Edit(unreadable{repository.fs(), name}, in("app"), []manifest.Patch{scale("web")}); !errors.Is(err, errHost) {
			t.Errorf("without %s, got %v", name, err)
		}
	}
}

// BenchmarkFiveThousandFiles has 500 applications, each with a base and three overlays.
func BenchmarkFiveThousandFiles(b *testing.B) {
	repository := files{}
	for i := range 500 {
		name := fmt.Sprint("app", i)
		maps.Copy(repository, files{
			name + "/base/kustomization.yaml": "resources: [web.yaml, worker.yaml, cron.yaml]\n", name + "/base/web.yaml": deployment(name, "1"),
			name + "/base/worker.yaml": deployment("worker", "1"), name + "/base/cron.yaml": deployment("cron", "1"),
		})
		for _, overlay := range []string{"/dev", "/staging", "/prod"} {
			repository[name+overlay+"/kustomization.yaml"] = "namespace: shop\nresources: [../base]\npatches:\n  - path: web.yaml\n"
			repository[name+overlay+"/web.yaml"] = deployment(name, "2")
		}
	}
	dir := b.TempDir()
	if err := os.CopyFS(dir, repository.fs()); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Edit(os.DirFS(dir), in("app7/prod"), []manifest.Patch{scale("app7")}); err != nil {
			b.Fatal(err)
		}
	}
}

// FuzzEdit puts any text in each kind of file. The answer must be a change to that repository, or a refusal.
func FuzzEdit(f *testing.F) {
	const pool = "resource \"aws_autoscaling_group\" \"a\" {\n  name = \"web\"\n  max_size = local.max\n}\nlocals {\n  max = 2\n}\n"
	slots := []string{"app/kustomization.yaml", "app/patch.yaml", "app/main.tf", "app/values.yaml", "app/templates/more.yaml", "apps.yaml"}
	for slot, text := range []string{
		"resources: [web.yaml]\nnamePrefix: ''\nimages: [{name: shop/main, newTag: v2}]\nreplicas: [{name: web, count: 2}]\nlabels: [{pairs: {a: b}}]",
		"- {op: add, path: /spec/template/spec/containers/-, value: {name: b}}\n---\n" + deployment("web", "2"),
		pool, "replicas: &r 2\nmore: {a: *r}", `{{ range $k, $v := merge (dict "a" 1) .Values }}# {{ tpl "{{ 1 }}" $ }}{{ end }}`,
		"apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec: {generators: [{list: {elements: [{a: app}]}}], template: {spec: {source: {path: '{{a}}'}}}}",
	} {
		f.Add(uint8(slot), text)
	}
	f.Fuzz(func(t *testing.T, slot uint8, text string) {
		name, patch := slots[int(slot)%len(slots)], scale("web")
		repository := files{
			"app/kustomization.yaml": "resources: [web.yaml]\npatches: [{path: patch.yaml, target: {name: web}}]",
			"app/web.yaml":           deployment("web", "2"), "app/patch.yaml": "[]",
		}
		switch name {
		case "app/main.tf":
			patch.Resource, patch.Edits[0].Path = "aws_autoscaling_group", manifest.Field("max_size")
		case "app/values.yaml", "app/templates/more.yaml":
			repository = chartWith("")
		}
		repository[name] = text
		change, err := Edit(repository.fs(), in("app"), []manifest.Patch{patch})
		if err != nil && !repo.IsDeclined(err) {
			t.Fatal(err)
		}
		for _, file := range change.Files {
			repository[file.Path] = string(file.After)
		}
		_, again := Edit(repository.fs(), in("app"), []manifest.Patch{patch})
		if declined, is := errors.AsType[*Declined](again); err == nil && (!is || !declined.Committed) {
			t.Errorf("after the change %q, got %v, want it to be found committed", change.Files, again)
		}
	})
}
