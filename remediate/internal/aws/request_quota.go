package aws

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/loadbalancer"
	"github.com/unstick-bot/unstick/diagnose/resize"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// RequestQuota asks Service Quotas for more vCPUs, EBS storage or load balancers.
// Its target is "ec2/L-1216C47A", and its one field is the quota's metric, whose value is what has been asked for or granted.
type RequestQuota struct{}

var (
	_ action.Asynchronous = RequestQuota{}
	_ action.Sharer       = RequestQuota{}
	_ action.RoomMaker    = RequestQuota{}
)

type quotaParams struct {
	action.ParamsMarker
	Service string `json:"service"`
	Code    string `json:"code"`
	Region  string `json:"region"`
	Value   int64  `json:"value"`
}

const quotaKind = "AWSQuota"

func (RequestQuota) Traits() action.Traits {
	return action.Traits{
		Name: "request-quota", TargetKinds: []string{quotaKind}, Raises: true, SettleWithin: 2 * time.Minute,
		VerifyWithin: 7 * 24 * time.Hour,
	}
}

func (RequestQuota) Propose(facts *diagnose.Facts, finding *diagnose.Finding, limits action.Limits) action.Proposal {
	short, known := shortageOf(facts, finding)
	if !known {
		return action.Proposal{}
	}
	proposed := askAWS(facts, short, limits)
	if proposed.Fix != nil {
		proposed.Fix.Check = awsDecides + ", so the outcome cannot be computed."
		proposed.Fix.Expect = placement.Expect(facts, finding, scheduling.PendingPods(facts, finding), 1)
	}
	return proposed
}

const awsDecides = "AWS decides, which can take days and may open a support case"

func (RequestQuota) MakeRoom(facts *diagnose.Facts, low *lowroom.Details, limits action.Limits) action.Proposal {
	raises := lowroom.Raises[diagnose.Details](low)
	if len(raises) == 0 {
		return action.Proposal{}
	}
	var short shortage
	var known bool
	switch quota := raises[0].Target.(type) {
	case *aws.VCPUQuotaDetails:
		short, known = vCPUQuota(quota), quota.Code != ""
	case *cloudlimit.QuotaDetails:
		short, known = storageQuota(quota)
	}
	if !known {
		return action.Proposal{}
	}
	before := raises[0].From
	after := raises[0].To(limits.Ceiling(short.metric, before))
	// The figures are AWS's own, and no message's.
	short.statedLimit, short.confirms = nil, func(*diagnose.Facts, float64) bool { return true }
	short.forOne, short.forAll = after-before, after-before
	proposed := askAWS(facts, short, limits)
	if proposed.Fix != nil {
		proposed.Fix.Check = awsDecides + ". If it is granted, " + lowroom.Outlook(low, raises[:1], after)
	}
	return proposed
}

// askAWS starts the fix that asks for what is short.
func askAWS(facts *diagnose.Facts, short shortage, limits action.Limits) action.Proposal {
	id, _ := aws.Cluster(facts)
	question := cloud.AskAWSQuota{EKSClusterID: id, ID: short.id}
	var info cloud.AWSQuotaInfo
	var known, confirmed bool
	gaps := action.GapsOf(facts, func(facts *diagnose.Facts) {
		info, known = diagnose.Ask(facts, question)
		confirmed = known && short.confirms(facts, info.Value)
	})
	switch {
	case known:
		if reason := whyNoRequest(short, info); reason != "" {
			return action.Proposal{Withheld: reason}
		}
		if !confirmed {
			gaps = append(gaps, diagnose.Gap{
				What:   text.Sprintf("the use of %s", question.About()),
				Reason: "only an event says that it is reached, and the use that Unstick can see does not reach it",
			})
		}
	case short.statedLimit == nil:
		return action.Withhold("How much quota to ask for depends on the present limit, " +
			"which the error does not state and Unstick cannot read.")
	default:
		info.Value = *short.statedLimit
	}

	before := int64(math.Ceil(info.Value))
	after := max(before+short.forOne, min(before+short.forAll, limits.Ceiling(short.metric, before)))
	return action.Proposal{Fix: &action.Fix{
		Params: &quotaParams{Service: short.id.Service, Code: short.id.Code, Region: id.Region, Value: after},
		Gaps:   gaps,
		Offer: v1alpha1.Offer{
			Plan: v1alpha1.Plan{
				Target: state.Ref{Kind: quotaKind, Name: short.id.Service + "/" + short.id.Code}, TargetID: eksTargetID(id),
				Changes: []v1alpha1.Change{{Field: short.metric, Before: quotaValue(info.Value), After: strconv.FormatInt(after, 10)}},
			},
			Summary: text.Sprintf("ask AWS to raise quota %s (%s) in %s from %s to %d %s",
				short.metric, short.id.Code, id.Region, quotaValue(info.Value), after, short.unit),
		},
	}}
}

func whyNoRequest(short shortage, info cloud.AWSQuotaInfo) text.Text {
	switch open := info.Open(); {
	case open != nil:
		return text.Sprintf("A request for %s %s has been open since %s. Wait for AWS to decide it.",
			quotaValue(open.Value), short.unit, open.Created.Format(time.DateOnly))
	case !info.Adjustable:
		return text.Sprintf("AWS does not adjust quota %s.", short.id.Code)
	case short.statedLimit != nil && *short.statedLimit != info.Value:
		return text.Sprintf("The error states a limit of %s, and Service Quotas has %s for %s. It has changed since, "+
			"or the error is about another quota.",
			quotaValue(*short.statedLimit), quotaValue(info.Value), short.id.Code)
	}
	return ""
}

func quotaValue(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func quotaOf(plan v1alpha1.Plan) cloud.AWSQuotaID {
	service, code, _ := strings.Cut(plan.Target.Name, "/")
	return cloud.AWSQuotaID{Service: service, Code: code}
}

// Permit leaves it to the client to refuse while a request is open.
func (RequestQuota) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) == 1 {
		before, _ := strconv.ParseFloat(plan.Changes[0].Before, 64) // What is no number counts as 0.
		if after, _ := strconv.ParseFloat(plan.Changes[0].After, 64); after > before {
			return nil
		}
	}
	return errors.New("request-quota never asks for less")
}

// MayShareTarget is true within a region, since a plan does not name the account whose quota it is.
// Once the earlier request shows in AWS, Propose plans no second one.
func (RequestQuota) MayShareTarget(earlier, plan v1alpha1.Plan) bool {
	earlierRegion, _, _ := strings.Cut(earlier.TargetID, "/")
	region, _, _ := strings.Cut(plan.TargetID, "/")
	return earlier.Target == plan.Target && earlierRegion == region
}

func (RequestQuota) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	client, err := quotaClientFor(ctx, cluster, plan)
	if err != nil {
		return action.Live{}, err
	}
	info, err := client.QuotaInfo(ctx, quotaOf(plan))
	if err != nil {
		return action.Live{}, err
	}
	// A request that is granted only in part, or whose grant does not show yet, counts as made. verify says whether it is enough.
	value, change := quotaValue(info.Value), plan.Changes[0]
	if open := info.Open(); open != nil {
		value = quotaValue(open.Value)
	} else if latest := info.Latest; latest != nil && quotaValue(latest.Value) == change.After {
		if value != change.Before || latest.Status == cloud.AWSQuotaApproved {
			value = change.After
		}
	}
	return action.Live{Values: []string{value}}, nil
}

func (RequestQuota) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, _ action.Live) (string, error) {
	client, err := quotaClientFor(ctx, cluster, plan)
	if err != nil {
		return "", outcome.Refused(err)
	}
	value, err := strconv.ParseFloat(plan.Changes[0].After, 64)
	if err != nil {
		return "", outcome.Refused(err)
	}
	request, err := client.RequestQuota(ctx, quotaOf(plan), value)
	if err != nil {
		return "", err
	}
	return request.ID, nil
}

// OperationError is asked only while the quota has not risen, so a request that is closed was turned down.
func (RequestQuota) OperationError(ctx context.Context, cluster *action.Clients, receipt *v1alpha1.Receipt) (string, error) {
	client, err := quotaClientFor(ctx, cluster, receipt.Offer.Plan)
	if err != nil {
		return "", err
	}
	requests, err := client.QuotaRequests(ctx, quotaOf(receipt.Offer.Plan))
	for _, request := range requests {
		if request.ID == receipt.Operation && !request.Status.Open() && request.Status != cloud.AWSQuotaApproved {
			return fmt.Sprintf("AWS closed request %s as %s", request.ID, request.Status), nil
		}
	}
	return "", err
}

func (RequestQuota) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	id, _ := aws.Cluster(facts)
	info, known := diagnose.Ask(facts, cloud.AskAWSQuota{EKSClusterID: id, ID: quotaOf(receipt.Offer.Plan)})
	switch {
	case !known:
		return action.Result{}, action.ErrUnreadable
	case info.Open() != nil:
		return action.Result{Detail: text.Sprintf("AWS has yet to decide request %s", info.Open().ID)}, nil
	}
	verifyUse := placement.VerifyNewNode
	if len(receipt.Offer.Expect.Pods) == 0 {
		verifyUse = verifyServed
	}
	result, err := action.VerifyRoomOr(facts, receipt, verifyUse)
	if err != nil {
		return result, err
	}
	if receipt.Offer.MakesRoom() {
		// The cluster may have outgrown the request. To wait on would keep anyone from asking for more.
		result.Final = !result.Fixed && quotaValue(info.Value) != receipt.Offer.Plan.Changes[0].Before
	} else {
		// An error that states the new limit was written after the raise.
		result.Final = !result.Fixed && slices.ContainsFunc(diagnose.Diagnose(facts), func(finding diagnose.Finding) bool {
			short, known := shortageOf(facts, &finding)
			return known && short.id == info.ID && short.statedLimit != nil && *short.statedLimit == info.Value
		})
	}
	result.Detail = text.Sprintf("the quota is now %s; %s", quotaValue(info.Value), result.Detail)
	return result, nil
}

// verifyServed is for a quota that blocks PVCs or load balancers, and no pod.
func verifyServed(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	blocked, gained := receipt.Offer.Expect.Workloads, "a volume"
	for _, ref := range blocked {
		kind := facts.Detectors.KindOf(ref)
		if kind != nil && !facts.Has(kind) {
			return action.Result{}, action.ErrUnreadable
		}
		if ref.Is(state.Services) || ref.Is(state.Ingresses) {
			if gained = "an address"; loadbalancer.AddressOf(facts.Cluster, ref) == "" {
				return action.Result{Detail: text.Sprintf("%s has no address", ref)}, nil
			}
		} else if pvc := facts.Cluster.PVCs.Get(ref.Namespace, ref.Name); pvc == nil || pvc.Status.Phase != corev1.ClaimBound {
			return action.Result{Detail: text.Sprintf("%s is not bound", ref)}, nil
		} else if resize.Growth(pvc) > 0 {
			return action.Result{Detail: text.Sprintf("%s has not grown", ref)}, nil
		}
	}
	return action.Result{Fixed: true, Detail: text.Sprintf("%s got %s", text.Count(len(blocked), display.NounOf(blocked)), gained)}, nil
}
