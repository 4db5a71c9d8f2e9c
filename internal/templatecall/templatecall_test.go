package templatecall

import (
	"errors"
	"strings"
	"testing"
	standard "text/template"
	"time"

	template "github.com/DataDog/datadog-agent/pkg/template/text"
)

type files map[string]string

func (f files) Get(name string) (string, error) {
	if content, has := f[name]; has {
		return content, nil
	}
	return "", errors.New("no such file")
}

func (f files) All() files { return f }

type version struct{ Year int }

func (v *version) Next() version { return version{v.Year + 1} }
func (v version) Unix() string   { return "a version's" }

func TestARewrittenTemplateDoesWhatTextTemplateDoes(t *testing.T) {
	methods := Methods{
		"Get": {files.Get}, "All": {files.All}, "Next": {(*version).Next}, "Unix": {time.Time.Unix, (*version).Unix},
		"Year": {time.Time.Year}, "UTC": {time.Time.UTC}, "Add": {time.Time.Add}, "Sub": {time.Time.Sub}, "Format": {time.Time.Format},
	}
	functions := map[string]any{"now": func() time.Time { return time.Unix(1e9, 0) }}
	data := map[string]any{
		"Files": files{"a": "b", "b": "c", "All": "a key"}, "Version": &version{2026}, "Times": []any{time.Unix(1, 0), time.Unix(2, 0)},
		"Values": map[string]any{"Year": 7, "Format": map[string]any{"Get": "deep"}, "null": nil, "text": "x"},
	}
	for action, valid := range map[string]bool{
		`{{ .Files.Get "a" }} {{ $.Files.Get "a" }} {{ (.Files).Get "a" }} {{ "a" | .Files.Get | .Files.Get }}`:  true,
		`{{ .Files.Get (.Files.Get "a") }} {{ .Files.All.All.Get "b" }} {{ .Files.All.a }} {{ len .Files.All }}`: true,
		`{{ with .Files }}{{ .Get "a" }}{{ end }} {{ $f := .Files }}{{ $f.Get "a" }}{{ $f = $f.All }}{{ $f.b }}`: true,
		`{{ range $k, $v := .Files.All }}{{ $k }}{{ end }} {{ range .Times }}{{ .Unix }}{{ end }}`:               true,
		`{{ if not now.Unix }}a{{ else if eq now.UTC.Year 2001 }}{{ now.Unix }}{{ else }}c{{ end }}`:             true,
		`{{ define "t" }}{{ .Year }}{{ end }}{{ template "t" now.UTC }} {{ template "t" }}`:                      true,
		`{{ (now.Add 1000000000).Unix }} {{ now.Sub (now.Add -5) }} {{ now.UTC.Format "2006" | printf "%q" }}`:   true,
		`{{ .Version.Year }} {{ .Version.Next.Year }} {{ .Version.Next.Unix }} {{ .Version.Unix }}`:              true,
		`{{ .Values.Year }} {{ .Values.Format.Get }} {{ .Values.Unix }} {{ printf "%v" .Values.Unix }}`:          true,
		`{{ (.Values.absent).Year }} {{ (.Values.null).Format.Get }} {{ (.Values.absent).Get "a" }}`:             true,
		`{{ and false (.Files.Get "absent") }} {{ or 1 .Values.null.Year }}`:                                     true,

		`{{ .Files.Get "absent" }}`: false, `{{ .Files.Get }}`: false, `{{ .Files.Get 1 }}`: false, `{{ .Files.Get "a" "b" }}`: false,
		`{{ .Files.Get .Values.null }}`: false, `{{ .Values.Year 1 }}`: false, `{{ 1 | .Values.Year }}`: false, `{{ .Values.text.Year }}`: false,
		`{{ .Values.absent.Year }}`: false, `{{ .Values.null.Year }}`: false, `{{ .Values.null.Get "a" }}`: false, `{{ now.Get }}`: false,
	} {
		source := "first line\n" + action
		var want, got strings.Builder
		wantErr := standard.Must(standard.New("file").Option("missingkey=zero").Funcs(functions).Parse(source)).Execute(&want, data)
		ours := template.Must(template.New("file").Option("missingkey=zero").Funcs(functions).Funcs(methods.Functions()).Parse(source))
		for _, each := range ours.Templates() {
			methods.Rewrite(each.Tree)
		}
		err := ours.Execute(&got, data)
		if got.String() != want.String() || (err == nil) != valid || (wantErr == nil) != valid {
			t.Errorf("%s:\ngot  %q, %v\nwant %q, %v", action, &got, err, &want, wantErr)
		}
		if err != nil && !strings.HasPrefix(err.Error(), "template: file:2:") {
			t.Errorf("%s: the error does not give the line: %v", action, err)
		}
	}
}
