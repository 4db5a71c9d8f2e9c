// Package lab runs a real Kubernetes control plane on loopback for tests: etcd,
// API server, scheduler and controller manager. Its nodes have no kubelet, but for the one that package guest adds.
package lab

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
)

const (
	loopback      = "127.0.0.1"
	startAttempts = 3
	pollInterval  = 50 * time.Millisecond
	// patience is long enough for a loaded two-core machine; only a failing test spends it.
	patience = 3 * time.Minute
)

// ServiceIP is the address of the Service named kubernetes. The API server's certificate is good for it.
const ServiceIP = "10.0.0.1"

// Lab is a running control plane. Its exported fields act as the cluster's administrator.
type Lab struct {
	Kubeconfig string // the path of a file
	Config     *rest.Config
	Client     kubernetes.Interface

	plane   *controlPlane
	dynamic dynamic.Interface
	mapper  *restmapper.DeferredDiscoveryRESTMapper
}

// Start runs a control plane until the test ends. See Program for what happens when a program is missing.
func Start(t testing.TB) *Lab {
	t.Helper()
	return StartWith(t, Options{})
}

// Options add to the usual control plane.
type Options struct {
	// AuditPolicy, in YAML, says which requests the API server logs to AuditLog.
	AuditPolicy string
	// Controllers run as well as the usual ones. They overwrite any status of theirs that a test writes.
	Controllers []string
	// RealKubelet lets the API server log in to a kubelet, and gives each namespace the ConfigMap that real pods mount.
	RealKubelet bool
}

// StartWith is Start with options.
func StartWith(t testing.TB, options Options) *Lab {
	t.Helper()
	plane := startControlPlane(t, findPrograms(t), options)
	client := kubernetes.NewForConfigOrDie(plane.config)
	l := &Lab{
		Kubeconfig: plane.kubeconfig(),
		Config:     plane.config,
		Client:     client,
		plane:      plane,
		dynamic:    dynamic.NewForConfigOrDie(plane.config),
		mapper:     restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(client.Discovery())),
	}
	l.Namespace(t, metav1.NamespaceDefault)
	return l
}

func findPrograms(t testing.TB) programs {
	t.Helper()
	return programs{
		etcd:              Program(t, "etcd"),
		apiServer:         Program(t, "kube-apiserver"),
		scheduler:         Program(t, "kube-scheduler"),
		controllerManager: Program(t, "kube-controller-manager"),
	}
}

func startControlPlane(t testing.TB, paths programs, options Options) *controlPlane {
	t.Helper()
	for attempt := 1; ; attempt++ {
		plane := &controlPlane{dir: t.TempDir(), options: options}
		t.Cleanup(plane.stop)
		err := plane.start(paths)
		if err == nil {
			return plane
		}
		plane.stop()
		if !errors.Is(err, errPortTaken) || attempt == startAttempts {
			t.Fatalf("starting the lab: %v", err)
		}
	}
}

// AuditLog returns the path of the API server's audit log, which has a JSON object on each line.
func (l *Lab) AuditLog() string { return filepath.Join(l.plane.dir, auditLogFile) }

// RestartAPIServer kills the API server, and returns once a new one is ready at the same address.
func (l *Lab) RestartAPIServer() error { return l.plane.restartAPIServer() }

// KubeconfigFor returns the path of a kubeconfig for a user who has no rights until the test binds some.
func (l *Lab) KubeconfigFor(t testing.TB, user string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := l.plane.authority.writeKubeconfig(path, l.Config.Host, user); err != nil {
		t.Fatalf("writing a kubeconfig for %s: %v", user, err)
	}
	return path
}

// WaitFor polls until done returns true, and fails the test if it never does.
func (*Lab) WaitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	WaitFor(t, what, done)
}

// WaitFor is Lab.WaitFor for tests that have no lab.
func WaitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatalf("waited %s for %s", patience, what)
		}
		time.Sleep(pollInterval)
	}
}
