package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

var (
	onCall    = slack.User{ID: "U0ONCALL"}
	bystander = slack.User{ID: "U0BYSTANDER"}
)

const botNamespace = "unstick"

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "unstick-e2e-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(buildDir, "unstick")
	if output, err := exec.Command("go", "build", "-tags=grpcnotrace", "-ldflags=-w", "-o", path, "../../cmd/unstick").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

// world is all that the binary can reach.
type world struct {
	t     *testing.T
	lab   *lab.Lab
	slack *slack.Server
	gcp   *gcp.Server
	aws   *aws.Server
	// config is written out each time that the binary starts. For the bot, it goes through the chart first.
	config *config.Config
	// env is the binary's whole environment, so that it can find no real credentials.
	env  []string
	home string
	// granted is the text of the chart's objects that are in force.
	granted string
}

// newWorld starts the servers, installs the CRD, and applies the named files from testdata.
func newWorld(t *testing.T, files ...string) *world {
	t.Helper()
	w := newEmptyWorld(t)
	w.installCRD()
	for _, file := range files {
		w.applyFile(filepath.Join("testdata", file))
	}
	w.lab.RunPods(t)
	return w
}

func (w *world) installCRD() {
	w.lab.Namespace(w.t, botNamespace)
	w.applyFile("../../deploy/crd/unstick-bot.github.io_incidents.yaml")
}

// newEmptyWorld starts the servers, and puts nothing in the cluster. Worlds share nothing, so their tests run side by side.
func newEmptyWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newWorldAround(t, lab.Start(t))
}

func newWorldAround(t *testing.T, cluster *lab.Lab) *world {
	t.Helper()
	w := &world{t: t, lab: cluster, home: t.TempDir(), config: config.Default()}
	w.slack = must(slack.Start(slack.Options{NoRateLimits: true}))(t)
	w.gcp = must(gcp.Start())(t)
	w.aws = must(aws.Start(aws.Options{}))(t)
	t.Cleanup(func() {
		for _, fault := range slices.Concat(w.slack.Faults(), w.gcp.Faults(), w.aws.Faults()) {
			t.Errorf("a stand-in saw a fault: %s", fault)
		}
		w.slack.Close()
		w.gcp.Close()
		w.aws.Close()
	})

	w.config.Clusters[0].Name = "lab"
	w.config.Namespace = botNamespace
	w.config.GracePeriod.Duration, w.config.ResolveAfter.Duration = time.Second, time.Hour
	w.config.Slack = config.Slack{Channel: slack.ChannelID, APIURL: w.slack.APIURL()}
	w.config.Cloud.GCPEndpoint, w.config.Cloud.AWSEndpoint = w.gcp.URL, w.aws.URL()
	w.config.Policy.Approvers = people.Approvers(onCall.ID)
	w.env = []string{"HOME=" + w.home, "KUBECONFIG=" + w.lab.Kubeconfig, "SLACK_BOT_TOKEN=" + slack.BotToken, "SLACK_APP_TOKEN=" + slack.AppToken}
	w.describeOnFailure()
	return w
}

// describeOnFailure logs the cluster as a failed test leaves it, so that a rare failure explains itself.
func (w *world) describeOnFailure() {
	kubectl := []string{lab.Program(w.t, "kubectl"), "--kubeconfig", w.lab.Kubeconfig, "--cache-dir", w.t.TempDir(), "--request-timeout", "30s"}
	w.t.Cleanup(func() {
		if !w.t.Failed() {
			return
		}
		for _, question := range []string{
			"get nodes -o custom-columns=NAME:metadata.name,CORDONED:spec.unschedulable,TAINTS:spec.taints,ALLOCATABLE:status.allocatable,LABELS:metadata.labels",
			"get pods,pvc,events -A -o wide",
			"get incidents,leases -o wide -n " + botNamespace,
		} {
			answer, _ := exec.Command(kubectl[0], slices.Concat(kubectl[1:], strings.Fields(question))...).CombinedOutput() // A failure says so itself.
			w.t.Logf("kubectl %s\n%s", question, answer)
		}
		diagnosis := w.unstick("diagnose", "--kubeconfig", w.lab.Kubeconfig, "--cluster", w.config.Clusters[0].Name)
		w.t.Logf("unstick diagnose\n%s%s", diagnosis.stdout, diagnosis.stderr)
	})
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (w *world) applyFile(path string) {
	w.t.Helper()
	w.lab.Apply(w.t, string(must(os.ReadFile(path))(w.t)))
	w.waitFor("the claims that name a volume to be bound", func() bool {
		claims := must(w.lab.Client.CoreV1().PersistentVolumeClaims("").List(w.t.Context(), metav1.ListOptions{}))(w.t)
		return !slices.ContainsFunc(claims.Items, func(claim corev1.PersistentVolumeClaim) bool {
			return claim.Spec.VolumeName != "" && claim.Status.Phase == corev1.ClaimPending
		})
	})
}

func (w *world) waitFor(what string, done func() bool) {
	w.t.Helper()
	lab.WaitFor(w.t, what, done)
}

func (w *world) node(name string) *corev1.Node {
	w.t.Helper()
	return must(w.lab.Client.CoreV1().Nodes().Get(w.t.Context(), name, metav1.GetOptions{}))(w.t)
}

// changeNode writes with PUT, which nodePatches does not count.
func (w *world) changeNode(name string, change func(*corev1.Node)) {
	w.t.Helper()
	node := w.node(name)
	change(node)
	must(w.lab.Client.CoreV1().Nodes().Update(w.t.Context(), node, metav1.UpdateOptions{}))(w.t)
}

func (w *world) pod(namespace, name string) *corev1.Pod {
	w.t.Helper()
	return must(w.lab.Client.CoreV1().Pods(namespace).Get(w.t.Context(), name, metav1.GetOptions{}))(w.t)
}

func (w *world) deletePod(namespace, name string) {
	w.t.Helper()
	if err := w.lab.Client.CoreV1().Pods(namespace).Delete(w.t.Context(), name, metav1.DeleteOptions{}); err != nil {
		w.t.Fatal(err)
	}
}

// waitUntilRefused waits for the scheduler's verdict on every pod in the namespace, of which there must be count.
func (w *world) waitUntilRefused(namespace string, count int) {
	w.t.Helper()
	w.waitFor("the scheduler to refuse the pods in "+namespace, func() bool {
		pods := must(w.lab.Client.CoreV1().Pods(namespace).List(w.t.Context(), metav1.ListOptions{FieldSelector: "spec.nodeName="}))(w.t)
		return len(pods.Items) == count && !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return len(pod.Status.Conditions) == 0 })
	})
}

var nodePatchCount = regexp.MustCompile(`(?m)^apiserver_request_total\{.*resource="nodes",scope="resource",subresource="",verb="PATCH".*\} (\d+)$`)

// nodePatches counts the patches of nodes that have reached the API server, refused ones too, by the server's own metrics.
func (w *world) nodePatches() int {
	w.t.Helper()
	metrics := must(w.lab.Client.CoreV1().RESTClient().Get().AbsPath("/metrics").DoRaw(w.t.Context()))(w.t)
	total := 0
	for _, match := range nodePatchCount.FindAllSubmatch(metrics, -1) {
		total += must(strconv.Atoi(string(match[1])))(w.t)
	}
	return total
}

func (w *world) incidents() []v1alpha1.Incident {
	w.t.Helper()
	path := "/apis/" + v1alpha1.GroupVersion.String() + "/namespaces/" + botNamespace + "/incidents"
	body := must(w.lab.Client.CoreV1().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").DoRaw(w.t.Context()))(w.t)
	var list v1alpha1.IncidentList
	if err := json.Unmarshal(body, &list); err != nil {
		w.t.Fatal(err)
	}
	return list.Items
}
