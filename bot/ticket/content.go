package ticket

import (
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// content is what a ticket and its comments say about an incident. It does no I/O, except through nameOf.
type content struct {
	// View holds only what the ticket's audience may see.
	notify.View
	doc layout.Incident
	// cardURL is the address of the audience's card in a chat system, if there is one yet, and chat is that system's kind.
	cardURL, chat string
	nameOf        func(v1alpha1.Principal) string
}

func newContent(view notify.View, nameOf func(v1alpha1.Principal) string) *content {
	return &content{View: view, doc: layout.OfIncident(view.Incident, view.Offers), nameOf: nameOf}
}

// newsReasons are those of the entries that notify and also say something new. A ticket may be all that a team reads.
var newsReasons = []v1alpha1.Reason{
	v1alpha1.ReasonChangeReverted, v1alpha1.ReasonGrown, v1alpha1.ReasonSpread, v1alpha1.ReasonEscalated,
	v1alpha1.ReasonFlapping, v1alpha1.ReasonStoppedFlapping,
}

// belongsInTicket leaves out what people did in chat, and what only asks for their attention again.
func (c *content) belongsInTicket(entry v1alpha1.Entry) bool {
	onlyAlerts := entry.Notify && !slices.Contains(newsReasons, entry.Reason)
	return entry.User.IsZero() && !onlyAlerts
}

// checkpoint returns the checkpoint that the ticket will have reached once it is up to date.
func (c *content) checkpoint(sent v1alpha1.Checkpoint) v1alpha1.Checkpoint {
	status := &c.Incident.Status
	current := v1alpha1.Checkpoint{
		Entry: sent.Entry, FindingID: c.doc.ID, OpenedAt: status.OpenedAt, Linked: sent.Linked || c.cardURL != "",
	}
	for _, entry := range status.Timeline {
		if c.belongsInTicket(entry) {
			current.Entry = max(current.Entry, entry.Number)
		}
	}
	if status.Ending != nil {
		current.Ending = status.Ending.Phase
	}
	return current
}

func (c *content) title() string {
	parts := []string{c.doc.Headline, c.doc.Cluster}
	if !c.doc.Affects.IsZero() {
		parts = append(parts, c.doc.Affects.Text)
	}
	return plainTitle(strings.Join(parts, " · "))
}

// body is the ticket's description.
func (c *content) body() []Block {
	blocks := slices.Concat(c.outcome(), c.problem(), c.link())
	if user := c.Incident.Status.TicketOf(c.Incident.Status.CombinedAlert().Route).RequestedBy; !user.IsZero() {
		blocks = append(blocks, labeled("Asked for by", c.nameOf(user))...)
	}
	return slices.Concat(blocks, c.revertWarnings(), c.pullRequest(), c.fixesAndAdvice(), c.history(0), c.evidence())
}

// comment says what has happened since the checkpoint that was last sent.
func (c *content) comment(sent v1alpha1.Checkpoint) []Block {
	var blocks []Block
	current := c.checkpoint(sent)
	cameBack := !current.OpenedAt.Equal(&sent.OpenedAt)
	if cameBack {
		blocks = labeled("It has come back", timestamp(current.OpenedAt.Time))
	}
	// A pull request decides whether an incident is resolved for now, or for good.
	pullRequestMoved := slices.ContainsFunc(c.Incident.Status.EntriesAfter(sent.Entry), func(entry v1alpha1.Entry) bool {
		return c.belongsInTicket(entry) && slices.Contains(pullRequestReasons, entry.Reason)
	})
	if cameBack || current.Ending != sent.Ending || pullRequestMoved {
		blocks = append(blocks, c.outcome()...)
	}
	if !sent.Linked {
		blocks = append(blocks, c.link()...)
	}
	if current.Entry > sent.Entry || current.Ending != sent.Ending {
		blocks = slices.Concat(blocks, c.history(sent.Entry), c.revertWarnings())
	}
	if pullRequestMoved {
		blocks = append(blocks, c.pullRequest()...)
	}
	if cameBack || current.FindingID != sent.FindingID {
		blocks = slices.Concat(blocks, c.problem(), c.fixesAndAdvice(), c.evidence())
	}
	return blocks
}

func (c *content) outcome() []Block {
	switch outcome := c.doc.Outcome; {
	case outcome == nil:
		return nil
	case outcome.AwaitsMerge:
		return []Block{{Label: outcome.Text + ". This ticket closes once the pull request is merged"}}
	case outcome.AwaitsCommit:
		return []Block{{Label: outcome.Text + ". Close this ticket once the change is committed"}}
	default:
		return []Block{{Label: outcome.Text}}
	}
}

// closes reports whether the ticket should be closed.
func (c *content) closes() bool { return c.doc.Outcome != nil && !c.doc.Outcome.AwaitsCommit }

func (c *content) revertWarnings() []Block { return blocksOf(c.doc.RevertWarnings...) }

// pullRequestReasons are those of the entries after which a comment says how the pull request stands.
var pullRequestReasons = []v1alpha1.Reason{
	v1alpha1.ReasonPullRequestDeclined, v1alpha1.ReasonPullRequestOpened, v1alpha1.ReasonPullRequestMerged, v1alpha1.ReasonPullRequestClosed,
}

func (c *content) pullRequest() []Block {
	request := c.doc.PullRequest
	if request == nil {
		return nil
	}
	blocks := blocksOf(request.Status)
	if isPlainAddress(request.URL) {
		blocks = append(blocks, Block{Label: string(layout.LabelPullRequest), Link: request.URL})
	}
	return blocks
}

func (c *content) link() []Block {
	if c.cardURL == "" {
		return nil
	}
	return []Block{{Label: "In " + text.Capitalize(c.chat), Link: c.cardURL}}
}

func (c *content) problem() []Block {
	doc := &c.doc
	blocks := slices.Concat(blocksOf(doc.Summary, doc.Affects), labeled("Severity", string(doc.Severity)))
	if doc.Deadline != nil {
		blocks = append(blocks, labeled("Deadline", doc.Deadline.Event+" "+timestamp(doc.Deadline.At))...)
	}
	since := ", stuck since "
	if doc.Cause == v1alpha1.CauseLowHeadroom {
		since = ", low since "
	}
	incident := doc.Name + " in cluster " + doc.Cluster + since + timestamp(doc.Since)
	return slices.Concat(blocks, blocksOf(doc.Chain), labeled("Incident", incident))
}

func (c *content) fixesAndAdvice() []Block {
	var fixes layout.Section
	for _, fix := range c.doc.Fixes {
		if !fix.IsUndo {
			fixes = append(fixes, fix.Summary, fix.Check, fix.Owner)
		}
	}
	return blocksOf(slices.Concat(fixes, c.doc.Withheld, c.doc.Advice, c.doc.Gaps)...)
}

func (c *content) evidence() []Block { return blocksOf(c.doc.Evidence...) }

func (c *content) history(after int) []Block {
	var blocks []Block
	for _, entry := range c.Incident.Status.EntriesAfter(after) {
		if c.belongsInTicket(entry) {
			blocks = slices.Concat(blocks, labeled(timestamp(entry.At.Time), entry.Text.String()), c.approvers(entry))
		}
	}
	return blocks
}

// approvers names the people behind the change that an entry starts, if it starts one.
func (c *content) approvers(entry v1alpha1.Entry) []Block {
	var names []string
	for _, receipt := range c.Incident.Status.Receipts {
		starts := entry.Reason == v1alpha1.ReasonChangeStarted && entry.Receipt == receipt.ID
		// Ids start again if the ledger is lost, so the time must match too.
		if starts && entry.At.Sub(receipt.StartedAt.Time).Abs() < time.Minute {
			for _, approver := range receipt.By {
				names = append(names, c.nameOf(approver))
			}
		}
	}
	return labeled("Approved by", strings.Join(names, " and "))
}

// blocksOf makes each field safe to show, and leaves out the empty ones.
func blocksOf(fields ...layout.Field) []Block {
	var blocks []Block
	for _, field := range fields {
		block := Block{Label: string(field.Label), Text: oneLine(field.Text, maxLine), Code: commandLines(field.Code)}
		if block.Text != "" || block.Code != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func labeled(label, value string) []Block {
	return blocksOf(layout.Field{Label: layout.Label(label), Text: value})
}

func timestamp(at time.Time) string { return at.UTC().Format("2 Jan 2006 15:04 UTC") }
