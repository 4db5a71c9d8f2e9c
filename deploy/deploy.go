// Package deploy gives unstick doctor and unstick config validate the files that an installation is made from,
// so that they check against those and no copy.
package deploy

// Helm reads nothing outside a chart, and symbolic links do not survive Windows or an archive.
//go:generate cp admission-policy.yaml chart/files/

import (
	_ "embed" // for the files below

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

var (
	//go:embed chart/rights.yaml
	rights []byte
	//go:embed crd/unstick-bot.github.io_incidents.yaml
	incidentDefinition []byte
	//go:embed slack-manifest.yaml
	slackManifest []byte
)

// Permissions are the RBAC rules that the chart grants. chart/rights.yaml says where each group applies.
type Permissions struct {
	Read         []rbacv1.PolicyRule          `json:"read"`
	Inspect      []rbacv1.PolicyRule          `json:"inspect"`
	State        []rbacv1.PolicyRule          `json:"state"`
	Approvals    []rbacv1.PolicyRule          `json:"approvals"`
	Approver     []rbacv1.PolicyRule          `json:"approver"`
	PullRequests []rbacv1.PolicyRule          `json:"pullRequests"`
	Actions      map[string]ActionPermissions `json:"actions"`
}

// ActionPermissions are what one action needs in a cluster, beyond reading.
type ActionPermissions struct {
	Namespaced bool                `json:"namespaced"`
	Rules      []rbacv1.PolicyRule `json:"rules"`
}

// BotPermissions returns every RBAC rule that the bot can need.
func BotPermissions() (r Permissions, err error) {
	err = yaml.UnmarshalStrict(rights, &r)
	return r, err
}

// IncidentCRD returns the CustomResourceDefinition of this version.
func IncidentCRD() (*unstructured.Unstructured, error) {
	definition := &unstructured.Unstructured{}
	return definition, yaml.Unmarshal(incidentDefinition, definition)
}

// SlackScopes returns the bot scopes of the app's manifest.
func SlackScopes() ([]string, error) {
	var manifest struct {
		OAuth struct {
			Scopes struct {
				Bot []string `json:"bot"`
			} `json:"scopes"`
		} `json:"oauth_config"`
	}
	err := yaml.Unmarshal(slackManifest, &manifest)
	return manifest.OAuth.Scopes.Bot, err
}
