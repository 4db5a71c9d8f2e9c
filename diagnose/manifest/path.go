package manifest

import (
	"fmt"
	"slices"
	"strings"
)

// Path locates a field in a manifest or a Terraform resource:
//
//	Field("spec.template.spec.containers").Item("name", "web").Field("image")
//	Field("spec.selector").Key("app.kubernetes.io/name")
type Path []Step

// Step selects a field or a map's entry by Name, or else the element of a list or repeated block whose field Where is Equals.
type Step struct {
	Name string
	// IsKey is set where Name is a map's key. It changes only how the path is written.
	IsKey         bool
	Where, Equals string
}

// IsItem reports whether the step selects an element of a list.
func (s Step) IsItem() bool { return s.Where != "" }

// Field returns the path of the dotted fields, such as spec.replicas.
func Field(dotted string) Path { return Path(nil).Field(dotted) }

// Field returns the path continued by the dotted fields.
func (p Path) Field(dotted string) Path {
	for name := range strings.SplitSeq(dotted, ".") {
		p = p.with(Step{Name: name})
	}
	return p
}

// Key returns the path continued by a map's key, which may hold dots.
func (p Path) Key(key string) Path { return p.with(Step{Name: key, IsKey: true}) }

// Item returns the path continued by the element whose field where has the value equals.
func (p Path) Item(where, equals string) Path { return p.with(Step{Where: where, Equals: equals}) }

// with copies, so that several paths can be built from one.
func (p Path) with(step Step) Path { return append(slices.Clip(p), step) }

// String writes the path as in spec.containers[name=web].resources.limits["cpu"].
func (p Path) String() string {
	var written strings.Builder
	for i, step := range p {
		switch {
		case step.IsItem():
			fmt.Fprintf(&written, "[%s=%s]", step.Where, step.Equals)
		case step.IsKey:
			fmt.Fprintf(&written, "[%q]", step.Name)
		case i > 0:
			written.WriteString("." + step.Name)
		default:
			written.WriteString(step.Name)
		}
	}
	return written.String()
}
