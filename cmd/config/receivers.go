package config

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/receiver/alertmanager"
	"github.com/unstick-bot/unstick/bot/receiver/pagerduty"
	"github.com/unstick-bot/unstick/bot/receiver/webhook"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Receiver is a pager or another program, which routes refer to by name. Its token is never in the file.
type Receiver struct {
	Name         string                 `json:"name"`
	Alertmanager *alertmanager.Settings `json:"alertmanager"`
	PagerDuty    *pagerduty.Settings    `json:"pagerduty"`
	Webhook      *webhook.Settings      `json:"webhook"`
	// TokenFile comes before TokenEnv, which defaults to PAGERDUTY_ROUTING_KEY or WEBHOOK_SECRET. Alertmanager needs neither.
	TokenFile string `json:"tokenFile"`
	TokenEnv  string `json:"tokenEnv"`
}

// Destination is the receiver's name in routes, records and metrics.
func (r Receiver) Destination() v1alpha1.Destination {
	switch {
	case r.Alertmanager != nil:
		return v1alpha1.Destination{Kind: alertmanager.Kind, Name: r.Name}
	case r.PagerDuty != nil:
		return v1alpha1.Destination{Kind: pagerduty.Kind, Name: r.Name}
	}
	return v1alpha1.Destination{Kind: webhook.Kind, Name: r.Name}
}

func (r Receiver) hasToken() bool {
	return r.Alertmanager == nil || r.TokenFile != "" || r.TokenEnv != ""
}

// Token reads the receiver's token, which is empty if it needs none. It is called for each request.
func (r Receiver) Token() (string, error) {
	if !r.hasToken() {
		return "", nil
	}
	variable := "WEBHOOK_SECRET"
	if r.PagerDuty != nil {
		variable = "PAGERDUTY_ROUTING_KEY"
	}
	return configuredToken(r.TokenFile, r.TokenEnv, variable).read()
}

// receiverIndex returns the position of the first receiver of that name, or -1.
func (c *Config) receiverIndex(name string) int {
	return slices.IndexFunc(c.Receivers, func(receiver Receiver) bool { return receiver.Name == name })
}

func (c *Config) validateNamedReceivers() error {
	for i, receiver := range c.Receivers {
		if c.receiverIndex(receiver.Name) < i || c.Tickets.has(receiver.Name) || receiver.Name == v1alpha1.KindSlack {
			return fmt.Errorf("receivers[%d].name: %q already names a receiver, a ticket destination or the channel", i, receiver.Name)
		}
		if err := receiver.validate(); err != nil {
			return fmt.Errorf("receivers[%d].%w", i, err)
		}
	}
	return nil
}

func (r Receiver) validate() error {
	switch {
	case r.Name == "":
		return errors.New("name: give the receiver a name, for routes to refer to")
	case !exactlyOne(r.Alertmanager != nil, r.PagerDuty != nil, r.Webhook != nil):
		return errors.New("alertmanager: give one of alertmanager, pagerduty and webhook; PagerDuty with no settings is pagerduty: {}")
	case r.TokenEnv != "" && !variableName.MatchString(r.TokenEnv):
		return errTokenEnv
	case r.PagerDuty != nil:
		return validateTrackerURL("pagerduty.url", r.PagerDuty.URL)
	case r.Webhook != nil && r.Webhook.URL == "":
		return errors.New("webhook.url: give the address to post to")
	case r.Webhook != nil:
		return validateURL("webhook.url", r.Webhook.URL, false)
	}
	return r.validateAlertmanager()
}

const shortestHeartbeat = 10 * time.Second

func (r Receiver) validateAlertmanager() error {
	switch settings := r.Alertmanager; {
	case len(settings.URLs) == 0 || slices.Contains(settings.URLs, ""):
		return errors.New("alertmanager.urls: give the address of each replica, such as http://alertmanager.monitoring:9093")
	case settings.Username != "" && !r.hasToken():
		return errors.New("alertmanager.username: give its password with tokenFile or tokenEnv")
	case settings.Heartbeat.Duration != 0 && settings.Heartbeat.Duration < shortestHeartbeat:
		return errors.New("alertmanager.heartbeat: must be at least 10s; 5m outlasts a failover")
	}
	for i, address := range r.Alertmanager.URLs {
		if err := validateURL(fmt.Sprintf("alertmanager.urls[%d]", i), address, r.hasToken()); err != nil {
			return err
		}
	}
	return nil
}

func exactlyOne(given ...bool) bool {
	first := slices.Index(given, true)
	return first >= 0 && !slices.Contains(given[first+1:], true)
}
