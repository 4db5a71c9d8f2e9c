package gather

import (
	"context"
	"time"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/internal/cache"
)

// Cache keeps a cloud's answers for the bot, so that the number of calls grows with causes and not with passes or pods.
// An answer that is past its lifetime is still served while a fresh one is fetched in the background.
type Cache struct {
	site    cloud.Site
	answers *cache.Cache[cloud.Question, cloud.Answer]
}

const (
	// maxWait bounds how long a slow cloud holds up a diagnosis.
	maxWait = 5 * time.Second
	// fetchTimeout bounds a fetch, which may be of many pages.
	fetchTimeout = 2 * time.Minute
	// maxStale is how long past its lifetime an answer may be served.
	maxStale = time.Minute
	// gapLifetime is the lifetime of a failure.
	gapLifetime = 30 * time.Second
)

// NewCache returns an empty cache. It calls refreshed whenever an answer has arrived.
func NewCache(from Cloud, now func() time.Time, refreshed func()) *Cache {
	load := func(ctx context.Context, question cloud.Question) (cloud.Answer, cache.Lifetime, error) {
		answer, lifetime := from.answer(ctx, question), cache.Lifetime{Fresh: question.Lifetime(), Stale: maxStale}
		if answer.Gap != "" {
			lifetime.Fresh = gapLifetime
		}
		return answer, lifetime, nil
	}
	config := cache.Config[cloud.Question, cloud.Answer]{Load: load, Timeout: fetchTimeout, Now: now, OnLoad: refreshed}
	return &Cache{site: from.Site, answers: cache.New(config)}
}

// Cloud answers from the cache.
func (c *Cache) Cloud() Cloud { return Cloud{Site: c.site, ask: c.answer, atHand: c.answers.Fresh} }

// Clear drops every answer, including those that are being fetched.
func (c *Cache) Clear() { c.answers.Clear() }

func (c *Cache) answer(ctx context.Context, question cloud.Question) cloud.Answer {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	answer, err := c.answers.Get(ctx, question)
	if err != nil {
		return cloud.Answer{Question: question, Gap: "the cloud has not answered yet"}
	}
	return answer
}
