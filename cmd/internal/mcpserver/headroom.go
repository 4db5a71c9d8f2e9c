package mcpserver

import (
	"context"

	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/internal/text"
)

// HeadroomInput is the arguments of headroom.
type HeadroomInput struct{ Paging }

// Headroom is the result of headroom.
type Headroom struct {
	AsOf  string      `json:"asOf" jsonschema:"the time of the facts, which for saved files is long past"`
	Pools []Pool      `json:"pools"`
	Gaps  []text.Text `json:"gaps" jsonschema:"what could not be read"`
	Page
}

// Pool is something that grows in like steps.
type Pool struct {
	Subject  text.Text     `json:"subject"`
	Summary  text.Text     `json:"summary"`
	Unit     headroom.Unit `json:"unit" jsonschema:"nodes, disks or addresses"`
	Each     text.Text     `json:"each,omitempty" jsonschema:"the machine type or the disk that is counted"`
	Size     int64         `json:"size" jsonschema:"how many it has now"`
	Room     *int64        `json:"room" jsonschema:"how many more it has room for; null where no limit is known"`
	Complete bool          `json:"complete" jsonschema:"false where a figure could not be read, so that room is only an upper bound"`
	Fixed    bool          `json:"fixed,omitempty" jsonschema:"it is not meant to grow by itself"`
	Limits   []Limit       `json:"limits" jsonschema:"the tightest first"`
	Notes    []text.Text   `json:"notes,omitempty"`
}

// Limit is one limit, as it bears on one pool.
type Limit struct {
	Title      text.Text   `json:"title"`
	Cause      string      `json:"cause" jsonschema:"the cause that diagnose would give once it is reached"`
	Room       *int64      `json:"room" jsonschema:"null where a figure could not be read"`
	Summary    text.Text   `json:"summary"`
	SharedWith []text.Text `json:"sharedWith,omitempty" jsonschema:"the other pools that draw on it"`
	Advice     []Advice    `json:"advice,omitempty"`
}

func (c Config) headroom(ctx context.Context, input HeadroomInput) (builder[Headroom], error) {
	report, err := c.From.Headroom(ctx)
	if err != nil {
		return nil, err
	}
	return func(l *limits) *Headroom {
		result := &Headroom{AsOf: timestamp(c.From.Now()), Gaps: l.gaps(report.Gaps)}
		result.Pools = pageOf(l, &result.Page, "pools", input.Paging, report.Pools, l.pool)
		return result
	}, nil
}

func (l *limits) pool(pool headroom.Pool) Pool {
	return Pool{
		Subject: pool.Subject.Text(), Summary: pool.Summary, Unit: pool.Unit, Each: text.Plain(pool.Each), Size: pool.Size,
		Room: pool.Room, Complete: pool.Complete, Fixed: pool.Fixed, Notes: l.sentences("notes", pool.Notes),
		Limits: firstOf(l, "limits", pool.Constraints, func(limit headroom.Constraint) Limit {
			return Limit{
				Title: text.Plain(limit.Title), Cause: string(limit.Cause), Room: limit.Room, Summary: text.Plain(limit.Summary),
				SharedWith: l.objects("pools that share a limit", limit.SharedWith), Advice: l.advice(limit.Advice),
			}
		}),
	}
}
