package gather

import (
	"context"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
)

// Headroom returns how far the cluster can grow.
func (g Gatherer) Headroom(ctx context.Context) (report headroom.Report, err error) {
	err = g.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) { report = headroom.Compute(facts) })
	return report, err
}
