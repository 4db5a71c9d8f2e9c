//go:build long

package e2e

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/guest"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

const imageRepository = "registry.example.com/unstick"

// imageValues mount the certificate of Slack's stand-in, as a user would mount a proxy's.
const imageValues = `
image: {repository: ` + imageRepository + `, tag: test}
tokenSecret: tokens
env: [{name: SSL_CERT_FILE, value: /etc/trusted/ca.crt}]
extraVolumes: [{name: trusted, configMap: {name: trusted}}]
extraVolumeMounts: [{name: trusted, mountPath: /etc/trusted}]
`

func TestTheImageRunsOnARealNode(t *testing.T) {
	lab.Program(t, "buildah")
	archive := filepath.Join(t.TempDir(), "unstick.tar")
	if output, err := exec.Command("../../scripts/image.sh", imageRepository+":test", archive).CombinedOutput(); err != nil {
		t.Fatalf("building the image: %v\n%s", err, output)
	}
	front := httptest.NewUnstartedServer(nil)
	node := guest.Start(t, guest.Options{Images: []string{archive}, Ports: map[int]int{443: front.Listener.Addr().(*net.TCPAddr).Port}})
	w := newWorldAround(t, node.Lab)
	authority := w.serveSlackToPods(front)
	w.slack.SetMembers(slack.ChannelID, onCall)

	w.lab.Apply(t, fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: unstick, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: trusted, namespace: unstick}, data: {ca.crt: %q}}`, authority))
	w.putTokens(slack.BotToken)
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{"label-node": {Mode: remediate.Approve}}
	w.release(w.config, "install", "--values", w.tempFile([]byte(imageValues)))
	node.WaitFor(t, "two replicas to be ready", func() bool { return len(w.botPods(isReady)) == 2 })
	node.WaitFor(t, "the leader to connect to Slack", func() bool { return w.slack.Connections() == 1 })
	leader, replicas := w.leaseHolder(), w.botPods(isReady)

	w.mustSay(w.kubectl("exec", "-n", botNamespace, "deploy/unstick", "--", "unstick", "doctor"), "the bot may use label-node", "0 failed")

	// A slow kubelet may get the pod before it sees its node's new label, and reject it. The Deployment then makes another.
	w.lab.Apply(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "`+guest.Busybox+`"}],
  nodeSelector: {cloud.google.com/compute-class: gcs-to-hdml-compute-class}}}}}`)
	w.click(onCall, w.card("label node "+guest.NodeName, "[Approve]"), "approve")
	w.card("Fixed:")
	node.WaitFor(t, "the pod to be ready", func() bool { return w.rolledOut("default", "web", 1) })

	w.putTokens("xoxb-revoked")
	w.kubectl("rollout", "restart", "-n", botNamespace, "deploy/unstick")
	node.WaitFor(t, "the new replica to refuse its token", func() bool { return len(w.botPods(refusedItsToken)) == 1 })
	if now := w.botPods(isReady); !slices.Equal(now, replicas) || w.leaseHolder() != leader {
		t.Errorf("%v are ready and %s leads; before the rollout it was %v and %s", now, w.leaseHolder(), replicas, leader)
	}
	w.lab.Apply(t, `{apiVersion: v1, kind: Pod, metadata: {name: later}, spec: {nodeSelector: {disk: ssd}, containers: [{name: app, image: app}]}}`)
	w.card("Pod default/later selects disk=ssd")
}

// serveSlackToPods puts TLS before Slack's stand-in, since the bot sends its tokens in the clear only to a loopback address.
// It returns the certificate to trust.
func (w *world) serveSlackToPods(front *httptest.Server) []byte {
	certificate, key, err := cert.GenerateSelfSignedCertKey(guest.HostIP, nil, nil)
	if err != nil {
		w.t.Fatal(err)
	}
	standIn := must(url.Parse(w.slack.APIURL()))(w.t)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: standIn.Scheme, Host: standIn.Host})
	proxy.ModifyResponse = func(response *http.Response) error {
		if !strings.HasSuffix(response.Request.URL.Path, "apps.connections.open") {
			return nil
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		response.Header.Del("Content-Length")
		response.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte("ws://"+standIn.Host), []byte("wss://"+guest.HostIP))))
		return err
	}
	front.Config.Handler = proxy
	front.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(certificate, key))(w.t)}}
	front.StartTLS()
	w.t.Cleanup(front.Close)
	w.config.Slack.APIURL = "https://" + guest.HostIP + standIn.Path
	return certificate
}

func (w *world) putTokens(botToken string) {
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: tokens, namespace: unstick},
  stringData: {SLACK_BOT_TOKEN: %s, SLACK_APP_TOKEN: %s}}`, botToken, slack.AppToken))
}

// botPods returns the sorted names of the replicas that are wanted.
func (w *world) botPods(wanted func(corev1.Pod) bool) (names []string) {
	for _, pod := range must(w.lab.Client.CoreV1().Pods(botNamespace).List(w.t.Context(), metav1.ListOptions{}))(w.t).Items {
		if wanted(pod) {
			names = append(names, pod.Name)
		}
	}
	return names
}

func isReady(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && len(pod.Status.ContainerStatuses) == 1 && pod.Status.ContainerStatuses[0].Ready
}

// refusedItsToken reads what `kubectl describe` would show.
func refusedItsToken(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(container corev1.ContainerStatus) bool {
		ended := container.LastTerminationState.Terminated
		return ended != nil && ended.ExitCode == 2 && strings.Contains(ended.Message, "token")
	})
}

func (w *world) leaseHolder() string {
	leases := must(w.lab.Client.CoordinationV1().Leases(botNamespace).List(w.t.Context(), metav1.ListOptions{}))(w.t)
	return *leases.Items[0].Spec.HolderIdentity
}
