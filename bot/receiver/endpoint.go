package receiver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/unstick-bot/unstick/internal/restcall"
)

// maxReply is room for all the alerts that an Alertmanager can hold for one bot.
const maxReply = 64 << 20

// Endpoint makes JSON calls to one service. Its errors are marked for package outcome, and hold no token.
type Endpoint struct {
	// Name is the service's in errors.
	Name string
	// Hint says what a person can do about a refusal.
	Hint  string
	Token restcall.Token
	// Sign adds the token to a request. It may be nil.
	Sign func(request *http.Request, token string, body []byte)
}

// Call sends the body, unless it is nil, and decodes the reply, unless that is nil.
func (e Endpoint) Call(ctx context.Context, method, address string, body, reply any) error {
	var content []byte
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "unstick")
	var secret string
	response, err := restcall.NewHTTPClient(e.Token, func(request *http.Request, token string) {
		if secret = token; e.Sign != nil {
			e.Sign(request, token, content)
		}
	}).Do(request)
	if failed, is := errors.AsType[*url.Error](err); is {
		// The address is left out, since a webhook's path may be a secret too.
		return fmt.Errorf("cannot call %s: %w", e.Name, failed.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		message := string(answer)
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "[token]")
		}
		return restcall.Failure{Response: response, Message: message, Hint: e.Hint}.Err(e.Name)
	case reply == nil:
		return nil
	case err != nil || json.Unmarshal(answer, reply) != nil:
		return fmt.Errorf("the answer of %s is not the JSON of its API; %s", e.Name, e.Hint)
	}
	return nil
}
