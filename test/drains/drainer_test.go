package drains

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/test/lab"
)

// outcome is what became of a drain.
type outcome struct {
	// refusal is kubectl's, where it would not begin.
	refusal string
	// held are the workloads with a pod that was never evicted, and short those that have fewer pods on nodes than before.
	held, short sets.Set[string]
	pods        []corev1.Pod
}

func (o outcome) stuck() bool { return o.refusal != "" || len(o.held)+len(o.short) > 0 }

// drainAll cordons each scenario's nodes, and evicts their pods again and again until nothing moves any more.
// kubectl decides whether to begin. It does not do the evicting, since it could only be stopped by a timeout.
func (st *stage) drainAll(before view) map[*scenario]*outcome {
	outcomes := map[*scenario]*outcome{}
	for _, s := range st.scenarios {
		outcomes[s] = &outcome{refusal: st.kubectlRefusal(s), held: sets.New[string](), short: sets.New[string]()}
		if outcomes[s].refusal != "" {
			s.left = nil
		}
		for _, node := range s.left {
			cordon := []byte(`{"spec":{"unschedulable":true}}`)
			st.must(st.Client.CoreV1().Nodes().Patch(st.t.Context(), node, types.MergePatchType, cordon, metav1.PatchOptions{}))
		}
	}
	st.awaitSchedulingPass()
	st.settle(func(seen view) {
		for _, s := range st.scenarios {
			pods := s.toEvict(before, seen)
			s.Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
			for _, pod := range pods {
				st.evict(pod)
			}
		}
	})
	after := st.look()
	for s, result := range outcomes {
		result.pods = after.pods[s.name]
		for _, pod := range s.toEvict(before, after) {
			result.held.Insert(pod.Labels[appKey])
		}
		for _, w := range s.workloads {
			had := w.among(before.pods[s.name])
			givenUp := w.kind == "Pod" && len(had) > 0 && slices.Contains(s.drained, had[0].Spec.NodeName)
			if !givenUp && countBound(w.among(result.pods)) < countBound(had) {
				result.short.Insert(w.name)
			}
		}
	}
	return outcomes
}

func countBound(pods []corev1.Pod) int {
	return len(slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.NodeName == "" }))
}

// toEvict returns the pods that the drain waits for now, and moves on from a node that is empty.
// As with kubectl, a pod that came after the drain began is not among them.
func (s *scenario) toEvict(before, now view) []corev1.Pod {
	for ; len(s.left) > 0; s.left = s.left[1:] {
		nodes := s.left
		if s.inTurn {
			nodes = nodes[:1]
		}
		pods := slices.DeleteFunc(slices.Clone(now.pods[s.name]), func(pod corev1.Pod) bool {
			wasThere := slices.ContainsFunc(before.pods[s.name], func(old corev1.Pod) bool { return old.UID == pod.UID && old.Spec.NodeName != "" })
			return !wasThere || isAgent(pod) || !slices.Contains(nodes, pod.Spec.NodeName)
		})
		if len(pods) > 0 {
			return pods
		}
	}
	return nil
}

func (st *stage) evict(pod corev1.Pod) {
	eviction := &policyv1.Eviction{
		TypeMeta:      metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))},
	}
	// The client would otherwise wait and retry, as a refusal asks it to.
	err := st.Client.PolicyV1().RESTClient().Post().AbsPath("/api/v1").Namespace(pod.Namespace).Resource("pods").Name(pod.Name).
		SubResource("eviction").Body(eviction).MaxRetries(0).Do(st.t.Context()).Error()
	refused := apierrors.IsTooManyRequests(err) || apierrors.IsInternalError(err)
	if gone := apierrors.IsNotFound(err) || apierrors.IsConflict(err); !refused && !gone {
		st.must(nil, err)
	}
}

// kubectlRefusal asks kubectl drain in a dry run. With both of its flags it refuses nothing.
func (st *stage) kubectlRefusal(s *scenario) string {
	if s.request.Force && s.request.DeleteEmptyDirData {
		return ""
	}
	arguments := append([]string{
		"--kubeconfig", st.Kubeconfig, "--cache-dir", st.kubectlCache, "drain", "--dry-run=client", "--ignore-daemonsets",
		fmt.Sprint("--force=", s.request.Force), fmt.Sprint("--delete-emptydir-data=", s.request.DeleteEmptyDirData),
		"--selector=" + s.request.Selector,
	}, s.request.Nodes...)
	said, err := exec.CommandContext(st.t.Context(), lab.Program(st.t, "kubectl"), arguments...).CombinedOutput()
	if err == nil {
		return ""
	}
	if !strings.Contains(string(said), "cannot delete") {
		st.t.Fatalf("kubectl drain: %v\n%s", err, said)
	}
	return string(said)
}
