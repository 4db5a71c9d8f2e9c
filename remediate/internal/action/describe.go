package action

import (
	"cmp"
	"context"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// SummarizeUndo says what an undo's plan does, as in "remove label gpu from node a".
func SummarizeUndo(a Action, undo v1alpha1.Plan) text.Text {
	if len(undo.Changes) == 0 {
		return text.Sprintf("put %s back as it was", undo.Target)
	}
	if summarizer, summarizes := a.(UndoSummarizer); summarizes {
		return summarizer.SummarizeUndo(undo)
	}
	var steps []text.Text
	for _, change := range undo.Changes {
		if change.After == "" {
			steps = append(steps, text.Sprintf("remove %s from %s", change.Field, undo.Target))
		} else {
			steps = append(steps, text.Sprintf("set %s of %s back from %s to %s", change.Field, undo.Target, change.Before, change.After))
		}
	}
	return text.List(steps)
}

// DescribeUndo says how a target stands once an undo is in place.
func DescribeUndo(a Action, plan v1alpha1.Plan) text.Text {
	asItWas := text.Sprintf("%s is as it was", plan.Target)
	if describer, describes := a.(UndoDescriber); describes {
		return cmp.Or(describer.DescribeUndo(plan), asItWas)
	}
	return asItWas
}

// OperationFailure returns why the cloud's operation failed, or "". An operation that cannot be read counts as running:
// its failure would only end the receipt earlier, and with a better reason.
func OperationFailure(ctx context.Context, cluster *Clients, a Action, receipt *v1alpha1.Receipt) string {
	asynchronous, isAsynchronous := a.(Asynchronous)
	if !isAsynchronous || receipt.Operation == "" {
		return ""
	}
	failure, _ := asynchronous.OperationError(ctx, cluster, receipt)
	return text.Shorten(failure, maxFailure)
}

const maxFailure = 500

// WhyNotInPlace is the detail of a receipt whose change was not found in its target.
func WhyNotInPlace(receipt *v1alpha1.Receipt) text.Text {
	if receipt.RevertedAt != nil {
		return "the change was made, and something else has put it back"
	}
	if receipt.Outcome == v1alpha1.Verifying {
		return "the write was accepted and is not in place: it failed later, or something has changed it back"
	}
	const notRetried = "the change is not in place and was not tried again"
	if receipt.Detail == "" {
		return notRetried
	}
	return notRetried + "; " + receipt.Detail
}
