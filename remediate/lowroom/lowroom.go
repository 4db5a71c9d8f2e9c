// Package lowroom picks the limits that leave a pool less room than is wanted, and says how far to raise them. It does no I/O.
package lowroom

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Level is how the room that a limit leaves compares with the threshold. The worse one is the greater.
type Level int

const (
	// Gone means that the pool no longer exists, or is no longer meant to grow.
	Gone Level = iota
	// Ample is above the threshold by a margin.
	Ample
	// Tight is at the threshold, or within the margin above it.
	Tight
	// Low is below the threshold.
	Low
	// Unknown means that a figure cannot be read.
	Unknown
)

// ample adds the margin, which is half the threshold: with 3, a card opens at 2 and clears at 5.
func ample(threshold int64) int64 { return threshold + (threshold+1)/2 }

func levelOf(room *int64, threshold int64) Level {
	switch {
	case room == nil:
		return Unknown
	case *room < threshold:
		return Low
	case *room < ample(threshold):
		return Tight
	}
	return Ample
}

// thresholdOf is 0 for a pool that is not watched.
func thresholdOf(pool *headroom.Pool, wanted v1alpha1.Room) int64 {
	if pool.Fixed {
		return 0
	}
	return map[headroom.Unit]int64{headroom.Nodes: wanted.Nodes, headroom.Disks: wanted.Disks, headroom.Addresses: wanted.Addresses}[pool.Unit]
}

// idOf is the same for the limits that one fix raises together, such as a NodePool's CPU and memory.
func idOf(cluster string, limit *headroom.Constraint) string {
	target := limit.ID
	if limit.Cause == karpenter.Limit || limit.Cause == autoscaler.AutoprovisioningLimit {
		target = limit.Subject.String()
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{cluster, v1alpha1.CauseLowHeadroom, string(limit.Cause), target}))
	return hex.EncodeToString(sum[:6])
}

// Details are those of a low-headroom finding.
type Details struct {
	diagnose.BaseDetails
	Wanted v1alpha1.Room
	// shortages has at least one. The first is the one that the finding is worded for.
	shortages []shortage
}

// shortage is one limit that leaves one pool less than ample room.
type shortage struct {
	pool      *headroom.Pool
	limit     *headroom.Constraint
	threshold int64
}

func (s shortage) level() Level { return levelOf(s.limit.Room, s.threshold) }

func (s shortage) sentence() text.Text { return text.Capitalize(s.clause()) + "." }

func (s shortage) clause() text.Text {
	return text.Sprintf("%s leaves %s %s: %s", s.limit.Title, s.pool.Subject, roomFor(*s.limit.Room, s.pool), s.limit.Summary)
}

func roomFor(room int64, pool *headroom.Pool) string {
	if room == 0 {
		return "no room for more " + string(pool.Unit)
	}
	return "room for " + pool.Unit.Count(room)
}

// LevelOf returns Low or Tight for a finding that Find gave.
func LevelOf(finding *diagnose.Finding) Level {
	if details, ok := finding.Details.(*Details); ok {
		return details.shortages[0].level()
	}
	return Unknown
}

// Find returns a finding for each thing to change whose limits leave a watched pool less than ample room.
// So a quota that ten pools share is one finding.
func Find(report *headroom.Report, wanted v1alpha1.Room, watched func(pool state.Ref) bool) []diagnose.Finding {
	var ids []string
	shortages := map[string][]shortage{}
	for i := range report.Pools {
		pool := &report.Pools[i]
		for j := range pool.Constraints {
			short := shortage{pool, &pool.Constraints[j], thresholdOf(pool, wanted)}
			if level := short.level(); (level == Low || level == Tight) && watched(pool.Subject) {
				id := idOf(report.Cluster, short.limit)
				ids, shortages[id] = append(ids, id), append(shortages[id], short)
			}
		}
	}
	var findings []diagnose.Finding
	for _, id := range diagnose.Distinct(ids) {
		slices.SortStableFunc(shortages[id], func(a, b shortage) int { return int(b.level() - a.level()) })
		findings = append(findings, findingOf(id, &Details{Wanted: wanted, shortages: shortages[id]}))
	}
	return findings
}

// maxEvidence bounds the sentences on other pools and limits.
const maxEvidence = 10

func findingOf(id string, details *Details) diagnose.Finding {
	first := details.shortages[0]
	finding := diagnose.Finding{
		ID: id, Cause: v1alpha1.CauseLowHeadroom, State: diagnose.Stuck, Severity: diagnose.Info,
		Title:   "Low headroom in " + first.pool.Subject.String(),
		Summary: text.Sprintf("%s The threshold is %d.", first.sentence(), first.threshold),
		Subject: first.limit.Subject, Details: details, Advice: first.limit.Advice,
	}
	for i, short := range details.shortages {
		finding.Workloads = append(finding.Workloads, short.pool.Subject)
		if i > 0 && i <= maxEvidence {
			finding.Evidence = append(finding.Evidence, short.sentence())
		}
	}
	finding.Workloads = diagnose.Distinct(finding.Workloads)
	finding.Affected = finding.Workloads
	if len(finding.Workloads) > 1 {
		finding.Title = "Low headroom in " + text.Count(len(finding.Workloads), "pool")
	}
	return finding
}

// Standing is how the limits of an earlier finding stand now.
type Standing struct {
	Level Level
	// Summary is a clause on the room or, where that is Unknown, a sentence on what cannot be read.
	Summary text.Text
}

// Judge returns the worst standing among the pools of an earlier finding. Having no finding proves nothing: a figure may be missing.
func Judge(report *headroom.Report, findingID string, pools []state.Ref, wanted v1alpha1.Room) Standing {
	worst := Standing{Gone, "the pool has been removed, or is no longer meant to grow"}
	for _, subject := range pools {
		if standing := judgePool(report, findingID, subject, wanted); standing.Level > worst.Level {
			worst = standing
		}
	}
	return worst
}

func judgePool(report *headroom.Report, findingID string, subject state.Ref, wanted v1alpha1.Room) Standing {
	i := slices.IndexFunc(report.Pools, func(pool headroom.Pool) bool { return pool.Subject == subject })
	if i < 0 {
		// Another pool of its kind that was read in full shows that the list was. Subnets have no list: each is found through a pool.
		listed := slices.ContainsFunc(report.Pools, func(pool headroom.Pool) bool {
			return pool.Subject.Kind == subject.Kind && pool.Complete && pool.Unit != headroom.Addresses
		})
		if listed || len(report.Gaps) == 0 {
			return Standing{Level: Gone}
		}
		return unknown(subject, report.Gaps)
	}
	pool := &report.Pools[i]
	threshold := thresholdOf(pool, wanted)
	if threshold == 0 {
		return Standing{Level: Gone}
	}
	var worst Standing
	for j := range pool.Constraints {
		switch short := (shortage{pool, &pool.Constraints[j], threshold}); {
		case idOf(report.Cluster, short.limit) != findingID:
		case short.level() == Unknown:
			return unknown(subject, pool.Gaps)
		case short.level() > worst.Level:
			worst = Standing{short.level(), short.clause()}
		}
	}
	switch {
	case worst.Level != Gone:
		return worst
	case !pool.Complete:
		return unknown(subject, pool.Gaps)
	}
	return Standing{Ample, text.Sprintf("the limit no longer applies to %s", subject)}
}

func unknown(pool state.Ref, gaps []diagnose.Gap) Standing {
	if len(gaps) == 0 {
		return Standing{Unknown, text.Sprintf("Cannot see how much room %s has.", pool)}
	}
	return Standing{Unknown, gaps[0].Text()}
}
