package yamltree

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

type change func(root *Node) (Rewrite, error)

func set(value string, keys ...string) change {
	return func(root *Node) (Rewrite, error) { return root.Get(keys...).Set(NewString(value)) }
}

func remove(keys ...string) change {
	return func(root *Node) (Rewrite, error) { return root.Get(keys...).Remove() }
}

func addTo(keys ...string) change {
	return func(root *Node) (Rewrite, error) {
		return root.Get(keys...).Add("new", (*Node)(nil).With(NewString("x"), "inner"))
	}
}

func toward(want ...string) change {
	return func(root *Node) (Rewrite, error) { return root.Get("a").StepToward(want) }
}

// A case with no after is declined.
var splices = map[string]struct {
	before string
	change change
	after  string
}{
	"a comment stays":                 {"a: old  # why\n", set("new", "a"), "a: new  # why\n"},
	"quotes stay":                     {`{a: 'it''s', b: "\"x\""}`, set("o'k", "a"), `{a: 'o''k', b: "\"x\""}`},
	"escapes are passed":              {`{b: "\"x\\", c: 1}`, set("y", "b"), `{b: "y", c: 1}`},
	"an anchor and a tag stay":        {"a: &x !!str old\n", set("new", "a"), "a: &x !!str new\n"},
	"columns count characters":        {"\uFEFF{é: 東, a: old}", set("new", "a"), "\uFEFF{é: 東, a: new}"},
	"a number is quoted":              {"a: old\n", set("1e3", "a"), "a: \"1e3\"\n"},
	"a time is quoted":                {"a: old\n", set("12:30", "a"), "a: \"12:30\"\n"},
	"text cannot add a key":           {"a: old\n", set("x\nb: 1", "a"), "a: \"x\\nb: 1\"\n"},
	"one line of a block changes":     {"a: |\r\n  1\r\n\r\n  2\r\nb: 1", set("1\n\n3\n", "a"), "a: |\r\n  1\r\n\r\n  3\r\nb: 1"},
	"a block ends the file":           {"a: |-\n  1\n  2", set("1\n3", "a"), "a: |-\n  1\n  3"},
	"a value over two lines":          {"a: one\n  two\n", set("new", "a"), ""},
	"a file that SOPS signs":          {"a: old\nsops: {mac: x}\n", set("new", "a"), ""},
	"a key is added at its own depth": {"a:\n    b:\n    - 1\n# c\nc: 1", addTo("a"), "a:\n    b:\n    - 1\n    new:\n        inner: x\n# c\nc: 1"},
	"an empty map gains a key":        {"a: {} # none\n", addTo("a"), "a: {new: {inner: x}} # none\n"},
	"JSON stays JSON":                 {"{\n\t\"a\": 1\n}", addTo(), "{\n\t\"a\": 1,\n\t\"new\": {\"inner\": \"x\"}\n}"},
	"the last line goes":              {"a: 1\r\nb: 2", remove("b"), "a: 1"},
	"the last key of a flow map goes": {"{a: [1, 2,], b: 2}", remove("b"), "{a: [1, 2,]}"},
	"an emptied map goes":             {"a:\n  b:\n    c: 1\nd: 1\n", remove("a", "b", "c"), "d: 1\n"},
	"an anchor that is in use stays":  {"a: &x 1\nb: *x\n", remove("a"), ""},
	"a list gains its first element":  {"a:\n- b # two\n", toward("a", "b"), "a:\n- a\n- b # two\n"},
	"a list over several lines":       {"a: [\n  b # one\n]\n", toward("b", "c"), "a: [\n  b, # one\n  c\n]\n"},
	"a list loses an element":         {"a: [b, c, d]\n", toward("b", "d"), "a: [b, d]\n"},
}

func TestASpliceChangesOnlyItsOwnBytes(t *testing.T) {
	for name, test := range splices {
		t.Run(name, func(t *testing.T) {
			file, err := Parse("file", test.before)
			if err != nil {
				t.Fatal(err)
			}
			got, err := test.change(file.First())
			if got.Text != test.after || repo.IsDeclined(err) != (test.after == "") {
				t.Errorf("got %q and %v, want %q", got.Text, err, test.after)
			}
		})
	}
}

func TestATextThatCannotBeTrustedIsDeclined(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		laughs:                 "more values",
		"a: &a [*a]":           "an alias",
		"a: 1\na: 2":           "sets a key twice, the second time on line 2",
		"a: 1\n\tb: hunter2\n": "file, line 2 is not valid YAML.",
		strings.Repeat("[", 300) + strings.Repeat("]", 300): "nests them deeper",
	} {
		if _, err := Parse("file", text); !repo.IsDeclined(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzSplice has Kubernetes' own parser judge each rewrite: it must read what it reads of the same change made to the tree.
func FuzzSplice(f *testing.F) {
	for _, test := range splices {
		for operation := range uint8(5) {
			f.Add(test.before, "new", uint8(1), operation)
			f.Add(test.before, "- no: #1", uint8(2), operation)
		}
	}
	f.Fuzz(func(t *testing.T, text, value string, pick, operation uint8) {
		file, err := Parse("file", text)
		if err != nil || len(file.roots) != 1 || !file.First().IsSet() {
			return
		}
		var nodes []*Node
		file.First().Walk(func(_ []string, node *Node) { nodes = append(nodes, node) })
		node := nodes[int(pick)%len(nodes)]
		var rewrite Rewrite
		var planned *Node
		switch operation % 5 {
		case 0:
			planned = NewString(value)
			rewrite, err = node.Set(planned)
		case 1:
			planned = node.With(NewString(value), "added")
			rewrite, err = node.Add("added", NewString(value))
		case 2:
			planned = node.WithChildren(append(slices.Clone(node.Children), NewString(value)))
			rewrite, err = node.insert(len(node.Children), NewString(value))
		case 3:
			rewrite, err = node.Remove()
		default:
			rewrite, err = node.Rename(value)
		}
		if err != nil {
			return
		}
		if _, err := Parse("file", rewrite.Text); err != nil {
			t.Fatalf("%q became %q: %v", text, rewrite.Text, err)
		}
		// Where the two parsers disagree on the text as it was, there is nothing to compare.
		if before := asKubernetesReads(text); planned == nil || strings.Contains(text, "<<") || before == nil || !cmp.Equal(before, asKubernetesReads(file.First().String())) {
			return
		}
		if diff := cmp.Diff(asKubernetesReads(replaced(file.First(), node, planned).String()), asKubernetesReads(rewrite.Text)); diff != "" {
			t.Errorf("%q became %q (-want +got):\n%s", text, rewrite.Text, diff)
		}
	})
}

func asKubernetesReads(text string) (value any) {
	if yaml.Unmarshal([]byte(text), &value) != nil {
		return nil
	}
	return value
}

func replaced(root, old, with *Node) *Node {
	if root == old {
		return with
	}
	changed := *root
	changed.Children = slices.Clone(root.Children)
	for i, child := range changed.Children {
		changed.Children[i] = replaced(child, old, with)
	}
	return &changed
}
