package terminal

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/internal/text"
)

const (
	barWidth = 10
	// lowRoom is the room below which a pool stands out, and gets advice.
	lowRoom = 3
)

// WriteHeadroom writes the report for programs.
func WriteHeadroom(out io.Writer, report headroom.Report, asYAML bool) error {
	return write(out, report, asYAML)
}

// Headroom prints each pool with its constraints, and on a terminal a bar for how much of each is in use.
func (p *Printer) Headroom(report headroom.Report) {
	for i := range report.Pools {
		p.pool(&report.Pools[i])
		p.line()
	}
	for _, gap := range report.Gaps {
		p.line(span{caution, gap.String()})
	}
}

func (p *Printer) pool(pool *headroom.Pool) {
	heading := []span{{bold, pool.Subject.String()}}
	if pool.Each != "" {
		heading = append(heading, span{normal, " (" + pool.Each + ")"})
	}
	heading = append(heading, span{normal, ": "}, span{styleOfPool(pool), pool.RoomPhrase()})
	tightest := pool.Tightest()
	if tightest != nil {
		heading = append(heading, span{normal, ", limited by " + tightest.Title})
	}
	p.line(heading...)

	width := 0
	for _, constraint := range pool.Constraints {
		width = max(width, utf8.RuneCountInString(constraint.Title))
	}
	for i := range pool.Constraints {
		p.constraint(&pool.Constraints[i], width)
	}
	for _, note := range pool.Notes {
		p.line(span{faint, "  " + note.String()})
	}
	if tightest != nil && *pool.Room < lowRoom && !pool.Fixed {
		for _, advice := range tightest.Advice {
			p.line(span{normal, "  " + advice.Text.String()})
			if advice.Command != "" {
				p.line(span{code, "    " + advice.Command.String()})
			}
		}
	}
}

func styleOfPool(pool *headroom.Pool) style {
	switch {
	case pool.Fixed:
		return normal
	case pool.Room != nil && *pool.Room < lowRoom:
		return styleOfRoom(*pool.Room)
	case !pool.Complete:
		return caution
	}
	return good
}

func styleOfRoom(room int64) style {
	switch {
	case room == 0:
		return alarm
	case room < lowRoom:
		return caution
	}
	return normal
}

func (p *Printer) constraint(c *headroom.Constraint, titleWidth int) {
	room, roomStyle := "?", faint
	if c.Room != nil {
		room, roomStyle = strconv.FormatInt(*c.Room, 10), styleOfRoom(*c.Room)
	}
	row := []span{{roomStyle, fmt.Sprintf("%7s  ", room)}}
	if p.interactive {
		row = append(row, span{roomStyle, bar(c)}, span{normal, "  "})
	}
	row = append(row, span{normal, fmt.Sprintf("%-*s  %s", titleWidth, c.Title, c.Summary)})
	if len(c.SharedWith) > 0 {
		names := make([]string, len(c.SharedWith))
		for i, other := range c.SharedWith {
			names[i] = other.Name
		}
		row = append(row, span{faint, "; shared with " + text.List(names)})
	}
	p.line(row...)
}

// bar is full only where the limit is reached, empty only where nothing is in use, and blank where that is not known.
func bar(c *headroom.Constraint) string {
	share, known := c.Share()
	if !known {
		return strings.Repeat(" ", barWidth)
	}
	filled := int(share * barWidth)
	if share > 0 {
		filled = cmp.Or(filled, 1)
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
}
