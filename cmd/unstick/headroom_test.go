package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const nearlyFullPool = `
{"apiVersion": "v1", "kind": "Node", "status": {"capacity": {"cpu": "4"}},
 "metadata": {"name": "a", "labels": {"karpenter.sh/nodepool": "apps", "node.kubernetes.io/instance-type": "big\u001b[2J"}}}
{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "apps"}, "status": {"resources": {"cpu": "4", "nodes": "1"}},
 "spec": {"limits": {"cpu": "14", "nodes": "10"}, "template": {"spec": {"nodeClassRef": {"kind": "AKSNodeClass", "name": "default"}}}}}`

func headroomOf(t *testing.T, input string, arguments ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cluster.json")
	if err := os.WriteFile(path, []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	return said(t, "unstick", append([]string{"headroom", "-f", path}, arguments...)...)
}

func TestHeadroomIsPlainTextInAPipe(t *testing.T) {
	const want = `NodePool apps (big�[2J): room for at most 2 more nodes, limited by NodePool limit on cpu
      2  NodePool limit on cpu    4 of 14 CPU in use, 4 a node
      9  NodePool limit on nodes  1 of 10 in use
  Raise the limit, which Karpenter notices within seconds:
    kubectl edit nodepool/apps

Cannot see the quotas and addresses of NodePool apps: Unstick reads those only for a pool that GKE or AWS describes
`
	if diff := cmp.Diff(want, headroomOf(t, nearlyFullPool)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHeadroomAsJSONKeepsUnknownApartFromZero(t *testing.T) {
	type figures struct{ Room, Limit, Used *int64 }
	var report struct {
		Pools []struct {
			Room        *int64
			Complete    bool
			Constraints []figures
		}
	}
	printed := headroomOf(t, strings.Replace(nearlyFullPool, `"cpu": "4", "nodes": "1"`, "", 1), "-o", "json")
	if err := json.Unmarshal([]byte(printed), &report); err != nil || len(report.Pools) != 1 {
		t.Fatalf("%v:\n%s", err, printed)
	}
	pool, want := report.Pools[0], []figures{{Limit: new(int64(14_000))}, {Limit: new(int64(10))}}
	if pool.Room != nil || pool.Complete || !cmp.Equal(want, pool.Constraints) {
		t.Errorf("use that Karpenter has not reported should give no room:\n%s", printed)
	}
}

func TestHeadroomNamesBadInput(t *testing.T) {
	for want, got := range map[string]string{
		`-o takes text, json or yaml, not "wide"`: headroomOf(t, nearlyFullPool, "-o", "wide"),
		"takes no arguments":                      headroomOf(t, nearlyFullPool, "apps"),
		"a subnet lacks SubnetId":                 headroomOf(t, nearlyFullPool+`{"Subnets": [{"SubnetId": "subnet-0a"}]}`),
		`"q" lacks a possible limit or use`:       headroomOf(t, nearlyFullPool+`{"kind": "unstick#quotas", "quotas": {"q": {"limit": 8}}}`),
		"its selfLink names no subnet":            headroomOf(t, nearlyFullPool+`{"kind": "compute#subnetwork"}`),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in: %s", want, got)
		}
	}
}
