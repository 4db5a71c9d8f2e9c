package command

import (
	"errors"
	"slices"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Answer is a document for a chat system to render. All of its text is plain, and any of it may come from a cluster or a user.
type Answer struct {
	// Title is for a notification.
	Title string
	// Blocks has the most important first, so a renderer that runs out of room drops the last.
	Blocks []Block
	// Share is a button that must be shown below the blocks, or nil.
	Share *Button
	// SharedBy is set on an answer that a person has made public.
	SharedBy *v1alpha1.Principal
}

// Block is a part of an answer: one of the types below.
type Block interface{ isBlock() }

type (
	// Heading is the title of a whole answer.
	Heading string
	// Paragraph is text, with an optional label and code.
	Paragraph layout.Field
	// Note is fine print.
	Note string
	// Footnote is short fine print that is shown even if there is no room left.
	Footnote string

	// Headline introduces a finding or an incident.
	Headline struct{ Text, Cluster, State string }
	// Row is text with a button beside it.
	Row struct {
		Text   string
		Button Button
	}
	// Finding is a finding in full, to follow its Headline.
	Finding struct {
		layout.Finding
		// HowToApprove follows each fix.
		HowToApprove string
		Details      Button
	}
	// List holds one page of Total items. A renderer shows each item whole or not at all, and then what Rest returns.
	List struct {
		Items [][]Block
		// Skipped counts the items on earlier pages.
		Skipped, Total int
		// Query is the one that the list answers.
		Query grammar.Query
		// Hint is set where another command has the whole list.
		Hint string
	}
	// People is a sentence that mentions people or groups between its two halves.
	People struct {
		Before string
		Who    []v1alpha1.Principal
		After  string
	}
	// Bullets holds the first few of Total points.
	Bullets struct {
		Title  string
		Points []Paragraph
		Total  int
		// All is shown if some are left out.
		All Button
	}
	// Delivery says how delivery to a destination is going. A chat system may link to a channel of its own.
	Delivery struct {
		To    v1alpha1.Destination
		State string
	}
)

func (Heading) isBlock()   {}
func (Paragraph) isBlock() {}
func (Note) isBlock()      {}
func (Footnote) isBlock()  {}
func (Headline) isBlock()  {}
func (Row) isBlock()       {}
func (Finding) isBlock()   {}
func (List) isBlock()      {}
func (People) isBlock()    {}
func (Bullets) isBlock()   {}
func (Delivery) isBlock()  {}

// Button sends its request to Handler.Press.
type Button struct {
	Label   string
	Request grammar.Request
}

func (a *Answer) add(blocks ...Block) { a.Blocks = append(a.Blocks, blocks...) }

func headed(title string) *Answer { return &Answer{Title: title, Blocks: []Block{Heading(title)}} }

func notice(sentence string) *Answer {
	return &Answer{Title: sentence, Blocks: []Block{Paragraph{Text: sentence}}}
}

// Failure tells a person that their request failed.
func Failure(err error) *Answer {
	return withApprovers(notice("That did not work: "+err.Error()+"."), err)
}

// withApprovers says whom to ask, if the error is that the person is no approver.
func withApprovers(answer *Answer, err error) *Answer {
	const maxNamed = 20
	refusal, refused := errors.AsType[remediate.NotApproverError](err)
	if !refused {
		return answer
	}
	whom := People{Before: "Ask an approver: ", After: "."}
	for _, approver := range refusal.Approvers {
		if !slices.Contains(whom.Who, approver.Principal) {
			whom.Who = append(whom.Who, approver.Principal)
		}
	}
	if more := len(whom.Who) - maxNamed; more > 0 {
		whom.Who, whom.After = whom.Who[:maxNamed], ", or "+text.Count(more, "other")+"."
	}
	if len(whom.Who) == 0 {
		whom = People{Before: "The configuration lists nobody who may (policy.approvers)."}
	}
	answer.add(whom)
	return answer
}
