package action

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// RoomMaker is an Action that can raise a limit before anything waits for it. Its Verify must go through VerifyRoomOr.
type RoomMaker interface {
	// MakeRoom is Propose for a low-headroom finding. The fix's Expect is filled in for it.
	MakeRoom(*diagnose.Facts, *lowroom.Details, Limits) Proposal
}

func makeRoom(a Action, facts *diagnose.Facts, short *lowroom.Details, limits Limits) (proposed Proposal) {
	if maker, makes := a.(RoomMaker); makes {
		proposed = maker.MakeRoom(facts, short, limits)
	}
	if proposed.Fix != nil {
		proposed.Fix.Expect = v1alpha1.Expectation{Room: short.Wanted}
	}
	return proposed
}

// VerifyRoomOr looks for the room that a fix for low headroom was to make. Any other fix goes to usual.
func VerifyRoomOr(
	facts *diagnose.Facts, receipt *v1alpha1.Receipt, usual func(*diagnose.Facts, *v1alpha1.Receipt) (Result, error),
) (Result, error) {
	if !receipt.Offer.MakesRoom() {
		return usual(facts, receipt)
	}
	expect := receipt.Offer.Expect
	standing := lowroom.Judge(new(headroom.Compute(facts)), expect.FindingID, expect.Workloads, expect.Room)
	if standing.Level == lowroom.Unknown {
		return Result{}, ErrUnreadable
	}
	isThere := standing.Level == lowroom.Tight || standing.Level == lowroom.Ample
	return Result{Fixed: isThere, Final: standing.Level == lowroom.Gone, Detail: standing.Summary}, nil
}
