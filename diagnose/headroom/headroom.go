// Package headroom works out how many more nodes, disks or addresses each pool has room for, and which limit it meets first.
// Like a rule, it does no I/O: it asks the facts for what it needs, and what they lack is a gap.
package headroom

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/order"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Compute returns the headroom of the whole cluster, whatever the facts' scope. Call it within gather's loop of needs.
func Compute(facts *diagnose.Facts) Report {
	pools := []Pool{}
	gaps := facts.GapsDuring(func() {
		facts.Recover(func() { pools = append(pools, poolsOfNodes(facts)...) })
		facts.Recover(func() { pools = append(pools, storageClasses(facts)...) })
	})
	for i := range pools {
		pools[i].summarize()
	}
	slices.SortFunc(pools, ComparePools)
	markShared(pools)
	return Report{Cluster: facts.ClusterName, Pools: pools, Gaps: diagnose.JoinGaps(gaps)}
}

// fill calls look, and records the gaps that it runs into as the pool's.
func (p *Pool) fill(facts *diagnose.Facts, look func()) {
	gaps := facts.GapsDuring(func() { facts.Recover(look) })
	p.Gaps = append(p.Gaps, gaps...)
}

func (p *Pool) add(constraints ...Constraint) { p.Constraints = append(p.Constraints, constraints...) }

// cannotSee records a gap that no question to the cloud stands for.
func cannotSee(facts *diagnose.Facts, what text.Text, reason string) {
	facts.AddGap("headroom/"+what.String(), what, reason)
}

func (p *Pool) summarize() {
	p.Constraints = append([]Constraint{}, p.Constraints...)
	for i := range p.Constraints {
		p.Constraints[i].summarize(p.Unit)
	}
	slices.SortStableFunc(p.Constraints, func(a, b Constraint) int { return compareRoom(a.Room, b.Room) })
	p.Gaps = diagnose.JoinGaps(p.Gaps)
	p.Complete = len(p.Gaps) == 0 && !slices.ContainsFunc(p.Constraints, func(c Constraint) bool { return c.Room == nil })
	if len(p.Constraints) > 0 {
		p.Room = p.Constraints[0].Room
	}
	p.Summary = text.Sprintf("%s: %s.", p.Subject, p.RoomPhrase())
	if tightest := p.Tightest(); tightest != nil {
		p.Summary = text.Sprintf("%s has %s. Tightest: %s, %s.", p.Subject, p.RoomPhrase(), tightest.Title, tightest.Summary)
	}
}

// compareRoom puts what is not known last.
func compareRoom(a, b *int64) int {
	unknown := new(int64(math.MaxInt64))
	return cmp.Compare(*cmp.Or(a, unknown), *cmp.Or(b, unknown))
}

// ComparePools orders pools as a Report does.
func ComparePools(a, b Pool) int {
	return cmp.Or(order.FalseFirst(a.Fixed, b.Fixed), compareRoom(a.Room, b.Room), order.FalseFirst(a.Complete, b.Complete),
		cmp.Compare(a.Subject.Kind, b.Subject.Kind), cmp.Compare(a.Subject.Name, b.Subject.Name))
}

func markShared(pools []Pool) {
	partsOf := func(c *Constraint) []string { return append([]string{c.ID}, c.parts...) }
	users := map[string][]state.Ref{}
	for _, pool := range pools {
		for i := range pool.Constraints {
			for _, part := range partsOf(&pool.Constraints[i]) {
				users[part] = append(users[part], pool.Subject)
			}
		}
	}
	for _, pool := range pools {
		for i := range pool.Constraints {
			others := sets.New[state.Ref]()
			for _, part := range partsOf(&pool.Constraints[i]) {
				others.Insert(users[part]...)
			}
			pool.Constraints[i].SharedWith = slices.SortedFunc(maps.Keys(others.Delete(pool.Subject)), state.Ref.Compare)
		}
	}
}
