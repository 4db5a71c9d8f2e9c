package tenants

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// All that the rival team writes starts with one of these. One sorts before the scenario's own names and one after,
// so that either team's pod may give a shared finding its words.
var marks = []string{"aaq", "zzq"}

var systemNamespaces = sets.New("", "kube-system", "karpenter", wellknown.PopulatorNamespace)

type object = unstructured.Unstructured

// scenario is a cluster with one team, and the saved output of cloud CLIs.
type scenario struct {
	objects []*object
	// cloud holds the documents that are no Kubernetes objects.
	cloud []any
}

func readScenario(t *testing.T, path string) scenario {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var s scenario
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(content), 4096); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return s
		} else if err != nil {
			t.Fatal(err)
		}
		if fields, _ := document.(map[string]any); fields["apiVersion"] != nil {
			s.objects = append(s.objects, &object{Object: fields})
		} else if document != nil {
			s.cloud = append(s.cloud, document)
		}
	}
}

func (s scenario) encode() []byte {
	var out bytes.Buffer
	out.WriteString("# saved\n")
	documents := slices.Clone(s.cloud)
	for _, o := range s.objects {
		documents = append(documents, o.Object)
	}
	for _, document := range documents {
		encoded, _ := json.Marshal(document) // It was decoded from YAML.
		out.WriteString("---\n" + string(encoded) + "\n")
	}
	return out.Bytes()
}

// isTeams goes by what an event is about, since one about a node lies in namespace default.
func isTeams(o *object) bool {
	if o.GetKind() == "Event" {
		namespace, _, _ := unstructured.NestedString(o.Object, "involvedObject", "namespace")
		return !systemNamespaces.Has(namespace)
	}
	return !systemNamespaces.Has(o.GetNamespace())
}

// eachField visits every field at any depth, apart from those that name what teams share.
func eachField(value any, visit func(fields map[string]any, key string)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachField(item, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !sharedFields.Has(key) {
				visit(value, key)
				eachField(value[key], visit)
			}
		}
	}
}

var sharedFields = sets.New(
	"apiVersion", "kind", "nodeName", "nodeSelector", "nodeAffinity", "storageClassName", "volumeName", "tolerations", "uri", "bucketName",
	"topologyKey", "resources", "source",
)

// rival makes another team's copy of objects.
type rival struct {
	mark  string
	words *regexp.Regexp
}

// newRival finds the words that the scenario's team chose. With keepLabels, selectors go on matching both teams' pods.
func newRival(s scenario, random *rand.Rand, keepLabels bool) rival {
	chosenFields := sets.New("name", "namespace", "generateName", "uid", "image", "claimName", "secretName", "serviceAccountName", "path")
	words := sets.New[string]()
	add := func(value any) {
		if word, _ := value.(string); word != "" {
			words.Insert(regexp.QuoteMeta(word))
		}
	}
	for _, o := range s.objects {
		if !isTeams(o) {
			continue
		}
		if o.GetKind() == "Event" {
			add(o.GetName())
			add(o.GetNamespace())
			continue
		}
		eachField(o.Object, func(fields map[string]any, key string) {
			if chosenFields.Has(key) {
				add(fields[key])
			}
			if labels, _ := fields[key].(map[string]any); !keepLabels && (key == "labels" || key == "matchLabels") {
				for _, value := range labels {
					add(value)
				}
			}
		})
	}
	words.Insert("no-such-word")
	return rival{marks[random.IntN(len(marks))], regexp.MustCompile(`(^|[\s"'/:=\[])(` + strings.Join(sets.List(words), "|") + `)\b`)}
}

func (r rival) rename(words string) string {
	return r.words.ReplaceAllString(words, "${1}"+r.mark+"$2")
}

// twin copies the object, and puts the rival's mark on every name in it, in its labels, in its selectors and in its messages.
func (r rival) twin(original *object, keepLabels bool) *object {
	twin := &object{Object: runtime.DeepCopyJSON(original.Object)}
	labelled := map[string]bool{"labels": true, "matchLabels": true}
	var kept []func()
	eachField(twin.Object, func(fields map[string]any, key string) {
		switch value := fields[key].(type) {
		case string:
			fields[key] = r.rename(value)
			if key == "message" {
				fields[key] = r.rename(value) + " " + r.mark + "secret"
			}
		case []any:
			for i := range value {
				if word, ok := value[i].(string); ok && !keepLabels {
					value[i] = r.rename(word)
				}
			}
		case map[string]any:
			if original := maps.Clone(value); keepLabels && labelled[key] {
				kept = append(kept, func() { fields[key] = original })
			}
			// A Service's selector is a plain map.
			if key == "labelSelector" || key == "selector" && twin.GetKind() != "Service" {
				others, _ := value["matchExpressions"].([]any)
				alwaysMet := map[string]any{"key": r.mark + "key", "operator": "NotIn", "values": []any{r.mark + "value"}}
				value["matchExpressions"] = append(others, alwaysMet)
			}
		}
	})
	for _, restore := range kept {
		restore()
	}
	twin.SetLabels(labelsWith(twin.GetLabels(), r.mark+"team", r.mark+"project"))
	return twin
}

func labelsWith(labels map[string]string, key, value string) map[string]string {
	with := map[string]string{key: value}
	maps.Copy(with, labels)
	return with
}

// withSharer gives the rival a twin of each of the team's objects, so that both are stuck on whatever they have in common.
func withSharer(s scenario, random *rand.Rand) scenario {
	r, planted := newRival(s, random, false), scenario{objects: slices.Clone(s.objects), cloud: s.cloud}
	for _, o := range s.objects {
		if isTeams(o) {
			planted.objects = append(planted.objects, r.twin(o, false))
		}
	}
	return planted
}

// withNeighbour hands the rival what may be in the way: running pods, their owners and PDBs, and the volumes that are taken.
func withNeighbour(s scenario, random *rand.Rand) scenario {
	r, planted := newRival(s, random, true), scenario{cloud: s.cloud}
	inUse := sets.New[string]()
	for _, o := range s.objects {
		if phase, _, _ := unstructured.NestedString(o.Object, "status", "phase"); o.GetKind() == "PersistentVolumeClaim" && phase == "Bound" {
			volume, _, _ := unstructured.NestedString(o.Object, "spec", "volumeName")
			inUse.Insert(volume)
		}
	}
	for _, original := range s.objects {
		o := &object{Object: runtime.DeepCopyJSON(original.Object)}
		applyAffinityAcrossNamespaces(o)
		phase, _, _ := unstructured.NestedString(o.Object, "status", "phase")
		isRunningPod := o.GetKind() == "Pod" && phase == "Running"
		switch {
		case o.GetKind() == "PersistentVolume":
			r.takeVolume(o, inUse.Has(o.GetName()))
		case !isTeams(o):
		case isRunningPod || o.GetKind() == "PodDisruptionBudget":
			o = r.twin(o, true)
		case o.GetKind() == "ReplicaSet" || o.GetKind() == "Deployment" || o.GetKind() == "StatefulSet":
			planted.objects = append(planted.objects, r.twin(o, true))
		}
		planted.objects = append(planted.objects, o)
	}
	return planted
}

// withMentions has each event also name the rival's, in every way that controllers do.
func withMentions(s scenario, random *rand.Rand) scenario {
	mentions := []string{
		` (pod RIVALteam/RIVALpod)`, ` pod="RIVALteam/RIVALpod"`, ` for pod "RIVALpod_RIVALteam(1234)"`, ` in namespace "RIVALteam"`,
		` User "system:serviceaccount:RIVALteam:RIVALaccount"`,
	}
	random.Shuffle(len(mentions), func(i, j int) { mentions[i], mentions[j] = mentions[j], mentions[i] })
	mention := strings.ReplaceAll(strings.Join(mentions, ""), "RIVAL", marks[random.IntN(len(marks))])
	for _, o := range s.objects {
		if message, _ := o.Object["message"].(string); o.GetKind() == "Event" {
			o.Object["message"] = message + mention
		}
	}
	return s
}

// takeVolume binds a volume that is already taken to a PVC of the rival's, unless the team's own pod is using it.
func (r rival) takeVolume(volume *object, inUse bool) {
	holder, found, _ := unstructured.NestedMap(volume.Object, "spec", "claimRef")
	if !found || inUse {
		return
	}
	for _, key := range []string{"namespace", "name"} {
		word, _ := holder[key].(string)
		holder[key] = r.mark + word
	}
	_ = unstructured.SetNestedMap(volume.Object, holder, "spec", "claimRef") // The field was just read.
}

func applyAffinityAcrossNamespaces(o *object) {
	eachField(o.Object, func(fields map[string]any, key string) {
		if key == "labelSelector" && fields["maxSkew"] == nil {
			delete(fields, "namespaces")
			fields["namespaceSelector"] = map[string]any{}
		}
	})
}
