package v1alpha1

// CauseLowHeadroom is the cause of an incident that warns of a limit before anything is stuck. No diagnosis gives it.
const CauseLowHeadroom = "low-headroom"

// IsLowHeadroom reports whether this is only a warning that room is running out.
func (d *Diagnosis) IsLowHeadroom() bool { return d.Cause == CauseLowHeadroom }

// Room is how many more nodes, disks and addresses a pool should have room for. Zero asks for nothing.
type Room struct {
	Nodes     int64 `json:"nodes,omitempty"`
	Disks     int64 `json:"disks,omitempty"`
	Addresses int64 `json:"addresses,omitempty"`
}

// MakesRoom reports whether the offer is for low headroom, and so for nothing that is stuck.
func (o *Offer) MakesRoom() bool { return o.Expect.Room != Room{} }
