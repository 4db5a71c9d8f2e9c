// Package sendonce keeps net/http from repeating a request that a server may already have acted on.
package sendonce

import (
	"errors"
	"net"
	"net/http"
	"time"
)

// Transport takes away the means to replay a body, which net/http would use after some HTTP/2 stream resets.
type Transport struct{ Next http.RoundTripper }

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.GetBody = nil
	return t.Next.RoundTrip(request)
}

// Client also follows no redirect, which would send the body and the token again, perhaps elsewhere.
func Client(timeout time.Duration) *http.Client { return Through(http.DefaultTransport, timeout) }

// Through is Client over another transport. A timeout of zero leaves the limit to each request's context.
func Through(next http.RoundTripper, timeout time.Duration) *http.Client {
	return &http.Client{
		Timeout: timeout, Transport: Transport{next},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// NeverSent reports whether a request failed before any of it could reach the server, so that it is safe to make again.
func NeverSent(err error) bool {
	network, is := errors.AsType[*net.OpError](err)
	return is && (network.Op == "dial" || network.Op == "proxyconnect")
}
