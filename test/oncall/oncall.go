// Package oncall does in a lab what an on-call engineer does: reads a diagnosis, runs its advice, and sees the problem go.
package oncall

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	// pollInterval leaves the controllers some of the CPU.
	pollInterval = 400 * time.Millisecond
	patience     = 2 * time.Minute
)

// Node is the name of the node that StartLab adds.
const Node = "node-1"

// StartLab runs a lab with one large node, a simulated kubelet, and the named controllers as well as the usual ones.
func StartLab(t *testing.T, controllers ...string) *lab.Lab {
	t.Helper()
	l := lab.StartWith(t, lab.Options{Controllers: controllers})
	l.Apply(t, `{apiVersion: v1, kind: Node, metadata: {name: `+Node+`, labels: {kubernetes.io/hostname: `+Node+`, kubernetes.io/os: linux}},
  status: {allocatable: {cpu: 64, memory: 256Gi, pods: 500}, conditions: [{type: Ready, status: "True"}]}}`)
	l.RunPods(t)
	return l
}

// Case is one problem in a lab that others may share. It owns the namespaces and cluster-wide objects whose names hold its own.
type Case struct {
	*lab.Lab
	// Name is also that of the case's namespace.
	Name string
	// Later moves the diagnosis into the future, past the time that a rule waits.
	Later time.Duration
	// Patience bounds each wait.
	Patience time.Duration

	t      *testing.T
	client *k8s.Client
}

// Open creates the case's namespace.
func Open(t *testing.T, l *lab.Lab, name string) *Case {
	t.Helper()
	client, err := k8s.Connect(l.Kubeconfig, "")
	if err != nil {
		t.Fatal(err)
	}
	l.Namespace(t, name)
	return &Case{Lab: l, Name: name, Patience: patience, t: t, client: client}
}

func (c *Case) now() time.Time { return time.Now().Add(c.Later) }

func (c *Case) owns(object state.Ref) bool {
	if object.Namespace != "" {
		return strings.Contains(object.Namespace, c.Name)
	}
	return strings.Contains(object.Name, c.Name)
}

// read does what `unstick diagnose` does.
func (c *Case) read(scope diagnose.Scope, evaluate func(*diagnose.Facts)) {
	c.t.Helper()
	from := gather.Gatherer{ClusterName: "test", Now: c.now, Source: gather.Live(c.client)}
	if err := from.Run(c.t.Context(), scope, evaluate); err != nil {
		c.t.Fatalf("diagnosing the lab: %v", err)
	}
}

// Findings diagnoses the whole lab, and returns what concerns the case's objects.
func (c *Case) Findings() []diagnose.Finding {
	c.t.Helper()
	var findings []diagnose.Finding
	c.read(diagnose.Scope{}, func(facts *diagnose.Facts) { findings = diagnose.Diagnose(facts) })
	return slices.DeleteFunc(findings, func(finding diagnose.Finding) bool {
		return !c.owns(finding.Subject) && !slices.ContainsFunc(finding.Affected, c.owns)
	})
}

// Await waits until the case's findings are as a scenario's "want" line lists them, and returns the first, if there is one.
// Its summary must hold each of the phrases.
func (c *Case) Await(want string, phrases ...string) diagnose.Finding {
	c.t.Helper()
	var findings []diagnose.Finding
	var first diagnose.Finding
	lacks := func(phrase string) bool { return !strings.Contains(first.Summary.String(), phrase) }
	matches := func() bool {
		findings, first = c.Findings(), diagnose.Finding{}
		if len(findings) > 0 {
			first = findings[0]
		}
		return scenario.Causes(findings) == want && !slices.ContainsFunc(phrases, lacks)
	}
	if !c.poll(matches) {
		c.t.Fatalf("waited %s for %s %q, and got:\n%s", c.Patience, want, phrases, scenario.Render(c.t, findings))
	}
	for _, finding := range findings {
		scenario.Check(c.t, finding)
	}
	return first
}

// AwaitHealthy waits until the case has no finding, and the target, such as "deploy/web", is said to be healthy.
func (c *Case) AwaitHealthy(target string) {
	c.t.Helper()
	c.Await("nothing")
	var standing string
	if !c.poll(func() bool { standing = c.Standing(target); return strings.Contains(standing, " is healthy") }) {
		c.t.Fatalf("waited %s for %s to be healthy, and got: %s", c.Patience, target, standing)
	}
}

// Standing returns what `unstick diagnose TARGET` says first: a finding's summary, how the target is doing, or an error.
func (c *Case) Standing(target string) string {
	c.t.Helper()
	scope, err := rules.Detectors.ParseScope([]string{target}, "", c.Name)
	if err != nil {
		c.t.Fatal(err)
	}
	var standing string
	c.read(scope, func(facts *diagnose.Facts) {
		if findings := diagnose.Diagnose(facts); len(findings) > 0 {
			standing = findings[0].Summary.String()
		} else if standing, err = diagnose.Standing(facts); err != nil {
			standing = err.Error()
		}
	})
	return standing
}

func (c *Case) poll(done func() bool) bool {
	for deadline := time.Now().Add(c.Patience); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
