package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// RouteHeadroom opts a route in to a card for each limit that leaves a pool little room.
type RouteHeadroom struct {
	Below v1alpha1.Room `json:"below"`
	// Except holds the names of pools to leave out, or patterns such as gpu-*.
	Except       []string         `json:"except"`
	For          *metav1.Duration `json:"for"`
	ResolveAfter *metav1.Duration `json:"resolveAfter"`
}

// maxThreshold is far above any cluster's size, and keeps the arithmetic from overflowing.
const maxThreshold = 100_000

// resolved waits a day before it ends a card, so that a pool which fills at each day's peak keeps one card.
func (h *RouteHeadroom) resolved() *notify.Headroom {
	if h == nil {
		return nil
	}
	return &notify.Headroom{
		Below: h.Below, Except: h.Except,
		For:          cmp.Or(h.For, &metav1.Duration{Duration: 30 * time.Minute}).Duration,
		ResolveAfter: cmp.Or(h.ResolveAfter, &metav1.Duration{Duration: 24 * time.Hour}).Duration,
	}
}

func (c *Config) validateHeadroom(route *Route) error {
	wanted := route.Headroom.resolved()
	if wanted == nil {
		return nil
	}
	switch below := wanted.Below; {
	case below == v1alpha1.Room{}:
		return errors.New("headroom.below: give a threshold for nodes, disks or addresses, such as {nodes: 3}")
	case min(below.Nodes, below.Disks, below.Addresses) < 0 || max(below.Nodes, below.Disks, below.Addresses) > maxThreshold:
		return fmt.Errorf("headroom.below: a threshold must be from 1 to %d", maxThreshold)
	case wanted.For < 0:
		return errors.New("headroom.for: must not be negative")
	case wanted.ResolveAfter < 0:
		return errors.New("headroom.resolveAfter: must not be negative")
	case cmp.Or(route.Channel, c.Slack.Channel) == "":
		return errors.New("headroom: the card goes only to Slack; set the route's channel or slack.channel")
	}
	for _, pattern := range wanted.Except {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return fmt.Errorf("headroom.except: %q is neither a name nor a pattern such as gpu-*", pattern)
		}
	}
	return nil
}
