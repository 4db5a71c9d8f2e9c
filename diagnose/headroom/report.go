package headroom

import (
	"fmt"

	"github.com/unstick-bot/unstick/diagnose"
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

func (u Unit) singular() string {
	return map[Unit]string{Nodes: "node", Disks: "disk", Addresses: "address"}[u]
}

// Count gives "1 more node" or "3 more nodes".
func (u Unit) Count(n int64) string {
	if n == 1 {
		return "1 more " + u.singular()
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
	// Size is how many the pool has now, as far as that was read.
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
