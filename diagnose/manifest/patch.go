// Package manifest describes a change to the definition of a Kubernetes object or a cloud resource, as plain data.
// Fixes and advice both build such patches, and a pull request makes them in a repository.
package manifest

import (
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
)

// Patch is a change to the definition of one Kubernetes object or cloud resource.
type Patch struct {
	Target state.Ref
	Edits  []Edit
	// Namespace is set where the edits' values belong to one team, which alone may read them.
	Namespace string
	// Resource is the Terraform resource type that the edits apply to. It is empty for a Kubernetes manifest.
	Resource string
	// Adds is set where the edits are the arguments of a new Resource. It names what that adds, such as "member".
	Adds string
	// Manager is the tool that applies the definition. It is zero where none is known.
	Manager managedby.Manager
	// Warning says what that tool will do to a change that is not committed.
	Warning text.Text
}

// Edit sets one field. It adds the field if Before is zero, and removes it if After is.
// Before is the live value, even where that is the API server's default.
// To rename a key, remove one and add the other. To remove a map, remove each of its keys.
type Edit struct {
	Path          Path
	Before, After Value
}

// Value is a field's value. At most one member is set, and none for a field that is not set.
type Value struct {
	// Literal is written without quotes: a number, a boolean or a quantity.
	Literal string
	Text    string
	List    []string
}

// IsZero reports whether the value stands for a field that is not set.
func (v Value) IsZero() bool { return v.Literal == "" && v.Text == "" && v.List == nil }

// String writes the value as YAML and HCL both read it.
func (v Value) String() string {
	switch {
	case v.List != nil:
		return `["` + strings.Join(v.List, `", "`) + `"]`
	case v.Text != "":
		return strconv.Quote(v.Text)
	}
	return v.Literal
}
