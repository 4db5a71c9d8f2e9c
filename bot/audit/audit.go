// Package audit records who approved, was refused, changed or paused what.
package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

// Kind is what a record is about. It is also the reason of its Event.
type Kind string

// The kinds.
const (
	Approval     Kind = "Approval"
	Refusal      Kind = "Refusal"
	DryRun       Kind = "DryRun"
	Write        Kind = "Write"
	Undo         Kind = "Undo"
	Verification Kind = "Verification"
	PullRequest  Kind = "PullRequest"
	Pause        Kind = "Pause"
	Resume       Kind = "Resume"
)

// Record is one audit record. Other programs read its JSON.
type Record struct {
	Kind     Kind                 `json:"kind"`
	Incident string               `json:"incident,omitempty"`
	Who      []v1alpha1.Principal `json:"who"`
	// Plan has the action, the target, and each field before and after.
	Plan    *v1alpha1.Plan   `json:"plan,omitempty"`
	Receipt string           `json:"receipt,omitempty"`
	Undoes  string           `json:"undoes,omitempty"`
	Outcome v1alpha1.Outcome `json:"outcome,omitempty"`
	// PullRequest is set where the record is about one.
	PullRequest *PullRequestStep `json:"pullRequest,omitempty"`
	Detail      string           `json:"detail,omitempty"`
}

// PullRequestStep says how far a pull request has got.
type PullRequestStep struct {
	State      v1alpha1.PullRequestState `json:"state"`
	Repository string                    `json:"repository,omitempty"`
	URL        string                    `json:"url,omitempty"`
}

// OfPullRequest records a pull request as it stands.
func OfPullRequest(request *v1alpha1.PullRequest, detail string) Record {
	return Record{
		Kind: PullRequest, Who: []v1alpha1.Principal{request.RequestedBy}, Plan: &request.Offer.Plan, Detail: detail,
		PullRequest: &PullRequestStep{State: request.State, Repository: request.Repository, URL: request.URL},
	}
}

// OfOffer starts a record about an offer, which is nil if its plan is no longer known.
func OfOffer(kind Kind, offer *v1alpha1.Offer, who []v1alpha1.Principal, detail string) Record {
	record := Record{Kind: kind, Who: who, Detail: detail}
	if offer != nil {
		record.Plan, record.Undoes = &offer.Plan, offer.Undoes
	}
	return record
}

// OfWrite records a change. It is written before the change is sent, so that no crash leaves a change without one.
func OfWrite(receipt *v1alpha1.Receipt) Record {
	record := OfOffer(Write, &receipt.Offer, receipt.By, "")
	record.Receipt = receipt.ID
	if record.Undoes != "" {
		record.Kind = Undo
	}
	return record
}

// OfOutcome records how a change ended.
func OfOutcome(receipt *v1alpha1.Receipt) Record {
	record := OfOffer(Verification, &receipt.Offer, receipt.By, receipt.Detail.String())
	record.Receipt, record.Outcome = receipt.ID, receipt.Outcome
	return record
}

func (r Record) String() string {
	var who []string
	for _, principal := range r.Who {
		who = append(who, principal.String())
	}
	parts := []string{fmt.Sprintf("%s by %s", strings.TrimSpace(string(r.Kind)+" "+r.Receipt), text.List(who))}
	if plan := r.Plan; plan != nil && plan.Action != "" {
		parts = append(parts, fmt.Sprintf("%s on %s in %s (%s)", plan.Action, plan.Target, plan.Cluster, remediate.DescribeChanges(*plan)))
	}
	for _, part := range []string{string(r.Outcome), r.Detail} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

const (
	eventTimeout    = 5 * time.Second
	maxEventMessage = 1000
)

// Log writes audit records.
type Log struct {
	Logger *zap.Logger
	Events interface {
		Record(context.Context, store.IncidentEvent) error
	}
	Now func() time.Time
}

// Write logs the record and, if it concerns an incident, makes it an Event there. Only the log lasts, since Events expire.
func (l *Log) Write(ctx context.Context, about remediate.Origin, record Record) {
	record.Incident = about.Incident
	l.Logger.Info("audit", zap.Reflect("record", record))
	if about.UID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), eventTimeout)
	defer cancel()
	encoded, _ := json.Marshal(record) // It holds only text.
	err := l.Events.Record(ctx, store.IncidentEvent{
		Incident: about.Incident, UID: about.UID, At: l.Now(),
		Reason: string(record.Kind), Message: text.Shorten(record.String(), maxEventMessage), Record: string(encoded),
	})
	if err != nil {
		l.Logger.Warn("cannot record an Event", zap.String("incident", about.Incident), zap.Error(err))
	}
}
