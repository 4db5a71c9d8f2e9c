// Package config reads Unstick's one configuration file.
package config

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// Config is the whole file. docs/configuration.md describes each field.
type Config struct {
	Clusters         []Cluster            `json:"clusters"`
	Namespace        string               `json:"namespace"`
	GracePeriod      metav1.Duration      `json:"gracePeriod"`
	ResolveAfter     metav1.Duration      `json:"resolveAfter"`
	KeepClosed       metav1.Duration      `json:"keepClosed"`
	HeadroomInterval metav1.Duration      `json:"headroomInterval"`
	Ignore           []watcher.IgnoreRule `json:"ignore"`
	Storm            watcher.Storm        `json:"storm"`
	QuietCauses      watcher.QuietCauses  `json:"quietCauses"`
	Cloud            Cloud                `json:"cloud"`
	Slack            Slack                `json:"slack"`
	Routes           []Route              `json:"routes"`
	Receivers        []Receiver           `json:"receivers"`
	Tickets          Tickets              `json:"tickets"`
	PullRequests     pullrequest.Settings `json:"pullRequests"`
	Serve            Serve                `json:"serve"`
	Policy           remediate.Policy     `json:"policy"`
}

// Default is the configuration when there is no file.
func Default() *Config {
	return &Config{
		Clusters:     []Cluster{{Name: "default"}},
		GracePeriod:  metav1.Duration{Duration: 5 * time.Minute},
		ResolveAfter: metav1.Duration{Duration: 2 * time.Minute},
	}
}

// Alerting returns the settings that decide which findings become incidents.
func (c *Config) Alerting() watcher.Alerting {
	return watcher.Alerting{
		GracePeriod: c.GracePeriod.Duration, ResolveAfter: c.ResolveAfter.Duration, KeepClosed: c.KeepClosed.Duration,
		QuietCauses: c.QuietCauses, Ignore: c.Ignore, Storm: c.Storm,
	}
}

// validate returns the first mistake, starting with the name of its field.
func (c *Config) validate() error {
	if err := c.validateClusters(); err != nil {
		return err
	}
	switch {
	case c.Namespace != "" && len(validation.IsDNS1123Label(c.Namespace)) > 0:
		return fmt.Errorf("namespace: %q is not a namespace name", c.Namespace)
	case c.GracePeriod.Duration < 0:
		return errors.New("gracePeriod: must not be negative")
	case c.ResolveAfter.Duration < 0:
		return errors.New("resolveAfter: must not be negative")
	case c.KeepClosed.Duration != 0 && c.KeepClosed.Duration < time.Hour:
		return errors.New("keepClosed: must be at least 1h, so that a recurrence finds its incident")
	case c.HeadroomInterval.Duration != 0 && c.HeadroomInterval.Duration < time.Second:
		return errors.New("headroomInterval: must be at least 1s")
	case c.Storm.Incidents < 0:
		return errors.New("storm.incidents: must be at least 1")
	}
	for i := range c.Ignore {
		if err := c.Ignore[i].Validate(c.ClusterNames()); err != nil {
			return fmt.Errorf("ignore[%d].%w", i, err)
		}
	}
	if err := validateQuietCauses(c.QuietCauses); err != nil {
		return err
	}
	if err := c.Cloud.validate(); err != nil {
		return fmt.Errorf("cloud.%w", err)
	}
	if err := c.Slack.validate(); err != nil {
		return fmt.Errorf("slack.%w", err)
	}
	if err := c.Tickets.validate(); err != nil {
		return fmt.Errorf("tickets%w", err)
	}
	if err := c.validateNamedReceivers(); err != nil {
		return err
	}
	if err := c.validateRoutes(); err != nil {
		return err
	}
	if err := c.validatePullRequests(); err != nil {
		return fmt.Errorf("pullRequests.%w", err)
	}
	if err := c.Serve.validate(); err != nil {
		return fmt.Errorf("serve.%w", err)
	}
	if err := c.Policy.Validate(c.ClusterNames()); err != nil {
		return fmt.Errorf("policy.%w", err)
	}
	return nil
}

func validateQuietCauses(causes watcher.QuietCauses) error {
	for _, cause := range causes {
		if rules.Detectors.Title(cause) == "" {
			return fmt.Errorf("quietCauses: there is no cause %q; see docs/causes.md", cause)
		}
	}
	return nil
}

// Serve says where the health and metrics endpoints listen.
type Serve struct {
	// Address is empty if nothing is to listen.
	Address string `json:"address"`
}

func (s Serve) validate() error {
	if s.Address == "" {
		return nil
	}
	_, port, _ := net.SplitHostPort(s.Address) // The port is then empty.
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf(`address: expected a port and perhaps a host, such as ":8080" or "127.0.0.1:8080", not %q`, s.Address)
	}
	return nil
}
