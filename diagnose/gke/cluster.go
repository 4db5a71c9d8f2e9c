package gke

import (
	"cmp"
	"regexp"
	"strings"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Cluster returns the cluster's description, or nil if it is not on GKE or cannot be read.
// If nothing else names the cluster, its nodes do.
func Cluster(facts *diagnose.Facts) *cloud.GKECluster {
	id := facts.Cloud.GKE
	if id == (cloud.GKEClusterID{}) {
		question, onGKE := gkeOfNodes(facts)
		if !onGKE {
			return nil
		}
		var known bool
		if id, known = diagnose.Ask(facts, question); !known {
			return nil
		}
	}
	cluster, _ := diagnose.Ask(facts, cloud.AskGKECluster{ID: id})
	return cluster
}

// gceInstance matches a provider id. An instance is named after its group, with a suffix of its own in place of "grp".
var gceInstance = regexp.MustCompile(`^gce://([^/]+)/([a-z0-9-]+)/([a-z0-9-]+-)[a-z0-9]+$`)

// gkeOfNodes tells from the first of GKE's nodes where to look for the cluster. Other clusters on Compute Engine lack the pool label.
func gkeOfNodes(facts *diagnose.Facts) (question cloud.AskGKEClusterOf, onGKE bool) {
	if facts.Cloud.EKS != (cloud.EKSClusterID{}) || !facts.Has(state.Nodes) {
		return question, false
	}
	type key struct{}
	match := gceInstance.FindStringSubmatch(diagnose.Memo(facts.OfCluster(), key{}, func() string { return firstGKEProviderID(facts) }))
	if match == nil {
		return question, false
	}
	return cloud.AskGKEClusterOf{Project: match[1], Group: cloud.GCEInstanceGroup{Zone: match[2], Name: match[3] + "grp"}}, true
}

func firstGKEProviderID(facts *diagnose.Facts) (id string) {
	var first string
	for _, node := range facts.Cluster.Nodes {
		if PoolOf(node) != "" && (id == "" || node.Name < first) && gceInstance.MatchString(node.Spec.ProviderID) {
			first, id = node.Name, node.Spec.ProviderID
		}
	}
	return id
}

// gcpScope is the project and region of a cluster on GKE. Both are empty for any other.
type gcpScope struct{ project, region string }

func scopeOf(facts *diagnose.Facts) gcpScope {
	if id := facts.Cloud.GKE; id != (cloud.GKEClusterID{}) {
		return gcpScope{id.Project, cloud.GCERegionOf(id.Location)}
	}
	nodes, _ := gkeOfNodes(facts)
	return gcpScope{nodes.Project, cloud.GCERegionOf(nodes.Group.Zone)}
}

// isGKE reports whether the cluster is known to be on GKE, whether or not it can be read.
func isGKE(facts *diagnose.Facts) bool { return scopeOf(facts) != (gcpScope{}) }

// gcloudOn gives a "gcloud container" command with the cluster's location and project.
func gcloudOn(cluster *cloud.GKECluster, words string, more ...string) text.Text {
	arguments := append(strings.Fields("gcloud container "+words), more...)
	arguments = append(arguments, "--location", cluster.ID.Location, "--project", cmp.Or(cluster.ID.Project, "PROJECT"))
	return diagnose.ShellCommand(arguments...)
}

// Project returns the project of a cluster that is known to be on GKE, or "". It asks the cloud nothing.
func Project(facts *diagnose.Facts) string { return scopeOf(facts).project }

// Ask asks only for a cluster on GKE. The FUSE driver also runs elsewhere, where nothing should look for Google's credentials.
func Ask[T any](facts *diagnose.Facts, question cloud.QuestionOf[T]) (value T, known bool) {
	facts.Has(state.Nodes)
	if !isGKE(facts) {
		facts.AddQuestionGap(question, "the cluster is not known to be on GKE")
		return value, false
	}
	return diagnose.Ask(facts, question)
}
