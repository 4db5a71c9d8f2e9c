package diagnose

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// ClusterUID identifies the cluster whatever it is called: it is the UID of its kube-system namespace.
// It is "" where that cannot be read, which is no gap, since no finding rests on it.
func (f *Facts) ClusterUID() string {
	if f.Cluster.Coverage(state.Namespaces).Completeness == state.Unread {
		f.AddNeed(NeedKind{state.Namespaces})
	}
	if system := f.Cluster.Namespaces.Named(metav1.NamespaceSystem); system != nil {
		return string(system.UID)
	}
	return ""
}

// ClusterRef names the cluster as a finding's subject.
func (f *Facts) ClusterRef() state.Ref { return state.Ref{Kind: "Cluster", Name: f.ClusterName} }

// UnreadableCluster returns the finding for a cluster whose pods or nodes cannot be read.
// It is for the bot's alert. Diagnose reports the same as a gap.
func UnreadableCluster(facts *Facts) (finding Finding, unreadable bool) {
	for _, kind := range []*state.Kind{state.Pods, state.Nodes} {
		coverage := facts.Cluster.Coverage(kind)
		if coverage.Completeness != state.Unreadable {
			continue
		}
		cluster := []state.Ref{facts.ClusterRef()}
		finding = Finding{
			Cause: ClusterUnreadable, State: Stuck, Subject: cluster[0], Affected: cluster, Workloads: cluster, Since: facts.Now,
			Severity: Critical,
			Summary: text.Sprintf("Unstick cannot read the %s of cluster %s. It may miss what is stuck there, and its open incidents are frozen.",
				kind.Resource, facts.ClusterName),
			Evidence: []text.Text{text.Capitalize(text.Quote(coverage.Reason))},
			Advice:   []Advice{{Text: "Check the network, the credentials and the permissions, with the bot's configuration:", Command: "unstick doctor"}},
		}
		finding.identify(facts.ClusterName, finding.Subject.Name)
		finding.normalize()
		return finding, true
	}
	return finding, false
}

// UnreadableKinds returns a gap for each kind of object that cannot be read.
func UnreadableKinds(cluster *state.Cluster) (gaps []Gap) {
	for _, kind := range state.Kinds {
		if coverage := cluster.Coverage(kind); coverage.Completeness == state.Unreadable {
			gaps = append(gaps, KindGap(kind, coverage.Reason))
		}
	}
	return gaps
}
