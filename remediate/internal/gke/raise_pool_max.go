package gke

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// RaisePoolMax is raise-node-group-max on GKE. It keeps the pool's way of counting, per zone or in all.
type RaisePoolMax struct{ gkeChange }

var (
	_ action.Asynchronous = RaisePoolMax{}
	_ action.Patcher      = RaisePoolMax{}
	_ action.RoomMaker    = RaisePoolMax{}
)

type poolMaxParams struct {
	action.ParamsMarker
	Pool    string `json:"pool"`
	From    int    `json:"from"`
	To      int    `json:"to"`
	PerZone bool   `json:"perZone"`
}

// A pool has one of the two fields. They are named as in GKE's API.
const (
	zoneMaxField  = "maxNodeCount"
	totalMaxField = "totalMaxNodeCount"
)

func maxFieldOf(pool *cloud.GKEPool) string {
	if pool.Autoscaling.Total {
		return totalMaxField
	}
	return zoneMaxField
}

func (RaisePoolMax) Traits() action.Traits {
	return action.Traits{
		Name: "raise-node-group-max", TargetKinds: []string{poolKind}, MayAuto: true, Raises: true,
		SettleWithin: settleTime, VerifyWithin: placement.NewNodeTime,
	}
}

func (RaisePoolMax) Propose(facts *diagnose.Facts, finding *diagnose.Finding, limits action.Limits) action.Proposal {
	full, ok := finding.Details.(*gke.PoolDetails)
	if !ok {
		return action.Proposal{}
	}
	parts := scheduling.PartsOf(facts, finding, func(a, b *gke.PoolDetails) bool {
		return slices.EqualFunc(a.Next, b.Next, func(a, b gke.Node) bool { return a.Zone == b.Zone })
	})
	if len(parts) == 0 {
		return action.Proposal{}
	}
	cluster, pool := gke.Cluster(facts), full.Next[0].Pool
	if cluster.Autopilot {
		return action.Proposal{Withheld: autopilotPools}
	}
	scaled, raised := growPool(facts, parts, int(limits.Ceiling(maxFieldOf(pool), int64(full.Max))))

	changed := withPool(cluster, pool.Name, func(pool *cloud.GKEPool) { pool.Autoscaling.Max = raised })
	return scaled.offer(facts, finding, changed, poolMaxFix(cluster, pool, full, raised))
}

func (RaisePoolMax) MakeRoom(facts *diagnose.Facts, short *lowroom.Details, limits action.Limits) action.Proposal {
	raises := lowroom.Raises[*gke.PoolDetails](short)
	if len(raises) == 0 {
		return action.Proposal{}
	}
	full, cluster := raises[0].Target, gke.Cluster(facts)
	if cluster.Autopilot {
		return action.Proposal{Withheld: autopilotPools}
	}
	pool := cluster.Pool(full.Group)
	raised := raises[0].To(limits.Ceiling(maxFieldOf(pool), raises[0].From))
	fix := poolMaxFix(cluster, pool, full, int(raised))
	fix.Check = lowroom.Outlook(short, raises[:1], raised)
	return action.Proposal{Fix: fix}
}

const autopilotPools = "The pools of an Autopilot cluster cannot be changed."

func poolMaxFix(cluster *cloud.GKECluster, pool *cloud.GKEPool, full *gke.PoolDetails, raised int) *action.Fix {
	bound := "in all"
	if full.PerZone {
		bound = "per zone"
	}
	return &action.Fix{
		Params: &poolMaxParams{Pool: pool.Name, From: full.Max, To: raised, PerZone: full.PerZone},
		Offer: v1alpha1.Offer{
			Plan: planOnGKE(cluster, poolKind, pool.Name, v1alpha1.Change{
				Field: maxFieldOf(pool), Before: strconv.Itoa(full.Max), After: strconv.Itoa(raised),
			}),
			Summary:    text.Sprintf("raise the maximum of pool %s from %d to %d nodes %s", pool.Name, full.Max, raised, bound),
			Reversible: true, UndoNote: placement.UndoWhileUnused,
		},
	}
}

// growPool adds nodes for each part in the zones that suit it, up to the ceiling, and returns the maximum that holds them all.
func growPool(facts *diagnose.Facts, parts []scheduling.Part[*gke.PoolDetails], ceiling int) (scaled scaleUp, maximum int) {
	// Pods that can go anywhere take what the others leave.
	slices.SortStableFunc(parts, func(a, b scheduling.Part[*gke.PoolDetails]) int {
		return len(a.Details.Next) - len(b.Details.Next)
	})
	// A pool can be above its maximum, after a resize by hand, so its nodes are counted.
	added := map[string]int{}
	for _, part := range parts {
		counted := part.Details.Next
		if !part.Details.PerZone {
			counted = parts[0].Details.Next[:1]
		}
		sizes, room := make([]int, len(counted)), 0
		for i, node := range counted {
			sizes[i] = gke.PoolSize(facts, node) + added[node.Zone]
			room += max(0, ceiling-sizes[i])
		}
		for range scaled.add(facts, part.Pods, room, part.Details.Next...) {
			smallest := slices.Index(sizes, slices.Min(sizes))
			sizes[smallest]++
			added[counted[smallest].Zone]++
			maximum = max(maximum, sizes[smallest])
		}
	}
	return scaled, maximum
}

func (RaisePoolMax) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) != 1 || !slices.Contains([]string{zoneMaxField, totalMaxField}, plan.Changes[0].Field) {
		return errors.New("raise-node-group-max changes a pool's maximum and nothing else")
	}
	return nil
}

func (RaisePoolMax) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return readGKE(ctx, cluster, plan, func(target gkeTarget, field string) string {
		if !target.pool.Autoscaling.Enabled || field != maxFieldOf(target.pool) {
			return ""
		}
		return strconv.Itoa(target.pool.Autoscaling.Max)
	})
}

func (RaisePoolMax) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, seen action.Live) (string, error) {
	before, after := int(action.Number(plan.Changes[0].Before)), int(action.Number(plan.Changes[0].After))
	return writeGKE(ctx, cluster, plan, seen, func(target gkeTarget) (gcp.Operation, error) {
		if after < before {
			inUse := func(facts *diagnose.Facts) text.Text { return poolInUse(facts, target.pool, after) }
			if err := refuseIfInUse(ctx, cluster, inUse); err != nil {
				return "", err
			}
		}
		return target.client.SetPoolMax(ctx, target.cluster, target.pool.Name, after)
	})
}

func poolInUse(facts *diagnose.Facts, pool *cloud.GKEPool, maximum int) text.Text {
	for _, zone := range pool.Zones {
		if size := gke.PoolSize(facts, gke.Node{Pool: pool, Zone: zone}); size > maximum {
			return text.Sprintf("the pool has %s where the earlier maximum allows %d", text.Count(size, "node"), maximum)
		}
	}
	return ""
}
