package lab

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Files in the control plane's folder, which is each program's working directory.
const (
	authorityFile   = "authority.crt"
	certificateFile = "server.crt"
	keyFile         = "server.key"
	kubeconfigFile  = "admin.kubeconfig"
	schedulerFile   = "scheduler.yaml"
	auditPolicyFile = "audit-policy.yaml"
	auditLogFile    = "audit.log"
)

const schedulerConfig = `
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: ` + kubeconfigFile + `, qps: 2000, burst: 4000}
leaderElection: {leaderElect: false}
podInitialBackoffSeconds: 1
podMaxBackoffSeconds: 1
`

// controllers leaves out the node lifecycle controller, which would taint nodes that have no kubelet.
var controllers = []string{
	"deployment", "replicaset", "statefulset", "daemonset", "job", "cronjob",
	"persistentvolume-binder", "pvc-protection", "pv-protection", "ephemeral-volume",
	"resourcequota", "garbagecollector", "namespace", "serviceaccount", "clusterrole-aggregation",
}

// programs holds the path of each executable.
type programs struct {
	etcd, apiServer, scheduler, controllerManager string
}

type controlPlane struct {
	dir     string
	options Options

	authority    *authority
	config       *rest.Config
	probe        *http.Client
	etcdURL      string
	schedulerURL string
	steps        []step
	// processes holds what has been started for each step.
	processes []*process
}

// step is one program to start.
type step struct {
	path, healthURL string
	args            []string
}

// The steps, in the order in which they start.
const (
	etcdStep = iota
	apiServerStep
	controllerManagerStep
	schedulerStep
)

// start returns once all four programs are ready. Call stop even if it fails.
func (c *controlPlane) start(paths programs) error {
	ports, err := freePorts(5)
	if err != nil {
		return err
	}
	etcdURL, peerURL := "http://"+loopback+":"+ports[0], "http://"+loopback+":"+ports[1]
	apiPort, schedulerPort, managerPort := ports[2], ports[3], ports[4]

	if err := c.writeFiles(secureURL(apiPort)); err != nil {
		return fmt.Errorf("writing the lab's files: %w", err)
	}
	client, err := rest.HTTPClientFor(c.config)
	if err != nil {
		return err
	}
	c.probe = &http.Client{Transport: client.Transport, Timeout: 5 * time.Second}
	c.etcdURL, c.schedulerURL = etcdURL, secureURL(schedulerPort)

	c.steps = []step{
		etcdStep:              {paths.etcd, etcdURL + "/health", etcdArgs(etcdURL, peerURL)},
		apiServerStep:         {paths.apiServer, secureURL(apiPort) + "/readyz", append(apiServerArgs(apiPort, etcdURL), c.auditArgs()...)},
		controllerManagerStep: {paths.controllerManager, secureURL(managerPort) + "/healthz", c.controllerManagerArgs(managerPort)},
		schedulerStep:         {paths.scheduler, c.schedulerURL + "/readyz", schedulerArgs(schedulerPort)},
	}
	if c.options.RealKubelet {
		api, manager := &c.steps[apiServerStep], &c.steps[controllerManagerStep]
		api.args = append(api.args, "--kubelet-client-certificate="+certificateFile, "--kubelet-client-key="+keyFile)
		manager.args = append(manager.args, "--controllers=root-ca-cert-publisher", "--root-ca-file="+authorityFile) // adds to the list
	}
	for _, step := range c.steps {
		started, err := startProcess(c.dir, step.path, step.args...)
		if err != nil {
			return err
		}
		c.processes = append(c.processes, started)
		if err := started.waitHealthy(c.probe, step.healthURL); err != nil {
			return err
		}
	}
	return nil
}

// restartAPIServer tries again while some connection has borrowed the port, which cannot be changed.
func (c *controlPlane) restartAPIServer() error {
	step, deadline := c.steps[apiServerStep], time.Now().Add(patience)
	for {
		c.processes[apiServerStep].stop()
		started, err := startProcess(c.dir, step.path, step.args...)
		if err != nil {
			return err
		}
		c.processes[apiServerStep] = started
		if err := started.waitHealthy(c.probe, step.healthURL); !errors.Is(err, errPortTaken) || time.Now().After(deadline) {
			return err
		}
	}
}

func (c *controlPlane) stop() {
	for _, running := range slices.Backward(c.processes) {
		running.stop()
	}
}

func (c *controlPlane) writeFiles(server string) error {
	var err error
	if c.authority, err = newAuthority(); err != nil {
		return err
	}
	certificate, err := c.authority.issue("lab-server")
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		authorityFile:   c.authority.rootPEM,
		certificateFile: certificate,
		keyFile:         c.authority.keyPEM,
		schedulerFile:   []byte(schedulerConfig),
		auditPolicyFile: []byte(c.options.AuditPolicy),
	} {
		if err := os.WriteFile(filepath.Join(c.dir, name), content, 0o600); err != nil {
			return err
		}
	}
	if err := c.authority.writeKubeconfig(c.kubeconfig(), server, "admin", "system:masters"); err != nil {
		return err
	}
	if c.config, err = clientcmd.BuildConfigFromFlags("", c.kubeconfig()); err != nil {
		return err
	}
	c.config.QPS, c.config.Burst = 2000, 4000
	return nil
}

func (c *controlPlane) kubeconfig() string { return filepath.Join(c.dir, kubeconfigFile) }

func secureURL(port string) string { return "https://" + loopback + ":" + port }

func etcdArgs(clientURL, peerURL string) []string {
	return []string{
		"--data-dir=etcd-data",
		"--listen-client-urls=" + clientURL,
		"--advertise-client-urls=" + clientURL,
		"--listen-peer-urls=" + peerURL,
		"--initial-advertise-peer-urls=" + peerURL,
		"--initial-cluster=default=" + peerURL,
		"--unsafe-no-fsync",
	}
}

func servingArgs(port string, more ...string) []string {
	return append([]string{
		"--bind-address=" + loopback,
		"--secure-port=" + port,
		"--tls-cert-file=" + certificateFile,
		"--tls-private-key-file=" + keyFile,
	}, more...)
}

func apiServerArgs(port, etcdURL string) []string {
	return servingArgs(port,
		"--etcd-servers="+etcdURL,
		"--advertise-address="+loopback,
		"--endpoint-reconciler-type=none", // the reconciler refuses a loopback address
		"--service-cluster-ip-range=10.0.0.0/24",
		"--client-ca-file="+authorityFile,
		"--authorization-mode=RBAC",
		"--service-account-issuer="+secureURL(port),
		"--service-account-key-file="+keyFile,
		"--service-account-signing-key-file="+keyFile,
		"--disable-admission-plugins=TaintNodesByCondition",
		"--enable-priority-and-fairness=false",
		"--allow-privileged",
		// A webhook's Service is resolved to its endpoints, as on GKE and EKS. With none, nothing is dialed.
		"--enable-aggregator-routing",
	)
}

func (c *controlPlane) auditArgs() []string {
	if c.options.AuditPolicy == "" {
		return nil
	}
	// The size, in megabytes, keeps the log in one file.
	return []string{"--audit-policy-file=" + auditPolicyFile, "--audit-log-path=" + auditLogFile, "--audit-log-maxsize=100000"}
}

func schedulerArgs(port string) []string {
	return servingArgs(port, "--config="+schedulerFile, "--authorization-always-allow-paths=/readyz,/metrics")
}

func (c *controlPlane) controllerManagerArgs(port string) []string {
	return servingArgs(port,
		"--kubeconfig="+kubeconfigFile,
		"--controllers="+strings.Join(slices.Concat(controllers, c.options.Controllers), ","),
		"--leader-elect=false",
		"--kube-api-qps=2000",
		"--kube-api-burst=4000",
		"--flex-volume-plugin-dir=flexvolume",
		"--pvclaimbinder-sync-period=2s",
		"--horizontal-pod-autoscaler-sync-period=1s",
	)
}
