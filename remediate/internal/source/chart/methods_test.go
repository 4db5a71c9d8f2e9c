package chart

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

func TestEachMethodIsListedUnderItsName(t *testing.T) {
	for name, expressions := range methods {
		for _, expression := range expressions {
			if actual := runtime.FuncForPC(reflect.ValueOf(expression).Pointer()).Name(); !strings.HasSuffix(actual, "."+name) {
				t.Errorf("%s is listed as %s", actual, name)
			}
		}
	}
}

func TestATemplateCanCallMethods(t *testing.T) {
	for action, want := range map[string]string{
		`{{ .Files.Get "conf/a" }} {{ (.Files.Glob "conf/*").AsConfig }}`:                             "text a: text",
		`{{ .Capabilities.APIVersions.Has "batch/v1" }} {{ $.Capabilities.KubeVersion.Minor }}`:       "true 34",
		`{{ .Chart.Version }} {{ (semver .Chart.Version).IncMinor.Minor }}`:                           "1.2.3 3",
		`{{ semver "1.0.0" | (semver .Capabilities.KubeVersion.Version).Compare }}`:                   "1",
		`{{ (now.AddDate 1 0 0).Year }} {{ now.UTC.Format "Jan" }}`:                                   "2 Jan",
		`{{ tpl "{{ .Files.Get .Values.Format }}" . }} {{ tpl "{{ .Files.Get .Values.Format }}" . }}`: "text text",
	} {
		files, err := repo.Open(fstest.MapFS{
			"app/Chart.yaml": {Data: []byte("name: app\nversion: 1.2.3")}, "app/values.yaml": {Data: []byte("Format: conf/a")},
			"app/conf/a": {Data: []byte("text")}, "app/templates/out.yaml": {Data: []byte("out: '" + action + "'")},
		})
		if err != nil {
			t.Fatal(err)
		}
		chart, err := Load(files, "app")
		if err != nil {
			t.Fatal(err)
		}
		renderer, err := NewRenderer(chart, "app", "shop")
		if err != nil {
			t.Fatal(err)
		}
		rendered, err := renderer.Render(chart.Values.First())
		if err != nil {
			t.Errorf("%s: %v", action, err)
		} else if got := rendered[0].First().Text("out"); got != want {
			t.Errorf("%s: got %q, want %q", action, got, want)
		}
	}
}
