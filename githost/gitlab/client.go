// Package gitlab reaches projects on gitlab.com or on a GitLab server of one's own. Its dozen calls need no library.
package gitlab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/unstick-bot/unstick/internal/restcall"
)

// Settings name a project.
type Settings struct {
	// URL is the server's address. It is empty for gitlab.com.
	URL string `json:"url"`
	// Project is its whole path, such as acme/platform/deploy.
	Project string `json:"project"`
}

// Server is the address without a trailing slash or the API's path.
func (s Settings) Server() string {
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(s.URL, "/"), "/api/v4"), "https://gitlab.com")
}

// Project is a githost.Repository.
type Project struct {
	settings Settings
	http     *http.Client
}

// New opens no connection.
func New(settings Settings, token restcall.Token) *Project {
	return &Project{settings, restcall.NewHTTPClient(token, restcall.Bearer)}
}

// send calls a path under the project's. The caller closes the body of what it returns.
func (p *Project) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var content []byte
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	address := p.settings.Server() + "/api/v4/projects/" + url.PathEscape(p.settings.Project) + path
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(content))
	if err != nil {
		return nil, restcall.Refuse("%v; check gitlab.url", err)
	}
	request.Header.Set("User-Agent", "unstick")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := p.http.Do(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	return nil, restcall.Failure{Response: response, Message: messageOf(response.Body), Hint: p.hint(method, response.StatusCode)}.Err("GitLab")
}

// call is send for a reply in JSON. into may be nil.
func (p *Project) call(ctx context.Context, method, path string, body, into any) error {
	response, err := p.send(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if into != nil {
		if err := json.NewDecoder(response.Body).Decode(into); err != nil {
			return fmt.Errorf("cannot read GitLab's answer: %w", err)
		}
	}
	return nil
}

// messageOf reads an error, whose message is a string, a list, or lists by field.
func messageOf(body io.Reader) string {
	var failure struct {
		Message     json.RawMessage `json:"message"`
		Error       string          `json:"error"`
		Description string          `json:"error_description"`
	}
	_ = json.NewDecoder(io.LimitReader(body, 64<<10)).Decode(&failure) // A proxy's page has no message worth showing.
	var message string
	if json.Unmarshal(failure.Message, &message) != nil {
		message = strings.Trim(string(failure.Message), `[]"`)
	}
	return cmp.Or(message, failure.Description, failure.Error)
}

func (p *Project) hint(method string, status int) string {
	needs := "the token needs the scope api and at least the Developer role in " + p.settings.Project
	switch {
	case status < http.StatusBadRequest, status == http.StatusMethodNotAllowed:
		return "the project has moved, so update gitlab.project or gitlab.url"
	case status == http.StatusUnauthorized:
		return "the token is wrong or has expired, so replace it"
	case method == http.MethodGet:
		return "check gitlab.project; " + needs
	}
	return needs + ", and no protected branch or push rule may bar the branches under unstick/"
}
