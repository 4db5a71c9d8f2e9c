package deploy_test

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/manifest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func helmTemplate(t *testing.T, values string) (stdout, stderr string, err error) {
	t.Helper()
	var said strings.Builder
	command := exec.Command(lab.Program(t, "helm"), "template", "unstick", "chart", "--namespace", "ops", "--values", "-")
	command.Env, command.Stdin, command.Stderr = []string{"HOME=" + t.TempDir()}, strings.NewReader(values), &said
	text, err := command.Output()
	return string(text), said.String(), err
}

// release holds the chart's objects by kind and name, and by namespace too where that is not the release's.
type release map[string]*unstructured.Unstructured

func render(t *testing.T, values string) release {
	t.Helper()
	text, stderr, err := helmTemplate(t, values)
	if err != nil {
		t.Fatalf("%v: %s\nwith these values:\n%s", err, stderr, values)
	}
	objects, err := manifest.Parse(text)
	check(t, err)
	r := release{}
	for _, object := range objects {
		key := object.GetKind() + " " + object.GetName()
		if namespace := object.GetNamespace(); namespace != "" && namespace != "ops" {
			key += " in " + namespace
		}
		r[key] = object
	}
	return r
}

func (r release) config(t *testing.T) *config.Config {
	t.Helper()
	text, _, err := unstructured.NestedString(r["ConfigMap unstick"].Object, "data", "unstick.yaml")
	check(t, err)
	path := filepath.Join(t.TempDir(), "unstick.yaml")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	loaded, err := config.Load(path)
	check(t, err)
	return loaded
}

// keys returns those that match the pattern, sorted.
func (r release) keys(pattern string) []string {
	wanted := regexp.MustCompile(pattern)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(key string) bool { return !wanted.MatchString(key) })
}

func (r release) mustHold(t *testing.T, key string, phrases ...string) {
	t.Helper()
	text, err := yaml.Marshal(r[key])
	check(t, err)
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(string(text)), " "), phrase) {
			t.Errorf("want %q in %s:\n%s", phrase, key, text)
		}
	}
}

func TestTheChartsCopiesAreCurrent(t *testing.T) {
	for copied, original := range map[string]string{
		"chart/files/crd.yaml":              "crd/unstick-bot.github.io_incidents.yaml",
		"chart/files/requests-crd.yaml":     "crd/unstick-bot.github.io_approvalrequests.yaml",
		"chart/files/admission-policy.yaml": "admission-policy.yaml",
	} {
		want, err := os.ReadFile(original)
		check(t, err)
		got, err := os.ReadFile(copied)
		check(t, err)
		if !bytes.Equal(want, got) {
			t.Errorf("deploy/%s differs from deploy/%s; run make generate", copied, original)
		}
	}
}

func TestTheRightsFollowTheCode(t *testing.T) {
	permissions, err := deploy.BotPermissions()
	check(t, err)
	if diff := cmp.Diff(slices.Sorted(slices.Values(remediate.ActionNames())), slices.Sorted(maps.Keys(permissions.Actions))); diff != "" {
		t.Errorf("actions in chart/rights.yaml (-want +got):\n%s", diff)
	}
	read, granted := map[string][]string{}, map[string][]string{}
	for _, kind := range rules.Detectors.Reads() {
		read[kind.Resource+"."+kind.Group] = []string{"list", "watch"}
	}
	for _, rule := range permissions.Read {
		for _, resource := range rule.Resources {
			granted[resource+"."+rule.APIGroups[0]] = rule.Verbs
		}
	}
	if diff := cmp.Diff(read, granted); diff != "" {
		t.Errorf("reads in chart/rights.yaml (-want +got):\n%s", diff)
	}
}

func TestAnActionHasRightsExactlyWhereItIsOn(t *testing.T) {
	for name, test := range map[string]struct {
		actions        string
		enabled, roles []string
	}{
		"approvers alone turn nothing on": {actions: `{}`},
		"off is off, with or without quotes": {
			actions: `{label-node: {mode: off}, widen-nodepool: {mode: "off"}}`,
		},
		"an action adds its own role alone": {
			`{uncordon-node: {mode: approve}}`, []string{"uncordon-node"}, []string{"ClusterRole unstick:ops:uncordon-node"},
		},
		"a cloud action adds none": {
			actions: `{request-quota: {mode: approve}}`, enabled: []string{"request-quota"},
		},
		"one for another cluster, or for none, adds none here": {
			actions: `{label-node: {mode: approve, clusters: [west]}, widen-nodepool: {mode: approve, clusters: []}}`,
		},
		"claims can be deleted only in the listed namespaces": {
			`{restart-transfer: {mode: approve, namespaces: [ml, data]}}`,
			[]string{"restart-transfer"},
			[]string{"Role unstick:ops:restart-transfer in data", "Role unstick:ops:restart-transfer in ml"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := render(t, `config: {clusters: [{name: east}, {name: west, context: west}], policy: {approvers: [U012], actions: `+test.actions+`}}`)
			if got := r.config(t).Policy.EnabledIn("east"); !slices.Equal(got, test.enabled) {
				t.Errorf("the configuration enables %v, want %v", got, test.enabled)
			}
			want := append(test.roles, "ClusterRole unstick:ops:read", "Role unstick:ops:state")
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), r.keys(`^(Cluster)?Role `)); diff != "" {
				t.Errorf("roles (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAMemberClusterGetsOnlyRights(t *testing.T) {
	r := render(t, `
member: {cluster: west, user: bot@example.com}
serviceMonitor: {enabled: true}
config:
  clusters: [{name: east}, {name: west, context: west}]
  policy:
    allow: {nodeLabels: [team]}
    actions: {label-node: {mode: approve, clusters: [west]}, uncordon-node: {mode: approve, clusters: [east]}}`)
	want := []string{
		"ClusterRole unstick:ops:label-node", "ClusterRole unstick:ops:read",
		"ClusterRoleBinding unstick:ops:label-node", "ClusterRoleBinding unstick:ops:read",
		"ValidatingAdmissionPolicy unstick-deletions.ops", "ValidatingAdmissionPolicy unstick-nodes.ops", "ValidatingAdmissionPolicy unstick-workloads.ops",
		"ValidatingAdmissionPolicyBinding unstick-deletions.ops",
		"ValidatingAdmissionPolicyBinding unstick-nodes.ops", "ValidatingAdmissionPolicyBinding unstick-workloads.ops",
	}
	if diff := cmp.Diff(want, r.keys("")); diff != "" {
		t.Errorf("objects (-want +got):\n%s", diff)
	}
	r.mustHold(t, "ClusterRoleBinding unstick:ops:read", "kind: User name: bot@example.com")
	r.mustHold(t, "ValidatingAdmissionPolicy unstick-nodes.ops", "== 'bot@example.com'", `'["team"]' name: nodeLabels`, `'["label-node"]' name: actions`)
}

func TestOnlyApproversOfTheWholeFleetAreLetReadIncidents(t *testing.T) {
	const team = `routes: [{name: shop, namespaces: [shop], approvers: ["Kubernetes:team"]}]`
	r := render(t, `config: {`+team+`, policy: {approvers: [U012, "Kubernetes:one"], actions: {label-node: {mode: approve, approvers: ["Kubernetes:two"]}}}}`)
	r.mustHold(t, "RoleBinding unstick-approver",
		"subjects: - apiGroup: rbac.authorization.k8s.io kind: User name: one - apiGroup: rbac.authorization.k8s.io kind: User name: two")
	want := []string{"Role unstick-approver", "Role unstick:ops:approvals", "RoleBinding unstick:ops:approvals"}
	if diff := cmp.Diff(want, render(t, `config: {`+team+`}`).keys(`^Role.*approv`)); diff != "" {
		t.Errorf("with a team's approver alone (-want +got):\n%s", diff)
	}
}

func TestValuesReachTheirObjects(t *testing.T) {
	digest := "sha256:" + strings.Repeat("0", 64)
	r := render(t, `
image: {repository: team/unstick, digest: "`+digest+`"}
tokenSecret: tokens
fileSecret: kubeconfigs
port: 9090
env: [{name: GOMEMLIMIT, value: 400MiB}]
tolerations: [{key: system, operator: Exists}]
serviceMonitor: {enabled: true, labels: {release: monitoring}}
alertRules: {enabled: true}
config: {policy: {actions: {raise-nodepool-limit: {mode: approve, ceilings: {memory: 2199023255552}}}}}`)
	r.mustHold(t, "Deployment unstick", "team/unstick@"+digest, "secretRef: name: tokens", "secretName: kubeconfigs", "containerPort: 9090", "key: system")
	r.mustHold(t, "Deployment unstick", "unstick.yaml - name: GOMEMLIMIT value: 400MiB envFrom")
	r.mustHold(t, "ServiceMonitor unstick", "release: monitoring", "port: http")
	r.mustHold(t, "PrometheusRule unstick", `absent(unstick_leader{namespace="ops"} == 1)`, "{{ $labels.cluster }}")
	r.mustHold(t, "ValidatingAdmissionPolicy unstick-records.ops", "system:serviceaccount:ops:unstick")
	r.mustHold(t, "ValidatingAdmissionPolicyBinding unstick-records.ops", "policyName: unstick-records.ops", "metadata.name: ops")
	c := r.config(t)
	if ceiling := c.Policy.Actions["raise-nodepool-limit"].Ceilings["memory"]; c.Namespace != "ops" || c.Serve.Address != ":9090" || ceiling != 2<<40 {
		t.Errorf("the configuration is %+v", c)
	}
}

func TestAConfigurationThatIsCommentedOutIsTheDefault(t *testing.T) {
	if diff := cmp.Diff(render(t, ""), render(t, "config:\n  # gracePeriod: 1m\n")); diff != "" {
		t.Errorf("objects (-no values +got):\n%s", diff)
	}
}

func TestAMistakeInTheValuesNamesItsField(t *testing.T) {
	for values, want := range map[string]string{
		`slack: {channel: C012}`:                                    "slack",
		`config: {policy: {actions: {label: {mode: approve}}}}`:     "config.policy.actions.label: no such action",
		`config: {policy: {actions: {label-node: {mode: on}}}}`:     "mode",
		`config: {policy: {actions: {label-node: {cooldown: 1m}}}}`: "mode",
		`config: {namespace: other}`:                                "config.namespace",
		`config: {serve: {address: ":1"}}`:                          "use the value port",
		`image: {repository: , tag: v1}`:                            "repository",
		`serviceAccount:`:                                           "missing property",
		`member: {cluster: west}`:                                   "member.cluster",
		`member: {user: someone}`:                                   "set member.cluster too",

		// An unset variable must not turn a namespace's Role into a ClusterRole.
		`config: {policy: {actions: {delete-pod: {mode: approve, namespaces: [shop, ""]}}}}`: "namespaces",
	} {
		if _, stderr, err := helmTemplate(t, values); err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s: want a failure that says %q, got %v: %s", values, want, err, stderr)
		}
	}
}

// Values are fenced as yml, since what is fenced as yaml is tested as a configuration file.
func TestTheValuesInTheDocsRender(t *testing.T) {
	page, err := os.ReadFile("../docs/install.md")
	check(t, err)
	examples := regexp.MustCompile("(?s)```yml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Error("no example was found")
	}
	for _, example := range examples {
		render(t, example[1]).config(t)
	}
}

// OpenShift admits only the ids of the namespace's own range, and fills one in.
func TestThePodLeavesItsUserToTheImageOrThePlatform(t *testing.T) {
	r := render(t, "")
	r.mustHold(t, "Deployment unstick", "runAsNonRoot: true")
	text, err := yaml.Marshal(r["Deployment unstick"])
	check(t, err)
	if fixed := regexp.MustCompile(`runAsUser|runAsGroup|fsGroup`).Find(text); fixed != nil {
		t.Errorf("the Deployment sets %s", fixed)
	}
	dockerfile, err := os.ReadFile("../Dockerfile")
	check(t, err)
	if !regexp.MustCompile(`(?m)^USER [1-9]\d*\b`).Match(dockerfile) {
		t.Error("runAsNonRoot needs an image with a numeric user")
	}
}
