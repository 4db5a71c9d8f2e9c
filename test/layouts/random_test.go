//go:build long

package layouts

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
)

var randomCases = flag.Int("random", 8, "how many kustomize layouts to generate")

// Each generated layout sets one value in several places, always to the same, so only their order says which one counts.
func TestGeneratedOverlaysGetNoWrongEdit(t *testing.T) {
	var opened, declined atomic.Int32
	t.Cleanup(func() {
		if t.Logf("%d generated: %d opened, %d declined", *randomCases, opened.Load(), declined.Load()); opened.Load() == 0 {
			t.Error("none was opened")
		}
	})
	for seed := range *randomCases {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			l := generate(t, rand.New(rand.NewPCG(uint64(seed), 0)))
			if _, refusal := l.run(t); refusal == nil {
				opened.Add(1)
			} else {
				t.Log(refusal.Reason)
				declined.Add(1)
			}
		})
	}
}

type generator struct {
	*testing.T
	*rand.Rand
	files map[string]string
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func generate(t *testing.T, random *rand.Rand) *layout {
	g := generator{t, random, map[string]string{}}
	for _, name := range []string{"web", "worker"} {
		g.save("base/"+name+".yaml", workload(name, object{"replicas": 2, "template": pod(container(name), container("proxy"))}))
	}
	g.kustomization("base", object{"resources": []string{"web.yaml", "worker.yaml"}})
	g.kustomization("extra", object{"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"})
	prefix := pick(g, "", "", "eu-")
	g.kustomization("region", object{"resources": []string{"../base"}, "namePrefix": prefix})
	for _, dir := range []string{"overlays/prod", "overlays/staging"} {
		k := object{"resources": []string{"../../region"}, "namespace": "shop", "components": pick(g, nil, []string{"../../extra"})}
		g.kustomization(dir, k)
	}
	edit := pick(g,
		manifest.Edit{Path: parsePath("spec.replicas"), Before: manifest.Value{Literal: "2"}, After: manifest.Value{Literal: "3"}},
		manifest.Edit{Path: parsePath(webContainer + ".image"), Before: manifest.Value{Text: "web:v2"}, After: manifest.Value{Text: "web:v1"}},
		manifest.Edit{Path: parsePath(webContainer + ".resources.limits.cpu"), Before: manifest.Value{Literal: "2"}, After: manifest.Value{Literal: "3"}},
	)
	patch := manifest.Patch{Target: state.Deployments.Ref("shop", prefix+"web"), Namespace: "shop", Edits: []manifest.Edit{edit}}
	return &layout{Flux: object{"path": "overlays/prod"}, files: g.files, patch: patch}
}

const webContainer = "spec.template.spec.containers[name=web]"

func workload(name string, spec object) object {
	return object{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": object{"name": name, "labels": object{"app": name}}, "spec": spec}
}

func pod(containers ...object) object { return object{"spec": object{"containers": containers}} }

func container(name string) object {
	return object{"name": name, "image": name + ":v2", "resources": object{"limits": object{"cpu": 2}}}
}

func (g generator) save(name string, content any) {
	text, err := yaml.Marshal(content)
	check(g, err)
	g.files[name] = string(text)
}

// kustomization adds up to four ways of setting a value.
func (g generator) kustomization(dir string, k object) {
	add := func(key string, entry any) { k[key] = append(nested[[]any](k, key), entry) }
	k["commonAnnotations"] = object{strings.ReplaceAll(dir, "/", "-"): "seen"}
	for i := range g.IntN(5) {
		name, file := pick(g, "web", "web", "web", "worker"), fmt.Sprintf("patch-%d.yaml", i)
		target := pick(g, object{"kind": "Deployment", "name": name}, object{"name": ".*" + name}, object{"labelSelector": "app=" + name})
		merge := workload(name, pick(g,
			object{"replicas": 2}, object{"template": pod(container(name))}, object{"template": pod(container("proxy"))},
			object{"template": pod(container("proxy"), container(name))},
		))
		operations := []object{pick(g,
			object{"op": "replace", "path": "/spec/replicas", "value": 2},
			object{"op": "replace", "path": fmt.Sprintf("/spec/template/spec/containers/%d/resources/limits/cpu", g.IntN(2)), "value": 2},
		)}
		g.save(path.Join(dir, file), pick[any](g, merge, operations))
		text := g.files[path.Join(dir, file)]
		switch isMerge := !strings.HasPrefix(text, "-"); {
		case g.IntN(4) == 0 && k["replicas"] == nil:
			add("replicas", object{"name": name, "count": 2})
		case g.IntN(4) == 0:
			add("images", pick(g, object{"name": name, "newTag": "v2"}, object{"name": name, "newName": name}))
		case g.IntN(3) == 0 && isMerge:
			add("patchesStrategicMerge", file)
		case g.IntN(3) == 0 && !isMerge:
			add("patchesJson6902", object{"path": file, "target": object{"group": "apps", "version": "v1", "kind": "Deployment", "name": name}})
		case g.IntN(2) == 0 && isMerge:
			add("patches", pick(g, object{"path": file}, object{"patch": text}))
		default:
			add("patches", pick(g, object{"path": file, "target": target}, object{"patch": text, "target": target}))
		}
	}
	g.save(path.Join(dir, "kustomization.yaml"), k)
}
