package approval

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Form returns what the person may edit on the incident. It reads nothing from a cluster, so it is quick.
// The error is a sentence for the person.
func (r *Recorder) Form(ctx context.Context, name string, user v1alpha1.Principal) (*v1alpha1.Form, error) {
	incident, err := r.editable(ctx, name, user)
	if err != nil {
		return nil, err
	}
	return incident.Spec.Form, nil
}

// editable returns the incident, if the person may edit its fix now.
func (r *Recorder) editable(ctx context.Context, name string, user v1alpha1.Principal) (*v1alpha1.Incident, error) {
	incident := r.Incidents.Get(name)
	if incident == nil {
		return nil, errors.New("that incident no longer exists")
	}
	var blank *v1alpha1.Offer
	if form := incident.Spec.Form; form != nil {
		blank = &v1alpha1.Offer{Plan: v1alpha1.Plan{Action: form.Action, Cluster: incident.Spec.Cluster, Target: incident.Spec.Subject}}
	}
	if _, err := r.approverOf(ctx, user, incident, blank); err != nil {
		return nil, err
	}
	return incident, r.checkForm(incident)
}

func (r *Recorder) checkForm(incident *v1alpha1.Incident) error {
	switch {
	case incident.Status.PendingReceipt() != nil || incidents.ApprovedOffer(incident, r.Policy, r.Now()) != nil:
		return errUnderWay
	case incident.Spec.Form == nil || incident.Status.ClearedAt != nil:
		return errors.New("there is nothing to edit now. The card shows how things stand")
	case incident.Status.Frozen != "":
		return fmt.Errorf("the incident is frozen. %s", incident.Status.Frozen)
	}
	return nil
}

// Edit records a person's values, and voids the approvals so far. It approves nothing:
// the next diagnosis makes a plan from the values, which is shown and approved like any other.
func (r *Recorder) Edit(ctx context.Context, name string, user v1alpha1.Principal, choice v1alpha1.Choice) error {
	if err := remediate.CheckChoice(choice); err != nil {
		return err
	}
	incident, err := r.editable(ctx, name, user)
	if err != nil {
		return err
	}
	err = r.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		ledger.Choose(remediate.GivenChoice{Origin: incidents.OriginOf(incident), Choice: choice, At: *incidents.Stamp(r.Now())})
		return nil
	})
	if err != nil {
		return err
	}
	err = r.Incidents.Transition(ctx, name, func(incident *v1alpha1.Incident) error {
		if err := r.checkForm(incident); err != nil {
			return err
		}
		if choice.FindingID != incident.Spec.FindingID {
			return errors.New("the cause has changed since you opened this. The card shows how things stand")
		}
		incident.Status.Choice = &choice
		incident.Spec.Offers, incident.Spec.Withheld, incident.Spec.Form = nil, nil, nil
		incidents.NextRound(incident)
		incidents.AddEntry(incident, r.Now(), v1alpha1.Entry{
			Reason: v1alpha1.ReasonEdited, User: user,
			Text: text.Sprintf("edited the fix: %s.", describeChoice(choice)),
		})
		return nil
	})
	if err != nil {
		return err
	}
	w, err := r.WatcherOf(incident.Spec.Cluster)
	if err == nil {
		w.Wake()
	}
	return err
}

func describeChoice(choice v1alpha1.Choice) string {
	var values []string
	if choice.Size != "" {
		values = append(values, "size "+choice.Size)
	}
	if choice.Path != "" {
		values = append(values, "path "+choice.Path)
	}
	if len(values) == 0 {
		return "back to Unstick's own values"
	}
	return strings.Join(values, ", ")
}
