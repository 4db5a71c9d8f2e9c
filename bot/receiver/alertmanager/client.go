// Package alertmanager keeps Prometheus Alertmanager's alerts in step with the open incidents, and sends it a heartbeat.
package alertmanager

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/internal/restcall"
)

// Kind is that of its destinations.
const Kind = "alertmanager"

// Settings name the replicas of one Alertmanager.
type Settings struct {
	// URLs has each replica, since they do not pass alerts to each other.
	URLs []string `json:"urls"`
	// Username makes the token a password for basic authentication.
	Username string `json:"username"`
	// Heartbeat is how long the heartbeat alert outlasts the bot. Zero means none.
	Heartbeat metav1.Duration `json:"heartbeat"`
}

// Client calls the replicas.
type Client struct {
	settings Settings
	replicas []replica
}

type replica struct {
	receiver.Endpoint
	alertsURL string
}

// New opens no connection. The token is empty where Alertmanager asks for none.
func New(settings Settings, token restcall.Token) *Client {
	sign := func(request *http.Request, token string, _ []byte) {
		if settings.Username != "" {
			request.SetBasicAuth(settings.Username, token)
		} else if token != "" {
			restcall.Bearer(request, token)
		}
	}
	c := &Client{settings: settings}
	for _, address := range settings.URLs {
		api := receiver.Endpoint{Name: "Alertmanager at " + address, Hint: "check alertmanager.urls and the token", Token: token, Sign: sign}
		c.replicas = append(c.replicas, replica{api, strings.TrimSuffix(address, "/") + "/api/v2/alerts"})
	}
	return c
}

// Check lists the alerts of each replica, and posts it none.
func (c *Client) Check(ctx context.Context) error {
	var failed error
	for _, r := range c.replicas {
		_, err := r.list(ctx)
		if err == nil {
			err = r.Call(ctx, http.MethodPost, r.alertsURL, []alert{}, nil)
		}
		failed = errors.Join(failed, err)
	}
	return failed
}

// list returns the incidents' alerts that are firing, whether or not they are silenced.
func (r replica) list(ctx context.Context) (alerts []alert, err error) {
	query := url.Values{"filter": {`alertname="` + incidentAlert + `"`}}
	err = r.Call(ctx, http.MethodGet, r.alertsURL+"?"+query.Encode(), nil, &alerts)
	return alerts, err
}

const batchSize = 64

func (r replica) post(ctx context.Context, alerts []alert) error {
	for batch := range slices.Chunk(alerts, batchSize) {
		if err := r.Call(ctx, http.MethodPost, r.alertsURL, batch, nil); err != nil {
			return err
		}
	}
	return nil
}
