package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

const defaultRoute = "default"

// Route says who is told of the problems that it matches.
type Route struct {
	Name         string `json:"name"`
	notify.Match `json:",inline"`
	// Channel is a Slack channel's id. It defaults to slack.channel.
	Channel string `json:"channel"`
	// Mention holds the ids of Slack users and user groups.
	Mention []string `json:"mention"`
	// RemindAfter is how long an incident may go unacknowledged before its one reminder. Zero means none.
	RemindAfter metav1.Duration `json:"remindAfter"`
	// Ticket names a ticket destination.
	Ticket string `json:"ticket"`
	// AutoTicket opens a ticket without waiting for the button.
	AutoTicket bool `json:"autoTicket"`
	// Receivers adds destinations to the channel and the tracker, or sets the lowest severity of those two.
	Receivers []RouteReceiver `json:"receivers"`
	// GracePeriod and QuietCauses replace the top-level ones.
	GracePeriod *metav1.Duration `json:"gracePeriod"`
	QuietCauses []diagnose.Cause `json:"quietCauses"`
	// Approvers may approve changes inside the route's namespaces, besides those of the policy.
	Approvers []remediate.Approver `json:"approvers"`
	// Headroom opts in to a card for each limit that leaves little room.
	Headroom *RouteHeadroom `json:"headroom"`
}

// RouteReceiver is one of a route's destinations.
type RouteReceiver struct {
	// Name is "slack" for the route's channel, or else the name of a destination.
	Name string `json:"name"`
	// MinSeverity is the lowest that it is told of. Empty means any.
	MinSeverity v1alpha1.Severity `json:"minSeverity"`
}

// AllRoutes returns the routes with their receivers, ending in one that takes whatever is left.
func (c *Config) AllRoutes() notify.Routes {
	configured := c.Routes
	if len(configured) == 0 || !configured[len(configured)-1].MatchesAll() {
		configured = append(slices.Clip(configured), Route{Name: defaultRoute})
	}
	var routes notify.Routes
	for _, route := range configured {
		resolved := notify.Route{
			Name: route.Name, Match: route.Match, Receivers: c.receivers(route), RemindAfter: route.RemindAfter.Duration,
			QuietCauses: route.QuietCauses, Approvers: route.Approvers, Headroom: route.Headroom.resolved(),
		}
		if route.GracePeriod != nil {
			resolved.GracePeriod = &route.GracePeriod.Duration
		}
		routes = append(routes, resolved)
	}
	return routes
}

func (c *Config) receivers(route Route) []notify.Receiver {
	var receivers []notify.Receiver
	if channel := cmp.Or(route.Channel, c.Slack.Channel); channel != "" {
		receivers = append(receivers, notify.Receiver{Destination: v1alpha1.SlackChannel(channel), Mention: route.Mention})
	}
	if route.Ticket != "" {
		receivers = append(receivers, notify.Receiver{Destination: v1alpha1.TicketTracker(route.Ticket), OnRequest: !route.AutoTicket})
	}
	for _, listed := range route.Receivers {
		destination, _ := c.destinationNamed(route, listed.Name) // validate has refused an unknown name.
		i := slices.IndexFunc(receivers, func(receiver notify.Receiver) bool { return receiver.Destination == destination })
		if i < 0 {
			i, receivers = len(receivers), append(receivers, notify.Receiver{Destination: destination})
		}
		receivers[i].MinSeverity = listed.MinSeverity
	}
	return receivers
}

// destinationNamed resolves a name under a route's receivers.
func (c *Config) destinationNamed(route Route, name string) (v1alpha1.Destination, error) {
	switch channel := cmp.Or(route.Channel, c.Slack.Channel); {
	case name == v1alpha1.KindSlack && channel != "":
		return v1alpha1.SlackChannel(channel), nil
	case name == v1alpha1.KindSlack:
		return v1alpha1.Destination{}, errors.New("the route has no channel; set its channel or slack.channel")
	case name != "" && name == route.Ticket:
		return v1alpha1.TicketTracker(name), nil
	case c.receiverIndex(name) >= 0:
		return c.Receivers[c.receiverIndex(name)].Destination(), nil
	case c.Tickets.has(name):
		return v1alpha1.Destination{}, fmt.Errorf("%q is a ticket destination; name it under the route's ticket too", name)
	}
	return v1alpha1.Destination{}, fmt.Errorf("no destination is named %q", name)
}

func (c *Config) validateReceivers(route Route) error {
	for i, listed := range route.Receivers {
		_, err := c.destinationNamed(route, listed.Name)
		switch {
		case err != nil:
			return fmt.Errorf("receivers[%d].name: %w", i, err)
		case slices.ContainsFunc(route.Receivers[:i], func(earlier RouteReceiver) bool { return earlier.Name == listed.Name }):
			return fmt.Errorf("receivers[%d].name: %q is listed twice", i, listed.Name)
		case listed.MinSeverity != "" && !slices.Contains(v1alpha1.Severities, listed.MinSeverity):
			return fmt.Errorf("receivers[%d].minSeverity: %q is not info, warning or critical", i, listed.MinSeverity)
		}
	}
	return nil
}

func (c *Config) validateRoutes() error {
	for i := range c.Routes {
		if err := c.validateRoute(i); err != nil {
			return fmt.Errorf("routes[%d].%w", i, err)
		}
	}
	return nil
}

func (c *Config) validateRoute(i int) error {
	route, last := &c.Routes[i], i == len(c.Routes)-1
	switch {
	case route.Name == "":
		return errors.New("name: give the route a name")
	case slices.ContainsFunc(c.Routes[:i], func(earlier Route) bool { return earlier.Name == route.Name }):
		return fmt.Errorf("name: %q is used twice", route.Name)
	case route.Name == defaultRoute && !route.MatchesAll():
		return fmt.Errorf("name: %q is for a last route with no conditions", defaultRoute)
	case route.MatchesAll() && !last:
		return fmt.Errorf("name: %q has no conditions, so no route after it is reached; put it last", route.Name)
	case route.Channel != "" && !channelID.MatchString(route.Channel):
		return notAChannel(route.Channel)
	case route.RemindAfter.Duration < 0:
		return errors.New("remindAfter: must not be negative")
	case route.GracePeriod != nil && route.GracePeriod.Duration < 0:
		return errors.New("gracePeriod: must not be negative")
	case len(route.Approvers) > 0 && (len(route.Labels) > 0 || route.Causes != nil):
		return errors.New("approvers: a route that goes by labels or causes owns no namespace; put them on the route that does")
	case len(route.Approvers) > 0 && route.MatchesAll():
		return errors.New("approvers: a route with no conditions is no team's; list them under policy.approvers")
	case route.AutoTicket && route.Ticket == "":
		return errors.New("ticket: autoTicket needs a ticket destination")
	case route.Ticket != "" && !c.Tickets.has(route.Ticket):
		return fmt.Errorf("ticket: no destination under tickets is named %q", route.Ticket)
	}
	for _, id := range route.Mention {
		if !slackUserOrGroupID.MatchString(id) {
			return fmt.Errorf("mention: %q is not the id of a Slack user (U012AB3CD) or user group (S012AB3CD)", id)
		}
	}
	return cmp.Or(validateQuietCauses(route.QuietCauses), c.validateReceivers(*route), c.validateHeadroom(route), route.Validate(c.ClusterNames()))
}
