package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
)

type approveFlags struct {
	botFlags
	plan      string
	undo, yes bool
}

func approveCommand(global *globalFlags) *cobra.Command {
	f := &approveFlags{botFlags: botFlags{globalFlags: global}}
	command := &cobra.Command{
		Use:   "approve INCIDENT",
		Short: "Show an incident's fix, ask, and approve it for the bot to run",
		Long: `Show an incident's fix, ask, and record an approval under your Kubernetes identity. INCIDENT comes from unstick incidents.
The bot makes the change, within its policy. Its configuration must list you as an approver, as Kubernetes:NAME.

Exit status: 0 the approval is recorded, 1 declined, 2 refused or could not run.`,
		Args: oneArgument("the name of one incident, from unstick incidents"),
		RunE: func(command *cobra.Command, arguments []string) error {
			return f.approve(command.Context(), terminal.New(command.OutOrStdout()), arguments[0])
		},
	}
	f.register(command)
	command.Flags().StringVar(&f.plan, "plan", "", "approve only the plan with this id, from unstick incidents INCIDENT")
	command.Flags().BoolVar(&f.undo, "undo", false, "approve the undo of the incident's change")
	command.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask; needed where there is no terminal")
	command.MarkFlagsMutuallyExclusive("plan", "undo")
	return command
}

func notApproved(err error) error { return fmt.Errorf("nothing was approved: %w", err) }

func (f *approveFlags) approve(ctx context.Context, out *terminal.Printer, name string) error {
	a, err := f.prepare(ctx, name)
	if err != nil {
		return notApproved(err)
	}
	out.Proposal(a.shown, a.offer)
	// Nobody should be asked for an approval that would not count.
	if barred := a.offer.Barred.String(); barred != "" {
		return notApproved(errors.New(barred))
	}
	if err := a.requests.CheckVouched(ctx); err != nil {
		return notApproved(err)
	}
	if !f.yes {
		agreed, err := ask(ctx, fmt.Sprintf("Approve this change as %q?", a.approval.User))
		if err != nil {
			return notApproved(err)
		}
		if !agreed {
			out.Say("Nothing was approved.")
			return errStuck
		}
	}
	if err := a.submit(ctx); err != nil {
		return err
	}
	next := "The bot now checks the change again, and makes it if it is still right."
	if needed := a.offer.Approvals; needed > 1 {
		next = fmt.Sprintf("The bot makes the change once %d people have approved it.", needed)
	}
	out.Say(fmt.Sprintf("Approved as %s. %s", a.approval.Principal(), next))
	out.Say("To see what comes of it: " + f.command("incidents", name))
	return nil
}

// approving is one approval on its way to the bot. All that it names is fixed before the person is asked.
type approving struct {
	home     *botHome
	requests *store.Requests
	shown    *v1alpha1.Incident
	offer    *v1alpha1.Offer
	approval v1alpha1.RequestedApproval
}

func (f *approveFlags) prepare(ctx context.Context, name string) (a *approving, err error) {
	a = &approving{}
	if a.home, err = f.readHome(ctx); err != nil {
		return nil, err
	}
	if a.shown, err = a.home.incident(name); err != nil {
		return nil, err
	}
	if f.Cluster != "" && f.Cluster != a.shown.Spec.Cluster {
		return nil, fmt.Errorf("incident %s is in cluster %s, not %s", name, a.shown.Spec.Cluster, f.Cluster)
	}
	if a.offer, err = f.chooseOffer(a.shown); err != nil {
		return nil, err
	}
	a.approval = v1alpha1.RequestedApproval{Incident: name, IncidentUID: a.shown.UID, Round: a.shown.Status.Round, PlanHash: a.offer.Plan.Hash()}
	if a.approval.User, err = a.home.kube.User(ctx); err != nil {
		return nil, err
	}
	a.requests, err = store.NewRequests(a.home.kube, a.home.namespace)
	return a, err
}

// chooseOffer never guesses, and takes an undo only if it is asked for.
func (f *approveFlags) chooseOffer(incident *v1alpha1.Incident) (*v1alpha1.Offer, error) {
	see := f.command("incidents", incident.Name)
	if f.plan != "" {
		if offer := incidents.OfferWithHash(incident, f.plan); offer != nil {
			return offer, nil
		}
		return nil, fmt.Errorf("plan %s is not on offer now; see %s", f.plan, see)
	}
	offers := slices.DeleteFunc(incidents.Offers(incident), func(offer v1alpha1.Offer) bool { return (offer.Undoes != "") != f.undo })
	switch {
	case len(offers) == 1:
		return &offers[0], nil
	case len(offers) == 0 && f.undo:
		return nil, fmt.Errorf("the incident has no change to undo; see %s", see)
	case len(offers) == 0:
		return nil, fmt.Errorf("the incident has no fix to approve; see %s", see)
	}
	var choices []string
	for _, offer := range offers {
		choices = append(choices, fmt.Sprintf("%s (%s)", offer.Plan.Hash(), offer.Summary))
	}
	return nil, fmt.Errorf("choose one with --plan: %s", strings.Join(choices, " or "))
}

const (
	maxRequests     = 5
	pollAnswerEvery = 500 * time.Millisecond
)

// submit makes the request again where the bot asks for that. Each names the same round, so no two can both be used.
func (a *approving) submit(ctx context.Context) error {
	var status v1alpha1.RequestStatus
	for range maxRequests {
		request, err := a.requests.Create(ctx, a.approval)
		if err == nil {
			status, err = a.awaitAnswer(ctx, request.Name)
		}
		switch {
		case err == nil && status.Answer == v1alpha1.RequestRecorded, a.isInTimeline(ctx):
			return nil
		case err != nil:
			return fmt.Errorf("your approval is not confirmed, and the incident's timeline will show it if the bot takes it: %w", err)
		case status.Answer != v1alpha1.RequestRepeat:
			return fmt.Errorf("the bot refused the approval of %s: %s", a.approval.Principal(), status.Reason)
		}
	}
	return fmt.Errorf("the bot took none of %d requests: %s", maxRequests, status.Reason)
}

var errNoAnswer = errors.New("the bot did not answer; check that it runs, and that its configuration lists an approver as Kubernetes:NAME")

// awaitAnswer waits for as long as the bot could take the request, and through a restart of the API server.
func (a *approving) awaitAnswer(ctx context.Context, name string) (status v1alpha1.RequestStatus, err error) {
	err = wait.PollUntilContextTimeout(ctx, pollAnswerEvery, v1alpha1.RequestLifetime, false, func(ctx context.Context) (bool, error) {
		request, err := a.requests.Get(ctx, name)
		if outcome.IsRefused(err) {
			return false, err
		}
		if err == nil {
			status = request.Status
		}
		return status.Answer != "", nil
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		err = errNoAnswer
	}
	return status, err
}

// isInTimeline finds an approval that a bot recorded just before it stopped, and so never confirmed.
func (a *approving) isInTimeline(ctx context.Context) bool {
	if _, err := a.home.incidents.Load(ctx); err != nil {
		return false
	}
	now := a.home.incidents.Get(a.shown.Name)
	return now != nil && now.UID == a.shown.UID &&
		slices.ContainsFunc(now.Status.EntriesAfter(a.shown.Status.LastEntry().Number), func(entry v1alpha1.Entry) bool {
			return entry.Reason == v1alpha1.ReasonApproved && entry.User == a.approval.Principal() && entry.PlanHash == a.approval.PlanHash
		})
}
