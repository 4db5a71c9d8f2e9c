package remediate_test

import (
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

func TestAFullLedgerKeepsAChangeThatAwaitsItsUndo(t *testing.T) {
	var ledger remediate.Ledger
	policy, now := &remediate.Policy{}, time.Now()
	temporary := bulkyRaise("web", 1, 2, now)
	temporary.Receipt.Offer.Plan.Action, temporary.Receipt.Offer.Plan.Until = "add-replica", &v1alpha1.Until{Drained: []string{"old"}}
	id, err := ledger.Begin(temporary, policy)
	for limit := 100; limit < 140 && err == nil; limit++ {
		now = now.Add(time.Hour)
		_, err = ledger.Begin(bulkyRaise("gpu", limit, limit+1, now), policy)
	}
	if err != nil || ledger.Find(id) == nil {
		t.Errorf("the change is no longer in the ledger (error %v)", err)
	}
}
