//go:build long

package layouts

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/lab"
)

// checkout deploys a version of a repository, on paper. It passes kustomize and Helm what Flux and Argo CD would.
// It shares no code with the product.
type checkout struct {
	*testing.T
	dir string
	// objects are by environment, and then by KIND NAMESPACE/NAME. A release is an environment below the one that holds it.
	objects map[string]map[string]object
}

const own = "own"

// deploy renders the target's environment under the name own, and all others.
func deploy(t *testing.T, l *layout, dir string, withOthers bool) *checkout {
	c := &checkout{t, dir, map[string]map[string]object{}}
	var ownDir string
	switch {
	case l.Mapping != nil:
		ownDir = l.Mapping.Path
		c.deployMapping(own, *l.Mapping, l.patch.Namespace)
	case l.Argo != nil:
		ownDir = text(l.Argo, "path")
		c.deployObject(own, l.application("REPO"), nil)
	default:
		ownDir = path.Clean(text(l.Flux, "path"))
		c.deployObject(own, l.kustomization(), nil)
	}
	if !withOthers {
		return c
	}
	for i, other := range l.Others {
		c.deployMapping(fmt.Sprint("other ", i), other, "other")
	}
	for _, dir := range topKustomizations(t, l.files) {
		if !strings.HasPrefix(dir+"/", ownDir+"/") {
			c.add(dir, c.kustomize(dir, true, nil), "")
		}
	}
	return c
}

func topKustomizations(t *testing.T, files map[string]string) []string {
	var dirs, included []string
	for name, content := range files {
		var k struct {
			Kind             string
			Resources, Bases []string
		}
		if path.Base(name) == "kustomization.yaml" {
			check(t, yaml.Unmarshal([]byte(content), &k))
			for _, resource := range slices.Concat(k.Resources, k.Bases) {
				included = append(included, path.Join(path.Dir(name), resource))
			}
			if k.Kind != "Component" {
				dirs = append(dirs, path.Dir(name))
			}
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return slices.Contains(included, dir) })
}

func text(o object, keys ...string) string {
	value, _, _ := unstructured.NestedString(o, keys...)
	return value
}

func nested[T any](o object, keys ...string) T {
	value, _, _ := unstructured.NestedFieldNoCopy(o, keys...)
	typed, _ := value.(T)
	return typed
}

func (c *checkout) deployMapping(environment string, mapping pullrequest.Mapping, namespace string) {
	switch {
	case mapping.Terraform:
		c.objects[environment] = resources(c.T, filepath.Join(c.dir, mapping.Path))
	case mapping.Helm != nil:
		var arguments []string
		for _, file := range mapping.Helm.ValuesFiles {
			arguments = append(arguments, "-f", file)
		}
		c.add(environment, c.helm(mapping.Helm.Release, namespace, cmp.Or(mapping.Helm.Chart, c.remote("gateway")), arguments), namespace)
	default:
		c.add(environment, c.kustomize(mapping.Path, true, nil), namespace)
	}
}

// add records an environment's objects, and deploys the releases among them.
func (c *checkout) add(environment string, objects []object, namespace string) {
	byName := map[string]object{}
	for _, o := range objects {
		name := path.Join(cmp.Or(text(o, "metadata", "namespace"), namespace), text(o, "metadata", "name"))
		if text(o, "kind") == "NodePool" {
			name = path.Base(name)
		}
		byName[text(o, "kind")+" "+name] = o
	}
	c.objects[environment] = byName
	for _, o := range objects {
		c.deployObject(environment+" > "+text(o, "metadata", "name"), o, objects)
	}
}

func (c *checkout) deployObject(environment string, o object, beside []object) {
	switch spec := nested[object](o, "spec"); text(o, "kind") {
	case "Kustomization":
		overrides := object{"namespace": spec["targetNamespace"], "images": spec["images"], "patches": spec["patches"]}
		c.add(environment, c.kustomize(text(spec, "path"), true, overrides), "")
	case "HelmRelease":
		c.add(environment, c.helmRelease(o, beside), text(o, "metadata", "namespace"))
	case "Application":
		source, namespace := nested[object](spec, "source"), text(spec, "destination", "namespace")
		if sources := nested[[]any](spec, "sources"); len(sources) > 0 {
			source = sources[0].(object)
		}
		if _, err := os.Stat(filepath.Join(c.dir, text(source, "path"), "Chart.yaml")); err == nil || source["chart"] != nil {
			c.add(environment, c.argoHelm(text(o, "metadata", "name"), namespace, source), namespace)
		} else {
			c.add(environment, c.kustomize(text(source, "path"), nested[bool](source, "directory", "recurse"), nil), namespace)
		}
	}
}

func (c *checkout) helmRelease(release object, beside []object) []object {
	spec := nested[object](release, "spec")
	chart := text(spec, "chart", "spec", "chart")
	if text(spec, "chart", "spec", "sourceRef", "kind") != "GitRepository" {
		chart = c.remote(chart)
	}
	var arguments []string
	for _, file := range nested[[]any](spec, "chart", "spec", "valuesFiles") {
		arguments = append(arguments, "-f", file.(string))
	}
	for _, from := range nested[[]any](spec, "valuesFrom") {
		for _, holder := range beside {
			if text(holder, "kind") == "ConfigMap" && text(holder, "metadata", "name") == text(from.(object), "name") {
				arguments = append(arguments, "-f", c.save("values.yaml", text(holder, "data", "values.yaml")))
			}
		}
	}
	arguments = append(arguments, "-f", c.save("values.yaml", nested[object](spec, "values")))
	return c.helm(text(release, "metadata", "name"), text(release, "metadata", "namespace"), chart, arguments)
}

func (c *checkout) argoHelm(name, namespace string, source object) []object {
	chart, options := text(source, "path"), nested[object](source, "helm")
	if chart == "" {
		chart = c.remote(text(source, "chart"))
	}
	var arguments []string
	for _, file := range nested[[]any](options, "valueFiles") {
		if fromRoot, isRef := strings.CutPrefix(file.(string), "$values/"); isRef {
			arguments = append(arguments, "-f", fromRoot)
		} else {
			arguments = append(arguments, "-f", path.Join(chart, file.(string)))
		}
	}
	if values := cmp.Or(options["valuesObject"], options["values"]); values != nil {
		arguments = append(arguments, "-f", c.save("values.yaml", values))
	}
	for _, parameter := range nested[[]any](options, "parameters") {
		arguments = append(arguments, "--set", text(parameter.(object), "name")+"="+text(parameter.(object), "value"))
	}
	return c.helm(cmp.Or(text(options, "releaseName"), name), namespace, chart, arguments)
}

// remote unpacks a chart that the repository does not have.
func (c *checkout) remote(chart string) string {
	dir := c.TempDir()
	for _, file := range readArchive(c, "testdata/common/remote-charts.txtar").Files {
		check(c, os.MkdirAll(filepath.Dir(filepath.Join(dir, file.Name)), 0o700))
		check(c, os.WriteFile(filepath.Join(dir, file.Name), file.Data, 0o600))
	}
	return filepath.Join(dir, chart)
}

// helm first puts a wrapping chart's dependency in place, as helm dependency build would.
func (c *checkout) helm(release, namespace, chart string, arguments []string) []object {
	metadata, _ := os.ReadFile(filepath.Join(c.dir, chart, "Chart.yaml"))
	vendored := filepath.Join(c.dir, chart, "charts", "gateway")
	if _, err := os.Stat(vendored); err != nil && bytes.Contains(metadata, []byte("- name: gateway")) {
		check(c, os.CopyFS(vendored, os.DirFS(c.remote("gateway"))))
	}
	if !filepath.IsAbs(chart) {
		chart = filepath.Join(c.dir, chart)
	}
	return c.run("helm", append([]string{"template", release, chart, "--namespace", namespace}, arguments...)...)
}

// kustomize builds a directory's kustomization, or one that lists the directory's files.
func (c *checkout) kustomize(dir string, recurse bool, overrides object) []object {
	wrapper, root := c.TempDir(), filepath.Join(c.dir, dir)
	var resources []string
	check(c, filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(wrapper, name)
		_, noKustomization := os.Stat(filepath.Join(name, "kustomization.yaml"))
		switch {
		case err != nil:
		case entry.IsDir() && name != root && !recurse:
			return fs.SkipDir
		case noKustomization == nil:
			resources = append(resources, relative)
			return fs.SkipDir
		case slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
			resources = append(resources, relative)
		}
		return err
	}))
	k := object{"resources": resources}
	maps.Copy(k, overrides)
	content, err := yaml.Marshal(k)
	check(c, errors.Join(err, os.WriteFile(filepath.Join(wrapper, "kustomization.yaml"), content, 0o600)))
	return c.run("kustomize", "build", "--load-restrictor=LoadRestrictionsNone", wrapper)
}

func (c *checkout) save(name string, content any) string {
	written, isText := content.(string)
	if !isText {
		marshaled, err := yaml.Marshal(content)
		check(c, err)
		written = string(marshaled)
	}
	name = filepath.Join(c.TempDir(), name)
	check(c, os.WriteFile(name, []byte(written), 0o600))
	return name
}

func (c *checkout) run(program string, arguments ...string) (objects []object) {
	command := exec.CommandContext(c.Context(), lab.Program(c, program), arguments...)
	var complaints strings.Builder
	command.Dir, command.Stderr, command.Env = c.dir, &complaints, []string{"HOME=" + c.TempDir()}
	output, err := command.Output()
	if err != nil {
		c.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
	for decoder := kubeyaml.NewYAMLOrJSONDecoder(bytes.NewReader(output), 4096); ; {
		var o object
		if err := decoder.Decode(&o); errors.Is(err, io.EOF) {
			return objects
		} else if check(c, err); o != nil {
			objects = append(objects, o)
		}
	}
}
