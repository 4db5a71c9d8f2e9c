package command

import (
	"context"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// membershipTimeout leaves time to open a dialog, for which a chat system may allow only 3 s.
const membershipTimeout = 1500 * time.Millisecond

// detailsVisibility falls back to what the channel sees if the caller cannot be looked up in time.
func (h *Handler) detailsVisibility(ctx context.Context, caller Caller) notify.Visibility {
	ctx, cancel := context.WithTimeout(ctx, membershipTimeout)
	defer cancel()
	return h.buttonVisibility(ctx, caller)
}

func showDetails(details layout.Details, err error) Response {
	if err != nil {
		return Response{Answer: Failure(err)}
	}
	return Response{Details: &details}
}

// incidentDetails takes the plans from the incident, so that they are the ones behind the card's buttons.
func (h *Handler) incidentDetails(ctx context.Context, visibility notify.Visibility, name string) (layout.Details, error) {
	view, err := h.visibleIncident(visibility, name)
	if err != nil {
		return layout.Details{}, err
	}
	stored, status := &view.Incident.Spec, &view.Incident.Status
	details := layout.DetailsOf(stored, nil, view.Offers, status.Receipts)
	if status.ClearedAt == nil && status.Frozen == "" {
		request := grammar.FindingDetails{Question: grammar.Question{Cluster: stored.Cluster}, ID: stored.FindingID}
		fresh, figures, err := h.rediagnose(ctx, visibility, request)
		if err == nil {
			details = layout.DetailsOf(fresh, figures, view.Offers, status.Receipts)
		}
	}
	details.PullRequest = layout.OfPullRequest(view.Incident)
	if status.ClearedAt != nil {
		details.MarkCleared(stored)
	}
	return details, nil
}

func (h *Handler) findingDetails(ctx context.Context, visibility notify.Visibility, request grammar.FindingDetails) (layout.Details, error) {
	diagnosis, figures, err := h.rediagnose(ctx, visibility, request)
	if err != nil {
		return layout.Details{}, err
	}
	return layout.DetailsOf(diagnosis, figures, diagnosis.Offers, nil), nil
}

// rediagnose asks an exact question again, for one of its findings. It does not wait for the cluster, and only briefly for the cloud.
func (h *Handler) rediagnose(
	ctx context.Context, visibility notify.Visibility, request grammar.FindingDetails,
) (*v1alpha1.Diagnosis, []display.Detail, error) {
	clusters := h.visibleClusters(visibility)
	i := slices.IndexFunc(clusters, func(cluster Cluster) bool { return cluster.Name() == request.Cluster })
	if i < 0 {
		return nil, nil, errNotVisible
	}
	in, err := h.inspect(ctx, visibility, clusters[i])
	if err != nil {
		return nil, nil, err
	}
	finding := in.assess(ctx, request.Scope()).Finding(request.ID)
	if finding == nil || !in.visibility.SeesFinding(&finding.Finding) {
		return nil, nil, errNotVisible
	}
	diagnosis := in.visibility.Diagnosis(finding, in.presenter())
	return &diagnosis, in.visibility.Figures(finding), nil
}
