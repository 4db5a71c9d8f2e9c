package populator

import (
	"testing"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestTheTransferIsNamedWithItsZoneUnlessTheFindingIsAboutThatZone(t *testing.T) {
	own := &zoneCopy{zone: "zone-a", job: state.Ref{Kind: "Job", Namespace: "populator", Name: "copy"}}
	copying := &transfer{ref: state.PVCs.Ref("ml", "corpus"), copies: []*zoneCopy{own, {zone: "zone-b"}}}
	const plain, zonal = "No node for the transfer into ml/corpus.", "No node for the transfer into ml/corpus in zone-a."
	for _, test := range []struct {
		cause   diagnose.Cause
		details diagnose.Details
		want    string
	}{
		{scheduling.InsufficientResources, nil, zonal},
		{cloudlimit.Stockout, &autoscaler.ScaleUpDetails{Zones: []string{"zone-a"}}, plain},
		{cloudlimit.Stockout, &autoscaler.ScaleUpDetails{Zones: []string{"zone-b"}}, zonal},
		{cloudlimit.IPExhausted, &autoscaler.ScaleUpDetails{Zones: []string{"zone-a"}}, zonal},
		{volume.ZoneMismatch, &scheduling.ZoneDetails{Volumes: []volume.Place{{Zones: []string{"zone-a"}}}}, plain},
	} {
		finding := diagnose.Finding{Cause: test.cause, Summary: text.Sprintf("No node for %s.", own.job), Details: test.details}
		if got := copying.attribute([]diagnose.Finding{finding}, own)[0].Summary.String(); got != test.want {
			t.Errorf("with %+v got %q, want %q", test.details, got, test.want)
		}
	}
}
