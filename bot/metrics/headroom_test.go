package metrics

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestHeadroomIsAbsentWhereAFigureCannotBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := func(name string, room int64, more ...headroom.Constraint) headroom.Pool {
			return headroom.Pool{
				Subject: state.NodePools.Ref("", name), Unit: headroom.Nodes, Room: &room, Complete: more == nil, Fixed: name == "fixed",
				Constraints: append([]headroom.Constraint{{ID: "max", Room: &room}}, more...),
			}
		}
		m, s := New([]string{"us"}), &store{headroom: []*headroom.Report{{
			Cluster: "us", Gaps: []diagnose.Gap{{What: "the quota"}},
			Pools: []headroom.Pool{pool("full", 0), pool("full", 0), pool("partly", 7, headroom.Constraint{ID: "quota"}), pool("fixed", 0)},
		}}}
		defer s.ledBy(t, m)()
		var got []string
		for line := range strings.Lines(scrape(m)) {
			if series, ours := strings.CutPrefix(strings.TrimSpace(line), "unstick_headroom"); ours {
				got = append(got, series)
			}
		}
		want := []string{
			`{cluster="us",kind="NodePool",pool="full",unit="nodes"} 0`,
			`_by_limit{cluster="us",kind="NodePool",limit="max",pool="full",unit="nodes"} 0`,
			`_by_limit{cluster="us",kind="NodePool",limit="max",pool="partly",unit="nodes"} 7`,
			`_gaps{cluster="us"} 1`,
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}
