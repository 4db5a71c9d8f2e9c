// Package people makes principals and approvers for tests and the demo.
package people

import (
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Slack returns the Slack user or user group with the id.
func Slack(id string) v1alpha1.Principal {
	return v1alpha1.Principal{Provider: v1alpha1.ProviderSlack, ID: id}
}

// Approvers lists Slack users as approvers.
func Approvers(ids ...string) []remediate.Approver {
	approvers := make([]remediate.Approver, len(ids))
	for i, id := range ids {
		approvers[i].Principal = Slack(id)
	}
	return approvers
}

// Group lists a Slack user group as the only approver.
func Group(id string) []remediate.Approver {
	return []remediate.Approver{{Principal: Slack(id), IsGroup: true}}
}

// KubernetesApprovers lists Kubernetes users by their names.
func KubernetesApprovers(names ...string) []remediate.Approver {
	approvers := make([]remediate.Approver, len(names))
	for i, name := range names {
		approvers[i].Principal = v1alpha1.Principal{Provider: v1alpha1.ProviderKubernetes, ID: name}
	}
	return approvers
}
