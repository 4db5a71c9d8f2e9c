// Package unapplied holds manifests as they were read from files, as plain data.
package unapplied

import (
	"strconv"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Set is what some files define.
type Set struct {
	// Objects are in the files' order.
	Objects []Object
	// Unknown counts the objects of each kind that Unstick does not read, such as "Certificate.cert-manager.io".
	Unknown map[string]int
}

// Object is one manifest. That of a ConfigMap or Secret has no values.
type Object struct {
	state.Object
	// Kind is nil for a Secret, since a cluster's state has none.
	Kind     *state.Kind
	Position Position
	// Keys are those of a ConfigMap or Secret.
	Keys []string
	// StrayField is the path of the first field that its kind does not have, as far as Unstick knows, or "".
	StrayField string
}

// SecretKind is the kind in a Secret's Ref.
const SecretKind = "Secret"

// Ref names the object.
func (o Object) Ref() state.Ref {
	if o.Kind == nil {
		return state.Ref{Kind: SecretKind, Namespace: o.GetNamespace(), Name: o.GetName()}
	}
	return o.Kind.RefTo(o)
}

// Position is where an object begins.
type Position struct {
	File string
	Line int
	// Template is the file that Helm says it rendered the object from, or "".
	Template string
}

// String gives "web.yaml:12", or "standard input:40, from shop/templates/web.yaml".
func (p Position) String() string {
	at := p.File
	if p.Line > 0 {
		at += ":" + strconv.Itoa(p.Line)
	}
	if p.Template != "" {
		at += ", from " + p.Template
	}
	return at
}
