package k8s

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// answering is a client whose server gives the replies by continue token.
func answering(t *testing.T, replies map[string]string) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, replies[r.URL.Query().Get("continue")])
	}))
	t.Cleanup(server.Close)
	return &Client{conn: &apiserver.Conn{Config: &rest.Config{Host: server.URL, QPS: -1}, HTTP: server.Client()}}
}

func TestACustomKindIsReadToItsLastPage(t *testing.T) {
	client := answering(t, map[string]string{
		"":     `{"items": [{"metadata": {"name": "a"}}], "kind": "NodePoolList", "metadata": {"continue": "next"}}`,
		"next": `{"items": [{"metadata": {"name": "b"}}], "kind": "NodePoolList", "metadata": {}}`,
	})
	if got := client.Read(t.Context(), state.NodePools, "").NodePools.NamesIn(""); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
}

func TestAReplyThatIsNoWholeListIsAGap(t *testing.T) {
	for name, reply := range map[string]string{
		"cut short":        `{"kind": "NodePoolList", "items": [{"metadata": {"name": "a"}}`,
		"a proxy's page":   `<html>`,
		"another object":   `{"kind": "Status"}`,
		"a mistyped field": `{"kind": "NodePoolList", "items": [{"metadata": {"name": 1}}]}`,
	} {
		for _, freshness := range []Freshness{Current, Recent} {
			read := answering(t, map[string]string{"": reply}).ReadAsOf(t.Context(), state.NodePools, "", freshness)
			if coverage := read.Coverage(state.NodePools); coverage.Completeness != state.Unreadable {
				t.Errorf("%s, as of %q: got %+v", name, freshness, coverage)
			}
		}
	}
}

func TestOnlyAWholeTableSparesAListOfTheRunningPods(t *testing.T) {
	const (
		columns = `"columnDefinitions": [{"name": "Name"}, {"name": "Ready"}, {"name": "Status"}, {"name": "Restarts"},
			{"name": "Node"}, {"name": "Readiness Gates"}]`
		rows = `"rows": [{"cells": ["a", "1/1", "Running", "0", "n1", "<none>"]}, {"cells": ["b", "1/1", "Running", "0", "n2", "0/1"]}]`
	)
	for name, test := range map[string]struct{ reply, want string }{
		"a whole table":           {`{"kind": "Table", ` + columns + `, ` + rows + `}`, "metadata.name=b,spec.nodeName=n2"},
		"one that is cut short":   {`{"kind": "Table", ` + columns + `, ` + rows, running},
		"rows before the columns": {`{"kind": "Table", ` + rows + `, ` + columns + `}`, running},
		"a short row":             {`{"kind": "Table", ` + columns + `, "rows": [{"cells": ["a"]}]}`, running},
		"a plain list":            {`{"kind": "PodList", "items": []}`, running},
	} {
		got, _ := answering(t, map[string]string{"": test.reply}).troubledRunningPods(t.Context(), "", Recent)
		if !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
