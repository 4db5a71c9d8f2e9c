package gather

import (
	"context"
	"errors"
	"slices"

	cloud "github.com/unstick-bot/unstick/cloud/state"
)

// Cloud is where answers about a cluster's cloud come from. With the zero value every question is a gap.
type Cloud struct {
	Site cloud.Site
	ask  func(context.Context, cloud.Question) cloud.Answer
	// atHand, if set, returns the answers that it would cost nothing to ask for.
	atHand func() []cloud.Answer
}

// known is what a diagnosis starts with. Without it, each answer that leads to a further question would cost a round.
func (c Cloud) known() cloud.Cloud {
	known := cloud.Cloud{Site: c.Site}
	if c.atHand == nil {
		return known
	}
	return known.With(c.atHand()...)
}

func (c Cloud) answer(ctx context.Context, question cloud.Question) cloud.Answer {
	if c.ask == nil {
		return cloud.Answer{Question: question, Gap: "no cloud is connected"}
	}
	return c.ask(ctx, question)
}

// lookups lists how each type of question is answered.
var lookups = slices.Concat(
	gkeLookups,
	bucketLookups,
	gceLookups,
	eksLookups,
	eksCapacityLookups,
	quotaUseLookups,
)

// lookup answers one type of question.
type lookup interface {
	answers(cloud.Question) bool
	fromAPI(context.Context, *Clients, cloud.Question) cloud.Answer
	fromFiles(*Documents, cloud.Question) cloud.Answer
	keepIn(*Documents, cloud.Answer)
}

func lookupFor(question cloud.Question) lookup {
	return lookups[slices.IndexFunc(lookups, func(l lookup) bool { return l.answers(question) })]
}

// lookupOf is the lookup of questions of type Q. saved and keep are left out for what no saved file holds.
type lookupOf[Q cloud.QuestionOf[T], T any] struct {
	live func(context.Context, *Clients, Q) (T, error)
	// saved returns notSaved if the documents lack the answer.
	saved func(*Documents, Q) (T, error)
	// keep adds an answer to the documents of a snapshot.
	keep func(*Documents, Q, T)
}

// notSaved names the command whose output would have held an answer.
func notSaved(command string) error {
	return errors.New("it is not in the saved files; add the output of " + command)
}

func (lookupOf[Q, T]) answers(question cloud.Question) bool {
	_, mine := question.(Q)
	return mine
}

func (h lookupOf[Q, T]) fromAPI(ctx context.Context, clients *Clients, question cloud.Question) cloud.Answer {
	value, err := h.live(ctx, clients, question.(Q))
	return h.answer(question.(Q), value, err)
}

func (h lookupOf[Q, T]) fromFiles(documents *Documents, question cloud.Question) cloud.Answer {
	if h.saved == nil {
		return cloud.Answer{Question: question, Gap: "saved files do not hold that; diagnose the live cluster"}
	}
	value, err := h.saved(documents, question.(Q))
	return h.answer(question.(Q), value, err)
}

func (h lookupOf[Q, T]) keepIn(documents *Documents, answer cloud.Answer) {
	if question := answer.Question.(Q); h.keep != nil && answer.Gap == "" {
		h.keep(documents, question, cloud.ValueOf[T](question, answer))
	}
}

func (lookupOf[Q, T]) answer(question Q, value T, err error) cloud.Answer {
	if err != nil {
		return cloud.Answer{Question: question, Gap: err.Error()}
	}
	return cloud.Answered[T](question, value)
}
