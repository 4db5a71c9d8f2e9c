package command

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/internal/text"
)

// headroomTimeout is for all the clusters together. What a cloud has not answered by then is a gap.
const headroomTimeout = 15 * time.Second

// clusterHeadroom is the headroom of the clusters that a caller may see it of.
type clusterHeadroom struct {
	// pools hold the least room first.
	pools       []listedPool
	gaps        []diagnose.Gap
	unavailable []unavailableCluster
}

type listedPool struct {
	headroom.Pool
	cluster string
}

func (h *Handler) headroomClusters(visibility notify.Visibility, q grammar.Question) ([]Cluster, error) {
	clusters, err := h.clustersFor(visibility, q)
	return slices.DeleteFunc(clusters, func(cluster Cluster) bool { return !visibility.In(cluster.Name()).SeesHeadroom() }), err
}

func (h *Handler) measure(ctx context.Context, visibility notify.Visibility, clusters []Cluster) (found clusterHeadroom) {
	inspectors, unavailable := h.inspectAll(ctx, visibility, clusters)
	ctx, cancel := context.WithTimeout(ctx, headroomTimeout)
	defer cancel()
	var mutex sync.Mutex
	found.unavailable = unavailable
	found.pools = inEach(inspectors, func(in *inspector) (pools []listedPool) {
		report := h.config.Headroom(ctx, in.cluster.Name(), in.snapshot)
		for _, pool := range report.Pools {
			pools = append(pools, listedPool{pool, report.Cluster})
		}
		mutex.Lock()
		defer mutex.Unlock()
		found.gaps = append(found.gaps, report.Gaps...)
		return pools
	})
	slices.SortStableFunc(found.pools, func(a, b listedPool) int { return headroom.ComparePools(a.Pool, b.Pool) })
	found.gaps = diagnose.JoinGaps(found.gaps)
	return found
}

func (h *Handler) headroom(ctx context.Context, visibility notify.Visibility, query grammar.Query) (answer *Answer, shareable bool, err error) {
	clusters, err := h.headroomClusters(visibility, query.Question)
	if err != nil {
		return nil, false, err
	}
	if len(clusters) == 0 {
		return notice("Headroom is about a whole cluster, so it is shown only to those who get its own problems or its headroom cards."), false, nil
	}
	found, answer := h.measure(ctx, visibility, clusters), headed("What runs out next")
	answer.addUnavailable(found.unavailable)
	answer.addGaps(found.gaps)
	switch {
	case len(found.pools) > 0:
		answer.add(pageOf(found.pools, query, maxListed, listedPool.inFull))
	case len(found.gaps)+len(found.unavailable) > 0:
		answer.add(Paragraph{Text: "No pool was found, but not everything could be seen."})
	default:
		answer.add(Paragraph{Text: "No pool was found that an autoscaler or a cloud sets a limit on."})
	}
	return answer, true, nil
}

func (p listedPool) inFull() []Block {
	blocks := []Block{Headline{p.Subject.String(), p.cluster, p.RoomPhrase()}}
	if tightest := p.Tightest(); tightest != nil {
		blocks = append(blocks, Paragraph{Label: "Tightest", Text: tightest.Title + ", " + tightest.Summary + "."})
	}
	if len(p.Notes) > 0 {
		blocks = append(blocks, Note(text.Join(p.Notes, " ").String()))
	}
	return blocks
}

// addHeadroom is the report's section on the pools with the least room. It says so if some figure is missing.
func (h *Handler) addHeadroom(ctx context.Context, answer *Answer, visibility notify.Visibility, query grammar.Query) {
	clusters, err := h.headroomClusters(visibility, query.Question)
	if err != nil || len(clusters) == 0 || query.Namespace != "" || query.Section != "" {
		return
	}
	found := h.measure(ctx, visibility, clusters)
	all := grammar.Query{Subcommand: grammar.HeadroomCommand, Question: query.Question, ForChannel: query.ForChannel}
	growing := slices.DeleteFunc(found.pools, func(pool listedPool) bool { return pool.Fixed })
	section := Bullets{Title: "Headroom", Total: len(growing), All: Button{"Show all", all}}
	for _, pool := range growing[:min(len(growing), maxReportPoints)] {
		summary := pool.RoomPhrase()
		if tightest := pool.Tightest(); tightest != nil {
			summary += "; tightest: " + tightest.Title
		}
		section.Points = append(section.Points, point(pool.Subject.String(), summary, pool.cluster))
	}
	if len(growing) > 0 {
		answer.add(section)
	}
	if len(found.gaps)+len(found.unavailable) > 0 {
		answer.add(Note("Not every figure of headroom could be read. /diagnose headroom says which."))
	}
}
