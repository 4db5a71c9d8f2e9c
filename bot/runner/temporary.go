package runner

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	// maxUndoAttempts bounds the writes of a planned undo that turn out to have changed nothing.
	maxUndoAttempts = 5
	// After a refusal or a failure, the wait doubles from the first of these to the second.
	minUndoBackoff = 5 * time.Second
	maxUndoBackoff = 2 * time.Minute
)

// PlannedUndos undoes one cluster's temporary changes once they are no longer needed. It works from the ledger alone,
// so it goes on after a restart, and after the Incident has ended or been deleted.
type PlannedUndos struct {
	runner  *Runner
	cluster Cluster
	cached  gather.Gatherer
	// backoffs are keyed by the id of the change.
	backoffs map[string]backoff
}

type backoff struct {
	wait  time.Duration
	until time.Time
}

// PlannedUndos returns the follower for a cluster. cached tells it when to try; the executor then reads the live state.
func (r *Runner) PlannedUndos(cluster string, cached gather.Gatherer) *PlannedUndos {
	return &PlannedUndos{runner: r, cluster: r.Clusters[cluster], cached: cached}
}

// Poll starts each undo that is due.
func (p *PlannedUndos) Poll(ctx context.Context) {
	r := p.runner
	ledger, err := r.Ledger.Current(ctx)
	if err != nil {
		return
	}
	history, backoffs := ledger.History(), map[string]backoff{}
	for _, entry := range ledger.Entries {
		receipt := &entry.Receipt
		if receipt.Offer.Plan.Cluster != p.cluster.Name() || receipt.Pending() || !history.AwaitsUndo(receipt) {
			continue
		}
		last := p.backoffs[receipt.ID]
		if backoffs[receipt.ID] = last; r.Now().Before(last.until) {
			continue
		}
		due, err := remediate.IsUndoDue(ctx, p.cached, receipt)
		if err == nil && !due {
			continue
		}
		if err == nil {
			err = p.undo(ctx, history, &entry)
		}
		if err != nil && ctx.Err() == nil {
			r.Log.Warn("cannot undo a temporary change yet", zap.String("receipt", receipt.ID), zap.Error(err))
		}
		wait := min(max(2*last.wait, minUndoBackoff), maxUndoBackoff)
		backoffs[receipt.ID] = backoff{wait, r.Now().Add(wait)}
	}
	p.backoffs = backoffs
}

func (p *PlannedUndos) undo(ctx context.Context, history remediate.History, entry *remediate.Entry) error {
	r, attempts := p.runner, 0
	for i := range history {
		if history[i].Offer.Undoes == entry.Receipt.ID {
			attempts++
		}
	}
	if attempts >= maxUndoAttempts {
		return p.giveUp(ctx, entry, text.Sprintf("%d attempts have failed", attempts))
	}
	origin := entry.Origin
	if incident := r.Incidents.Get(entry.Incident); incident != nil && incident.UID == entry.UID {
		// A client-side apply of the same value leaves no trace in the target.
		if incidents.PullRequestFor(&incident.Status, entry.Receipt.Offer.Plan).IsMerged() {
			return p.giveUp(ctx, entry, "a merged pull request has made it permanent")
		}
		origin = incidents.OriginOf(incident)
	}
	// The incident's reconciliation, or Orphans, follows the undo to its outcome.
	defer r.Incidents.Touch(entry.Incident)
	_, err := r.Executor.StartPlannedUndo(ctx, p.cluster.Cluster, plannedJournal{&ledgerJournal{runner: r, origin: origin}}, &entry.Receipt)
	switch refusal, refused := errors.AsType[*remediate.Refusal](err); {
	case !refused || ctx.Err() != nil:
		return err
	case refusal.Guard == remediate.Overtaken:
		return p.giveUp(ctx, entry, refusal.Reason)
	case refusal.Guard == remediate.NotAllowed, refusal.Guard == remediate.DryRun:
		return errors.Join(err, p.sayDelayed(ctx, entry, refusal.Reason))
	}
	return err
}

// giveUp leaves the change to people, and tells them.
func (p *PlannedUndos) giveUp(ctx context.Context, entry *remediate.Entry, why text.Text) error {
	r := p.runner
	err := r.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		if stored := ledger.Find(entry.Receipt.ID); stored != nil && stored.Receipt.KeptAt == nil {
			stored.Receipt.Keep(r.Now(), why)
		}
		return nil
	})
	if err != nil {
		return err
	}
	record := audit.OfOffer(audit.Refusal, &entry.Receipt.Offer, entry.Receipt.By, "its planned undo is given up: "+why.String())
	record.Receipt = entry.Receipt.ID
	r.Audit.Write(ctx, entry.Origin, record)
	r.Incidents.Touch(entry.Incident)
	return nil
}

// sayDelayed tells the incident, once, why the undo waits.
func (p *PlannedUndos) sayDelayed(ctx context.Context, entry *remediate.Entry, why text.Text) error {
	delayed := v1alpha1.Entry{
		Reason: v1alpha1.ReasonUndoDelayed, Receipt: entry.Receipt.ID,
		Text: text.Sprintf("Change %s is due to be undone, and stays until that is allowed: %s", entry.Receipt.ID,
			incidents.Sentence(entry.Receipt.Offer.Restrict(why))),
	}
	err := p.runner.Incidents.Transition(ctx, entry.Incident, func(incident *v1alpha1.Incident) error {
		if incident.UID == entry.UID && !incidents.HasEntry(incident, delayed) {
			incidents.AddEntry(incident, p.runner.Now(), delayed)
		}
		return nil
	})
	if errors.Is(err, store.ErrNoIncident) {
		return nil
	}
	return err
}

// plannedJournal stores the intent of a planned undo. That spends no approval, and needs no Incident.
type plannedJournal struct{ *ledgerJournal }

func (j plannedJournal) Begin(ctx context.Context, receipt *v1alpha1.Receipt) error {
	r := j.runner
	err := r.Ledger.Update(ctx, func(ledger *remediate.Ledger) (err error) {
		history := ledger.History()
		if undone := history.Find(receipt.Offer.Undoes); undone == nil || ledger.Serial != j.serial || !history.AwaitsUndo(undone) {
			return errConcurrentChange
		}
		receipt.ID, err = ledger.Begin(remediate.Entry{Origin: j.origin, Receipt: *receipt}, r.Executor.Policy)
		return err
	})
	if err == nil {
		r.Audit.Write(ctx, j.origin, audit.OfWrite(receipt))
		r.Incidents.Touch(j.origin.Incident)
	}
	return err
}
