package lowroom

import (
	"math"
	"slices"
	"sort"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/internal/text"
)

// Raise is how far one limit has to go, in the unit of headroom.Constraint.Setting.
type Raise[T diagnose.Details] struct {
	// Target names the limit, as the finding of a pod that it blocked would.
	Target T
	From   int64
	// least gives every pool ample room, and most gives twice its threshold.
	least, most int64
	id          string
}

// To is as far as is useful within the ceiling. It passes a ceiling that would not clear the card, so that the policy says what to set.
func (r Raise[T]) To(ceiling int64) int64 { return max(r.least, min(r.most, ceiling)) }

// Raises returns one for each of the finding's limits whose target is a T. It is empty for another action's finding,
// and leaves out a limit where it is not known what one more node or disk takes.
func Raises[T diagnose.Details](details *Details) (raises []Raise[T]) {
	for _, short := range details.shortages {
		target, ok := short.limit.Details.(T)
		if !ok || short.limit.Each == 0 {
			continue
		}
		i := slices.IndexFunc(raises, func(raise Raise[T]) bool { return raise.id == short.limit.ID })
		if i < 0 {
			i, raises = len(raises), append(raises, Raise[T]{Target: target, From: short.limit.Setting, id: short.limit.ID})
		}
		raises[i].least = max(raises[i].least, short.limit.SettingFor(ample(short.threshold)))
		raises[i].most = max(raises[i].most, short.limit.SettingFor(2*short.threshold))
	}
	// The order of the shortages goes by use, and a plan must not change with that.
	sort.Slice(raises, func(i, j int) bool { return raises[i].id < raises[j].id })
	return raises
}

// Outlook says what room the first pool would have once each raise has gone to its setting, and what would then hold it back.
func Outlook[T diagnose.Details](details *Details, raises []Raise[T], settings ...int64) text.Text {
	pool := details.shortages[0].pool
	var tightest, other *headroom.Constraint
	room := int64(math.MaxInt64)
	for i := range pool.Constraints {
		limit := &pool.Constraints[i]
		raised := slices.IndexFunc(raises, func(raise Raise[T]) bool { return raise.id == limit.ID })
		switch {
		case limit.Room == nil:
		case raised >= 0:
			tightest, room = limit, min(room, roomAt(limit, settings[raised]))
		case other == nil:
			other = limit
		}
	}
	switch {
	case tightest == nil:
		return text.Sprintf("%s would gain no room.", pool.Subject)
	case other != nil && *other.Room < room:
		return text.Sprintf("this limit would leave %s %s. This would come next: %s, which leaves %s.",
			pool.Subject, roomFor(room, pool), other.Title, roomFor(*other.Room, pool))
	case !pool.Complete:
		return text.Sprintf("this limit would leave %s %s. Not all of its other limits can be read.", pool.Subject, roomFor(room, pool))
	}
	return text.Sprintf("%s would have %s.", pool.Subject, roomFor(room, pool))
}

// roomAt is the inverse of SettingFor.
func roomAt(limit *headroom.Constraint, setting int64) int64 {
	const most = 1 << 20
	return int64(sort.Search(most, func(room int) bool { return limit.SettingFor(int64(room)+1) > setting }))
}
