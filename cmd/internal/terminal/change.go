package terminal

import (
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Offer prints exactly what would change, and where.
func (p *Printer) Offer(offer *v1alpha1.Offer, kubeContext string) {
	fix := layout.OfOffer(offer)
	p.line(span{bold, "Change: "}, span{normal, fix.Summary.Text})
	cluster := fix.Plan.Cluster
	if kubeContext != "" {
		cluster += " (context " + kubeContext + ")"
	}
	p.field("Cluster", normal, cluster)
	p.field("Target", normal, fix.Plan.Target)
	var changes layout.Section
	for _, change := range fix.Plan.Changes {
		changes = append(changes, layout.Field{Label: "Sets", Text: change.Field + ": " + change.Before + " → " + change.After})
	}
	p.section(code, changes...)
	p.caveats(&fix)
}

// caveats prints what a fix was checked for, and which tool will revert it, if any.
func (p *Printer) caveats(fix *layout.Fix) {
	p.section(normal, fix.Check)
	if !fix.Owner.IsZero() {
		p.field("Owner", caution, fix.Owner.Text)
	}
	if fix.Owner.Code != "" {
		p.field("Commit", normal, fix.Owner.Code)
	}
}

// Outcome prints what came of a change.
func (p *Printer) Outcome(receipt *v1alpha1.Receipt) {
	tone := alarm
	if receipt.Succeeded() {
		tone = good
	}
	p.line(span{tone, remediate.Conclusion(receipt).String()})
}
