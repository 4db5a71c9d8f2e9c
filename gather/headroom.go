package gather

import (
	"context"
	"errors"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Headroom returns how far the cluster can grow.
func (g Gatherer) Headroom(ctx context.Context) (report headroom.Report, err error) {
	if g.Source.startWithNodes != nil {
		g.Source.start = g.Source.startWithNodes
	}
	err = g.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) { report = headroom.Compute(facts) })
	return report, err
}

// nodes reads what says how the cluster adds nodes, and leaves the rest until it is asked for.
func (s server) nodes(ctx context.Context, scope diagnose.Scope, _ []*state.Kind) (*state.Cluster, error) {
	reads := batch{}
	reads.start(ctx, s.read, scope, state.Nodes, state.NodePools, state.AutoscalerStatus)
	cluster := reads.addTo(&state.Cluster{})
	if coverage := cluster.Coverage(state.Nodes); coverage.Completeness == state.Unreadable {
		return nil, errors.New("cannot read nodes: " + coverage.Reason)
	}
	return cluster, nil
}
