// Package gcp reads and changes GKE, Compute Engine, Cloud Storage and Cloud Quotas, and loads saved gcloud output.
//
// Reads are retried briefly. A write is sent once: when it fails, [outcome.IsRefused] says whether it surely had no effect.
package gcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"
	"time"

	cloudquotas "cloud.google.com/go/cloudquotas/apiv1"
	container "cloud.google.com/go/container/apiv1"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/sendonce"
)

const (
	containerAPI       = "https://container.googleapis.com"
	quotasAPI          = "https://cloudquotas.googleapis.com"
	storageAPI         = "https://storage.googleapis.com/storage/v1/"
	computeAPI         = "https://compute.googleapis.com/compute/v1/"
	iamAPI             = "https://iam.googleapis.com/v1/"
	resourceManagerAPI = "https://cloudresourcemanager.googleapis.com/v1/"

	defaultTimeout = 30 * time.Second
	readAttempts   = 3
	// maxPages stops a list whose page tokens never end.
	maxPages = 200
)

// Config says how to reach Google Cloud. The zero value uses the real services and Application Default Credentials.
type Config struct {
	// Endpoint is a loopback stand-in, such as http://127.0.0.1:8085. With it nothing else is dialled.
	Endpoint string
	// Token is the bearer token for Endpoint.
	Token string
	// Timeout bounds each attempt at a read or write, and defaults to 30 seconds.
	Timeout time.Duration
}

// Client calls Google Cloud. It is safe for concurrent use.
type Client struct {
	http    *http.Client
	signer  signer
	timeout time.Duration

	// connect fills in the SDK clients on first use, since their constructors look for client certificates.
	connect func() error
	gke     *container.ClusterManagerClient
	quotas  *cloudquotas.Client
	storage *storage.Service
}

// New checks the configuration. It opens no connection and looks for no credentials.
func New(config Config) (*Client, error) {
	signer, err := newSigner(config)
	if err != nil {
		return nil, err
	}
	client := &Client{signer: signer, http: sendonce.Through(signer, 0), timeout: cmp.Or(config.Timeout, defaultTimeout)}
	client.connect = sync.OnceValue(client.newSDKClients)
	return client, nil
}

func (c *Client) newSDKClients() error {
	ctx, shared := context.Background(), option.WithHTTPClient(c.http)
	var gkeErr, quotasErr, storageErr error
	c.gke, gkeErr = container.NewClusterManagerRESTClient(ctx, shared, option.WithEndpoint(containerAPI))
	c.quotas, quotasErr = cloudquotas.NewRESTClient(ctx, shared, option.WithEndpoint(quotasAPI))
	c.storage, storageErr = storage.NewService(ctx, shared, option.WithEndpoint(storageAPI))
	if err := errors.Join(gkeErr, quotasErr, storageErr); err != nil {
		return err
	}
	// The default options retry some writes.
	*c.gke.CallOptions = container.ClusterManagerCallOptions{}
	*c.quotas.CallOptions = cloudquotas.CallOptions{}
	return nil
}

// call describes a request for error messages.
type call struct {
	action     string
	permission string
	// names go into the URL. Some come from tenants, so each must be a plain name.
	names []string
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:@-]*$`)

// once sends a request at most once, as a write must be.
func (c *Client) once(ctx context.Context, what call, send func(context.Context) error) error {
	for _, name := range what.names {
		if !plainName.MatchString(name) {
			return what.refuse(ErrInvalid, fmt.Sprintf("%q is not a valid name", name))
		}
	}
	if err := c.connect(); err != nil {
		return what.refuse(ErrNoCredentials, err.Error())
	}
	if err := ctx.Err(); err != nil {
		return what.classify(unsentError{ErrUnavailable, err})
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	if err := send(ctx); err != nil {
		return what.classify(err)
	}
	return nil
}

// read tries again after a transient failure, so send must start afresh each time.
func (c *Client) read(ctx context.Context, what call, send func(context.Context) error) error {
	backoff := gax.Backoff{Initial: 100 * time.Millisecond, Max: 5 * time.Second}
	for attempt := 1; ; attempt++ {
		failure := c.once(ctx, what, send)
		if failure == nil {
			return nil
		}
		// A time-out is not retried: someone is waiting for the diagnosis.
		retry := isTransient(failure) && !errors.Is(failure, context.DeadlineExceeded) && attempt < readAttempts
		// The transport has dropped a token that was rejected, so one more try comes with a new one.
		retryWithNewToken := attempt == 1 && tokenRejected(failure)
		giveUp := !retry && !retryWithNewToken
		if giveUp || gax.Sleep(ctx, backoff.Pause()) != nil {
			return outcome.Refused(failure) // A read changes nothing.
		}
	}
}

// rest makes a call without a generated client. Compute Engine's has 240,000 lines
// for the five reads needed here, and GKE's drops fields that it does not know.
func (c *Client) rest(ctx context.Context, method, url string, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := googleapi.CheckResponse(response); err != nil {
		return err
	}
	document, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	return json.Unmarshal(document, reply)
}

func (c *Client) get(ctx context.Context, what call, url string, reply any) error {
	return c.read(ctx, what, func(ctx context.Context) error {
		return c.rest(ctx, http.MethodGet, url, nil, reply)
	})
}
