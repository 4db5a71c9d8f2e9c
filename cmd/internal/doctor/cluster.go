package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate"
)

// clusterCheck checks one cluster and its cloud.
type clusterCheck struct {
	Doctor
	configured  config.Cluster
	permissions deploy.Permissions
	cluster     *remediate.Cluster
	// namespace is the bot's own.
	namespace string
	// user is set once the cluster has answered.
	user string
	// release is the name of the Helm release in this cluster.
	release string
	// manager is what applies that release, if that is known.
	manager managedby.Manager
}

// newClusterCheck opens no connection.
func (d Doctor) newClusterCheck(configured config.Cluster, permissions deploy.Permissions) (*clusterCheck, error) {
	cluster, err := d.Flags.Connect(d.Config, configured)
	if err != nil {
		return nil, err
	}
	if d.As != "" {
		cluster.Kube = cluster.Kube.Impersonate(d.As)
	}
	namespace := cmp.Or(d.Config.Namespace, namespaceOf(d.As), cluster.Kube.Namespace)
	return &clusterCheck{
		Doctor: d, configured: configured, permissions: permissions, cluster: cluster, namespace: namespace, release: "unstick",
	}, nil
}

func (c *clusterCheck) subject(what string) string { return c.configured.Name + ": " + what }

// isHome reports whether the cluster holds the Incidents.
func (c *clusterCheck) isHome() bool { return c.configured.Name == c.Config.Clusters[0].Name }

func (c *clusterCheck) actions() []string { return c.Config.Policy.EnabledIn(c.configured.Name) }

func (c *clusterCheck) run(ctx context.Context) []Result {
	var err error
	c.user, err = c.cluster.Kube.User(ctx)
	results := []Result{resultOf(c.subject("connection"), "as "+c.user, err)}
	if err != nil {
		// The cloud may be the reason.
		if c.configured.Connect == config.ByCloud {
			results = append(results, c.checkCloud(ctx, &state.Cluster{})...)
		}
		return results
	}
	_, _ = c.cluster.Kube.UID(ctx) // This is for the fleet. If it fails, the RBAC check says why.
	c.findRelease(ctx)
	if c.isHome() {
		results = append(results, c.checkNamespace(ctx)...)
	}

	results = append(results, c.checkRBAC(ctx, "RBAC for reading", c.permissions.Read, []string{metav1.NamespaceAll}))
	if c.isHome() {
		results = append(results, c.checkRBAC(ctx, "RBAC for its state", c.permissions.State, []string{c.namespace}), c.checkCRD(ctx))
	}
	for _, action := range c.actions() {
		if len(c.permissions.Actions[action].Rules) > 0 {
			results = append(results, c.checkAction(ctx, action))
		}
	}
	return slices.Concat(results, c.checkSources(ctx), c.checkAdmission(ctx), c.checkCommandLineApprovals(ctx),
		c.checkCloud(ctx, c.cluster.Kube.Read(ctx, state.Nodes, metav1.NamespaceAll)))
}

// checkNamespace is silent unless the namespace is known to be missing. RBAC checks can pass for a namespace that does not exist.
func (c *clusterCheck) checkNamespace(ctx context.Context) []Result {
	found := false
	err := c.cluster.Kube.List(ctx, state.Namespaces, func(namespace state.Object) error {
		found = found || namespace.GetName() == c.namespace
		return nil
	})
	if found || err != nil {
		return nil
	}
	command := shellescape.QuoteCommand([]string{"kubectl", "create", "namespace", c.namespace})
	return []Result{{Failed, c.subject("namespace"), c.namespace + " does not exist; correct the field namespace, or make it:", command}}
}

// namespaceOf returns the namespace of a service account, or "" for any other user.
func namespaceOf(user string) string {
	account, isAccount := strings.CutPrefix(user, "system:serviceaccount:")
	if !isAccount {
		return ""
	}
	namespace, _, _ := strings.Cut(account, ":")
	return namespace
}
