package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

var slackUserOrGroupID = regexp.MustCompile(`^[UWS][A-Z0-9]{2,}$`)

// resolveApprovers checks every approver's id, and marks those that are groups. Its error starts with the name of the field.
func (c *Config) resolveApprovers() error {
	policy := &c.Policy
	if err := resolveEach(policy.Approvers); err != nil {
		return fmt.Errorf("policy.approvers: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(policy.Actions)) {
		if err := resolveEach(policy.Actions[name].Approvers); err != nil {
			return fmt.Errorf("policy.actions.%s.approvers: %w", name, err)
		}
	}
	for i, route := range c.Routes {
		if err := resolveEach(route.Approvers); err != nil {
			return fmt.Errorf("routes[%d].approvers: %w", i, err)
		}
		for _, cluster := range c.ClusterNames() {
			if len(route.Approvers) > 0 && (route.Clusters == nil || slices.Contains(route.Clusters, cluster)) {
				policy.TeamClusters = append(policy.TeamClusters, cluster)
			}
		}
	}
	return nil
}

// AllApprovers returns everyone whom the policy, an action or a route lists, perhaps more than once.
func (c *Config) AllApprovers() []remediate.Approver {
	approvers := c.Policy.AllApprovers()
	for _, route := range c.Routes {
		approvers = append(approvers, route.Approvers...)
	}
	return approvers
}

// HasKubernetesApprovers reports whether anyone may approve from the command line.
func (c *Config) HasKubernetesApprovers() bool {
	return slices.ContainsFunc(c.AllApprovers(), func(approver remediate.Approver) bool { return approver.Provider == v1alpha1.ProviderKubernetes })
}

func resolveEach(approvers []remediate.Approver) error {
	for i, approver := range approvers {
		if approver.Provider == v1alpha1.ProviderKubernetes && approver.ID != "" {
			continue
		}
		if approver.Provider != v1alpha1.ProviderSlack || !slackUserOrGroupID.MatchString(approver.ID) {
			return fmt.Errorf("%q is not a Slack user id such as U012AB3CD, or a user group id such as S012AB3CD; copy the ID from the profile. "+
				"For a Kubernetes user, write Kubernetes:NAME, with the name that kubectl auth whoami gives", approver)
		}
		approvers[i].IsGroup = client.IsGroupID(approver.ID)
	}
	return nil
}
