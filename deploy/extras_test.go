package deploy_test

import (
	"strings"
	"testing"
)

func TestEverythingFollowsTheServiceAccountsName(t *testing.T) {
	const nodeAction = "\nconfig: {policy: {approvers: [U012AB3CD], actions: {uncordon-node: {mode: approve}}}}"
	for values, want := range map[string]struct{ name, created string }{
		"serviceAccount: {create: null, name: null}": {"unstick", "ServiceAccount unstick"},
		"serviceAccount: {name: bot}":                {"bot", "ServiceAccount bot"},
		"serviceAccount: {create: false, name: bot}": {"bot", ""},
	} {
		r := render(t, values+nodeAction)
		if created := strings.Join(r.keys("^ServiceAccount "), ", "); created != want.created {
			t.Errorf("%s: want %q created, got %q", values, want.created, created)
		}
		r.mustHold(t, "Deployment unstick", "serviceAccountName: "+want.name)
		for _, binding := range []string{"ClusterRoleBinding unstick:ops:read", "ClusterRoleBinding unstick:ops:uncordon-node", "RoleBinding unstick:ops:state"} {
			r.mustHold(t, binding, "kind: ServiceAccount name: "+want.name+" namespace: ops")
		}
		for _, policy := range []string{"unstick-records.ops", "unstick-nodes.ops", "unstick-workloads.ops", "unstick-deletions.ops"} {
			r.mustHold(t, "ValidatingAdmissionPolicy "+policy, "'system:serviceaccount:ops:"+want.name+"'")
		}
	}
}

func TestAnUnusableServiceAccountIsRefused(t *testing.T) {
	for values, want := range map[string]string{
		"serviceAccount: {create: false}":                                 "give the name",
		"serviceAccount: {create: false, name: default}":                  "would get the bot's permissions",
		"serviceAccount: {create: false, name: bot, annotations: {a: b}}": "annotate it yourself",
		`serviceAccount: {name: "it's"}`:                                  "does not match pattern",
	} {
		if _, stderr, err := helmTemplate(t, values); err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s: want an error with %q, got %q", values, want, stderr)
		}
	}
}

func TestExtraVolumesJoinTheChartsOwn(t *testing.T) {
	r := render(t, "{fileSecret: keys, extraVolumes: [{name: ca, configMap: {name: roots}}], extraVolumeMounts: [{name: ca, mountPath: /etc/ca}]}")
	r.mustHold(t, "Deployment unstick",
		"name: files readOnly: true - mountPath: /etc/ca name: ca", "secretName: keys - configMap: name: roots name: ca")
}
