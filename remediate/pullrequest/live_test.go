package pullrequest

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/unstick-bot/unstick/diagnose/manifest"
)

func TestALiveValueIsComparedAsTheAPIServerWritesIt(t *testing.T) {
	var object map[string]any
	const live = `{replicas: 3, memory: 1Gi, surge: 25%, tag: "3", zones: [b, a], ports: [{port: 80, targetPort: http}, {port: 443}]}`
	if err := yaml.Unmarshal([]byte(live), &object); err != nil {
		t.Fatal(err)
	}
	field, port := manifest.Field, manifest.Field("ports").Item
	for name, test := range map[string]struct {
		path  manifest.Path
		value manifest.Value
		has   bool
	}{
		"the same number":            {field("replicas"), manifest.Value{Literal: "3"}, true},
		"another number":             {field("replicas"), manifest.Value{Literal: "4"}, false},
		"a number is not a string":   {field("replicas"), manifest.Value{Text: "3"}, false},
		"a quantity in other units":  {field("memory"), manifest.Value{Literal: "1024Mi"}, true},
		"a percentage":               {field("surge"), manifest.Value{Text: "25%"}, true},
		"a list in another order":    {field("zones"), manifest.Value{List: []string{"a", "b"}}, true},
		"a list that lacks one":      {field("zones"), manifest.Value{List: []string{"a", "b", "c"}}, false},
		"a list is not a string":     {field("zones"), manifest.Value{Text: "a"}, false},
		"an element found by number": {port("port", "80").Field("targetPort"), manifest.Value{Text: "http"}, true},
		"another element's field":    {port("port", "443").Field("targetPort"), manifest.Value{Text: "http"}, false},
		"a key that was removed":     {field("labels").Key("app"), manifest.Value{}, true},
		"a key that is still there":  {field("tag"), manifest.Value{}, false},
		"false, which is left out":   {field("paused"), manifest.Value{Literal: "false"}, true},
		"a number that is missing":   {field("missing"), manifest.Value{Literal: "1"}, false},
	} {
		if got := hasValue(liveValue(object, test.path), test.value); got != test.has {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
