package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/cmd/internal/predict"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/test/lab"
)

// run returns what the command prints, and its exit status.
func run(t *testing.T, stdin string, arguments ...string) (printed string, status int) {
	t.Helper()
	var out strings.Builder
	root := commandFor(append([]string{"unstick"}, arguments...))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&out)
	switch err := root.ExecuteContext(t.Context()); {
	case errors.Is(err, errStuck):
		return out.String(), exitStuck
	case err != nil:
		return out.String() + err.Error(), exitCouldNotRun
	}
	return out.String(), 0
}

// predicted gives the state and cause of each finding.
func predicted(t *testing.T, manifests string, arguments ...string) string {
	t.Helper()
	printed, status := run(t, manifests, append([]string{"check", "-f", "-", "-o", "json"}, arguments...)...)
	var report struct {
		Findings []struct{ State, Cause string }
		Gaps     []string
		Verdict  string
	}
	if err := json.Unmarshal([]byte(printed), &report); err != nil || len(report.Gaps) > 0 {
		t.Fatalf("got no report, or one with gaps (%v):\n%s", err, printed)
	}
	if (status == 0) != (report.Verdict == "fine") {
		t.Errorf("the exit status is %d for the verdict %s", status, report.Verdict)
	}
	var found []string
	for _, finding := range report.Findings {
		if finding.State != "waiting" {
			found = append(found, finding.State+" "+finding.Cause)
		}
	}
	return strings.Join(found, ", ")
}

const readerAndNode = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list, get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: reader}]
---
apiVersion: v1
kind: Node
metadata: {name: big, labels: {kubernetes.io/hostname: big}}
status: {allocatable: {cpu: 64, memory: 256Gi, pods: 250}, conditions: [{type: Ready, status: "True"}]}
`

// untaint removes the taint that the API server gives a new node.
func untaint(t *testing.T, l *lab.Lab, node string) {
	patch := []byte(`{"spec":{"taints":null}}`)
	if _, err := l.Client.CoreV1().Nodes().Patch(t.Context(), node, "application/merge-patch+json", patch, metav1.PatchOptions{}); err != nil {
		t.Fatal(err)
	}
}

// TestCheckAgreesWithARealCluster checks each release, live and on a snapshot, and then applies it.
func TestCheckAgreesWithARealCluster(t *testing.T) {
	l := lab.StartWith(t, lab.Options{AuditPolicy: "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata, users: [reader]}]"})
	l.Apply(t, readerAndNode)
	untaint(t, l, "big")
	l.RunPods(t)
	t.Setenv("KUBECONFIG", l.KubeconfigFor(t, "reader"))
	names := slices.Sorted(maps.Keys(checkCases))
	each := func(stage string, do func(t *testing.T, c checkCase, namespace string, in func(...string) string)) {
		for i, name := range names {
			namespace := fmt.Sprintf("case-%02d", i)
			in := func(parts ...string) string {
				return strings.ReplaceAll(strings.Join(parts, "\n---\n"), "NS", namespace)
			}
			t.Run(stage+"/"+name, func(t *testing.T) { do(t, checkCases[name], namespace, in) })
		}
	}
	each("prepare", func(t *testing.T, c checkCase, namespace string, in func(...string) string) {
		l.Namespace(t, namespace)
		l.Apply(t, in(c.live...))
	})
	l.WaitFor(t, "the live objects to settle", func() bool { return hasSettled(t, l, "") })
	snapshot := filepath.Join(t.TempDir(), "snapshot")
	if printed, status := run(t, "", "snapshot", snapshot); status != 0 {
		t.Fatal(printed)
	}
	each("check", func(t *testing.T, c checkCase, _ string, in func(...string) string) { c.check(t, snapshot, in) })
	assertOnlyReads(t, l)
	t.Run("with rights in one namespace", func(t *testing.T) { checkWithFewRights(t, l) })

	refusals := map[string]error{}
	each("apply", func(t *testing.T, c checkCase, namespace string, in func(...string) string) {
		if !c.unjudged {
			refusals[namespace] = l.ApplyOrRefusal(t, in(c.release...))
		}
	})
	each("judge", func(t *testing.T, c checkCase, namespace string, _ func(...string) string) {
		switch refusal := refusals[namespace]; {
		case c.unjudged, refusal != nil && c.want != "":
		case refusal != nil:
			t.Errorf("it was called fine, and the API server says: %v", refusal)
		case c.want == "":
			l.WaitFor(t, "the release to go through", func() bool { return hasSettled(t, l, namespace) })
		default:
			l.WaitFor(t, "a controller to complain", func() bool { return hasWarning(t, l, namespace) })
		}
	})
}

func (c checkCase) check(t *testing.T, snapshot string, in func(...string) string) {
	file := filepath.Join(t.TempDir(), "release.yaml")
	if err := os.WriteFile(file, []byte(in(c.release...)), 0o600); err != nil {
		t.Fatal(err)
	}
	printed, _ := run(t, "", "check", "-f", file)
	t.Log("\n" + printed)
	if got := predicted(t, in(c.release...)); got != c.want && (!c.young || got != "may-get-"+c.want) {
		t.Errorf("got %q, want %q", got, c.want)
	}
	for _, words := range c.says {
		if !strings.Contains(printed, in(words)) {
			t.Errorf("%q is missing", words)
		}
	}
	for _, words := range c.never {
		if strings.Contains(printed, words) {
			t.Errorf("%q is there", words)
		}
	}
	// A snapshot lacks what tells some revisions apart, so it may be less sure.
	got := predicted(t, in(c.release...), "--snapshot", snapshot)
	if lessSure := len(c.live) > 0 && strings.HasPrefix(got, "may-get-stuck"); got != c.want && !lessSure {
		t.Errorf("on the snapshot got %q, want %q", got, c.want)
	}
}

func checkWithFewRights(t *testing.T, l *lab.Lab) {
	const rbac = "rbac.authorization.k8s.io"
	l.Namespace(t, "team")
	in := func(manifest string) string { return strings.ReplaceAll(manifest, "NS", "team") }
	l.Apply(t, in(object(rbac+"/v1", "RoleBinding", "team",
		"roleRef: {apiGroup: "+rbac+", kind: ClusterRole, name: reader}\nsubjects: [{apiGroup: "+rbac+", kind: User, name: team}]")))
	check := func(manifest string) (string, int) {
		return run(t, in(manifest), "check", "-f", "-", "--kubeconfig", l.KubeconfigFor(t, "team"))
	}
	l.WaitFor(t, "the binding to take effect", func() bool {
		_, status := check(web("", "", ""))
		return status != exitCouldNotRun
	})
	if printed, status := check(web("", "priorityClassName: unseen", "")); status != 0 || !strings.Contains(printed, "not everything could be seen") {
		t.Errorf("what cannot be read is no gap:\n%s", printed)
	}
	if printed, status := check(web("", "serviceAccountName: gone", "")); status != exitStuck {
		t.Errorf("the missing ServiceAccount was not found:\n%s", printed)
	}
}

func assertOnlyReads(t *testing.T, l *lab.Lab) {
	log, err := os.ReadFile(l.AuditLog())
	if err != nil || len(log) == 0 {
		t.Fatalf("there is no audit log: %v", err)
	}
	for line := range strings.Lines(string(log)) {
		var entry struct{ Verb, RequestURI string }
		isRead := func() bool { return entry.Verb == "list" || entry.Verb == "get" }
		if json.Unmarshal([]byte(line), &entry) == nil && (!isRead() || strings.Contains(entry.RequestURI, "/secrets")) {
			t.Errorf("check asked to %s %s", entry.Verb, entry.RequestURI)
		}
	}
}

// hasSettled reports whether every workload has its new pods, ready, and every quota has counted them.
func hasSettled(t *testing.T, l *lab.Lab, namespace string) bool {
	all, apps := metav1.ListOptions{}, l.Client.AppsV1()
	deployments, err1 := apps.Deployments(namespace).List(t.Context(), all)
	sets, err2 := apps.StatefulSets(namespace).List(t.Context(), all)
	daemons, err3 := apps.DaemonSets(namespace).List(t.Context(), all)
	quotas, err4 := l.Client.CoreV1().ResourceQuotas(namespace).List(t.Context(), all)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		t.Fatal(err)
	}
	return !slices.ContainsFunc(deployments.Items, func(d appsv1.Deployment) bool {
		return d.Status.ObservedGeneration < d.Generation || d.Status.UpdatedReplicas != *d.Spec.Replicas || d.Status.ReadyReplicas != *d.Spec.Replicas
	}) && !slices.ContainsFunc(sets.Items, func(s appsv1.StatefulSet) bool { return s.Status.ReadyReplicas != *s.Spec.Replicas }) &&
		!slices.ContainsFunc(daemons.Items, func(d appsv1.DaemonSet) bool { return d.Status.NumberReady == 0 }) &&
		!slices.ContainsFunc(quotas.Items, func(q corev1.ResourceQuota) bool { return len(q.Status.Used) == 0 })
}

func hasWarning(t *testing.T, l *lab.Lab, namespace string) bool {
	events, err := l.Client.CoreV1().Events(namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "type=Warning"})
	if err != nil {
		t.Fatal(err)
	}
	return len(events.Items) > 0
}

func TestCheckRefusesWhatItCannotJudge(t *testing.T) {
	plain := strings.ReplaceAll(web("", "", ""), "NS", "shop")
	for name, test := range map[string]struct{ manifests, want string }{
		"nothing":                    {"# Source: a.yaml\n---\n", "holds no manifest"},
		"no name":                    {"\n\napiVersion: v1\nkind: ConfigMap", "standard input:3: a ConfigMap has no metadata.name"},
		"a patch":                    {object("apps/v1", "Deployment", "web", "spec: {replicas: 2}"), "no containers"},
		"a selector that misses":     {strings.Replace(plain, "app: web", "app: shop", 1), "selector does not match"},
		"a request over its limit":   {web("", "", "resources: {requests: {cpu: 2}, limits: {cpu: 1}}"), "more cpu than its limit"},
		"a rollout that never moves": {web("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}", "", ""), "not both 0"},
		"a count in quotes":          {budget("web", `minAvailable: "1"`), "without quotes"},
		"a removed version":          {strings.Replace(budget("web", ""), "/v1", "/v1beta1", 1), "use policy/v1"},
	} {
		printed, status := run(t, test.manifests, "check", "-f", "-", "--snapshot", exampleSnapshot)
		if status != exitCouldNotRun || !strings.Contains(printed, test.want) {
			t.Errorf("%s: got status %d and %q, want %q", name, status, printed, test.want)
		}
	}
}

func TestCheckCanTakeTheNamespaceToBeCreated(t *testing.T) {
	manifest := strings.Replace(web("", "", ""), ", namespace: NS", "", 1)
	for flag, want := range map[string]string{"--create-namespace": "", "--create-namespace=false": deniedStuck} {
		if got := predicted(t, manifest, "-n", "new", "--snapshot", exampleSnapshot, flag); got != want {
			t.Errorf("with %s got %q, want %q", flag, got, want)
		}
	}
}

// FuzzCheck looks for manifests that make a rule panic.
func FuzzCheck(f *testing.F) {
	for _, c := range checkCases {
		f.Add(strings.ReplaceAll(strings.Join(slices.Concat(c.live, c.release), "\n---\n"), "NS", "shop"))
	}
	f.Add(strings.ReplaceAll(database(math.MaxInt32, "a")+"\n---\n"+web("replicas: 2147483647", "", cpu("1e30")), "NS", "shop"))
	files, err := gather.LoadFiles("", cloud.Site{}, []string{exampleSnapshot}, nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, manifests string) {
		report, err := predict.Deploy(t.Context(), files.Gatherer, predict.Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(manifests)})
		if err == nil && len(diagnose.Bugs(report.Gaps)) > 0 {
			t.Error(report.Gaps)
		}
	})
}
