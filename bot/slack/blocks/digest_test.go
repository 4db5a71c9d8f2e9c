package blocks

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestADigestCountsEachKindThatACauseBlocks(t *testing.T) {
	var incidents []*v1alpha1.Incident
	for _, kind := range []string{"Deployment", "Deployment", "StatefulSet"} {
		spec := v1alpha1.Diagnosis{Title: "A quota", Affected: []state.Ref{{Kind: kind, Name: "web"}}, AffectedCount: 1}
		incidents = append(incidents, &v1alpha1.Incident{Spec: spec})
	}
	var m Message
	m.causes(incidents)
	if got, want := m.words().escaped(), "A quota: 3 problems, 2 Deployments and 1 StatefulSet"; !strings.Contains(got, want) {
		t.Errorf("want %q in %q", want, got)
	}
}
