package karpenter

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	cloudaws "github.com/unstick-bot/unstick/cloud/aws"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/aws"
)

// cluster is a lab with Karpenter running in it.
type cluster struct {
	t         *testing.T
	lab       *lab.Lab
	admin     client.Client
	karpenter *lab.Child
	account   *aws.Server
	// product is Unstick's own way into the lab and the AWS stand-in.
	product *remediate.Cluster
}

func startCluster(t *testing.T) *cluster {
	requireOnlyLoopback(t)
	log.SetLogger(logr.Discard())
	l := lab.Start(t)
	l.RunPods(t)
	account := startAWS(t, l.Config.Host)
	controller := startKarpenter(t, l, account)
	l.AddNode(t, systemNode())

	admin, err := client.New(l.Config, client.Options{})
	must(t, err)
	kube, err := k8s.Connect(l.Kubeconfig, "")
	must(t, err)
	clouds := gather.NewClients(gather.Access{AWS: cloudaws.Config{Endpoint: account.URL()}})
	site := cloud.Site{EKS: cloud.EKSClusterID{Region: aws.Region, Name: clusterName}}
	live := gather.Gatherer{ClusterName: clusterName, Now: time.Now, Source: gather.Live(kube), Cloud: clouds.Cloud(site)}
	product := &remediate.Cluster{Live: live, Kube: kube, Clouds: clouds}
	return &cluster{t: t, lab: l, admin: admin, karpenter: controller, account: account, product: product}
}

// requireOnlyLoopback keeps Karpenter, whose listeners bind every address, off any real network.
func requireOnlyLoopback(t *testing.T) {
	interfaces, err := net.Interfaces()
	must(t, err)
	reachable := slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 })
	if reachable || os.Getenv("UNSTICK_KARPENTER") == "" {
		t.Fatal("Karpenter runs only in a network namespace with nothing but loopback; use scripts/karpenter.sh")
	}
}

func startKarpenter(t *testing.T, l *lab.Lab, account *aws.Server) *lab.Child {
	definitions, err := filepath.Glob(filepath.Join(os.Getenv("UNSTICK_KARPENTER_CRDS"), "*.yaml"))
	must(t, err)
	for _, path := range definitions {
		definition, err := os.ReadFile(path)
		must(t, err)
		l.Apply(t, string(definition))
	}
	env := []string{
		"KUBECONFIG=" + l.Kubeconfig, "AWS_ENDPOINT_URL=" + account.URL(), "AWS_REGION=" + aws.Region,
		"AWS_ACCESS_KEY_ID=" + aws.KarpenterAccessKey, "AWS_SECRET_ACCESS_KEY=dummy", "AWS_EC2_METADATA_DISABLED=true",
	}
	return lab.StartChild(t, env, os.Getenv("UNSTICK_KARPENTER"),
		"--cluster-name="+clusterName, "--cluster-endpoint="+l.Config.Host, "--disable-leader-election", "--isolated-vpc")
}

// systemNode is where Karpenter itself would run. It takes none of the drawn pods.
func systemNode() *corev1.Node {
	room := corev1.ResourceList{corev1.ResourceCPU: quantity("2"), corev1.ResourceMemory: quantity("7Gi"), corev1.ResourcePods: quantity("29")}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "system", Labels: map[string]string{
			corev1.LabelHostname: "system", corev1.LabelTopologyZone: zoneA, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64",
		}},
		Spec: corev1.NodeSpec{
			ProviderID: "aws:///" + zoneA + "/i-00000000000000001",
			Taints:     []corev1.Taint{{Key: "CriticalAddonsOnly", Effect: corev1.TaintEffectNoSchedule}},
		},
		Status: corev1.NodeStatus{Capacity: room, Allocatable: room},
	}
}

func (c *cluster) create(object client.Object) {
	c.t.Helper()
	if err := c.admin.Create(c.t.Context(), object); err != nil {
		c.t.Fatalf("creating %T %s: %v", object, object.GetName(), err)
	}
}

func list[L client.ObjectList](c *cluster, into L, options ...client.ListOption) L {
	c.t.Helper()
	must(c.t, c.admin.List(c.t.Context(), into, options...))
	return into
}

// deploy creates the workloads only once their pools are ready, so that Karpenter's first answer is its real one.
func (c *cluster) deploy(scenarios []*scenario) {
	c.surround(scenarios)
	for _, s := range scenarios {
		c.create(s.workload())
	}
	for _, s := range scenarios {
		c.waitFor("the pods of "+s.name, func() bool { return len(c.podsOf(s)) == s.replicas })
	}
}

// surround creates all but the workloads.
func (c *cluster) surround(scenarios []*scenario) {
	for _, s := range scenarios {
		c.lab.Namespace(c.t, s.name)
		for _, object := range s.surroundings() {
			c.create(object)
		}
	}
	c.waitFor("the NodePools to be ready and the PVCs bound", func() bool {
		unready := func(pool karpv1.NodePool) bool { return !pool.StatusConditions().Root().IsTrue() }
		unbound := func(pvc corev1.PersistentVolumeClaim) bool { return pvc.Status.Phase != corev1.ClaimBound }
		return !slices.ContainsFunc(list(c, &karpv1.NodePoolList{}).Items, unready) &&
			!slices.ContainsFunc(list(c, &corev1.PersistentVolumeClaimList{}).Items, unbound)
	})
	c.awaitProvisioningPass()
}

func (c *cluster) podsOf(s *scenario) []corev1.Pod {
	return list(c, &corev1.PodList{}, client.InNamespace(s.name), client.MatchingLabels(workloadLabels)).Items
}

// waitFor polls less often than the lab does, since its conditions read long lists.
func (c *cluster) waitFor(what string, done func() bool) {
	c.t.Helper()
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	finished := false
	defer func() {
		if !finished {
			c.t.Logf("Karpenter's log ends:\n%s", c.karpenter.LogTail())
		}
	}()
	lab.WaitFor(c.t, what, func() bool {
		if finished = done(); !finished {
			<-ticker.C
		}
		return finished
	})
}

// awaitProvisioningPass returns once the scheduler and then Karpenter have looked at the pending pods again.
// It creates a pod that no pool can take, and waits for Karpenter to refuse it.
func (c *cluster) awaitProvisioningPass() {
	probe := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "probe-", Namespace: metav1.NamespaceDefault},
		Spec:       corev1.PodSpec{NodeSelector: map[string]string{scenarioKey: "none"}, Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
	c.create(probe)
	c.waitFor("Karpenter to refuse "+probe.Name, func() bool { return len(c.karpenterEventsOn(probe)) > 0 })
	must(c.t, c.admin.Delete(c.t.Context(), probe))
}

func (c *cluster) karpenterEventsOn(pod *corev1.Pod) []corev1.Event {
	about := client.MatchingFields{"involvedObject.name": pod.Name, "source": "karpenter"}
	return list(c, &corev1.EventList{}, client.InNamespace(pod.Namespace), about).Items
}

// quietPasses is how many provisioning passes in a row must change nothing. Karpenter reports its refusals before it
// creates NodeClaims, and its caches may be a pass behind.
const quietPasses = 3

// settle calls step between provisioning passes until nothing changes any more. Step reports whether it has work left.
func (c *cluster) settle(step func() (busy bool)) {
	var last string
	quiet := 0
	c.waitFor("Karpenter and the scheduler to come to rest", func() bool {
		busy := step()
		c.awaitProvisioningPass()
		progress, launching := c.progress()
		quiet++
		if busy || launching || progress != last {
			quiet, last = 0, progress
		}
		return quiet == quietPasses
	})
}

// progress counts what only grows while Karpenter and the scheduler work.
func (c *cluster) progress() (counts string, launching bool) {
	claims := list(c, &karpv1.NodeClaimList{}).Items
	launching = slices.ContainsFunc(claims, func(claim karpv1.NodeClaim) bool { return claim.Status.ProviderID == "" })
	bound := slices.DeleteFunc(list(c, &corev1.PodList{}).Items, isPending)
	return fmt.Sprintf("%d NodeClaims, %d bound pods", len(claims), len(bound)), launching
}

func isPending(pod corev1.Pod) bool { return pod.Spec.NodeName == "" }
