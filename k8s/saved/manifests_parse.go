package saved

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	yamltree "go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

type manifestReader struct {
	set       unapplied.Set
	kinds     map[schema.GroupKind][]*state.Kind
	allowance int64
	count     int
	// file names the one that is being read.
	file string
}

// manifestText is one YAML or JSON document.
type manifestText struct {
	text []byte
	// at is where the text begins.
	at unapplied.Position
	// tree is parsed only to find a line.
	tree *yamltree.Node
}

func (r *manifestReader) readText(text []byte) error {
	if values := r.splitJSON(text); values != nil {
		for _, value := range values {
			if err := r.add(value, "", value.text, metav1.TypeMeta{}); err != nil {
				return err
			}
		}
		return nil
	}
	for _, document := range r.splitYAML(text) {
		converted, err := document.convert()
		if err == nil && string(converted) != "null" {
			err = r.add(document, "", converted, metav1.TypeMeta{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// splitJSON returns nil unless the text is JSON values, one after another.
func (r *manifestReader) splitJSON(text []byte) (values []*manifestText) {
	decoder, line, counted := decoderOf(text), 1, 0
	for decoder.PeekKind() == '{' || decoder.PeekKind() == '[' {
		value, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		start := end - len(value)
		line, counted = line+bytes.Count(text[counted:start], lineBreak), start
		values = append(values, &manifestText{text: text[start:end], at: unapplied.Position{File: r.file, Line: line}})
	}
	if _, err := decoder.ReadToken(); !isEOF(err) {
		return nil
	}
	return values
}

// splitYAML starts each document at its first line that is no comment.
func (r *manifestReader) splitYAML(text []byte) (documents []*manifestText) {
	var current *manifestText
	var template string
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if startsWithWord(line, []byte("---")) || startsWithWord(line, []byte("...")) {
			current, template, line = nil, "", line[len("---"):]
		}
		if source, found := bytes.CutPrefix(line, []byte("# Source: ")); found && current == nil {
			template = string(bytes.TrimSpace(source))
		}
		if current == nil && !isBlank(line) && line[0] != '%' {
			current = &manifestText{at: unapplied.Position{File: r.file, Line: number, Template: template}}
			documents = append(documents, current)
		}
		if current != nil {
			current.text = append(current.text, line...)
		}
	}
	return documents
}

// templateAction is Go's or Jinja's, where YAML expects a key or a value. Inside quotes and blocks, as in an alert's text, it is data.
var templateAction = regexp.MustCompile(`^\s*(- )*([^\s"'#{][^"'#{]*)?\{[{%]`)

// convert uses kubectl's converter, so that yes, 0644 and repeated keys mean what they will mean there.
func (m *manifestText) convert() ([]byte, error) {
	if mayHoldAnchor(m.text) {
		if allowance := 10*len(m.text) + maxAliasGrowth; !expandsWithin(m.root(), &allowance, 0) {
			return nil, m.errorAt(1, "its YAML aliases expand to too much text")
		}
	}
	if line := m.secondObject(); line > 0 {
		return nil, m.errorAt(line, "a second object begins with no --- before it, so the first would be lost")
	}
	converted, err := toJSON(m.text)
	// Nothing can follow a mapping that starts in the first column, which spares most documents a second parse.
	if err == nil && (converted[0] == '{' && isWordPart(m.text[0]) || !hasTrailingText(m.text)) {
		return converted, nil
	}
	line := 1
	if err != nil {
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line) // Some errors have no line.
	}
	if action := m.templateLine(line); action > 0 {
		return nil, m.errorAt(action, unrendered)
	}
	return nil, m.errorAt(line, "it is not valid YAML or JSON, at or just after this line")
}

// secondObject returns the line of a second apiVersion in the first column, or 0.
func (m *manifestText) secondObject() int {
	number, seen := 0, false
	for line := range bytes.Lines(m.text) {
		if number++; bytes.HasPrefix(line, []byte("apiVersion:")) {
			if seen {
				return number
			}
			seen = true
		}
	}
	return 0
}

const unrendered = "this is a template that has not been rendered; check what helm template, kustomize build or envsubst makes of it"

// placeholder is a field that parses although it is unrendered, and that can never hold braces.
var placeholder = regexp.MustCompile(`^/(metadata/(name|namespace)|.*[cC]ontainers/\d+/image)$`)

// placeholderIn returns the path of a name or image that still holds an action or a variable, or "".
func placeholderIn(value jsontext.Value) jsontext.Pointer {
	isUnrendered := func(text []byte) bool {
		return bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("${"))
	}
	if !isUnrendered(value) {
		return ""
	}
	for decoder := decoderOf(value); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return ""
		}
		if token.Kind() == '"' && isUnrendered([]byte(token.String())) && placeholder.MatchString(string(decoder.StackPointer())) {
			return decoder.StackPointer()
		}
	}
}

// templateLine returns the line of the first action that is on or next to the line of a syntax error, or 0.
// An error with no line comes from an action that was parsed as a key.
func (m *manifestText) templateLine(errorLine int) int {
	number := 0
	for line := range bytes.Lines(m.text) {
		if number++; templateAction.Match(line) && (errorLine == 1 || number <= errorLine+1) {
			return number
		}
	}
	return 0
}

func (m *manifestText) root() *yamltree.Node {
	if m.tree == nil {
		var document yamltree.Node
		if m.tree = (&yamltree.Node{Line: 1}); yamltree.Unmarshal(m.text, &document) == nil && len(document.Content) > 0 {
			m.tree = document.Content[0]
		}
	}
	return m.tree
}

// lineOf returns the line of a value within the document, or of the nearest one around it.
func (m *manifestText) lineOf(path jsontext.Pointer) int {
	if path == "" {
		return 1
	}
	node, line := m.root(), 1
	for token := range path.Tokens() {
		var next *yamltree.Node
		if i, err := strconv.Atoi(token); err == nil && node.Kind == yamltree.SequenceNode && i >= 0 && i < len(node.Content) {
			next, line = node.Content[i], node.Content[i].Line
		}
		for i := 0; node.Kind == yamltree.MappingNode && i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == token {
				next, line = node.Content[i+1], node.Content[i].Line
			}
		}
		if node = next; node == nil {
			break
		}
	}
	return line
}

func (m *manifestText) position(line int) unapplied.Position {
	at := m.at
	at.Line += line - 1
	return at
}

// errorAt must be given no value from the input, which may be a Secret's.
func (m *manifestText) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", m.position(line), fmt.Sprintf(format, args...))
}

// add takes the value at the path, which is an object or a list of them. Those in a typed list may leave out their type.
func (r *manifestReader) add(in *manifestText, path jsontext.Pointer, value jsontext.Value, implied metav1.TypeMeta) error {
	var head struct {
		metav1.TypeMeta `json:",inline"`
		Items           jsontext.Value `json:"items"`
	}
	if value.Kind() == '[' {
		return r.addItems(in, path, value, implied)
	}
	if json.Unmarshal(value, &head, lenient) != nil || !isTyped(head.TypeMeta) && !isTyped(implied) {
		if action := in.templateLine(1); action > 0 {
			return in.errorAt(action, unrendered)
		}
		return in.errorAt(in.lineOf(path), "this is no Kubernetes object: it needs an apiVersion and a kind")
	}
	if !isTyped(head.TypeMeta) {
		head.TypeMeta = implied
	}
	if kind, isList := strings.CutSuffix(head.Kind, "List"); isList && (kind == "" || head.Items.Kind() == '[') {
		return r.addItems(in, path.AppendToken("items"), head.Items, metav1.TypeMeta{APIVersion: head.APIVersion, Kind: kind})
	}
	if r.count++; r.count > MaxManifests {
		return in.errorAt(1, "there are over %d objects; check them in parts", MaxManifests)
	}
	return r.addObject(in, path, value, head.TypeMeta)
}

func (r *manifestReader) addItems(in *manifestText, path jsontext.Pointer, array jsontext.Value, implied metav1.TypeMeta) error {
	var items []jsontext.Value
	if len(array) > 0 && json.Unmarshal(array, &items, lenient) != nil || strings.Count(string(path), "/") > 2*maxNesting {
		return in.errorAt(in.lineOf(path), "this is no list of Kubernetes objects")
	}
	for i, item := range items {
		if item.Kind() == 'n' {
			continue
		}
		if err := r.add(in, path.AppendToken(strconv.Itoa(i)), item, implied); err != nil {
			return err
		}
	}
	return nil
}

func (r *manifestReader) addObject(in *manifestText, path jsontext.Pointer, value jsontext.Value, meta metav1.TypeMeta) error {
	groupKind := meta.GroupVersionKind().GroupKind()
	object := unapplied.Object{Position: in.position(in.lineOf(path))}
	if field := placeholderIn(value); field != "" {
		return in.errorAt(in.lineOf(path+field), unrendered)
	}
	var err error
	switch kinds := r.kinds[groupKind]; {
	case groupKind.Group == "kustomize.config.k8s.io":
		return fmt.Errorf("%s: %w", object.Position, errKustomization)
	case groupKind == schema.GroupKind{Kind: unapplied.SecretKind}:
		object.Object, object.Keys, err = decodeKeys(value, &corev1.Secret{})
	case len(kinds) == 0:
		if meant := meantKind(groupKind); meant != nil {
			return in.errorAt(in.lineOf(path), "the API server has no such kind; write apiVersion: %s and kind: %s", meant.GroupVersion, meant.Name)
		}
		r.set.Unknown[groupKind.String()]++
		return nil
	case kinds[0] == state.ConfigMaps:
		object.Kind = state.ConfigMaps
		object.Object, object.Keys, err = decodeKeys(value, &corev1.ConfigMap{})
	default:
		object.Kind = kinds[0]
		object.Object, object.StrayField, err = decodeManifest(object.Kind, meta, value)
	}
	if err != nil {
		if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
			path += semantic.JSONPointer
		}
		return in.errorAt(in.lineOf(path), "%s", describeDecodeError(describe(meta, value), err))
	}
	bound.Object(object.Object)
	r.set.Objects = append(r.set.Objects, object)
	return nil
}

// meantKind finds the built-in kind behind a slip such as "app/v1" or "deployment". A custom resource's group has a dot.
func meantKind(given schema.GroupKind) *state.Kind {
	for _, kind := range state.Kinds {
		if !kind.Custom && !strings.Contains(given.Group, ".") && strings.EqualFold(strings.Trim(given.Kind, " ."), kind.Name) {
			return kind
		}
	}
	return nil
}

// decodeManifest also finds a field that would be dropped, as one is that has the wrong spelling or indentation.
func decodeManifest(kind *state.Kind, meta metav1.TypeMeta, value jsontext.Value) (object state.Object, strayField string, err error) {
	strict := !kind.Custom && meta.APIVersion == kind.GroupVersion.String()
	object = kind.New()
	err = json.Unmarshal(value, object, withoutManagedFields, json.RejectUnknownMembers(strict))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
		object, strayField = kind.New(), string(semantic.JSONPointer)
		err = json.Unmarshal(value, object, withoutManagedFields)
	}
	object.GetObjectKind().SetGroupVersionKind(meta.GroupVersionKind())
	return object, strayField, err
}

// discarded is a value that is not kept.
type discarded struct{}

func (*discarded) UnmarshalJSON([]byte) error { return nil }

// decodeKeys reads a ConfigMap or Secret without its values. Of the annotations, which may repeat them, it keeps those of hooks.
func decodeKeys(value jsontext.Value, into state.Object) (state.Object, []string, error) {
	var fields struct {
		Metadata   metav1.ObjectMeta    `json:"metadata"`
		Data       map[string]discarded `json:"data"`
		StringData map[string]discarded `json:"stringData"`
		BinaryData map[string]discarded `json:"binaryData"`
	}
	err := json.Unmarshal(value, &fields, withoutManagedFields)
	meta := &fields.Metadata
	maps.DeleteFunc(meta.Annotations, func(key, _ string) bool { return !strings.HasSuffix(key, "/hook") })
	into.SetName(meta.Name)
	into.SetGenerateName(meta.GenerateName)
	into.SetNamespace(meta.Namespace)
	into.SetLabels(meta.Labels)
	into.SetAnnotations(meta.Annotations)
	var keys []string
	for _, data := range []map[string]discarded{fields.Data, fields.StringData, fields.BinaryData} {
		keys = slices.AppendSeq(keys, maps.Keys(data))
	}
	slices.Sort(keys)
	return into, keys, err
}
