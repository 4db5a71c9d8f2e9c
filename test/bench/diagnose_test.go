package bench

import (
	"bytes"
	"io"
	"os/exec"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/test/lab"
)

// filledLab is a real control plane that holds a generated cluster.
type filledLab struct {
	*lab.Lab
	cluster *cluster
	env     []string
	// addStuck adds the stuck pods, the first time that it is called.
	addStuck func(*testing.T)
}

func fillLab(t *testing.T) *filledLab {
	l := &filledLab{Lab: lab.Start(t), cluster: newCluster(*seed, labSize)}
	l.env = environment(t, l.Kubeconfig)
	l.Fill(t, l.cluster.healthyObjects())
	var once sync.Once
	l.addStuck = func(t *testing.T) { once.Do(func() { l.fillStuck(t) }) }
	return l
}

func (l *filledLab) fillStuck(t *testing.T) {
	l.Fill(t, l.cluster.stuckObjects())
	l.WaitFor(t, "the scheduler to refuse each stuck pod too", func() bool {
		refusals := metav1.ListOptions{FieldSelector: "reason=FailedScheduling,reportingComponent=" + corev1.DefaultSchedulerName}
		return len(must(l.Client.CoreV1().Events("").List(t.Context(), refusals))(t).Items) >= l.cluster.stuckPods
	})
}

// peer is another program that does the same work.
type peer struct {
	name      string
	arguments []string
	// faster is how many times faster than it Unstick is to be, and smaller how many times smaller. 0 sets no target.
	faster, smaller float64
}

func (l *filledLab) measureDiagnose(t *testing.T, results *table) {
	k8sgpt := peer{name: "k8sgpt", arguments: []string{"analyze"}, faster: 20, smaller: 15}
	whyPending := peer{name: "kubectl-why-pending", arguments: []string{"-A"}, faster: 5}
	spent := alternate(t, diagnosing(l.env, 0), l.running(k8sgpt), l.running(whyPending))
	k8sgpt.judge(results, "lab: diagnose, healthy", spent[0], spent[1])
	whyPending.judge(results, "lab: diagnose, healthy", spent[0], spent[2])

	l.addStuck(t)
	whyPending.faster, whyPending.smaller = 25, 4
	spent = alternate(t, diagnosing(l.env, l.cluster.shapes), l.fetchPods, l.running(whyPending))
	ours, fetch, theirs := spent[0], spent[1], spent[2]
	if theirs.wall > 0 && !bytes.Contains(theirs.output, []byte(l.cluster.stuck[0].name)) {
		t.Errorf("%s did not report the stuck pods:\n%.2000s", whyPending.name, theirs.output)
	}
	whyPending.judge(results, "lab: diagnose, stuck", ours, theirs)
	const target = 1.2
	results.judge("lab: diagnose, needing every bound pod", times(target)+" fetching them", ours.wall <= target*fetch.wall,
		"%.2f s against %.2f s for %.0f MiB: %s", ours.wall, fetch.wall, fetch.memory, times(ours.wall/fetch.wall))
}

// running costs nothing where the peer is not on PATH.
func (l *filledLab) running(p peer) trial {
	return func(t *testing.T) cost {
		path, err := exec.LookPath(p.name)
		if err != nil {
			return cost{}
		}
		return runOnce(t, l.env, append([]string{path}, p.arguments...)...)
	}
}

func (p peer) judge(results *table, what string, ours, theirs cost) {
	if theirs.wall == 0 {
		results.note(what, "%.2f s, %.0f MiB; %s is not on PATH", ours.wall, ours.memory, p.name)
		return
	}
	ratio := theirs.wall / ours.wall
	results.judge(what+", time", times(p.faster)+" faster than "+p.name, ratio >= p.faster,
		"%.3f s against %.2f s: %s", ours.wall, theirs.wall, times(ratio))
	if p.smaller == 0 {
		results.note(what+", memory", "%.0f MiB against %.0f MiB for %s", ours.memory, theirs.memory, p.name)
		return
	}
	ratio = theirs.memory / ours.memory
	results.judge(what+", memory", times(p.smaller)+" smaller than "+p.name, ratio >= p.smaller,
		"%.0f MiB against %.0f MiB: %s", ours.memory, theirs.memory, times(ratio))
}

// fetchPods asks once for every pod, as protobuf from the API server's cache, and decodes nothing. Its memory is the reply's size.
func (l *filledLab) fetchPods(t *testing.T) cost {
	began := time.Now()
	request := l.Client.CoreV1().RESTClient().Get().Resource("pods").Param("resourceVersion", "0").SetHeader("Accept", runtime.ContentTypeProtobuf)
	body := must(request.Stream(t.Context()))(t)
	defer body.Close()
	size := must(io.Copy(io.Discard, body))(t)
	return cost{wall: time.Since(began).Seconds(), memory: float64(size) / mebibyte}
}
