package watcher

import (
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// IgnoreRule keeps the problems that it matches from alerting. They are still diagnosed on request.
type IgnoreRule struct {
	notify.Match `json:",inline"`
}

// Validate returns the first mistake, starting with the name of its field.
func (r *IgnoreRule) Validate(clusters []string) error {
	if r.MatchesAll() {
		return errors.New("namespaces: a rule with no condition would ignore everything; " +
			"give it namespaces, namespaceLabels, labels, causes or clusters")
	}
	return r.Match.Validate(clusters)
}

// stuckObject is what routes and ignore rules go by.
type stuckObject struct {
	place    notify.Place
	workload state.Ref
	// pod is nil for any other kind.
	pod *state.Pod
	// ignore holds the ignore annotations of the object, its owners and its namespace.
	ignore []string
}

func lookUp(facts *diagnose.Facts, ref state.Ref) stuckObject {
	object := stuckObject{place: notify.PlaceIn(facts.Cluster, facts.ClusterName, ref.Namespace), workload: ref}
	add := func(own labels.Set, ignore string) {
		object.place.Labels = append(object.place.Labels, own)
		if ignore != "" {
			object.ignore = append(object.ignore, ignore)
		}
	}
	refs := []state.Ref{ref}
	if pod := facts.Cluster.Pods.Get(ref.Namespace, ref.Name); ref.Kind == state.Pods.Name && pod != nil {
		ignore := ""
		if own := pod.Object(); own != nil {
			ignore = own.Annotations[wellknown.IgnoreAnnotation]
		}
		add(pod.Labels, ignore)
		object.pod, object.workload = pod, facts.WorkloadOf(pod)
		refs = []state.Ref{pod.Owner, object.workload}
	}
	for _, each := range refs {
		if workload := facts.Cluster.Workload(each); workload != nil {
			add(workload.Labels, workload.Ignore)
		} else if meta := metadataOf(facts.Cluster, each); meta != nil {
			add(meta.GetLabels(), meta.GetAnnotations()[wellknown.IgnoreAnnotation])
		}
	}
	if namespace := facts.Cluster.Namespaces.Named(ref.Namespace); namespace != nil {
		add(nil, namespace.Annotations[wellknown.IgnoreAnnotation])
	}
	return object
}

// metadataOf returns nil for an object that is not there, or whose kind is kept without its metadata.
func metadataOf(cluster *state.Cluster, ref state.Ref) metav1.Object {
	switch ref.Kind {
	case state.PVCs.Name:
		return find(cluster.PVCs, ref)
	case state.PVs.Name:
		return find(cluster.PVs, ref)
	case state.CronJobs.Name:
		return find(cluster.CronJobs, ref)
	case state.Services.Name:
		return find(cluster.Services, ref)
	case state.Ingresses.Name:
		return find(cluster.Ingresses, ref)
	case state.HPAs.Name:
		return find(cluster.HPAs, ref)
	}
	return nil
}

func find[R metav1.Object](table state.Table[R], ref state.Ref) metav1.Object {
	if object, found := table[state.Key{Namespace: ref.Namespace, Name: ref.Name}]; found {
		return object
	}
	return nil
}

// annotationCovers reads wellknown.IgnoreAnnotation. A value that it does not know ignores nothing.
func annotationCovers(value string, cause diagnose.Cause) bool {
	for entry := range strings.SplitSeq(value, ",") {
		if entry = strings.TrimSpace(entry); entry == "true" || entry == string(cause) {
			return true
		}
	}
	return false
}

func (o stuckObject) isIgnored(rules []IgnoreRule, cause diagnose.Cause) bool {
	return slices.ContainsFunc(o.ignore, func(value string) bool { return annotationCovers(value, cause) }) ||
		slices.ContainsFunc(rules, func(rule IgnoreRule) bool { return rule.Matches(o.place, cause) })
}
