package gcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"

	"github.com/unstick-bot/unstick/cloud/loopback"
)

const platformScope = "https://www.googleapis.com/auth/cloud-platform"

// signer adds credentials to requests, and can say whose they are.
type signer interface {
	http.RoundTripper
	identity(context.Context) (string, error)
}

func newSigner(config Config) (signer, error) {
	if config.Endpoint == "" && config.Token == "" {
		return &defaultCredentials{next: http.DefaultTransport}, nil
	}
	if config.Endpoint == "" || config.Token == "" {
		return nil, errors.New("a Google Cloud endpoint and token go together: set both for a stand-in, or neither for the real services")
	}
	address, local := loopback.Address(config.Endpoint)
	if !local {
		return nil, fmt.Errorf("the Google Cloud endpoint %q must be a loopback address, such as http://127.0.0.1:8085", config.Endpoint)
	}
	// A bare Transport ignores proxy settings.
	return &standIn{address: address.String(), token: config.Token, next: &http.Transport{}}, nil
}

// standIn sends every request to one local address. The Host header still names the service.
type standIn struct {
	address string
	token   string
	next    http.RoundTripper
}

func (s *standIn) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Host = request.URL.Host
	request.URL.Scheme, request.URL.Host = "http", s.address
	request.Header.Set("Authorization", "Bearer "+s.token)
	return s.next.RoundTrip(request)
}

// defaultCredentials signs requests with Application Default Credentials, which it looks up at the first request.
type defaultCredentials struct {
	next http.RoundTripper

	mu    sync.Mutex
	found *auth.Credentials
}

func (d *defaultCredentials) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if err := d.sign(request.Context(), request.Header); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		d.forget()
		return nil, unsentError{ErrNoCredentials, err}
	}
	response, err := d.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		d.forget()
	}
	return response, err
}

// forget makes the next request look again. The library would keep a revoked token
// until its stated expiry, and never read the file that a new login has written.
func (d *defaultCredentials) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.found = nil
}

func (d *defaultCredentials) sign(ctx context.Context, header http.Header) error {
	found, err := d.find()
	if err != nil {
		return err
	}
	token, err := found.Token(ctx)
	if err != nil {
		return err
	}
	header.Set("Authorization", "Bearer "+token.Value)
	// Cloud Quotas refuses a person's credentials unless they name a project to bill.
	project, err := found.QuotaProjectID(ctx)
	if project != "" {
		header.Set("X-Goog-User-Project", project)
	}
	return err
}

// find does not remember a failure, so credentials that appear later are picked up.
func (d *defaultCredentials) find() (*auth.Credentials, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.found != nil {
		return d.found, nil
	}
	found, err := credentials.DetectDefault(&credentials.DetectOptions{Scopes: []string{platformScope}})
	d.found = found
	return found, err
}
