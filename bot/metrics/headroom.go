package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose/headroom"
)

var (
	headroomGauge = gauge("headroom", "How many more nodes, disks or addresses the pool has room for. Absent unless every figure was read.",
		"cluster", "kind", "pool", "unit")
	limitRoomGauge = gauge("headroom_by_limit", "How many more one limit allows the pool. Absent where its figures cannot be read.",
		"cluster", "kind", "pool", "unit", "limit")
	headroomGapsGauge = gauge("headroom_gaps", "Things that the last measurement of headroom needed and could not see.", "cluster")
)

// maxPools bounds one cluster's series. The pools with the least room come first.
const maxPools = 200

// showHeadroom leaves out the pools of a fixed size, which never have room.
func showHeadroom(report *headroom.Report, show func(*prometheus.Desc, float64, ...string)) {
	show(headroomGapsGauge, float64(len(report.Gaps)), report.Cluster)
	// A series that is shown twice fails the whole scrape.
	shown := sets.New[[4]string]()
	for _, pool := range report.Pools[:min(len(report.Pools), maxPools)] {
		once := func(gauge *prometheus.Desc, room *int64, limit ...string) {
			series := [4]string{pool.Subject.Kind, pool.Subject.Name, string(pool.Unit)}
			copy(series[3:], limit)
			if room != nil && !pool.Fixed && !shown.Has(series) {
				shown.Insert(series)
				show(gauge, float64(*room), append([]string{report.Cluster}, series[:3+len(limit)]...)...)
			}
		}
		if pool.Complete {
			once(headroomGauge, pool.Room)
		}
		for _, limit := range pool.Constraints {
			once(limitRoomGauge, limit.Room, limit.ID)
		}
	}
}
