// Package control finds the parts of the control path that do not answer: admission webhooks, aggregated APIs and schedulers.
// Each is one finding, however much it blocks. Other families hand over to it through the exported functions.
package control

import "github.com/unstick-bot/unstick/diagnose"

// The causes that this package introduces.
const (
	WebhookDown    diagnose.Cause = "webhook-down"
	APIServiceDown diagnose.Cause = "apiservice-down"
	SchedulerDown  diagnose.Cause = "scheduler-down"
)

var causes = []diagnose.CauseInfo{
	{Cause: WebhookDown, Title: "Dead webhook", AtLeast: diagnose.Warning},
	{Cause: APIServiceDown, Title: "Unavailable APIService", AtLeast: diagnose.Warning},
	{Cause: SchedulerDown, Title: "Silent scheduler", AtLeast: diagnose.Warning},
}
