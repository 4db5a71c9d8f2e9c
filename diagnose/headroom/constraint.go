package headroom

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/k8s/state"
)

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
	// remarks follow the figures in Summary.
	remarks []string
	// parts name the limits that are added up in this one. Pools share it if they have any of them in common.
	parts []string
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

// measureLeast is for a limit of whose use only the cluster's own part is known. That gives a room only if it leaves none.
func (c *Constraint) measureLeast(limit, own int64) {
	c.Limit = &limit
	if c.Each > 0 && limit-own < c.Each {
		c.measure(limit, own)
		c.remarks = append(c.remarks, "that counts only this cluster")
	}
}

// suggested returns the setting to put in advice: a quarter higher, and with room for at least one more than now.
func (c *Constraint) suggested() int64 {
	if c.Room == nil {
		return c.Setting + 1
	}
	return max(c.SettingFor(*c.Room+1), c.Setting+max(1, c.Setting/4))
}

func (c *Constraint) summarize(per Unit) {
	figure, unit := func(n int64) string { return strconv.FormatInt(n, 10) }, " "+c.Unit
	switch c.Unit {
	case units.Of(corev1.ResourceCPU):
		figure, unit = func(n int64) string { return units.Figure(corev1.ResourceCPU, n) }, " CPU"
	case units.Of(corev1.ResourceMemory):
		figure, unit = units.Bytes, ""
	case countUnit:
		unit = ""
	}
	switch {
	case c.Limit == nil:
		c.Summary = "figures unknown"
	case c.Used == nil:
		c.Summary = fmt.Sprintf("limit %s%s, use unknown", figure(*c.Limit), unit)
	default:
		c.Summary = fmt.Sprintf("%s of %s%s in use", figure(*c.Used), figure(*c.Limit), unit)
	}
	switch {
	case c.Limit == nil, c.Each <= 1:
	case c.Estimated:
		c.Summary += fmt.Sprintf(", about %s a %s", figure(c.Each), per.singular())
	default:
		c.Summary += fmt.Sprintf(", %s a %s", figure(c.Each), per.singular())
	}
	c.Advice = append([]diagnose.Advice{}, c.Advice...)
	c.Summary = strings.Join(append([]string{c.Summary}, c.remarks...), "; ")
}

// countUnit is the unit of a limit whose title says what it counts.
const countUnit = "count"
