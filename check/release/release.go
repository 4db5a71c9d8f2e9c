// Package release does to manifests what the API server would, and adds them to a copy of a cluster's facts.
package release

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

// Release is the objects of one deploy, each with its name, its namespace and the API server's defaults. It never changes.
type Release struct {
	Objects []unapplied.Object
	// Skipped counts the objects that are not checked, by their kind or another reason.
	Skipped map[string]int

	index map[state.Ref]int
}

// New takes over the set's objects. Those that name no namespace get the given one.
func New(set *unapplied.Set, namespace string) (*Release, error) {
	r := &Release{Skipped: map[string]int{}, index: map[state.Ref]int{}}
	maps.Copy(r.Skipped, set.Unknown)
	for i, object := range set.Objects {
		if hooks := helmHooks(object); len(hooks) > 0 && !slices.ContainsFunc(hooks, runsInDeploy) {
			r.Skipped["Helm "+hooks[0]+" hook"]++
			continue
		}
		if object.GetName() == "" && object.GetGenerateName() != "" {
			object.SetName(fmt.Sprintf("%sxxx%02d", object.GetGenerateName(), i))
		}
		object.SetNamespace(cmp.Or(object.GetNamespace(), namespace, metav1.NamespaceDefault))
		if object.Kind != nil && object.Kind.Scope == state.ClusterWide {
			object.SetNamespace("")
		}
		setDefaults(object.Object)
		if err := validate(object); err != nil {
			return nil, fmt.Errorf("%s: %w", object.Position, err)
		}
		r.add(object)
	}
	if len(r.Objects)+len(r.Skipped) == 0 {
		return nil, errors.New("the input holds no manifest; if it comes from a pipe, see whether the command before it failed")
	}
	return r, nil
}

// add lets the last manifest of an object count, as kubectl apply does.
func (r *Release) add(object unapplied.Object) {
	if i, known := r.index[object.Ref()]; known {
		r.Objects[i] = object
		return
	}
	r.index[object.Ref()] = len(r.Objects)
	r.Objects = append(r.Objects, object)
}

// CreateNamespace adds a Namespace unless the release has it, as helm install --create-namespace does.
func (r *Release) CreateNamespace(name string) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	setDefaults(namespace)
	object := unapplied.Object{Object: namespace, Kind: state.Namespaces, Position: unapplied.Position{File: "--create-namespace"}}
	if _, found := r.Find(object.Ref()); !found {
		r.add(object)
	}
}

// Find returns the manifest of an object.
func (r *Release) Find(ref state.Ref) (object unapplied.Object, found bool) {
	if i, known := r.index[ref]; known {
		return r.Objects[i], true
	}
	return unapplied.Object{}, false
}

// Scope is the release's namespace if it has only one, so that rights in that namespace are enough to check it.
func (r *Release) Scope() diagnose.Scope {
	if namespaces := r.Namespaces(); len(namespaces) == 1 {
		return diagnose.Scope{Namespace: namespaces[0]}
	}
	return diagnose.Scope{}
}

// helmHooks returns the events at which Helm creates the object, or nothing for an ordinary one.
func helmHooks(object unapplied.Object) []string {
	return strings.Fields(strings.ReplaceAll(object.GetAnnotations()["helm.sh/hook"], ",", " "))
}

func runsInDeploy(hook string) bool {
	return strings.HasSuffix(hook, "-install") || strings.HasSuffix(hook, "-upgrade")
}

// IsHook reports whether Helm or Argo CD creates the object anew in each deploy.
func IsHook(object unapplied.Object) bool {
	return len(helmHooks(object)) > 0 || object.GetAnnotations()["argocd.argoproj.io/hook"] != ""
}

// IsPreInstallHook reports whether Helm waits for the object before it creates the ordinary ones.
func IsPreInstallHook(object unapplied.Object) bool {
	return slices.ContainsFunc(helmHooks(object), func(hook string) bool { return hook == "pre-install" || hook == "pre-upgrade" })
}

// Namespaces returns those of the objects, in their first order.
func (r *Release) Namespaces() (namespaces []string) {
	for _, object := range r.Objects {
		if object.GetNamespace() != "" {
			namespaces = append(namespaces, object.GetNamespace())
		}
	}
	return diagnose.Distinct(namespaces)
}
