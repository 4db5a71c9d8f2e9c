package doctor

import (
	"context"
	"slices"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/app"
)

func (d Doctor) checkReceivers(ctx context.Context) []Result {
	var results []Result
	for _, receiver := range d.Config.Receivers {
		result := resultOf("receivers: "+receiver.Name, shownBy(receiver), app.CheckReceiver(ctx, receiver))
		destination := receiver.Destination()
		routed := slices.Contains(d.Config.AllRoutes().Destinations(destination.Kind), destination)
		beats := receiver.Alertmanager != nil && receiver.Alertmanager.Heartbeat.Duration > 0
		switch {
		case result.Verdict != Passed || beats:
		case !routed:
			result.Verdict, result.Detail = Warning, "no route leads there; name it under a route's receivers"
		case receiver.Alertmanager != nil:
			result.Verdict, result.Detail = Warning, "it takes alerts, but would not notice a dead bot or home cluster; set alertmanager.heartbeat"
		}
		results = append(results, result)
	}
	return results
}

// shownBy says what a check that passed has shown.
func shownBy(receiver config.Receiver) string {
	switch {
	case receiver.Alertmanager != nil:
		return "each replica lists and takes alerts"
	case receiver.PagerDuty != nil:
		return "PagerDuty takes events with the key; only a real page shows whose service that is"
	}
	return "it accepted a signed ping"
}
