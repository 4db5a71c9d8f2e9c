package gke

import (
	"context"
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/resize"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// RequestQuota is request-quota on Google Cloud. The change is the request; what Google grants is its effect.
type RequestQuota struct {
	// Contact is policy.quotaContact.
	Contact string
}

var (
	_ action.Configured = RequestQuota{}
	_ action.RoomMaker  = RequestQuota{}
)

type quotaParams struct {
	action.ParamsMarker
	Metric string `json:"metric"`
	Region string `json:"region"`
	From   int64  `json:"from"`
	To     int64  `json:"to"`
}

const (
	quotaKind = "GCPQuota"
	// quotaReviewTime is how long Google may take over a request that a person has to review.
	quotaReviewTime = 7 * 24 * time.Hour
	// afterGrantTime covers the autoscaler's longest backoff, and then a node.
	afterGrantTime = 30*time.Minute + placement.NewNodeTime
)

func (RequestQuota) Traits() action.Traits {
	return action.Traits{
		Name: "request-quota", TargetKinds: []string{quotaKind}, Raises: true, SettleWithin: 5 * time.Minute, VerifyWithin: quotaReviewTime,
	}
}

func (a RequestQuota) Validate() error {
	if a.Contact == "" {
		return nil
	}
	if address, err := mail.ParseAddress(a.Contact); err != nil || address.Address != a.Contact {
		return fmt.Errorf("quotaContact: %q is not a bare email address such as platform@example.com", a.Contact)
	}
	return nil
}

func (RequestQuota) Propose(facts *diagnose.Facts, finding *diagnose.Finding, limits action.Limits) action.Proposal {
	quota, ok := finding.Details.(*gke.QuotaDetails)
	if !ok || quota.Limit == nil || *quota.Limit < 0 {
		return action.Proposal{}
	}
	if !quota.Confirmed && quota.Used != nil {
		return action.Withhold("Google's own figures do not show that a higher quota is needed.")
	}
	var gaps []diagnose.Gap
	if !quota.Confirmed {
		gaps = append(gaps, diagnose.Gap{
			What: text.Sprintf("the use of quota %s", quota.Metric), Reason: "only a message says that it is too small",
		})
	}

	limit := int64(*quota.Limit)
	ceiling := limits.Ceiling(quota.Metric, limit)
	fix := &action.Fix{Gaps: gaps}
	demand := demandOf(facts, finding, ceiling-inUse(quota))
	room := text.Sprintf("it would hold the %s.", demand.noun)
	switch {
	case demand.Waiting > 0:
		room, fix.Expect = demand.check(), placement.Expect(facts, finding, demand.pods, demand.Placed)
		fix.Simulation = demand.Simulation
	case demand.waiting > 1:
		room = text.Sprintf("it would hold %d of the %d %ss.", demand.held, demand.waiting, demand.noun)
	}
	if placesNone := quota.Next != nil && fix.Expect.Placed == 0; quota.Needed == 0 || placesNone {
		// Anyone can write an event that names a full quota.
		room = "it may still be too little: the need cannot be computed."
		fix.Gaps = append(fix.Gaps, diagnose.Gap{
			What: text.Sprintf("what would draw on quota %s", quota.Metric), Reason: "only a message names it",
		})
	}
	return askGoogle(facts, quota, quotaToAsk(limit, inUse(quota)+max(quota.Needed, demand.amount), ceiling), fix, room)
}

func (RequestQuota) MakeRoom(facts *diagnose.Facts, short *lowroom.Details, limits action.Limits) action.Proposal {
	raises := lowroom.Raises[*gke.QuotaDetails](short)
	if len(raises) == 0 {
		return action.Proposal{}
	}
	quota, limit := raises[0].Target, raises[0].From
	ceiling := limits.Ceiling(quota.Metric, limit)
	asked := quotaToAsk(limit, raises[0].To(ceiling), ceiling)
	return askGoogle(facts, quota, asked, &action.Fix{}, lowroom.Outlook(short, raises[:1], asked))
}

// askGoogle completes the fix as a request, unless Google would not take it. room says what a grant would bring.
func askGoogle(facts *diagnose.Facts, quota *gke.QuotaDetails, asked int64, fix *action.Fix, room text.Text) action.Proposal {
	limit := int64(*quota.Limit)
	var info *cloud.GCPQuotaInfo
	gaps := action.GapsOf(facts, func(facts *diagnose.Facts) { info, _ = diagnose.Ask(facts, cloud.AskGCPQuota{Key: quota.Key}) })
	fix.Gaps = append(gaps, fix.Gaps...)
	if why := whyNotAsk(info, limit, asked); why != "" {
		return action.Proposal{Withheld: why}
	}
	fix.Params = &quotaParams{Metric: quota.Metric, Region: quota.Region, From: limit, To: asked}
	fix.Plan = v1alpha1.Plan{
		Target:   state.Ref{Kind: quotaKind, Name: quota.Metric},
		TargetID: strings.Join([]string{quota.Key.Project, quota.Key.Location(), quota.Key.Family}, "/"),
		Changes:  []v1alpha1.Change{{Field: quota.Metric, Before: strconv.FormatInt(limit, 10), After: strconv.FormatInt(asked, 10)}},
	}
	fix.Summary = text.Sprintf("ask Google to raise quota %s (%s) from %d to %d",
		strings.TrimSpace(quota.Metric+" "+quota.Family), quota.Region, limit, asked)
	fix.Check = "Google decides, in minutes or days. If it is granted, " + room
	fix.UndoNote = "A request cannot be withdrawn."
	return action.Proposal{Fix: fix}
}

// quotaDemand is how much of a quota the pending nodes, disks and load balancers would use.
type quotaDemand struct {
	scaleUp
	amount int64
	// waiting counts the disks or load balancers, as noun says. held is how many of them are counted in amount.
	held, waiting int
	noun          string
}

// demandOf adds up the nodes, disks and load balancers that fit in room. The finding's own figures are those of only one of them.
func demandOf(facts *diagnose.Facts, finding *diagnose.Finding, room int64) quotaDemand {
	demand := quotaDemand{noun: "disk"}
	alike := func(a, b *gke.QuotaDetails) bool { return sameNode(a.Next, b.Next) }
	for _, part := range scheduling.PartsOf(facts, finding, alike) {
		if each := part.Details.Needed; part.Details.Next != nil {
			most := min((room-demand.amount)/max(1, each), scheduling.MaxNewNodes)
			demand.amount += each * int64(demand.add(facts, part.Pods, int(most), *part.Details.Next))
		}
	}
	needs := volume.DetailsOfPVCs[*gke.QuotaDetails](facts, finding)
	for _, object := range finding.Workloads {
		pvc := facts.Cluster.PVCs.Get(object.Namespace, object.Name)
		if object.Is(state.Services) || object.Is(state.Ingresses) {
			demand.noun = "load balancer"
		} else if !object.Is(state.PVCs) || pvc == nil || resize.Growth(pvc) == 0 {
			continue
		}
		// The Ingresses behind a controller's Service have that Service's own details, and need nothing more.
		if own, found := diagnose.DetailsAmong[*gke.QuotaDetails](facts.Explain(object), finding); found && !slices.Contains(needs, own) {
			needs = append(needs, own)
		}
	}
	for _, need := range needs {
		// A transfer's PVC may wait for a node, which is counted above.
		if need.Next != nil {
			continue
		}
		demand.waiting++
		if fits := demand.amount == 0 || demand.amount+need.Needed <= room; need.Needed > 0 && fits {
			demand.amount += need.Needed
			demand.held++
		}
	}
	return demand
}

// inUse assumes that a quota whose usage is unknown is full.
func inUse(quota *gke.QuotaDetails) int64 {
	if quota.Used == nil {
		return int64(*quota.Limit)
	}
	return *quota.Used
}

// quotaToAsk rounds up in steps of a quarter of the limit, so that the plan stays the same while the usage fluctuates.
func quotaToAsk(limit, needed, ceiling int64) int64 {
	step := max(1, limit/4)
	rounded := limit + max(1, (needed-limit+step-1)/step)*step
	return max(limit+1, needed, min(rounded, ceiling))
}

func whyNotAsk(info *cloud.GCPQuotaInfo, limit, asked int64) text.Text {
	switch {
	case info == nil:
		return ""
	case info.Ineligible != "":
		return text.Sprintf("More quota cannot be asked for: %s.", info.Ineligible)
	case info.Request != nil && info.Request.Pending:
		return text.Sprintf("A request for a limit of %d is still open with Google.", info.Request.Preferred)
	case info.Limit != limit:
		return text.Sprintf("Cloud Quotas gives the limit as %d, so it has just changed or is reported wrongly.", info.Limit)
	case info.Request != nil && info.Request.Preferred == asked:
		return text.Sprintf("Google has already answered a request for %d, and allows %d.", asked, info.Limit)
	}
	return ""
}

func (a RequestQuota) Permit(plan v1alpha1.Plan) error {
	switch {
	case len(plan.Changes) != 1 || action.Number(plan.Changes[0].After) <= action.Number(plan.Changes[0].Before):
		return errors.New("request-quota never asks for less")
	case a.Contact == "":
		return errors.New("a quota request needs an email address for Google to answer to; set policy.quotaContact")
	}
	return nil
}

func quotaKeyOf(plan v1alpha1.Plan) cloud.GCPQuotaKey {
	key := cloud.GCPQuotaKey{Metric: plan.Target.Name}
	project, rest, _ := strings.Cut(plan.TargetID, "/")
	key.Project = project
	location, family, _ := strings.Cut(rest, "/")
	key.Region, key.Family = cloud.GCERegionOf(location), family
	if location != key.Region {
		key.Zone = location
	}
	return key
}

func fetchGCPQuota(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (*gcp.Client, *cloud.GCPQuotaInfo, error) {
	client, err := cluster.Clouds.GCP()
	if err != nil {
		return nil, nil, err
	}
	info, err := client.Quota(ctx, quotaKeyOf(plan))
	return client, info, err
}

// liveQuota gives the value asked for once that request exists, however it was answered, and until then the limit.
func liveQuota(info *cloud.GCPQuotaInfo, plan v1alpha1.Plan) action.Live {
	value, version := info.Limit, ""
	if request := info.Request; request != nil {
		version = request.Etag
		if request.Pending || request.Preferred == action.Number(plan.Changes[0].After) {
			value = request.Preferred
		}
	}
	return action.Live{Values: []string{strconv.FormatInt(value, 10)}, Version: version}
}

func (RequestQuota) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	_, info, err := fetchGCPQuota(ctx, cluster, plan)
	if err != nil {
		return action.Live{}, err
	}
	return liveQuota(info, plan), nil
}

func (a RequestQuota) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	client, info, err := fetchGCPQuota(ctx, cluster, plan)
	if err != nil {
		return "", outcome.Refused(err)
	}
	if now := liveQuota(info, plan); now.Version != target.Version || !now.IsBefore(plan) {
		return "", outcome.Refused(errors.New("the quota, or the request for it, has just changed"))
	}
	_, err = client.RequestQuota(ctx, info, gcp.QuotaIncrease{
		Limit: action.Number(plan.Changes[0].After), ContactEmail: a.Contact,
		Justification: "The quota leaves too little room for the nodes, disks or load balancers that the workloads of a GKE cluster need.",
	})
	return "", err
}

func (RequestQuota) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	plan := receipt.Offer.Plan
	info, known := diagnose.Ask(facts, cloud.AskGCPQuota{Key: quotaKeyOf(plan)})
	if !known || info.Request == nil {
		return action.Result{}, action.ErrUnreadable
	}
	request := info.Request
	answer := request.Outcome(action.Number(plan.Changes[0].Before))
	switch answer {
	case cloud.GCPQuotaPending:
		return action.Result{Detail: "Google has not answered the request"}, nil
	case cloud.GCPQuotaDenied:
		detail := text.Text("Google denied the request.")
		if why := strings.TrimSpace(request.Detail); why != "" {
			detail += " " + text.Quote(why)
		}
		return action.Result{Final: true, Detail: detail}, nil
	}
	result, err := action.VerifyRoomOr(facts, receipt, verifyQuotaSuffices)
	if err != nil {
		return result, err
	}
	tooLittle := result.Final && answer == cloud.GCPQuotaPartlyGranted
	longSinceGrant := !request.Updated.IsZero() && facts.Now.Sub(request.Updated) > afterGrantTime
	result.Final = tooLittle || longSinceGrant
	result.Detail = text.Sprintf("Google %s the request, and the limit is %d; %s", answer, request.Granted, result.Detail)
	return result, nil
}

// verifyQuotaSuffices is final where the cloud's figures show that the raised quota is still too small.
func verifyQuotaSuffices(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	expect := receipt.Offer.Expect
	if expect.Placed > 0 {
		if result, err := placement.Verify(facts, receipt); err == nil && result.Fixed {
			return result, nil
		}
	}
	findings := diagnose.Diagnose(facts)
	for _, finding := range findings {
		quota, ok := finding.Details.(*gke.QuotaDetails)
		if ok && quota.Key == quotaKeyOf(receipt.Offer.Plan) && slices.ContainsFunc(expect.Workloads, finding.Concerns) {
			// Compute Engine may show the old limit for a while.
			raised := quota.Limit != nil && int64(*quota.Limit) > action.Number(receipt.Offer.Plan.Changes[0].Before)
			return action.Result{Final: raised && quota.Confirmed, Detail: finding.Summary.TrimSuffix(".")}, nil
		}
	}
	if expect.Placed > 0 {
		return placement.VerifyNewNode(facts, receipt)
	}
	if next := placement.StillStuck(findings, expect); next != "" {
		return action.Result{Detail: next}, nil
	}
	recovery := facts.RecoveryOf(diagnose.Blocked{Workloads: expect.Workloads, Since: receipt.StartedAt.Time, Cleared: facts.Now})
	switch {
	case len(recovery.Gaps) > 0 || !facts.Has(state.PVCs, state.Events):
		return action.Result{}, action.ErrUnreadable
	case len(recovery.Ready)+len(recovery.Unready) == 0:
		return action.Result{Detail: "what needed it has failed or no longer exists"}, nil
	}
	return action.Result{Fixed: true, Detail: "it blocks nothing now"}, nil
}
