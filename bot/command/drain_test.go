package command

import (
	"strings"
	"testing"
)

// withNodes adds a node that only the bank uses, and holds the bank's pod on the shared one with a budget.
func withNodes(t *testing.T) func(*Config) {
	objects := twoTeams + strings.ReplaceAll(runningPod("bank", "ledger"), "big", "private") + `---
{apiVersion: v1, kind: Node, metadata: {name: private}, status: {allocatable: {pods: "10"}, conditions: [{type: Ready, status: "True"}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: secret-budget, namespace: bank},
 spec: {minAvailable: 2, selector: {}}, status: {expectedPods: 3, currentHealthy: 2, desiredHealthy: 2}}`
	return func(config *Config) {
		config.Clusters = []Cluster{&fakeCluster{name: "prod", objects: loadCluster(t, objects)}}
	}
}

func TestADrainIsJudgedWholeAndShownInPart(t *testing.T) {
	f := newFixture(t, withNodes(t))
	f.says(f.ask(approver, "drain node/big"), "would get stuck, on 2 problems", "PDB bank/secret-budget would block", "--force", "!Not shown")
	f.says(f.ask(banker, "drain big --force"), "would get stuck, on 1 problem", "secret-budget", "!shop")
	f.says(f.ask(shopper, "unstick check drain big —force"), "would get stuck", "1 problem with other teams' pods", "!bank", "!secret")
	f.says(f.ask(shopper, "drain big"), "shop", "no controller", "!bank", "!secret")
}

func TestANodeWithOnlyOtherTeamsPodsLooksLikeNoNode(t *testing.T) {
	f := newFixture(t, withNodes(t))
	f.says(f.ask(shopper, "drain private"), `node "private" was not found`)
	f.says(f.ask(shopper, "drain privat"), "was not found", "!private")
	f.says(f.ask(banker, "drain privat"), "the nearest name is private")
	f.says(f.ask(stranger, "drain big"), "Unstick answers its approvers")
	f.says(f.ask(approver, "drain"), "drain takes the names of nodes")
	f.says(f.ask(approver, "drain big -n shop"), "no namespace")
	f.says(f.ask(approver, "drain <b>"), "cannot be the name of a node")
}

func TestANodeOfSeveralClustersNeedsItsCluster(t *testing.T) {
	f := newFixture(t, withNodes(t), func(config *Config) {
		config.Clusters = append(config.Clusters, &fakeCluster{name: "staging", objects: loadCluster(t, twoTeams)})
	})
	f.says(f.ask(approver, "drain big"), "choose one with --cluster")
	f.says(f.ask(approver, "drain big --force --cluster staging"), "would finish")
	f.says(f.ask(approver, "drain private"), "prod", "would get stuck")
}
