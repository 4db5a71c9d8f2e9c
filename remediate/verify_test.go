package remediate_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/internal/lab/populator"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestAChangeThatStaysUnseenEndsAsUnknown(t *testing.T) {
	r := newLabelRig(t)
	receipt := r.start()
	r.server.Refuse("pods", http.StatusForbidden)
	r.advance(receipt, 2*time.Hour, v1alpha1.Unknown)
	if _, err := r.history().UndoOf(receipt.ID); err != nil {
		t.Errorf("it may be in place, and cannot be undone: %v", err)
	}
	r.mustHaveWritten(1)
}

func TestAWriteThatTimedOutHasItsWholeTimeToLand(t *testing.T) {
	r := newLabelRig(t)
	r.journal.afterBegin = func() error {
		r.executor.Fence = func(ctx context.Context) (context.Context, context.CancelFunc, error) {
			r.now = r.now.Add(30 * time.Second)
			ctx, cancel := context.WithTimeout(ctx, 0)
			return ctx, cancel, nil
		}
		return nil
	}
	r.start()
	receipt := &r.history()[0]
	r.advance(receipt, time.Second, v1alpha1.Writing)
	r.putNode("big", "cloud.google.com/compute-class: fast", "")
	r.advance(receipt, time.Second, v1alpha1.Verifying)
}

func TestAShutdownWhileTheIntentIsStoredLosesNoApproval(t *testing.T) {
	r := newLabelRig(t)
	ctx, shutDown := context.WithCancel(t.Context())
	defer shutDown()
	r.journal.afterBegin = func() error {
		shutDown()
		return nil
	}
	_, err := r.executor.Start(ctx, r.request)
	r.check(err)
	r.mustHaveWritten(1)
}

// deletedTransfer has a restart that has deleted its claim, and has yet to create it again.
func deletedTransfer(t *testing.T) (w *gcpWorld, receiptID string) {
	w = newTransferWorld(t, populator.BadPath, readable(movedModel))
	receipt, err := w.start(w.offer(newPath))
	w.check(err)
	return w, receipt.ID
}

func TestAnUnfinishedReplacementIsNeverGivenUp(t *testing.T) {
	w, id := deletedTransfer(t)
	w.executor.Now = func() time.Time { return time.Now().Add(30 * 24 * time.Hour) }
	w.kube.Refuse("persistentvolumeclaims", http.StatusNotFound)
	if receipt, err := w.advance(id); err == nil || !receipt.Replacing() {
		t.Fatalf("got %v and the outcome %s, want an error and the replacement kept", err, receipt.Outcome)
	}
	w.kube.Refuse("persistentvolumeclaims", 0)
	if _, err := w.advance(id); err != nil || w.get(state.Claims, populator.Claim) == nil {
		t.Errorf("the claim was not created again: %v", err)
	}
}

func TestAReplacementEndsWithItsNamespace(t *testing.T) {
	w, id := deletedTransfer(t)
	w.kube.EndNamespace(populator.Namespace)
	if receipt, err := w.advance(id); err != nil || receipt.Outcome != v1alpha1.Failed {
		t.Errorf("got %v and the outcome %s, want it to have failed", err, receipt.Outcome)
	}
}

func TestAReplacementThatWasSeenInPlaceIsNotCreatedAgain(t *testing.T) {
	w, id := deletedTransfer(t)
	w.kube.Refuse("pods", http.StatusForbidden)
	if _, err := w.advance(id); err == nil {
		t.Fatal("the effect could not be seen, and that was no error")
	}
	w.check(w.objects(state.Claims).Delete(t.Context(), w.get(state.Claims, populator.Claim)))
	if _, err := w.advance(id); err != nil || w.get(state.Claims, populator.Claim) != nil {
		t.Errorf("got %v, or the claim that someone deleted is back", err)
	}
}
