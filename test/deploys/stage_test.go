package deploys

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"

	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/manifest"
)

// stage is a lab in which many scenarios run side by side.
type stage struct {
	*lab.Lab
	t         *testing.T
	scenarios []*scenario
	seen      informers.SharedInformerFactory
	// created holds the pods that each namespace has been seen to have.
	created map[string]sets.Set[types.UID]
	// nudges counts the times that everything was made to try again.
	nudges int
}

func newStage(t *testing.T, scenarios []*scenario) *stage {
	st := &stage{Lab: lab.StartWith(t, lab.Options{Controllers: []string{"attachdetach"}}), t: t, scenarios: scenarios}
	st.created = map[string]sets.Set[types.UID]{metav1.NamespaceDefault: {}}
	for _, s := range scenarios {
		st.created[s.name] = sets.New[types.UID]()
	}
	st.RunPodsIf(t, st.watch())
	for name, value := range map[string]int32{low: -5, high: 1000} {
		st.Apply(t, render(t, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Value: value}))
	}
	for _, s := range scenarios {
		for _, node := range s.nodes {
			st.AddNode(t, node)
			driver := storagev1.CSINodeDriver{Name: diskDriver, NodeID: node.Name, Allocatable: &storagev1.VolumeNodeResources{Count: &s.slots}}
			st.must(st.Client.StorageV1().CSINodes().Create(t.Context(), &storagev1.CSINode{
				ObjectMeta: metav1.ObjectMeta{Name: node.Name}, Spec: storagev1.CSINodeSpec{Drivers: []storagev1.CSINodeDriver{driver}},
			}, metav1.CreateOptions{}))
		}
		st.Apply(t, render(t, s.before...))
	}
	st.settle()
	return st
}

// watch fills the caches, and returns the test of whether a kubelet could start a pod.
func (st *stage) watch() func(*corev1.Pod) bool {
	st.seen = informers.NewSharedInformerFactory(st.Client, 0)
	core, apps := st.seen.Core().V1(), st.seen.Apps().V1()
	core.Pods().Informer()
	core.Nodes().Informer()
	core.ConfigMaps().Informer()
	core.PersistentVolumeClaims().Informer()
	core.PersistentVolumes().Informer()
	core.ResourceQuotas().Informer()
	apps.Deployments().Informer()
	apps.ReplicaSets().Informer()
	apps.StatefulSets().Informer()
	apps.DaemonSets().Informer()
	st.seen.Batch().V1().Jobs().Informer()
	st.seen.Storage().V1().VolumeAttachments().Informer()
	st.seen.Start(st.t.Context().Done())
	st.t.Cleanup(st.seen.Shutdown)
	st.seen.WaitForCacheSync(st.t.Context().Done())
	return st.canStart
}

func (st *stage) must(_ any, err error) {
	st.t.Helper()
	if err != nil {
		st.t.Fatal(err)
	}
}

// all lists a cache, which cannot fail.
func all[T any](lister interface {
	List(labels.Selector) ([]T, error)
}) []T {
	items, _ := lister.List(labels.Everything())
	return items
}

func render(t *testing.T, objects ...runtime.Object) string {
	rendered, err := manifest.Render(objects...)
	if err != nil {
		t.Fatal(err)
	}
	return rendered
}

func (st *stage) describePods(s *scenario) string {
	var out strings.Builder
	for _, pod := range all(st.seen.Core().V1().Pods().Lister().Pods(s.name)) {
		container := pod.Spec.Containers[0]
		fmt.Fprintf(&out, "  %s %s %s %s cpu=%s", pod.Name, container.Image, pod.Spec.NodeName, pod.Status.Phase, container.Resources.Requests.Cpu())
		if pod.Spec.NodeName == "" && len(pod.Status.Conditions) > 0 {
			fmt.Fprintf(&out, " %.300s", pod.Status.Conditions[0].Message)
		}
		out.WriteString("\n")
	}
	return out.String()
}
