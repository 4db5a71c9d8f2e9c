package headroom

import (
	"fmt"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Report is how far a cluster can grow. It names nothing that belongs to a namespace.
type Report struct {
	Cluster string `json:"cluster"`
	// Pools hold the least room first. Those whose room is not known come next, and those of a fixed size last.
	Pools []Pool `json:"pools"`
	// Gaps holds all that could not be read, for the pools and beside them.
	Gaps []diagnose.Gap `json:"gaps"`
}

// Unit is what a pool's room is counted in.
type Unit string

// The units.
const (
	Nodes     Unit = "nodes"
	Disks     Unit = "disks"
	Addresses Unit = "addresses"
)

// Count gives "1 more node" or "3 more nodes".
func (u Unit) Count(n int64) string {
	if n == 1 {
		return "1 more " + map[Unit]string{Nodes: "node", Disks: "disk", Addresses: "address"}[u]
	}
	return fmt.Sprintf("%d more %s", n, u)
}

// Pool is something that grows in like steps: the nodes of a NodeGroup or a NodePool, the disks of a StorageClass,
// or the addresses of a Subnet.
type Pool struct {
	Subject state.Ref `json:"subject"`
	Unit    Unit      `json:"unit"`
	// Each is what is counted: "n2-standard-8", "100Gi gp3". It is empty where that is not known.
	Each string `json:"each,omitempty"`
	// Size is how many the pool has now.
	Size int64 `json:"size"`
	// Room is the least of the constraints' that are known. It is nil if none is.
	Room *int64 `json:"room"`
	// Complete is set where every figure was read. Otherwise Room is only an upper bound.
	Complete bool `json:"complete"`
	// Fixed is set for a pool that is not meant to grow by itself, so that having no room is no news.
	Fixed bool `json:"fixed,omitempty"`
	// Summary is one sentence on the room and the tightest constraint.
	Summary text.Text `json:"summary"`
	// Constraints hold the tightest first, and those whose room is not known last.
	Constraints []Constraint `json:"constraints"`
	// Notes say what else decides whether the pool grows.
	Notes []text.Text `json:"notes,omitempty"`
	// Gaps is what could not be read for this pool.
	Gaps []diagnose.Gap `json:"gaps,omitempty"`
}

// Tightest returns the constraint that gives the pool's room, or nil if that is not known.
func (p *Pool) Tightest() *Constraint {
	if p.Room == nil {
		return nil
	}
	return &p.Constraints[0]
}

// RoomPhrase gives "room for 3 more nodes", "room for at most 3 more nodes", "no room for more nodes", "room unknown"
// or "no limit found".
func (p *Pool) RoomPhrase() string {
	switch {
	case p.Room == nil && p.Complete:
		return "no limit found"
	case p.Room == nil:
		return "room unknown"
	case *p.Room == 0:
		return "no room for more " + string(p.Unit)
	case !p.Complete:
		return "room for at most " + p.Unit.Count(*p.Room)
	case p.Tightest().Estimated:
		return "room for about " + p.Unit.Count(*p.Room)
	}
	return "room for " + p.Unit.Count(*p.Room)
}

// Constraint is one limit, as it bears on one pool.
type Constraint struct {
	// ID is stable, and the same in every pool that shares the constraint.
	ID string `json:"id"`
	// Cause and Subject are those of the finding that reaching the limit would give.
	Cause   diagnose.Cause `json:"cause"`
	Subject state.Ref      `json:"subject"`
	// Title names the limit within a sentence: "quota N2_CPUS (us-central1)".
	Title string `json:"title"`
	// Room is how many more of the pool's unit the limit allows. It is nil where a figure could not be read.
	Room *int64 `json:"room"`
	// Limit and Used are nil where they could not be read. Each is what one more node or disk takes, or 0 if that is not known.
	Limit *int64 `json:"limit"`
	Used  *int64 `json:"used"`
	Each  int64  `json:"each"`
	// Unit is that of Limit, Used and Each: "vCPU", "GB", "addresses", or "millicores" and "bytes" for a NodePool.
	Unit string `json:"unit"`
	// Estimated is set where Each is what a node usually takes, and not a fixed amount.
	Estimated bool `json:"estimated,omitempty"`
	// Summary gives the figures: "88 of 100 vCPU in use, 8 a node".
	Summary string `json:"summary"`
	// SharedWith lists the other pools that draw on the same limit. Whatever one takes, the others lose.
	SharedWith []state.Ref `json:"sharedWith,omitempty"`
	// Advice says how to raise the limit.
	Advice []diagnose.Advice `json:"advice"`

	// Details names the target of a fix, in the type that the finding would have:
	//
	//	cloud-quota             *gke.QuotaDetails, *aws.VCPUQuotaDetails, or *cloudlimit.QuotaDetails for EBS
	//	node-group-max          *gke.PoolDetails or *aws.GroupDetails
	//	autoprovisioning-limit  *gke.AutoprovisioningDetails, with one of Limits
	//	karpenter-limit         *karpenter.LimitDetails
	//
	// It is nil for addresses, and for a group that only the autoscaler's status shows.
	Details diagnose.Details `json:"-"`
	// Setting is the limit as a fix would change it. That is Limit, except for a maximum per zone and for EBS's TiB.
	Setting int64 `json:"-"`

	// step is how much of Limit one more of Setting gives.
	step int64
	// held is the part of the limit that has to stay free, and spill the room that another limit gives once this one is reached.
	held, spill int64
}

// SettingFor returns the least Setting that leaves room for that many more. The constraint's Room must be known.
func (c *Constraint) SettingFor(room int64) int64 {
	return max(c.Setting, units.CeilDiv(*c.Used+c.held+max(0, room-c.spill)*c.Each, max(1, c.step)))
}

// Share returns how much of the limit is in use, from 0 to 1.
func (c *Constraint) Share() (share float64, known bool) {
	switch {
	case c.Limit == nil || c.Used == nil:
		return 0, false
	case *c.Used >= *c.Limit:
		return 1, true
	}
	return float64(*c.Used) / float64(*c.Limit), true
}

// measure sets the figures, and the room that follows from them.
func (c *Constraint) measure(limit, used int64) {
	c.Limit, c.Used, c.Setting = &limit, &used, limit/max(1, c.step)
	switch {
	case c.Each > 0:
		c.Room = new(max(0, limit-used-c.held)/c.Each + c.spill)
	case used >= limit:
		c.Room = new(c.spill)
	}
}
