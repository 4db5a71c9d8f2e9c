package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Incidents prints a table with a row for each.
func (p *Printer) Incidents(listed []*v1alpha1.Incident, now time.Time) {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "NAME\tSEVERITY\tCLUSTER\tNAMESPACES\tCAUSE\tSUBJECT\tBLOCKS\tPHASE\tFIX\tSINCE")
	for _, incident := range listed {
		spec := &incident.Spec
		var actions []string
		for _, offer := range spec.Offers {
			actions = append(actions, offer.Plan.Action)
		}
		if state := layout.PullRequestState(incident); state != "" {
			actions = append(actions, strings.ReplaceAll(state, " ", "-"))
		}
		cells := []string{
			incident.Name, string(spec.Severity), spec.Cluster, incident.NamespacesColumn(), spec.Cause, spec.Subject.Name,
			fmt.Sprint(spec.AffectedCount), layout.PhaseWord(incident, incident.Status.Phase), strings.Join(slices.Compact(actions), ","),
			duration.HumanDuration(max(0, now.Sub(spec.Since.Time))),
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(sanitize(cell), "-")
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // It writes to memory.
	for row := range strings.Lines(table.String()) {
		p.Say(strings.TrimSuffix(row, "\n"))
	}
}

// Incident prints the diagnosis, all that can be approved, and the timeline.
func (p *Printer) Incident(incident *v1alpha1.Incident) {
	p.incidentHeading(incident)
	for _, advice := range incident.Spec.Advice {
		p.field("Advice", normal, advice.Text.String())
		if advice.Command != "" {
			p.command(advice.Command.String())
		}
	}
	for _, withheld := range incident.Spec.Withheld {
		p.field("No fix", normal, withheld.String())
	}
	for _, offer := range incidents.Offers(incident) {
		p.offerOf(incident, &offer)
		if offer.Barred != "" {
			p.field("Blocked", caution, offer.Barred.String())
		}
	}
	if request := layout.OfPullRequest(incident); request != nil {
		p.field("Git", normal, string(request.Status.Label)+": "+request.Status.Text)
		if request.URL != "" {
			p.field("Link", normal, request.URL)
		}
		if request.Status.Code != "" {
			p.field("Commit", normal, request.Status.Code)
		}
	}
	p.line(span{bold, "Timeline:"})
	for _, entry := range incident.Status.Timeline {
		words := strings.TrimSpace(entry.User.String() + " " + entry.Text.String())
		p.line(span{faint, "  " + entry.At.UTC().Format(time.RFC3339) + "  "}, span{normal, words})
	}
}

// Proposal prints the one change that a person is asked to approve.
func (p *Printer) Proposal(incident *v1alpha1.Incident, offer *v1alpha1.Offer) {
	p.incidentHeading(incident)
	p.offerOf(incident, offer)
}

func (p *Printer) incidentHeading(incident *v1alpha1.Incident) {
	p.line(span{bold, incident.Name + ": "}, span{normal, incident.Spec.Summary.String()})
	p.field("Severity", normal, cmp.Or(string(incident.Spec.Severity), "-"))
	p.field("Phase", normal, layout.PhaseWord(incident, incident.Status.Phase))
	if frozen := incident.Status.Frozen; frozen != "" {
		p.field("Frozen", caution, frozen.String())
	}
}

func (p *Printer) offerOf(incident *v1alpha1.Incident, offer *v1alpha1.Offer) {
	shown := *offer
	shown.Owner = incidents.OwnerNow(&incident.Status, offer)
	// The caller's context reaches the bot's own cluster, which need not be the one that changes.
	p.Offer(&shown, "")
	p.field("Plan", normal, offer.Plan.Hash())
	for _, given := range incident.Status.Approvals {
		if given.PlanHash == offer.Plan.Hash() {
			p.field("Approved", normal, "by "+given.User.String())
		}
	}
}

// incidentDocument is the public form of an incident. Fields may be added, and none removed.
type incidentDocument struct {
	Name          string               `json:"name"`
	Severity      v1alpha1.Severity    `json:"severity"`
	Cluster       string               `json:"cluster"`
	Namespaces    []string             `json:"namespaces"`
	Cause         string               `json:"cause"`
	Summary       string               `json:"summary"`
	Subject       state.Ref            `json:"subject"`
	AffectedCount int                  `json:"affectedCount"`
	Phase         v1alpha1.Phase       `json:"phase"`
	Since         metav1.Time          `json:"since"`
	Plans         []planDocument       `json:"plans"`
	PullRequest   *pullRequestDocument `json:"pullRequest,omitempty"`
}

type pullRequestDocument struct {
	State       v1alpha1.PullRequestState `json:"state"`
	Summary     string                    `json:"summary"`
	RequestedBy v1alpha1.Principal        `json:"requestedBy"`
	Repository  string                    `json:"repository,omitempty"`
	Number      int                       `json:"number,omitempty"`
	URL         string                    `json:"url,omitempty"`
	Conflicting bool                      `json:"conflicting,omitempty"`
	Detail      string                    `json:"detail,omitempty"`
}

func pullRequestDocumentOf(request *v1alpha1.PullRequest) *pullRequestDocument {
	if request == nil {
		return nil
	}
	return &pullRequestDocument{
		State: request.State, Summary: request.Offer.Summary.String(), RequestedBy: request.RequestedBy, Repository: request.Repository,
		Number: request.Number, URL: request.URL, Conflicting: request.Conflicting, Detail: request.Detail.String(),
	}
}

type planDocument struct {
	ID string `json:"id"`
	v1alpha1.Plan
	Summary string `json:"summary"`
	Undoes  string `json:"undoes,omitempty"`
	Barred  string `json:"barred,omitempty"`
}

// WriteIncidents writes them for programs, as JSON or YAML.
func WriteIncidents(out io.Writer, listed []*v1alpha1.Incident, asYAML bool) error {
	documents := []incidentDocument{}
	for _, incident := range listed {
		spec, plans := &incident.Spec, []planDocument{}
		for _, offer := range incidents.Offers(incident) {
			plans = append(plans, planDocument{
				ID: offer.Plan.Hash(), Plan: offer.Plan, Summary: offer.Summary.String(), Undoes: offer.Undoes, Barred: offer.Barred.String(),
			})
		}
		documents = append(documents, incidentDocument{
			Name: incident.Name, Severity: spec.Severity, Cluster: spec.Cluster, Namespaces: append([]string{}, incident.StuckNamespaces()...),
			Cause: spec.Cause, Summary: spec.Summary.String(), Subject: spec.Subject, AffectedCount: spec.AffectedCount,
			Phase: incident.Status.Phase, Since: spec.Since, Plans: plans, PullRequest: pullRequestDocumentOf(incident.Status.PullRequest),
		})
	}
	return write(out, struct {
		Incidents []incidentDocument `json:"incidents"`
	}{documents}, asYAML)
}
