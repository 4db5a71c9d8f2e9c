package doctor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (c *clusterCheck) checkAction(ctx context.Context, action string) Result {
	needs, namespaces := c.permissions.Actions[action], c.Config.Policy.Actions[action].Namespaces
	if !needs.Namespaced || namespaces == nil {
		namespaces = []string{metav1.NamespaceAll}
	}
	setting := fmt.Sprintf("config.policy.actions.%s.mode=%s", action, c.Config.Policy.ModeOf(action))
	return c.checkRBAC(ctx, "RBAC for "+action, needs.Rules, namespaces, setting)
}

// checkRBAC asks about each rule in each namespace. settings are the chart's values that grant the rules.
func (c *clusterCheck) checkRBAC(
	ctx context.Context, what string, rules []rbacv1.PolicyRule, namespaces []string, settings ...string,
) Result {
	var denied []authorizationv1.ResourceAttributes
	for _, namespace := range namespaces {
		for _, request := range requestsOf(rules, namespace) {
			allowed, err := c.cluster.Kube.Can(ctx, request)
			if err != nil {
				return resultOf(c.subject(what), "", err)
			}
			if !allowed {
				denied = append(denied, request)
			}
		}
	}
	if len(denied) == 0 {
		return resultOf(c.subject(what), "granted", nil)
	}
	detail := fmt.Sprintf("may not %s; the chart grants that", describeAll(denied))
	return c.withChartCommand(Failed, c.subject(what), detail, settings...)
}

// requestsOf spells out each request that the rules allow.
func requestsOf(rules []rbacv1.PolicyRule, namespace string) []authorizationv1.ResourceAttributes {
	var requests []authorizationv1.ResourceAttributes
	for _, rule := range rules {
		names := rule.ResourceNames
		if len(names) == 0 {
			names = []string{""}
		}
		for _, resource := range rule.Resources {
			resource, subresource, _ := strings.Cut(resource, "/")
			for _, name := range names {
				for _, verb := range rule.Verbs {
					requests = append(requests, authorizationv1.ResourceAttributes{
						Namespace: namespace, Verb: verb, Group: rule.APIGroups[0], Resource: resource, Subresource: subresource, Name: name,
					})
				}
			}
		}
	}
	return requests
}

// describeAll names every request. A long list gives each verb once: "list pods, nodes, nor watch the same".
func describeAll(requests []authorizationv1.ResourceAttributes) string {
	const few = 7
	var verbs, parts []string
	objects := map[string][]string{}
	for _, request := range requests {
		if objects[request.Verb] == nil {
			verbs = append(verbs, request.Verb)
		}
		objects[request.Verb] = append(objects[request.Verb], describeObject(request))
		parts = append(parts, request.Verb+" "+describeObject(request))
	}
	if len(requests) <= few {
		return strings.Join(parts, ", ")
	}
	parts = nil
	for i, verb := range verbs {
		if i > 0 && slices.Equal(objects[verb], objects[verbs[i-1]]) {
			parts = append(parts, verb+" the same")
		} else {
			parts = append(parts, verb+" "+strings.Join(objects[verb], ", "))
		}
	}
	return strings.Join(parts, ", nor ")
}

func describeObject(request authorizationv1.ResourceAttributes) string {
	text := path.Join(request.Resource, request.Subresource)
	if request.Name != "" {
		text += "/" + request.Name
	}
	if request.Namespace != "" {
		text += " in " + request.Namespace
	}
	return text
}
