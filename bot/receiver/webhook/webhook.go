// Package webhook posts events as JSON, signed as the Standard Webhooks specification says. docs/receivers.md describes the body.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/internal/restcall"
)

// Kind is that of its destinations.
const Kind = "webhook"

// version rises only when a field of the body is removed or changes its meaning.
const version = 1

// Settings say where to post.
type Settings struct {
	URL string `json:"url"`
}

// Hook is a receiver.Sender.
type Hook struct {
	url    string
	secret restcall.Token
}

// New opens no connection. The secret signs each request, and is never sent.
func New(settings Settings, secret restcall.Token) *Hook { return &Hook{settings.URL, secret} }

type body struct {
	Version int             `json:"version"`
	ID      string          `json:"id"`
	Type    string          `json:"type"`
	Alert   *receiver.Alert `json:"alert,omitempty"`
}

// Pages is false: the endpoint gets every incident's events, and does its own grouping.
func (*Hook) Pages() bool { return false }

// Send gives a repeat of an event the same id.
func (h *Hook) Send(ctx context.Context, event receiver.Event) error {
	state := strings.ToLower(string(event.State))
	return h.post(ctx, body{Version: version, ID: event.Key + "-" + state, Type: "alert." + state, Alert: &event.Alert})
}

// Check posts a ping, which has no alert.
func (h *Hook) Check(ctx context.Context) error {
	return h.post(ctx, body{Version: version, ID: "unstick-" + rand.Text() + "-ping", Type: "ping"})
}

func (h *Hook) post(ctx context.Context, event body) error {
	api := receiver.Endpoint{
		Name: "the webhook", Hint: "check webhook.url, and that both sides have the same secret", Token: h.key,
		Sign: func(request *http.Request, key string, content []byte) {
			now := strconv.FormatInt(time.Now().Unix(), 10)
			request.Header.Set("Webhook-Id", event.ID)
			request.Header.Set("Webhook-Timestamp", now)
			request.Header.Set("Webhook-Signature", signature(key, event.ID, now, content))
		},
	}
	return api.Call(ctx, http.MethodPost, h.url, event, nil)
}

func signature(key, id, timestamp string, content []byte) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(content)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

const minKeyBytes = 24

// key decodes the secret as the specification's libraries do.
func (h *Hook) key() (string, error) {
	secret, err := h.secret()
	if err != nil {
		return "", err
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) < minKeyBytes {
		return "", errors.New("the secret must be at least 24 random bytes in base64; make one with: openssl rand -base64 32")
	}
	return string(key), nil
}
