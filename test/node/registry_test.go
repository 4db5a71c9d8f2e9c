//go:build long

package node

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/unstick-bot/unstick/test/lab/guest"
)

const (
	registryHost     = "registry.example.com"
	registryUser     = "puller"
	registryPassword = "dummy-password"
)

// registry serves the pull side of the OCI distribution API. A repository's name says how it behaves, and its only tag is 1.
type registry struct {
	t            *testing.T
	amd64, arm64 guest.Image
}

// startRegistry returns the options with which a node reaches the registry: with TLS on port 443, and with none on 5000.
// Under the name impostor.example.com its certificate is not valid.
func startRegistry(t *testing.T) guest.Options {
	t.Helper()
	r := &registry{t: t, amd64: guest.BusyboxImage(t, "amd64"), arm64: guest.BusyboxImage(t, "arm64")}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v2/{repository}/{kind}/{reference}", r.pull)
	mux.HandleFunc("GET /token", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"token": "anonymous"}`) })
	mux.HandleFunc("/", r.unknown)

	chain, key, err := cert.GenerateSelfSignedCertKey(registryHost, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		t.Fatal(err)
	}
	secure, plain := httptest.NewUnstartedServer(mux), httptest.NewServer(mux)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // some cases fail the handshake on purpose
	secure.StartTLS()
	t.Cleanup(secure.Close)
	t.Cleanup(plain.Close)

	port := func(server *httptest.Server) int { return server.Listener.Addr().(*net.TCPAddr).Port }
	return guest.Options{
		Ports: map[int]int{443: port(secure), 5000: port(plain)},
		Files: map[string]string{
			"/etc/hosts":                         guest.HostIP + " " + registryHost + " impostor.example.com\n",
			"/etc/ssl/certs/ca-certificates.crt": string(chain),
		},
	}
}

func (r *registry) unknown(w http.ResponseWriter, request *http.Request) {
	r.t.Errorf("the registry got an unknown call: %s %s", request.Method, request.URL)
	w.WriteHeader(http.StatusNotImplemented)
}

func (r *registry) pull(w http.ResponseWriter, request *http.Request) {
	switch request.PathValue("repository") {
	case "web":
		serve(w, request, r.amd64, r.amd64.Index)
	case "arm-index":
		serve(w, request, r.arm64, r.arm64.Index)
	case "arm-manifest":
		// With no index to name a platform, the runtime pulls the image and tries to run it.
		serve(w, request, r.arm64, r.arm64.Manifest)
	case "private":
		if user, password, _ := request.BasicAuth(); user != registryUser || password != registryPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="registry"`)
			refuse(w, http.StatusUnauthorized, "UNAUTHORIZED", "authentication required")
			return
		}
		serve(w, request, r.amd64, r.amd64.Index)
	case "hidden":
		// Docker Hub answers so for a repository that is private, and for one that does not exist.
		challenge := `Bearer realm="https://` + registryHost + `/token",service="registry",scope="repository:hidden:pull"`
		if request.Header.Get("Authorization") != "" {
			challenge += `,error="insufficient_scope"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
		refuse(w, http.StatusUnauthorized, "UNAUTHORIZED", "authentication required")
	case "limited":
		refuse(w, http.StatusTooManyRequests, "TOOMANYREQUESTS", "You have reached your pull rate limit.")
	case "down":
		w.WriteHeader(http.StatusServiceUnavailable)
	case "cut-off":
		// The padding gives a digest that the node does not have yet.
		serve(cutOff{w}, request, r.amd64, slices.Concat(r.amd64.Index, []byte(" ")))
	case "endless":
		<-request.Context().Done()
	default:
		r.unknown(w, request)
	}
}

func serve(w http.ResponseWriter, request *http.Request, image guest.Image, tagged []byte) {
	reference := request.PathValue("reference")
	body := image.Blobs[reference]
	if reference == "1" || reference == guest.Digest(tagged) {
		body = tagged
	}
	if body == nil {
		kind := strings.TrimSuffix(request.PathValue("kind"), "s")
		refuse(w, http.StatusNotFound, strings.ToUpper(kind)+"_UNKNOWN", kind+" unknown")
		return
	}
	content := struct{ MediaType string }{"application/octet-stream"}
	_ = json.Unmarshal(body, &content) // a layer is not JSON
	w.Header().Set("Content-Type", content.MediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Docker-Content-Digest", guest.Digest(body))
	_, _ = w.Write(body)
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"errors": [{"code": %q, "message": %q}]}`, code, message)
}

// cutOff sends only half of each body.
type cutOff struct{ http.ResponseWriter }

func (c cutOff) Write(body []byte) (int, error) { return c.ResponseWriter.Write(body[:len(body)/2]) }
