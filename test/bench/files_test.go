package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/k8s/state"
)

const dumpBytes = 180e6

func measureFiles(t *testing.T, results *table) {
	c := newCluster(*seed, labSize)
	asJSON, asYAML, count := dump(t, c)
	env := environment(t, "")
	diagnose := func(path string) cost {
		spent := threeRuns(func() cost { return runOnce(t, env, *unstickPath, "diagnose", "-f", path) })
		if want := fmt.Sprintf(" %d problems", c.shapes); !strings.Contains(oneLine(spent.output), want) {
			t.Fatalf("want%s, and got:\n%.2000s", want, spent.output)
		}
		return spent
	}

	path, size := writeFile(t, asJSON), float64(len(asJSON))/mebibyte
	spent := diagnose(path)
	skim, decode := timeDecoding(t, path, &struct{}{}), timeDecoding(t, path, &corev1.PodList{})
	results.judge("files: JSON, time", "1.5x encoding/json", spent.wall <= 1.5*skim,
		"%.2f s against %.2f s to decode nothing: %s (%.2f s into pods)", spent.wall, skim, times(spent.wall/skim), decode)
	results.judge("files: JSON, memory", "under the file's size", spent.memory < size, "%.0f MiB for %.0f MiB of %d objects", spent.memory, size, count)

	spent = diagnose(writeFile(t, asYAML))
	results.note("files: the same as YAML", "%.1f s, %.0f MiB for %d MiB", spent.wall, spent.memory, len(asYAML)/mebibyte)
}

// dump lays the cluster out as "kubectl get -o json" and "-o yaml" do. It leaves out the healthy pods that dumpBytes has no room for.
func dump(t *testing.T, c *cluster) (asJSON, asYAML []byte, count int) {
	var jsonItems, yamlItems [][]byte
	length := 0
	for _, part := range []objects{c.stuckObjects(), c.healthyObjects()} {
		for kind, object := range part {
			if kind == state.Pods && length > dumpBytes {
				continue
			}
			object.SetManagedFields(nil)
			object.SetResourceVersion("1")
			// Through a map, for kubectl's order of keys.
			var members map[string]json.RawMessage
			if err := json.Unmarshal(must(json.Marshal(object))(t), &members); err != nil {
				t.Fatal(err)
			}
			item := must(json.MarshalIndent(members, "        ", "    "))(t)
			jsonItems, length = append(jsonItems, item), length+len(item)
			yamlItems = append(yamlItems, must(yaml.Marshal([]state.Object{object}))(t))
		}
	}
	asJSON = bytes.Join([][]byte{[]byte(`{"apiVersion": "v1", "items": [`), bytes.Join(jsonItems, []byte(",\n")), []byte(`], "kind": "List"}`)}, []byte("\n"))
	asYAML = bytes.Join([][]byte{[]byte("apiVersion: v1\nitems:\n"), bytes.Join(yamlItems, nil), []byte("kind: List\n")}, nil)
	return asJSON, asYAML, len(jsonItems)
}

// timeDecoding gives the median time that the standard library takes to read the file into the target.
func timeDecoding(t *testing.T, path string, target any) float64 {
	var seconds []float64
	for range 3 {
		began := time.Now()
		if err := json.Unmarshal(must(os.ReadFile(path))(t), target); err != nil {
			t.Fatal(err)
		}
		seconds = append(seconds, time.Since(began).Seconds())
	}
	return median(seconds)
}
