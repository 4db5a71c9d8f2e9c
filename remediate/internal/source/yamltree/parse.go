package yamltree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

const (
	// maxValues counts a value once for each alias to it, which stops a small file from expanding to a huge tree.
	maxValues = 500_000
	// A long string counts as one value for each this many bytes.
	bytesInValue = 64
	maxDepth     = 200
	maxKeys      = 2000
)

// File is a text of YAML or JSON documents.
type File struct {
	// Name is the path in the repository, or else says in words where the text is from.
	Name string
	Text string
	// Documents leaves out those that are empty.
	Documents []*Node
	// Host is the string that holds the text, where that is YAML inside YAML.
	Host *Node
	// Live is set where the text is from the cluster, and so cannot be changed by a commit.
	Live bool

	roots []*yaml.Node
}

var lineInError = regexp.MustCompile(`line \d+`)

// Parse reads a text. An error is a *repo.Declined.
func Parse(name, text string) (*File, error) {
	file := &File{Name: name, Text: text}
	reader := reader{file: file, anchored: map[*yaml.Node]sized{}}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return file, nil
		} else if err != nil {
			// The parser's own message can quote the file.
			return nil, repo.Decline("%s is not valid YAML.", strings.TrimSuffix(name+", "+lineInError.FindString(err.Error()), ", "))
		}
		root, err := reader.read(document.Content[0], 0)
		if err != nil {
			return nil, repo.Decline("%s %v.", name, err)
		}
		file.roots = append(file.roots, document.Content[0])
		if root.IsSet() {
			file.Documents = append(file.Documents, root)
		}
	}
}

// ParseInside reads the YAML that a string holds, such as an inline patch.
func ParseInside(host *Node) (*File, error) {
	name := "an inline text"
	if host.File != nil {
		name = host.File.Name
	}
	file, err := Parse(name, host.Value)
	if err != nil {
		return nil, repo.Decline("The YAML inside the string at %s is not valid.", host.Place())
	}
	file.Host = host
	return file, nil
}

// FromCluster converts a live object. name says what it is.
func FromCluster(name string, object map[string]any) (*Node, error) {
	text, err := yaml.Marshal(object)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	file, err := Parse(name, string(text))
	if err != nil {
		return nil, err
	}
	file.Live = true
	return file.First(), nil
}

// WholeFile returns a file's content as one string, as a generated ConfigMap holds it.
func WholeFile(name, text string) *Node {
	return &Node{Kind: String, Value: text, File: &File{Name: name, Text: text}}
}

// First returns the first document, or nil.
func (f *File) First() *Node {
	if len(f.Documents) == 0 {
		return nil
	}
	return f.Documents[0]
}

func (f *File) isJSON() bool { return json.Valid([]byte(strings.TrimPrefix(f.Text, byteOrderMark))) }

// Place names the file and line where the value was written.
func (n *Node) Place() string {
	switch {
	case n.File == nil:
		return "a computed value"
	case n.syntax == nil || n.File.Live:
		return n.File.Name
	case n.File.Host != nil && (n.File.Host.syntax == nil || n.File.Host.File.Live):
		return n.File.Name
	case n.File.Host != nil:
		return fmt.Sprintf("%s:%d", n.File.Name, n.File.Host.syntax.Line+n.syntax.Line)
	}
	return fmt.Sprintf("%s:%d", n.File.Name, n.syntax.Line)
}

// Comment returns the comment at the end of a scalar's line.
func (n *Node) Comment() string {
	if n.syntax == nil {
		return ""
	}
	return n.syntax.LineComment
}

var errTooLarge = errors.New("has more values, or nests them deeper, than Unstick reads")

type reader struct {
	file     *File
	anchored map[*yaml.Node]sized
	values   int
}

type sized struct {
	node   *Node
	values int
}

func (r *reader) read(syntax *yaml.Node, depth int) (*Node, error) {
	start := r.values
	if r.values += 1 + len(syntax.Value)/bytesInValue; r.values > maxValues || depth > maxDepth || (syntax.Kind == yaml.MappingNode && len(syntax.Content) > 2*maxKeys) {
		return nil, errTooLarge
	}
	node := &Node{File: r.file, syntax: syntax}
	switch syntax.Kind {
	case yaml.AliasNode:
		anchor, complete := r.anchored[syntax.Alias]
		if !complete {
			return nil, fmt.Errorf("has an alias that Unstick cannot resolve on line %d", syntax.Line)
		}
		if r.values += anchor.values; r.values > maxValues {
			return nil, errTooLarge
		}
		return anchor.node, nil
	case yaml.ScalarNode:
		node.Kind, node.Value = kindOf(syntax), syntax.Value
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range syntax.Content {
			child, err := r.read(item, depth+1)
			if err != nil {
				return nil, err
			}
			node.Children = append(node.Children, child)
		}
	default:
		if err := r.readMap(node, depth); err != nil {
			return nil, err
		}
	}
	if syntax.Anchor != "" {
		r.anchored[syntax] = sized{node, r.values - start}
	}
	return node, nil
}

func (r *reader) readMap(node *Node, depth int) error {
	node.Kind = Map
	var merged []*Node
	for i := 0; i < len(node.syntax.Content); i += 2 {
		key := node.syntax.Content[i]
		value, err := r.read(node.syntax.Content[i+1], depth+1)
		switch {
		case err != nil:
			return err
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("has a key that is not plain text on line %d", key.Line)
		case key.Tag == "!!merge" && value.Is(List):
			merged = append(merged, value.Children...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case node.Get(key.Value) != nil:
			return fmt.Errorf("sets a key twice, the second time on line %d, and tools disagree on which counts", key.Line)
		default:
			node.Keys, node.Children = append(node.Keys, key.Value), append(node.Children, value)
		}
	}
	for _, defaults := range merged {
		for key, value := range defaults.Entries {
			if node.Get(key) == nil {
				node.Keys, node.Children = append(node.Keys, key), append(node.Children, value)
			}
		}
	}
	return nil
}

// Kubernetes and Helm read YAML 1.1, which has more words for true and false.
var oldBool = regexp.MustCompile(`^(y|Y|yes|Yes|YES|on|On|ON|n|N|no|No|NO|off|Off|OFF)$`)

func kindOf(scalar *yaml.Node) Kind {
	switch scalar.Tag {
	case "!!null":
		return Null
	case "!!int", "!!float":
		return Number
	case "!!bool":
		return Bool
	}
	if scalar.Style == 0 && len(scalar.Value) <= len("yes") && oldBool.MatchString(scalar.Value) {
		return Bool
	}
	return String
}
