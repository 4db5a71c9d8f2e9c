// Package apiserver is the connection to an API server that k8s and its subpackages share:
// transport settings, error messages, and a watch that resumes.
package apiserver

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/unstick-bot/unstick/k8s/internal/scheme"
)

const (
	dialTimeout = 10 * time.Second
	// RequestTimeout is the API server's own limit for anything but a watch.
	RequestTimeout = time.Minute
)

// Conn makes requests to one API server.
type Conn struct {
	Config *rest.Config
	HTTP   *http.Client
	// Name identifies the cluster in error messages.
	Name string
	// IfUnauthorized and IfUnreachable tell the user what to do after each kind of failure.
	IfUnauthorized, IfUnreachable string
}

// WithDefaults applies Unstick's settings to the config, and returns it.
func WithDefaults(config *rest.Config) *rest.Config {
	// API Priority and Fairness limits us better than a fixed rate.
	config.QPS = -1
	config.UserAgent = "unstick"
	config.WarningHandler = rest.NoWarnings{}
	config.Dial = (&net.Dialer{Timeout: dialTimeout, KeepAlive: 30 * time.Second}).DialContext
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return writeOnce{next} })
	return config
}

// BuiltIn returns a client for one of Kubernetes' own API groups, which can answer in protobuf.
func (c *Conn) BuiltIn(group schema.GroupVersion) (*rest.RESTClient, error) {
	return c.restClient(group, scheme.Codecs.WithoutConversion(), runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON)
}

// Custom returns a client for a group of custom resources, which answer only in JSON.
func (c *Conn) Custom(group schema.GroupVersion, codecs runtime.NegotiatedSerializer) (*rest.RESTClient, error) {
	return c.restClient(group, codecs, runtime.ContentTypeJSON)
}

func (c *Conn) restClient(group schema.GroupVersion, codecs runtime.NegotiatedSerializer, accept string) (*rest.RESTClient, error) {
	config := rest.CopyConfig(c.Config)
	config.GroupVersion, config.APIPath = &group, "/apis"
	if group.Group == "" {
		config.APIPath = "/api"
	}
	config.NegotiatedSerializer, config.AcceptContentTypes, config.ContentType = codecs, accept, runtime.ContentTypeJSON
	return rest.RESTClientForConfigAndClient(config, c.HTTP)
}

// Time returns the server's time, from the Date header that every response carries.
func (c *Conn) Time(ctx context.Context) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	server, _, err := rest.DefaultServerUrlFor(c.Config)
	if err != nil {
		return time.Time{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.JoinPath("version").String(), nil)
	if err != nil {
		return time.Time{}, err
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return time.Time{}, c.Explain(err, "get /version")
	}
	defer response.Body.Close()
	date, err := http.ParseTime(response.Header.Get("Date"))
	if err != nil {
		return time.Time{}, fmt.Errorf("the cluster at %s does not give its time; let any proxy in front of it pass the Date header: %w",
			c.Config.Host, err)
	}
	return date, nil
}
