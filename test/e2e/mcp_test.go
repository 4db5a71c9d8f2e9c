package e2e

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/gkecapacity"
)

const assistantsRequests = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, users: [assistant]}]
`

// assistantsRights let it write anything, so that only the server itself keeps it from doing so.
const assistantsRights = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: assistant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: assistant}]
`

const oversizedPod = `apiVersion: v1
kind: Pod
metadata: {name: big}
spec: {containers: [{name: main, image: example.com/big, resources: {requests: {cpu: '500'}}}]}
`

type toolCall struct {
	tool, arguments string
	fails           bool
	phrases         []string
}

func TestAnAssistantGetsEachAnswerAndWritesNothing(t *testing.T) {
	python := filepath.Join(filepath.Dir(must(filepath.EvalSymlinks(lab.Program(t, "mcp")))(t)), "python")
	t.Parallel()
	w, incident := newWorldAround(t, lab.StartWith(t, lab.Options{AuditPolicy: assistantsRequests})), gkecapacity.PoolAtMax()
	w.installCRD()
	incident.Seed(w.gcp)
	w.lab.Apply(t, incident.Objects+"---\n"+assistantsRights)
	w.lab.RunPods(t)
	bot := w.startBot()
	w.card("raise the maximum of pool general", "[Approve]")
	bot.signal(syscall.SIGTERM)

	calls := []toolCall{
		{"diagnose", `{}`, false, []string{`"stuck"`, "node-group-max", "raise the maximum of pool general from 1 to 2"}},
		{"diagnose", `{"target": "pod/nobody", "namespace": "ml"}`, true, []string{"was not found"}},
		{"check", `{"namespace": "ml", "manifests": ` + string(must(json.Marshal(oversizedPod))(t)) + `}`, false, []string{`"stuck"`, "ml/big"}},
		{"check", `{"drain": {"selector": "cloud.google.com/gke-nodepool=general"}}`, false, []string{`"stuck"`, "ml/resident"}},
		{"headroom", `{}`, false, []string{"general", "N2_CPUS"}},
		{"incidents", `{"name": "` + w.incidents()[0].Name + `"}`, false, []string{"node-group-max", "raise the maximum of pool general"}},
		{"incidents", `{"namespace": "shop"}`, false, []string{"No open incident matches"}},
	}
	server := func() *exec.Cmd { return w.command("mcp", "--kubeconfig", w.lab.KubeconfigFor(t, "assistant")) }
	w.callWithGo(server(), calls)
	w.callWithPython(python, server(), calls)
	w.mustSpeakOnlyTheProtocol(server())

	requests := 0
	for line := range strings.Lines(string(must(os.ReadFile(w.lab.AuditLog()))(t))) {
		var request struct{ Verb, RequestURI string }
		if requests++; json.Unmarshal([]byte(line), &request) == nil && !slices.Contains([]string{"get", "list"}, request.Verb) {
			t.Errorf("the API server got %+v", request)
		}
	}
	if requests == 0 || len(w.gcp.Writes()) > 0 {
		t.Errorf("the audit log has %d requests, and Google Cloud got the writes %+v", requests, w.gcp.Writes())
	}

	snapshot := filepath.Join(t.TempDir(), "snapshot")
	w.expect(0, []string{"snapshot", snapshot})
	offline := w.command("mcp", "--snapshot", snapshot, "--kubeconfig", filepath.Join(t.TempDir(), "missing"))
	w.callWithGo(offline, append(calls[:4:4], toolCall{"incidents", `{}`, true, []string{"saved files"}}))
	w.expect(2, []string{"mcp", "-f", "-"}, "standard input carries the protocol")
}

func (w *world) mustAnswer(call toolCall, failed bool, answer string) {
	w.t.Helper()
	if failed != call.fails || !containsAll(answer, call.phrases) {
		w.t.Errorf("%+v got: %s", call, answer)
	}
}

func (w *world) callWithGo(server *exec.Cmd, calls []toolCall) {
	w.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session := must(client.Connect(w.t.Context(), &mcp.CommandTransport{Command: server}, nil))(w.t)
	for _, call := range calls {
		result := must(session.CallTool(w.t.Context(), &mcp.CallToolParams{Name: call.tool, Arguments: json.RawMessage(call.arguments)}))(w.t)
		w.mustAnswer(call, result.IsError, result.Content[0].(*mcp.TextContent).Text)
	}
	if err := session.Close(); err != nil {
		w.t.Errorf("the server ended with %v", err)
	}
}

func (w *world) callWithPython(python string, server *exec.Cmd, calls []toolCall) {
	w.t.Helper()
	var listed []string
	for _, call := range calls {
		listed = append(listed, `["`+call.tool+`", `+call.arguments+`]`)
	}
	var stderr strings.Builder
	client := exec.Command(python, append([]string{"testdata/mcp_client.py", "[" + strings.Join(listed, ", ") + "]"}, server.Args...)...)
	client.Env, client.Stderr = server.Env, &stderr
	printed, err := client.Output()
	lines := slices.Collect(strings.Lines(string(printed)))
	if err != nil || len(lines) != len(calls) {
		w.t.Fatalf("the Python client: %v\n%s%s", err, printed, &stderr)
	}
	for i, line := range lines {
		w.mustAnswer(calls[i], strings.HasPrefix(line, `{"failed": true`), line)
	}
}

func (w *world) mustSpeakOnlyTheProtocol(server *exec.Cmd) {
	w.t.Helper()
	var stdout output
	server.Stdout = &stdout
	stdin := must(server.StdinPipe())(w.t)
	if err := server.Start(); err != nil {
		w.t.Fatal(err)
	}
	must(io.WriteString(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"diagnose"}}
`))(w.t)
	w.waitFor("both answers", func() bool { return strings.Count(stdout.String(), "\n") >= 2 })
	stdin.Close()
	err := server.Wait()
	if all := "\n" + stdout.String(); err != nil || strings.Count(all, "\n") != 3 || strings.Count(all, "\n"+`{"jsonrpc":"2.0",`) != 2 {
		w.t.Errorf("the server ended with %v, and printed:%s", err, all)
	}
}
