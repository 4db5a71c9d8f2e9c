//go:build long

package stuck

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/oncall"
)

// drainCase has two nodes of its own, NAME-old and NAME-new. Its pods start on the first.
type drainCase struct {
	*oncall.Case
	t *testing.T
}

const onOwnNodes = `nodeSelector: {case: $CASE}, tolerations: [{key: case, operator: Exists}], containers: [{name: web, image: web}]`

func openDrain(t *testing.T, l *lab.Lab, name string) drainCase {
	t.Parallel()
	c := drainCase{oncall.Open(t, l, name), t}
	c.addNode("old", 10)
	return c
}

func (c drainCase) addNode(suffix string, pods int) {
	c.Create(`{apiVersion: v1, kind: Node, metadata: {name: $CASE-` + suffix + `, labels: {case: $CASE}}, spec: {taints: [{key: case, effect: NoSchedule}]},
  status: {allocatable: {cpu: 4, pods: ` + strconv.Itoa(pods) + `}, conditions: [{type: Ready, status: "True"}]}}`)
}

func pdb(name, spec string) string {
	return `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: ` + name + `, namespace: $CASE},
  spec: {selector: {matchLabels: {app: web}}, ` + spec + `}}
---
`
}

// drain starts the real kubectl drain on the old node, and returns a function that waits for it to succeed.
func (c drainCase) drain() (awaitEnd func()) {
	ctx, cancel := context.WithTimeout(c.t.Context(), c.Patience)
	c.t.Cleanup(cancel)
	var output strings.Builder
	command := exec.CommandContext(ctx, lab.Program(c.t, "kubectl"), "drain", c.Name+"-old", "--ignore-daemonsets")
	command.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig, "HOME="+filepath.Dir(c.Kubeconfig))
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		c.t.Fatal(err)
	}
	return func() {
		c.t.Helper()
		if err := command.Wait(); err != nil {
			c.t.Fatalf("the drain did not finish: %v\n%s", err, &output)
		}
	}
}

func (c drainCase) awaitStanding(target, phrase string) {
	c.t.Helper()
	c.WaitFor(c.t, target+" to be said to "+phrase, func() bool { return strings.Contains(c.Standing(target), phrase) })
}

func TestDrainsAndNodes(t *testing.T) {
	l := oncall.StartLab(t, "disruption")

	t.Run("a budget that needs the only replica", func(t *testing.T) {
		c := openDrain(t, l, "single")
		c.Create(deployment("1", onOwnNodes) + pdb("web", "minAvailable: 1"))
		c.awaitStanding("pdb/web", "would block a drain: it needs 1 healthy pod to stay")
		c.addNode("new", 10)
		awaitEnd := c.drain()
		c.Await("waiting drain-blocked")
		c.Later = 30 * time.Minute
		finding := c.Await("stuck drain-blocked", "single-old", "Deployment web has only 1")
		c.Record("lab-drain-meets-a-single-replica")
		for _, target := range []string{"pdb/web", "deploy/web", "node/single-old"} {
			c.awaitStanding(target, "drain of node single-old")
		}
		c.Follow(finding, "scale")
		awaitEnd()
		c.AwaitHealthy("deploy/web")
		c.AwaitHealthy("pdb/web")
	})

	t.Run("a budget that allows nothing", func(t *testing.T) {
		c := openDrain(t, l, "zero")
		c.Later = 30 * time.Minute
		c.Create(deployment("2", onOwnNodes) + pdb("web", "maxUnavailable: 0"))
		c.AwaitHealthy("deploy/web")
		c.addNode("new", 10)
		awaitEnd := c.drain()
		finding := c.Await("stuck drain-blocked", "maxUnavailable 0")
		c.Record("lab-drain-meets-max-unavailable-zero")
		c.Follow(finding, "patch")
		awaitEnd()
		c.AwaitHealthy("deploy/web")
	})

	t.Run("two budgets on one pod", func(t *testing.T) {
		c := openDrain(t, l, "twice")
		c.Later = 30 * time.Minute
		c.Create(deployment("1", onOwnNodes) + pdb("web", "maxUnavailable: 1") + pdb("web-too", "maxUnavailable: 1"))
		c.AwaitHealthy("deploy/web")
		c.addNode("new", 10)
		// kubectl gives up at this refusal, and leaves the cordon.
		c.Shell("! kubectl drain twice-old")
		finding := c.Await("stuck drain-blocked", "a pod with two")
		c.Record("lab-drain-meets-two-budgets")
		c.Follow(finding, "delete")
		c.drain()()
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a budget that holds an unready pod", func(t *testing.T) {
		c := openDrain(t, l, "sick")
		c.Create(strings.Replace(deployment("1", onOwnNodes), "{labels:", "{annotations: {lab/kubelet: unready}, labels:", 1) + pdb("web", "minAvailable: 1"))
		c.awaitStanding("pdb/web", "not ready")
		c.addNode("new", 10)
		awaitEnd := c.drain()
		c.Later = 30 * time.Minute
		c.awaitStanding("pdb/web", "the drain of node sick-old")
		c.Record("lab-drain-meets-an-unready-pod")
		findings := c.Findings()
		c.Follow(findings[slices.IndexFunc(findings, func(f diagnose.Finding) bool { return f.Cause == drain.Blocked })], "AlwaysAllow")
		awaitEnd()
	})

	t.Run("a replacement that has no room", func(t *testing.T) {
		c := openDrain(t, l, "tight")
		c.Later = 30 * time.Minute
		c.Create(deployment("3", onOwnNodes) + pdb("web", "maxUnavailable: 1"))
		c.AwaitHealthy("deploy/web")
		c.addNode("new", 1)
		awaitEnd := c.drain()
		c.WaitFor(t, "the drain to be in a finding's chain", func() bool {
			findings := c.Findings()
			return len(findings) == 1 && findings[0].Cause == "insufficient-resources" && findings[0].Impact.BlocksDrain && findings[0].State == diagnose.Stuck
		})
		c.Record("lab-drain-waits-for-a-replacement", "tight-new")
		c.addNode("more", 10)
		awaitEnd()
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a plain cordon", func(t *testing.T) {
		c := openDrain(t, l, "plain")
		c.Later = 3 * time.Hour
		c.Create(deployment("1", onOwnNodes) + pdb("web", "minAvailable: 1") + strings.ReplaceAll(deployment("1", onOwnNodes), "web", "other"))
		c.AwaitHealthy("deploy/web")
		c.AwaitHealthy("deploy/other")
		c.Shell("kubectl cordon plain-old")
		c.awaitStanding("node/plain-old", "is ready but cordoned")
		c.Await("nothing")
		c.Record("lab-cordon-is-no-drain")
	})

	t.Run("a lost node", func(t *testing.T) {
		c := openDrain(t, l, "lost")
		c.Shell(`kubectl patch node lost-old --subresource=status -p '{"status":{"conditions":[{"type":"Ready","status":"Unknown",` +
			`"message":"Kubelet stopped posting node status.","lastTransitionTime":"` + time.Now().UTC().Format(time.RFC3339) + `"}]}}'`)
		c.Await("nothing")
		c.Later = 30 * time.Minute
		finding := c.Await("stuck node-not-ready", "silent")
		c.Record("lab-node-is-lost-with-no-pod")
		c.Follow(finding, "delete node")
		c.Await("nothing")
	})
}
