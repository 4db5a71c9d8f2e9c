// Package restcall is what the clients of trackers, receivers and Git hosts share: signed requests that are sent once,
// and errors that are marked for package outcome.
package restcall

import (
	"crypto/tls"
	"errors"
	"net/http"
	"time"

	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/sendonce"
)

const (
	callTimeout = 20 * time.Second
	// maxReply bounds a reply's body. The largest is the archive of a repository.
	maxReply = 64 << 20
)

// Token returns the current token. Its error must not hold one.
type Token func() (string, error)

// NewHTTPClient returns a client that signs each request and follows no redirect, so that a token goes only where it was sent.
func NewHTTPClient(token Token, sign func(request *http.Request, token string)) *http.Client {
	return NewSigningClient(func(request *http.Request) error {
		current, err := token()
		if err != nil {
			return Refuse("%v", err)
		}
		sign(request, current)
		return nil
	})
}

// NewSigningClient is NewHTTPClient where getting the token takes calls of its own. The request is not sent if sign fails.
func NewSigningClient(sign func(*http.Request) error) *http.Client {
	return sendonce.Through(signer(sign), callTimeout)
}

// Bearer signs a request with the token alone.
func Bearer(request *http.Request, token string) {
	request.Header.Set("Authorization", "Bearer "+token)
}

type signer func(*http.Request) error

func (sign signer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if err := sign(request); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		if !outcome.IsRefused(err) {
			err = outcome.Refused(err)
		}
		return nil, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, Refuse("%v; for a private authority, put its certificate in a folder that SSL_CERT_DIR names", err)
	}
	if sendonce.NeverSent(err) {
		return nil, outcome.Refused(err)
	}
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}
