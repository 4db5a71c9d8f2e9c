package predict

import (
	"context"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
)

// Drain says whether the drain would finish. It only reads.
func Drain(ctx context.Context, from gather.Gatherer, request drain.Request) (*check.Report, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	var report *check.Report
	var refusal error
	evaluate := func(facts *diagnose.Facts) { report, refusal = drain.Check(facts, request) }
	if err := from.WithEveryPod().Run(ctx, diagnose.Scope{}, evaluate); err != nil {
		return nil, err
	}
	return report, refusal
}
