package config

import (
	"strings"
	"testing"
)

func TestAGroupIsToldFromAUser(t *testing.T) {
	c, err := Parse(strings.NewReader("policy: {approvers: [U012, S012], actions: {label-node: {approvers: [S034], approvals: 2}}}"))
	if err != nil {
		t.Fatal(err)
	}
	if all := c.Policy.AllApprovers(); all[0].IsGroup || !all[1].IsGroup || !all[2].IsGroup {
		t.Errorf("got %#v, want a user and two groups", all)
	}
}

func TestATeamsApproversEnableWhatTheyCanApprove(t *testing.T) {
	c, err := Parse(strings.NewReader(`
clusters: [{name: east}, {name: west, context: west}]
slack: {channel: C012AB3CD}
routes: [{name: ml, clusters: [east], namespaces: [ml], approvers: [U012]}]`))
	if err != nil {
		t.Fatal(err)
	}
	if east, west := c.Policy.EnabledIn("east"), c.Policy.EnabledIn("west"); strings.Join(east, ",") != "restart-transfer" || len(west) > 0 {
		t.Errorf("got %v in the team's cluster and %v in the other", east, west)
	}
}

func TestTwoApprovalsNeedTwoApproversOfOneProvider(t *testing.T) {
	for approvers, valid := range map[string]bool{"'Kubernetes:one', 'Kubernetes:Second'": true, "U012, 'Kubernetes:Second'": false} {
		_, err := Parse(strings.NewReader("policy: {approvers: [" + approvers + "], actions: {label-node: {approvals: 2}}}"))
		if (err == nil) != valid {
			t.Errorf("%s: got %v", approvers, err)
		}
	}
}

func TestAnApproverMustBeASlackIDOrAKubernetesUser(t *testing.T) {
	for _, approver := range []string{"@oncall", "auto", "Local:U012", "Kubernetes:", ""} {
		_, err := Parse(strings.NewReader("policy: {actions: {label-node: {approvers: ['" + approver + "']}}}"))
		if err == nil || !strings.HasPrefix(err.Error(), "policy.actions.label-node.approvers: ") || !strings.Contains(err.Error(), "user group id") {
			t.Errorf("%q got %v, want it refused", approver, err)
		}
	}
}
