package gcp_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/cloud/gcp"
	"github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/internal/outcome"
	standin "github.com/unstick-bot/unstick/test/standin/gcp"
)

var everyWrite = map[standin.Method]func(world) error{
	standin.UpdateCluster: func(w world) error { return errorOf(w.client.UpdateAutoscaling(w.Context(), w.cluster(), raiseCPU)) },
	standin.SetPoolAutoscaling: func(w world) error {
		return errorOf(w.client.SetPoolMax(w.Context(), w.cluster(), "zonal", 5))
	},
	standin.UpdatePool: func(w world) error {
		return errorOf(w.client.SetPoolZones(w.Context(), w.cluster(), "zonal", []string{"us-east1-f"}))
	},
	standin.SetBucketPolicy:       func(w world) error { return w.client.GrantBucketRead(w.Context(), bucket, identity.Principal()) },
	standin.CreateQuotaPreference: func(w world) error { return errorOf(w.client.RequestQuota(w.Context(), w.quota(), increase)) },
}

func TestAWriteIsSentOnce(t *testing.T) {
	for method, write := range everyWrite {
		for name, test := range map[string]struct {
			status  int
			kind    error
			refused bool
		}{
			"a lost reply is unknown": {0, gcp.ErrUnavailable, false},
			"503 is unknown":          {http.StatusServiceUnavailable, gcp.ErrUnavailable, false},
			"429 is refused":          {http.StatusTooManyRequests, gcp.ErrThrottled, true},
			"401 is refused":          {http.StatusUnauthorized, gcp.ErrNoCredentials, true},
			"403 is refused":          {http.StatusForbidden, gcp.ErrDenied, true},
		} {
			t.Run(string(method)+": "+name, func(t *testing.T) {
				w := newWorld(t)
				if test.status == 0 {
					w.cloud.DropNextReply(method)
				} else {
					w.cloud.FailNext(method, test.status)
				}
				if err := write(w); !errors.Is(err, test.kind) || outcome.IsRefused(err) != test.refused {
					t.Errorf("got %v (refused: %t)", err, outcome.IsRefused(err))
				}
				w.writes(1)
			})
		}
	}
}

func TestADenialNamesThePermissionThatTheCallNeeds(t *testing.T) {
	path := state.BucketPath{Bucket: bucket}
	calls := map[standin.Method]func(world) error{
		standin.GetCluster:       func(w world) error { return errorOf(w.client.Cluster(w.Context(), prod)) },
		standin.GetRegion:        func(w world) error { return errorOf(w.client.Region(w.Context(), project, region)) },
		standin.GetProject:       func(w world) error { return errorOf(w.client.Project(w.Context(), project)) },
		standin.GetProjectNumber: func(w world) error { return errorOf(w.client.ProjectNumber(w.Context(), project)) },
		standin.GetMachineType:   func(w world) error { return errorOf(w.client.Machine(w.Context(), project, "us-east1-b", "e2-small")) },
		standin.ListDisks:        func(w world) error { return errorOf(w.client.Disks(w.Context(), project, region, "hyperdisk-ml")) },
		standin.GetSubnet:        func(w world) error { return errorOf(w.client.Subnet(w.Context(), standin.SubnetID(region, "default"))) },
		standin.ListQuotaInfos:   func(w world) error { return errorOf(w.client.Quota(w.Context(), c3Quota.Key())) },
		standin.GetAccountPolicy: func(w world) error { return errorOf(w.client.ServiceAccountPolicy(w.Context(), account)) },
		standin.GetBucketPolicy:  func(w world) error { return errorOf(w.client.BucketPolicy(w.Context(), bucket)) },
		standin.GetBucket:        func(w world) error { return errorOf(w.client.BucketSettings(w.Context(), bucket)) },
		standin.ListObjects:      func(w world) error { return errorOf(w.client.BucketUsage(w.Context(), path)) },
	}
	for _, table := range []map[standin.Method]func(world) error{calls, everyWrite} {
		for method, call := range table {
			t.Run(string(method), func(t *testing.T) {
				w := newWorld(t)
				w.cloud.FailNext(method, http.StatusForbidden)
				err := call(w)
				w.refused(err, gcp.ErrDenied)
				log := w.cloud.Calls()
				if want := "needs the permission " + log[len(log)-1].Permission + " "; !strings.Contains(err.Error(), want) {
					t.Errorf("%q does not say %q", err, want)
				}
			})
		}
	}
}

func TestAReadRetriesTransientFailures(t *testing.T) {
	w := newWorld(t)
	w.cloud.FailNext(standin.GetCluster, http.StatusTooManyRequests)
	w.cloud.FailNext(standin.GetCluster, http.StatusServiceUnavailable)
	equal(t, prod, w.cluster().ID)
	equal(t, 3, len(w.cloud.Calls()))
}

func TestANameThatIsNotPlainIsNeverSent(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"", "..", "a/b", "a?alt=media", "a\nb"} {
		w.refused(errorOf(w.client.ServiceAccountPolicy(t.Context(), name)), gcp.ErrInvalid)
		w.refused(w.client.GrantBucketRead(t.Context(), name, identity.Principal()), gcp.ErrInvalid)
	}
	equal(t, 0, len(w.cloud.Calls()))
}

func TestOtherAnswers(t *testing.T) {
	for name, test := range map[string]struct {
		status int
		body   string
		want   string
	}{
		"a disabled API is not a missing permission": {
			403, `{"error":{"code":403,"message":"Enable it.","details":[{"reason":"SERVICE_DISABLED"}]}}`,
			"the API is not enabled for the project (Enable it.)",
		},
		"Compute Engine throttles with 403": {
			403, `{"error":{"code":403,"message":"Slow down.","errors":[{"reason":"rateLimitExceeded"}]}}`, "too many requests (Slow down.)",
		},
		"a node's narrow scopes are not a missing permission": {
			403, `{"error":{"code":403,"message":"Scopes.","details":[{"reason":"ACCESS_TOKEN_SCOPE_INSUFFICIENT"}]}}`,
			"no usable Google Cloud credentials; run `gcloud auth application-default login`, or give the pod a Workload Identity (Scopes.)",
		},
		"nor is a service perimeter": {
			403, `{"error":{"code":403,"message":"Prohibited.","details":[{"reason":"SECURITY_POLICY_VIOLATED"}]}}`, "the request is not allowed (Prohibited.)",
		},
		"a quota project needs a permission of its own": {
			403, `{"error":{"code":403,"message":"No.","details":[{"reason":"USER_PROJECT_DENIED"}]}}`,
			"needs the permission serviceusage.services.use on the credentials' quota project (No.)",
		},
		"a message stays on one line": {404, `{"error":{"code":404,"message":"No\n\tsuch\u001b thing"}}`, "not found (No such thing)"},
		"a proxy's page is left out":  {502, "<html>Bad gateway</html>", "no usable answer from Google Cloud (HTTP 502)"},
		"a redirect is not followed":  {307, "", "no usable answer from Google Cloud (HTTP 307)"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(test.status)
				_, _ = io.WriteString(w, test.body)
			}))
			defer server.Close()
			_, err := must(gcp.New(gcp.Config{Endpoint: server.URL, Token: "dummy"})).Region(t.Context(), project, region)
			equal(t, "cannot read the quotas of us-east1: "+test.want, err.Error())
		})
	}
}

func TestAnEmptyReplyIsNoAnswer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s %s rests on an empty reply", r.Method, r.URL)
		}
		_, _ = io.WriteString(w, "{}")
	}))
	defer server.Close()
	ctx, client := t.Context(), must(gcp.New(gcp.Config{Endpoint: server.URL, Token: "dummy"}))
	for name, err := range map[string]error{
		"a cluster":        errorOf(client.Cluster(ctx, prod)),
		"a project number": errorOf(client.ProjectNumber(ctx, project)),
		"a machine type":   errorOf(client.Machine(ctx, project, "us-east1-b", "e2-small")),
		"a policy to edit": client.GrantBucketRead(ctx, bucket, identity.Principal()),
	} {
		if !errors.Is(err, gcp.ErrUnavailable) || !outcome.IsRefused(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAClusterInAZoneThatWasNotListedIsNotCalledMissing(t *testing.T) {
	w := newWorld(t)
	group := state.GCEInstanceGroup{Zone: "us-east1-b", Name: "gke-other-grp"}
	w.refused(errorOf(w.client.ClusterOf(t.Context(), project, group)), gcp.ErrNotFound)
	w.cloud.SetUnreachable("us-east1-b")
	w.refused(errorOf(w.client.ClusterOf(t.Context(), project, group)), gcp.ErrUnavailable)
}

func TestAWriteThatTimesOutIsUnknown(t *testing.T) {
	w := newWorld(t)
	seen := w.cluster()
	// This listener accepts connections and never answers.
	silent := httptest.NewUnstartedServer(nil)
	defer silent.Close()
	client := must(gcp.New(gcp.Config{Endpoint: "http://" + silent.Listener.Addr().String(), Token: "dummy", Timeout: 50 * time.Millisecond}))
	if _, err := client.SetPoolZones(t.Context(), seen, "zonal", seen.Zones); !errors.Is(err, gcp.ErrUnavailable) || outcome.IsRefused(err) {
		t.Errorf("got %v (refused: %t)", err, outcome.IsRefused(err))
	}
}

func TestAWrongTokenIsMissingCredentials(t *testing.T) {
	w := newWorld(t)
	client := must(gcp.New(gcp.Config{Endpoint: w.cloud.URL, Token: "expired"}))
	w.refused(errorOf(client.Cluster(t.Context(), prod)), gcp.ErrNoCredentials)
}

func TestNewRefusesAnUnsafeOverride(t *testing.T) {
	for name, config := range map[string]gcp.Config{
		"an endpoint without a token": {Endpoint: "http://127.0.0.1:8085"},
		"a token without an endpoint": {Token: "dummy"},
		"a host that is not loopback": {Endpoint: "http://192.0.2.1:8085", Token: "dummy"},
		"a name that needs resolving": {Endpoint: "http://stand-in.invalid:8085", Token: "dummy"},
		"no scheme":                   {Endpoint: "127.0.0.1:8085", Token: "dummy"},
	} {
		if _, err := gcp.New(config); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
