package command

import (
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
)

const (
	shareWithin = 30 * time.Minute
	maxShares   = 200
)

// shareStore holds recent private answers, so that what is shared is exactly what the person read.
type shareStore struct {
	mutex   sync.Mutex
	answers []privateAnswer // oldest first
}

type privateAnswer struct {
	id     string
	caller Caller
	at     time.Time
	answer Answer
}

func (s *shareStore) add(answer privateAnswer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.answers = append(slices.Delete(s.answers, 0, max(0, len(s.answers)+1-maxShares)), answer)
}

// take returns an answer once, and only to the person who asked for it, in the same channel.
func (s *shareStore) take(id string, caller Caller) (answer privateAnswer, found bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := slices.IndexFunc(s.answers, func(stored privateAnswer) bool { return stored.id == id && stored.caller == caller })
	if i < 0 {
		return answer, false
	}
	answer = s.answers[i]
	s.answers = slices.Delete(s.answers, i, i+1)
	return answer, true
}

// shareButton offers a preview first if the answer holds more than the channel may see.
func (h *Handler) shareButton(answer *Answer, caller Caller, query grammar.Query, channelMaySeeIt bool) *Button {
	if !channelMaySeeIt {
		query.ForChannel = true
		return &Button{"Preview for this channel", query}
	}
	id := rand.Text()
	h.shares.add(privateAnswer{id, caller, h.config.Now(), *answer})
	return &Button{"Share in this channel", grammar.Share{ID: id}}
}

func (h *Handler) share(caller Caller, id string) Response {
	stored, found := h.shares.take(id, caller)
	if !found || h.config.Now().Sub(stored.at) > shareWithin {
		return Response{Answer: Failure(errors.New("that answer has been shared already, or is too old to share; ask again"))}
	}
	stored.answer.SharedBy = &caller.Principal
	return Response{Answer: &stored.answer}
}
