package faults

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/test/standin/gcp"
)

// faultTransport carries the requests of one replica to one server. All faults come in here; the product has no hook for them.
type faultTransport struct {
	run     *run
	service service
	// from is nil for the API server. It must have one address for both replicas, so their tokens tell them apart.
	from *replica
}

// proxy returns a server that has yet to be started.
func (r *run) proxy(to string, through faultTransport) *httptest.Server {
	upstream, err := url.Parse(to)
	r.must(err)
	silent := log.New(io.Discard, "", 0) // A killed replica leaves broken connections.
	server := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		// The Host header stays, since it names the service in Google Cloud.
		Rewrite: func(request *httputil.ProxyRequest) {
			request.Out.URL.Scheme, request.Out.URL.Host = upstream.Scheme, upstream.Host
			request.Out.URL.RawQuery = request.In.URL.RawQuery
			request.Out.Header.Del("Accept-Encoding")
		},
		Transport: through, ErrorLog: silent,
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	server.Config.ErrorLog = silent
	r.t.Cleanup(server.Close)
	return server
}

var errCut = errors.New("the connection is cut")

func (t faultTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	r, x := t.run, &exchange{Request: request, from: t.from, service: t.service}
	if x.from == nil {
		x.from = r.replicaNamed(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	}
	if request.Body != nil {
		var err error
		if x.body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	x.from.clock.toServer(x)
	if err := x.decode(); err != nil {
		r.t.Errorf("cannot read %s %s: %v", x.Method, x.URL.Path, err)
	}

	if r.strikeIfDue(before, x) && r.fault.cuts {
		return nil, errCut
	}
	response, err := r.forward(x)
	if err != nil {
		return nil, err
	}
	r.notePauseRead(x)
	if succeeded(response.StatusCode) {
		// The step is known by how things stood before the request.
		due := r.due(after, x)
		r.noteProgress(x)
		if due && r.strike(x) && r.fault.cuts {
			return nil, errors.Join(errCut, response.Body.Close())
		}
	}
	x.from.clock.toReplica(response, r.skippedTime())
	return response, nil
}

// forward returns once the server has done all that it will, even if the replica has died meanwhile.
func (r *run) forward(x *exchange) (*http.Response, error) {
	r.mutex.Lock()
	watches, expired := r.watches, time.Now().Before(r.expiredUntil)
	r.mutex.Unlock()

	ctx := context.WithoutCancel(x.Context())
	if x.isWatch() {
		var end context.CancelFunc
		ctx, end = context.WithCancel(watches)
		context.AfterFunc(x.Context(), end)
	}
	request := x.Clone(ctx)
	request.Body, request.ContentLength = http.NoBody, int64(len(x.body))
	if len(x.body) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(x.body))
	}

	transport := r.toStandIns
	switch x.service {
	case kubeService:
		transport = r.addressAPIServer(x, request, expired)
	case gcpService, awsService:
		if expired && x.service == gcpService {
			request.Header.Set("Authorization", "Bearer expired-"+gcp.Token)
		}
		r.cloudTurn.Lock()
		defer r.cloudTurn.Unlock()
		defer r.readCloudLogs(x.from)
	case slackService:
		defer r.readChannel()
	case trackerService:
	}
	response, err := transport.RoundTrip(request)
	if err == nil && x.isWatch() && x.resource() == "pods" {
		response.Body = r.podWatch.of(ctx, response.Body)
	}
	if err != nil || x.isWatch() {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, err
}

// addressAPIServer shapes a request for the lab, and returns the transport that signs it in, or fails to.
func (r *run) addressAPIServer(x *exchange, request *http.Request, expired bool) http.RoundTripper {
	request.Host = ""
	request.Header.Set("User-Agent", agentPrefix+x.from.name)
	if x.Method == http.MethodGet {
		r.narrow(request.URL)
	}
	if x.isWatch() && r.watchExpires(x.URL.Path) {
		// The server has long forgotten this version, and says so.
		query := request.URL.Query()
		query.Set("resourceVersion", "1")
		request.URL.RawQuery = query.Encode()
	}
	if expired {
		return r.signedOut
	}
	request.Header.Del("Authorization")
	return r.signedIn
}
