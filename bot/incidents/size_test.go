package incidents

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// storedLimit is 64 kB, less what the API server adds.
const storedLimit = 60_000

// tenant writes what it likes into every field that it can reach.
type tenant struct {
	*rand.Rand
	routes int
}

func (n tenant) oneOf(choices ...int) int { return choices[n.IntN(len(choices))] }

func (n tenant) text() string {
	piece := []string{"word ", "x", "<", "界", "\x01", "\xff"}[n.IntN(6)]
	return strings.Repeat(piece, n.oneOf(5, 40, 40, 250, 700, 20_000))
}

// sentence belongs to one namespace, and names an object of another.
func (n tenant) sentence() text.Text {
	return text.Sprintf("%s: %s", text.Of(n.namespace(), secret), n.text()).In(n.namespace())
}

const secret = "secret"

func (n tenant) namespace() string {
	return fmt.Sprintf("%03d-%s-%d", n.IntN(n.routes), strings.Repeat("n", 50), n.IntN(40))
}

func (n tenant) ref() state.Ref {
	ref := state.Pods.Ref(n.namespace(), fmt.Sprint(strings.Repeat("p", n.oneOf(5, 240)), n.IntN(1e6)))
	if n.IntN(20) == 0 {
		ref.Group, ref.Kind, ref.Name = n.text(), n.text(), n.text()
	}
	return ref
}

func several[T any](count int, one func() T) (items []T) {
	for range count {
		items = append(items, one())
	}
	return items
}

func (n tenant) lines() []text.Text {
	return several(n.oneOf(0, 2, 15), n.sentence)
}

func (n tenant) advice() []v1alpha1.Advice {
	return several(n.oneOf(1, 3, 15), func() v1alpha1.Advice {
		return v1alpha1.Advice{Text: n.sentence(), Command: text.Sprintf("kubectl %s --end", n.text())}
	})
}

func (n tenant) gaps() []v1alpha1.Gap {
	return several(n.oneOf(0, 15), func() v1alpha1.Gap { return v1alpha1.Gap{What: n.sentence(), Reason: n.text()} })
}

func (n tenant) offer() v1alpha1.Offer {
	change := v1alpha1.Change{Field: fmt.Sprint("field-", n.IntN(1e9)), After: n.text()}
	return v1alpha1.Offer{
		Plan: v1alpha1.Plan{Action: "label-node", Changes: []v1alpha1.Change{change}}, Summary: "change it", Check: n.sentence(), Reversible: n.IntN(4) > 0,
		Expect:  v1alpha1.Expectation{Workloads: several(n.oneOf(1, 200), n.ref), Pods: several(20, n.ref)},
		Effects: several(n.oneOf(0, 30), func() v1alpha1.Effect { return v1alpha1.Effect{Namespace: n.namespace(), Placed: 1, Waiting: 1} }),
	}
}

func (n tenant) pullRequestOffer(plan v1alpha1.Plan) v1alpha1.PullRequestOffer {
	return v1alpha1.PullRequestOffer{Plan: plan, Summary: "change it", Commit: n.sentence(), Patches: strings.Repeat("<", n.oneOf(10, 550, 5000))}
}

func (n tenant) diagnosis() v1alpha1.Diagnosis {
	return v1alpha1.Diagnosis{
		Summary: n.sentence(), Subject: n.ref(), Affected: several(MaxAffected, n.ref), Workloads: several(n.oneOf(1, 600), n.ref),
		Chain: n.lines(), Evidence: n.lines(), Withheld: n.lines(), Advice: n.advice(), Gaps: n.gaps(),
		Offers: several(n.oneOf(1, 4), n.offer), Form: &v1alpha1.Form{Path: n.text()},
		Wordings: several(n.routes, func() v1alpha1.Wording {
			return v1alpha1.Wording{Object: n.ref(), Summary: n.sentence(), Evidence: n.lines(), Advice: n.advice(), Withheld: n.lines()}
		}),
	}
}

// live does one more thing to the incident, as the bot would.
func (n tenant) live(incident *v1alpha1.Incident, id string, now time.Time) {
	status := &incident.Status
	pending, offers := incident.Status.PendingReceipt(), Offers(incident)
	switch step := n.IntN(8); {
	case step == 0:
		status.WaitingFor, status.Frozen, status.Unready = n.sentence(), n.sentence(), several(MaxAffected, n.ref)
		status.Recoveries = several(n.routes, func() v1alpha1.RouteRecovery {
			return v1alpha1.RouteRecovery{Route: n.namespace(), WaitingFor: n.sentence()}
		})
		for range 20 {
			AddEntry(incident, now, v1alpha1.Entry{Reason: v1alpha1.ReasonRefused, Text: n.sentence()})
		}
	case pending != nil:
		pending.Outcome = []v1alpha1.Outcome{v1alpha1.Fixed, v1alpha1.Fixed, v1alpha1.NotFixed, v1alpha1.Failed}[n.IntN(4)]
		if pending.Offer.Undoes != "" && pending.Outcome == v1alpha1.Fixed {
			pending.Outcome = v1alpha1.Undone
		}
		pending.Detail, pending.Replacement, pending.EndedAt = n.sentence(), "", Stamp(now)
	case step == 1 || len(incident.Spec.Offers) == 0 && step < 6 || len(offers) == 0:
		incident.Spec = n.diagnosis()
		for _, offer := range incident.Spec.Offers {
			incident.Spec.PullRequestOffers = append(incident.Spec.PullRequestOffers, n.pullRequestOffer(offer.Plan))
		}
	case step == 2 && len(PullRequestOffers(incident)) > 0:
		status.PullRequest = &v1alpha1.PullRequest{
			Offer: PullRequestOffers(incident)[0], State: v1alpha1.PullRequestDeclined, Detail: n.sentence(), URL: n.text(),
		}
	default:
		offer := offers[n.oneOf(0, 0, n.IntN(len(offers)))]
		// A receipt holds the fresh offer, with all its objects.
		offer.Expect = n.offer().Expect
		ShowStarted(incident, &v1alpha1.Receipt{ID: id, Offer: offer, Outcome: v1alpha1.Writing, StartedAt: *Stamp(now), Replacement: n.text()}, now)
	}
}

func undoPlans(incident *v1alpha1.Incident) (plans []v1alpha1.Plan) {
	for _, offer := range Offers(incident) {
		if offer.Undoes != "" {
			plans = append(plans, offer.Plan)
		}
	}
	return plans
}

// mustLoseNothingNeeded compares an incident with what was stored of it.
func mustLoseNothingNeeded(t *testing.T, whole, stored *v1alpha1.Incident) {
	t.Helper()
	if diff := cmp.Diff(undoPlans(whole), undoPlans(stored)); diff != "" {
		t.Fatalf("the undos have changed:\n%s", diff)
	}
	if was, is := whole.Status.LastReceipt(), stored.Status.LastReceipt(); was != nil && (is.ID != was.ID || is.Replacing() != was.Replacing()) {
		t.Fatalf("the last receipt was %s, and is %s", was.ID, is.ID)
	}
	if len(stored.Status.Routings) != len(whole.Status.Routings) || len(stored.Status.Deliveries) != len(whole.Status.Deliveries) || stored.Status.LastEntry().Number != whole.Status.LastEntry().Number {
		t.Fatal("a route, a card or the last entry has gone")
	}
	for _, offer := range stored.Spec.Offers {
		if OfferWithHash(whole, offer.Plan.Hash()) == nil {
			t.Fatalf("a plan was cut: %.100v", offer.Plan)
		}
	}
	if len(stored.Spec.Offers) < len(whole.Spec.Offers) && !slices.Contains(stored.Spec.Withheld, fixLeftOut) && !slices.Contains(stored.Spec.Withheld, fullNote) {
		t.Fatal("a fix has gone without a word")
	}
	text.Each(stored, func(path string, sentence *text.Text) {
		if public := sentence.Redact(func(text.Span, string) string { return "" }); strings.Contains(public.String(), secret) {
			t.Fatalf("%s has lost its spans: %.100s", path, public)
		}
	})
	steps := slices.Clone(stored.Spec.Advice)
	for _, wording := range stored.Spec.Wordings {
		steps = append(steps, wording.Advice...)
	}
	for _, step := range steps {
		if step.Text.String() != stepsLeftOut && !strings.HasSuffix(step.Command.String(), " --end") {
			t.Fatalf("a command was cut: %.100s", step.Command)
		}
	}
}

func TestAnIncidentStaysSmallWhateverIsWrittenAndHoweverLongItLives(t *testing.T) {
	now, fullOnce := time.Unix(1_800_000_000, 0), false
	for seed := range uint64(12) {
		n := tenant{Rand: rand.New(rand.NewPCG(seed, 13))}
		n.routes = n.oneOf(1, 2, 12, 40)
		incident := &v1alpha1.Incident{Spec: n.diagnosis()}
		for route := range n.routes {
			name := fmt.Sprint("route-", route)
			incident.Status.Routings = append(incident.Status.Routings, v1alpha1.Routing{Route: name, Namespaces: several(n.oneOf(1, 300), n.namespace)})
			hashes, someone := slices.Repeat([]string{v1alpha1.ShortHash(name)}, 100), v1alpha1.Principal{ID: "U0123456789"}
			incident.Status.Alerts = append(incident.Status.Alerts, v1alpha1.Alert{
				Route: name, OpenedAt: *Stamp(now), Severity: v1alpha1.SeverityCritical, Blocked: 1000, Workloads: hashes,
				Told:         v1alpha1.Told{At: *Stamp(now), Blocked: 1000, Namespaces: hashes},
				Acknowledged: &v1alpha1.Acknowledgement{User: someone, At: *Stamp(now)},
			})
			incident.Status.Deliveries = append(incident.Status.Deliveries, v1alpha1.Card{
				Channel: "C0123456789", Timestamp: "1800000000.000100", Content: strings.Repeat("0", 16), Told: 100,
				Link: "https://example.slack.com/archives/C0123456789/p1800000000000100", Mentions: &v1alpha1.Mentions{IDs: []string{"S0123456789"}, At: *Stamp(now)},
			}.Record())
		}
		for step := range 80 {
			stored := incident.DeepCopy()
			fit(stored)
			packed := *stored
			packed.PackSpans()
			if size := jsonSize(packed); size > storedLimit {
				t.Fatalf("seed %d, step %d: %d bytes, of which the diagnosis has %d and the receipts %d", seed, step, size, jsonSize(stored.Spec), jsonSize(stored.Status.Receipts))
			}
			mustLoseNothingNeeded(t, incident, stored)
			again := stored.DeepCopy()
			if fit(again); jsonSize(again) != jsonSize(stored) {
				t.Fatalf("seed %d, step %d: it would be written again and again:\n%s", seed, step, cmp.Diff(stored, again))
			}
			incident, fullOnce = stored, fullOnce || IsFull(stored)
			n.live(incident, fmt.Sprint("r-", step), now)
		}
	}
	if !fullOnce {
		t.Error("no life was long enough to fill an incident with changes")
	}
}

func TestOneChangeCannotFillTheLedger(t *testing.T) {
	n := tenant{Rand: rand.New(rand.NewPCG(1, 13)), routes: 1}
	entry := remediate.Entry{Receipt: v1alpha1.Receipt{ID: "r-0", Outcome: v1alpha1.Writing, StartedAt: metav1.Now()}}
	entry.Receipt.Offer.Expect = v1alpha1.Expectation{Workloads: several(3000, n.ref), Pods: several(20, n.ref)}
	var ledger remediate.Ledger
	if _, err := ledger.Begin(entry, &remediate.Policy{}); err != nil || jsonSize(ledger) > 60_000 {
		t.Errorf("a change for many workloads takes %d bytes: %v", jsonSize(ledger), err)
	}
	manifest, _ := json.Marshal(strings.Repeat("a", 200_000))
	entry.Receipt.Replacement = string(manifest)
	if _, err := ledger.Begin(entry, &remediate.Policy{}); err == nil || !strings.Contains(err.Error(), "long annotations") {
		t.Errorf("a 200 kB manifest got %v, want a refusal", err)
	}
}
