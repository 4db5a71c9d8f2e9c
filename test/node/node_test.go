//go:build long

package node

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/lab/guest"
	"github.com/unstick-bot/unstick/test/oncall"
)

const (
	// patience is long enough for the kubelet's back-offs on a loaded machine.
	patience = 6 * time.Minute
	// longAfter is past the time that any rule gives a pod to start.
	longAfter = 20 * time.Minute
)

// failure is one way in which a pod fails on a node.
type failure struct {
	// name is that of the namespace, and after "node-" that of the scenario. No name may hold another.
	name string
	// short puts it in the run with -short.
	short     bool
	manifests string
	// deleteAt, if it is set, is a sign at which the pod "web" is deleted.
	deleteAt string
	// sign is a pattern that matches the namespace's report once the kubelet has got far enough.
	sign  string
	later time.Duration
	// want is as a scenario's first line, and says holds phrases of the summary.
	want string
	says []string
	// logged is what the advised `kubectl logs` must print.
	logged string
	// fix follows the advice, after which the Deployment must become healthy or, with goes, every pod must go.
	fix  func(*oncall.Case, diagnose.Finding)
	goes bool
}

func TestRealNode(t *testing.T) {
	options := startRegistry(t)
	maps.Copy(options.Files, faultyNetworks)
	g := guest.Start(t, options)
	for _, f := range slices.Concat(
		imageFailures, configFailures, mountFailures, sandboxFailures, runtimeFailures, crashFailures, memoryFailures,
		probeFailures, rejections, endings,
	) {
		if f.short || !testing.Short() {
			t.Run(f.name, func(t *testing.T) {
				t.Parallel()
				f.run(t, g)
			})
		}
	}
	t.Run("rollback", func(t *testing.T) {
		t.Parallel()
		testRollback(t, g)
	})
	t.Run("healthy", func(t *testing.T) {
		t.Parallel()
		testHealthyPod(t, g)
	})
}

func (f failure) run(t *testing.T, g *guest.Guest) {
	c := open(t, g, f.name)
	c.Create(f.manifests)
	if f.deleteAt != "" {
		awaitSign(t, g, c, f.deleteAt)
		c.Shell("kubectl delete pod web --wait=false -n " + f.name)
	}
	awaitSign(t, g, c, f.sign)
	c.Later = f.later
	finding := c.Await(f.want, f.says...)
	c.Record("node-" + f.name)
	if f.logged != "" {
		if log := c.Follow(finding, " logs "); !strings.Contains(log, f.logged) {
			t.Errorf("the advised log lacks %q: %s", f.logged, log)
		}
	}
	if f.fix == nil {
		return
	}
	f.fix(c, finding)
	if f.goes {
		g.WaitFor(t, "the pods to go", func() bool { return !strings.Contains(report(g, f.name), `"phase":`) })
		c.Await("nothing")
		return
	}
	awaitSign(t, g, c, ready)
	c.Later = 0
	c.AwaitHealthy("deploy/web")
}

// testHealthyPod also shows that the node pulls images, runs commands, keeps logs and gives pods their tokens.
func testHealthyPod(t *testing.T, g *guest.Guest) {
	c := open(t, g, "sound")
	c.Create(deployment(`automountServiceAccountToken: true, volumes: [{name: extra, configMap: {name: extra, optional: true}}],
  containers: [{name: web, image: "registry.example.com/web:1", command: [sh, -c, "echo listening; exec httpd -f -p 8080"],
    readinessProbe: {tcpSocket: {port: 8080}, timeoutSeconds: 10}, volumeMounts: [{name: extra, mountPath: /extra}]}]`))
	awaitSign(t, g, c, ready)
	c.AwaitHealthy("deploy/web")
	c.Later = longAfter
	c.Await("nothing")
	c.Record("node-healthy")
	if logs := c.Shell("kubectl logs -n sound deploy/web"); logs != "listening\n" {
		t.Errorf("the log is %q", logs)
	}
	if got := c.Shell("kubectl exec -n sound deploy/web -- cat /var/run/secrets/kubernetes.io/serviceaccount/namespace"); !strings.HasPrefix(got, "sound") {
		t.Errorf("the service account's namespace is %q", got)
	}
}

// open starts a case whose pods go when it ends, since the node has only one slow CPU.
func open(t *testing.T, g *guest.Guest, name string) *oncall.Case {
	c := oncall.Open(t, g.Lab, name)
	c.Patience = patience
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(report(g, name))
		}
		if err := g.Client.CoreV1().Namespaces().Delete(context.Background(), name, metav1.DeleteOptions{}); err != nil {
			t.Error(err)
		}
	})
	return c
}

// awaitSign costs far less than a diagnosis, and so leaves the CPU to the guest.
func awaitSign(t *testing.T, g *guest.Guest, c *oncall.Case, sign string) {
	t.Helper()
	pattern := regexp.MustCompile(sign)
	g.WaitFor(t, sign, func() bool { return pattern.MatchString(report(g, c.Name)) })
}

// report gives a line for each pod's status and for each event.
func report(g *guest.Guest, namespace string) string {
	pods, err := g.Client.CoreV1().Pods(namespace).List(context.Background(), metav1.ListOptions{})
	if err != nil {
		return err.Error()
	}
	events, err := g.Client.CoreV1().Events(namespace).List(context.Background(), metav1.ListOptions{})
	if err != nil {
		return err.Error()
	}
	var lines strings.Builder
	for _, pod := range pods.Items {
		_ = json.NewEncoder(&lines).Encode(pod.Status) // a status always encodes
	}
	for _, event := range events.Items {
		lines.WriteString(event.Reason + ": " + event.Message + "\n")
	}
	return lines.String()
}

// deployment returns the manifest of a Deployment "web". The pod's spec is in YAML's flow style.
// Its pods mount no token unless they ask for one, which spares the node some work.
func deployment(podSpec string) string {
	return `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: $CASE}, automountServiceAccountToken: false}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: $CASE}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 2, ` + podSpec + `}}}}
---
`
}

// busybox returns a pod's containers: one, named web, with the given fields.
func busybox(fields string) string { return `containers: [` + container("web", fields) + `]` }

func container(name, fields string) string {
	return `{name: ` + name + `, image: "` + guest.Busybox + `", ` + fields + `}`
}

// script returns the field that has a container run a shell script.
func script(text string) string { return `command: [sh, -c, "` + text + `"]` }

// edit is a fix that makes a sed script's change in the advised `kubectl edit`.
func edit(script string) func(*oncall.Case, diagnose.Finding) {
	return func(c *oncall.Case, finding diagnose.Finding) { c.Edit(finding, script) }
}

func mergePatch(c *oncall.Case, finding diagnose.Finding) { c.Merge(finding, "Deployment") }

// create is a fix that runs the advised command which holds the phrase, and then applies what was missing.
func create(phrase, manifests string) func(*oncall.Case, diagnose.Finding) {
	return func(c *oncall.Case, finding diagnose.Finding) {
		c.Follow(finding, phrase)
		c.Create(manifests)
	}
}
