package approval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
)

// keepRequests leaves a command time to read its answer.
const keepRequests = 5 * time.Minute

// acceptAfterRequest is how long the policy is checked at every poll after a request, which leaves its command time to repeat it.
const acceptAfterRequest = time.Minute

// Inbox takes the approvals that Kubernetes users ask for, and hands each to the Recorder once, as a click would be.
//
// A request's name can be believed only if the admission policy was in force when it was stored, which the request does not show.
// So one counts only if it appeared between two checks of the policy that both passed, while the inbox was looking.
// Any other is answered with Repeat, and the command makes a new one.
type Inbox struct {
	Requests *store.Requests
	// CheckVouched returns nil only if the API server refuses a request in another's name now.
	CheckVouched func(context.Context) error
	Recorder     *Recorder
	Log          *zap.Logger

	// accepting is set while every unanswered request is known to be newer than a passed check of the policy, and not yet recorded.
	accepting bool
	// lastAsked is when a request last waited.
	lastAsked time.Time
	// failure is the last one that was logged.
	failure string
}

// Poll answers the requests that wait. Only one call may run at a time.
func (in *Inbox) Poll(ctx context.Context) {
	err := in.poll(ctx)
	if err == nil {
		in.failure = ""
		return
	}
	in.accepting = false
	if ctx.Err() == nil && err.Error() != in.failure {
		in.failure = err.Error()
		in.Log.Warn("cannot take approvals from the command line", zap.Error(err))
	}
}

func (in *Inbox) poll(ctx context.Context) error {
	waiting, err := in.waiting(ctx)
	if len(waiting) == 0 {
		return cmp.Or(err, in.keepAccepting(ctx))
	}
	in.lastAsked = in.Recorder.Now()
	if err := in.CheckVouched(ctx); err != nil { // guard: vouched for by the API server
		return errors.Join(err, in.refuseAll(ctx, waiting, err))
	}
	if !in.accepting { // guard: request newer than the policy
		return in.startAccepting(ctx)
	}
	for _, request := range waiting {
		if err := in.Requests.Answer(ctx, request, in.take(ctx, request)); err != nil {
			return err
		}
	}
	return nil
}

// keepAccepting is for a poll that finds no request. Once the checks of the policy stop, so does accepting.
func (in *Inbox) keepAccepting(ctx context.Context) error {
	if in.accepting = in.accepting && in.Recorder.Now().Sub(in.lastAsked) < acceptAfterRequest; !in.accepting {
		return nil
	}
	return in.CheckVouched(ctx)
}

// waiting returns the requests that have no answer, and deletes old ones.
func (in *Inbox) waiting(ctx context.Context) ([]v1alpha1.ApprovalRequest, error) {
	requests, err := in.Requests.List(ctx)
	for _, request := range requests {
		if request.Status.Answer != "" && in.age(request) > keepRequests {
			_ = in.Requests.Delete(ctx, request.Name) // The next poll tries again, and meanwhile it counts for nothing.
		}
	}
	return slices.DeleteFunc(requests, func(request v1alpha1.ApprovalRequest) bool {
		return request.Status.Answer != "" // guard: request answered once
	}), err
}

func (in *Inbox) age(request v1alpha1.ApprovalRequest) time.Duration {
	return in.Recorder.Now().Sub(request.CreationTimestamp.Time)
}

// refuseAll refuses the requests if the policy is known to be missing. After any other failure they wait for the next check.
func (in *Inbox) refuseAll(ctx context.Context, waiting []v1alpha1.ApprovalRequest, why error) error {
	if !errors.Is(why, store.ErrNotVouched) {
		return nil
	}
	for _, request := range waiting {
		in.Recorder.TurnedAway(ctx, request.Spec.Principal(), why)
		if err := in.Requests.Answer(ctx, request, refusal(why)); err != nil {
			return err
		}
	}
	return nil
}

// startAccepting follows a check that passed. It lists again, since a request may have been stored just before that check.
func (in *Inbox) startAccepting(ctx context.Context) error {
	earlier, err := in.waiting(ctx)
	for _, request := range earlier {
		status := v1alpha1.RequestStatus{Answer: v1alpha1.RequestRepeat, Reason: "it was made before the bot had checked the admission policy"}
		err = errors.Join(err, in.Requests.Answer(ctx, request, status))
	}
	in.accepting = err == nil
	return err
}

func (in *Inbox) take(ctx context.Context, request v1alpha1.ApprovalRequest) v1alpha1.RequestStatus {
	asked := request.Spec
	if in.age(request) > v1alpha1.RequestLifetime { // guard: request still awaited
		why := errors.New("the request expired before the bot could take it")
		in.Recorder.TurnedAway(ctx, asked.Principal(), why)
		return refusal(why)
	}
	click := Click{Incident: asked.Incident, UID: asked.IncidentUID, Round: asked.Round, PlanHash: asked.PlanHash, User: asked.Principal()}
	switch err := in.Recorder.Approve(ctx, click); {
	case errors.Is(err, ErrMaybeApproved):
		return v1alpha1.RequestStatus{Answer: v1alpha1.RequestRepeat, Reason: err.Error()}
	case errors.Is(err, errOutdated):
		return refusal(errors.New("what was shown is out of date: the plan has changed, or has already been used"))
	case err != nil:
		return refusal(err)
	}
	return v1alpha1.RequestStatus{Answer: v1alpha1.RequestRecorded}
}

func refusal(why error) v1alpha1.RequestStatus {
	return v1alpha1.RequestStatus{Answer: v1alpha1.RequestRefused, Reason: why.Error()}
}
