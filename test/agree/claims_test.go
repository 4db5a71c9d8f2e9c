package agree

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/diagnose/device"
	"github.com/unstick-bot/unstick/test/lab"
)

const (
	gpuDriver = "gpu.example.com"
	nicDriver = "nic.example.com"
)

// TestAgreeOnClaims is TestAgree with devices on the nodes, and ResourceClaims on every pod.
func TestAgreeOnClaims(t *testing.T) {
	pods, seed := lab.IntFromEnv(t, "UNSTICK_AGREE_CLAIMS", 50), lab.IntFromEnv(t, "UNSTICK_AGREE_SEED", 1)
	first := lab.IntFromEnv(t, "UNSTICK_AGREE_WORLD", 1)
	counts := &tally{counts: map[entry]int{}}
	s := newStage(t, counts)
	for _, driver := range []string{gpuDriver, nicDriver} {
		create(s, s.admin.ResourceV1().DeviceClasses(), &resourcev1.DeviceClass{
			ObjectMeta: metav1.ObjectMeta{Name: driver}, Spec: resourcev1.DeviceClassSpec{Selectors: selecting("device.driver == '" + driver + "'")},
		})
	}
	for number := first; number < first+(pods+podsPerWorld-1)/podsPerWorld; number++ {
		s.playClaims(seed, number)
	}
	t.Logf("%d%% of the pods were placeable\n%s", counts.percentPlaced(), counts)
	for _, wanted := range []entry{{"result", "placed"}, {"scheduler's reason", claimsReason}, {"cause", string(device.Unavailable)}} {
		if counts.counts[wanted] == 0 {
			t.Errorf("%v never came up", wanted)
		}
	}
}

func (s *stage) playClaims(seed, number int) {
	s.origin = fmt.Sprintf("UNSTICK_AGREE_SEED=%d UNSTICK_AGREE_WORLD=%d UNSTICK_AGREE_CLAIMS=%d", seed, number, podsPerWorld)
	w, api := newWorld(seed, number), s.admin.ResourceV1()
	createAll(s, api.ResourceSlices(), w.resourceSlices())
	s.create(w)
	var made []*resourcev1.ResourceClaim
	for i := range podsPerWorld {
		pod := w.plainPod(fmt.Sprint("pod-", i))
		if w.percent(35) {
			pod = w.candidate(fmt.Sprint("pod-", i))
		}
		for _, name := range some(w, pick(w, 1, 1, 1, 2), "first", "second") {
			at := slices.IndexFunc(made, func(claim *resourcev1.ResourceClaim) bool { return claim.Namespace == pod.Namespace })
			if shares := at >= 0 && len(pod.Spec.ResourceClaims) == 0 && w.percent(15); !shares {
				claim := create(s, api.ResourceClaims(pod.Namespace), w.resourceClaim(pod.Name+"-"+name))
				made, at = slices.Insert(made, 0, claim), 0
			}
			pod.Spec.ResourceClaims = append(pod.Spec.ResourceClaims, corev1.PodResourceClaim{Name: name, ResourceClaimName: &made[at].Name})
		}
		s.compare(pod)
	}
	s.tearDown()
	s.must(api.ResourceSlices().DeleteCollection(s.ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	// The lab runs no controller that would release the claims.
	for _, claim := range made {
		_, err := api.ResourceClaims(claim.Namespace).Patch(s.ctx, claim.Name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
		s.must(err)
		s.must(api.ResourceClaims(claim.Namespace).Delete(s.ctx, claim.Name, metav1.DeleteOptions{}))
	}
}

func selecting(expression string) []resourcev1.DeviceSelector {
	return []resourcev1.DeviceSelector{{CEL: &resourcev1.CELDeviceSelector{Expression: expression}}}
}

// resourceSlices gives most nodes GPUs of their own, and one zone a pool of network cards. A few slices are out of date.
func (w *world) resourceSlices() (all []*resourcev1.ResourceSlice) {
	add := func(driver, pool string, generation int64, devices int) *resourcev1.ResourceSlice {
		slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(w.prefix, "slice-", len(all))}}
		slice.Spec.Driver, slice.Spec.Pool = driver, resourcev1.ResourcePool{Name: pool, Generation: generation, ResourceSliceCount: 1}
		for i := range devices {
			slice.Spec.Devices = append(slice.Spec.Devices, resourcev1.Device{
				Name: fmt.Sprint("device-", i),
				Attributes: map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{
					"model": {StringValue: new(pick(w, "l4", "l4", "a100"))}, "example.com/numa": {IntValue: new(int64(w.IntN(2)))},
				},
				Capacity: map[resourcev1.QualifiedName]resourcev1.DeviceCapacity{"memory": {Value: w.quantity("24Gi", "80Gi")}},
			})
		}
		all = append(all, slice)
		return slice
	}
	for _, node := range w.nodes {
		if w.percent(75) {
			add(gpuDriver, node.Name, 2, pick(w, 1, 2, 4, 4)).Spec.NodeName = &node.Name
			if w.percent(15) {
				add(gpuDriver, node.Name, 1, 8).Spec.NodeName = &node.Name
			}
		}
	}
	add(nicDriver, "fabric", 1, 4).Spec.NodeSelector = affinityTo(corev1.LabelTopologyZone, pick(w, zones...)).Required
	return all
}

func (w *world) resourceClaim(name string) *resourcev1.ResourceClaim {
	claim := &resourcev1.ResourceClaim{ObjectMeta: metav1.ObjectMeta{Name: name}}
	var asksForAll bool
	for _, request := range some(w, pick(w, 1, 1, 1, 2), "a", "b") {
		one := w.deviceRequest("preferred")
		asksForAll = asksForAll || one.AllocationMode == resourcev1.DeviceAllocationModeAll
		exactly := &resourcev1.ExactDeviceRequest{DeviceClassName: one.DeviceClassName, Selectors: one.Selectors, AllocationMode: one.AllocationMode, Count: one.Count}
		wanted := resourcev1.DeviceRequest{Name: request, Exactly: exactly}
		if w.percent(15) {
			// The 1.34 scheduler can refuse a fallback that asks for all devices, where the newer allocator grants it.
			fallback := w.deviceRequest("fallback")
			fallback.AllocationMode, fallback.Count = resourcev1.DeviceAllocationModeExactCount, max(fallback.Count, 1)
			wanted = resourcev1.DeviceRequest{Name: request, FirstAvailable: []resourcev1.DeviceSubRequest{one, fallback}}
		}
		claim.Spec.Devices.Requests = append(claim.Spec.Devices.Requests, wanted)
	}
	// With all devices, a constraint can end the scheduler's attempt in an error, which has no counts to compare.
	if w.percent(20) && !asksForAll {
		claim.Spec.Devices.Constraints = []resourcev1.DeviceConstraint{{MatchAttribute: new(resourcev1.FullyQualifiedName("example.com/numa"))}}
	}
	return claim
}

func (w *world) deviceRequest(name string) resourcev1.DeviceSubRequest {
	driver := pick(w, gpuDriver, gpuDriver, gpuDriver, gpuDriver, nicDriver)
	request := resourcev1.DeviceSubRequest{Name: name, DeviceClassName: driver, Count: pick[int64](w, 1, 1, 1, 1, 1, 2, 2, 5)}
	if w.percent(8) {
		request.AllocationMode, request.Count = resourcev1.DeviceAllocationModeAll, 0
	}
	if w.percent(35) {
		request.Selectors = selecting(fmt.Sprintf(pick(w,
			"device.attributes['%s'].model == 'l4'", "device.attributes['%s'].model in ['a100', 'h100']", "device.attributes['%s'].model.startsWith('h')",
			"device.capacity['%s'].memory.compareTo(quantity('40Gi')) >= 0",
		), driver))
	}
	return request
}

// deviceCauseHolds wants a cause that was worked out, and no node that both suits the pod and has its devices free.
func (p prediction) deviceCauseHolds(details *device.Details) bool {
	hasAll := func(node *corev1.Node) bool { return p.Obstacles(node) == 0 && !p.lacksDevices(node) }
	return details.Reason != device.Reported && slices.ContainsFunc(p.nodes, p.lacksDevices) && !slices.ContainsFunc(p.nodes, hasAll)
}

// devices gives the slices, the allocations and the pod's own claims.
func (p prediction) devices() string {
	var out strings.Builder
	show := func(name string, part any) {
		encoded, _ := json.Marshal(part) // API types always marshal.
		fmt.Fprintf(&out, "%s: %s\n", name, encoded)
	}
	for _, slice := range p.cluster.ResourceSlices.Sorted() {
		show("Slice "+slice.Name, slice.Spec)
	}
	for _, claim := range p.cluster.ResourceClaims.Sorted() {
		own := func(used corev1.PodResourceClaim) bool { return *used.ResourceClaimName == claim.Name }
		if claim.Status.Allocation != nil {
			show("Allocation "+claim.Name, claim.Status.Allocation.Devices)
		} else if slices.ContainsFunc(p.Pod.Spec.ResourceClaims, own) {
			show("Claim "+claim.Name, claim.Spec)
		}
	}
	return out.String()
}
