package device

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/dynamic-resource-allocation/structured"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// features are all on: the API server drops the fields of those that a cluster has off.
var features = structured.Features{
	AdminAccess: true, PrioritizedList: true, PartitionableDevices: true, DeviceTaints: true,
	DeviceBindingAndStatus: true, ConsumableCapacity: true, FractionalCapacityRange: true,
}

var celFeatures = cel.Features{EnableConsumableCapacity: true}

// selectors holds compiled expressions. Its compiler is costly to make, and most clusters never need it.
var selectors = sync.OnceValue(func() *cel.Cache { return cel.NewCache(256, celFeatures) })

// Tenants write claims, so neither a selector nor a search may stall the diagnosis. Usual ones need a hundredth of these.
const (
	maxSelectorCost = 20_000
	maxSearchSteps  = 200_000
)

var errTooCostly = errors.New("too costly to work out")

// stepLimit ends a search after a number of steps, which the allocator counts by calling Err. A deadline would read the clock.
type stepLimit struct {
	context.Context
	left int
}

func (s *stepLimit) Err() error {
	if s.left--; s.left < 0 {
		return errTooCostly
	}
	return nil
}

// inventory is the cluster's devices, and who has them.
type inventory struct {
	cluster *state.Cluster
	slices  []*resourcev1.ResourceSlice
	// local holds the slices of single nodes, and shared all others. Neither has those of a pool's older generations.
	local  map[string][]*resourcev1.ResourceSlice
	shared []*resourcev1.ResourceSlice
	// published counts each pool's slices.
	published map[pool]int64
	holders   map[structured.DeviceID][]*resourcev1.ResourceClaim
	allocated structured.AllocatedState
}

type pool struct{ driver, name string }

func poolOf(slice *resourcev1.ResourceSlice) pool {
	return pool{slice.Spec.Driver, slice.Spec.Pool.Name}
}

func inventoryOf(facts *diagnose.Facts) *inventory {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() *inventory {
		i := &inventory{
			cluster: facts.Cluster, slices: facts.Cluster.ResourceSlices.Sorted(),
			local: map[string][]*resourcev1.ResourceSlice{}, published: map[pool]int64{},
			holders: map[structured.DeviceID][]*resourcev1.ResourceClaim{}, allocated: nothingAllocated(),
		}
		i.indexSlices()
		for _, claim := range facts.Cluster.ResourceClaims.Where(func(claim *resourcev1.ResourceClaim) bool { return claim.Status.Allocation != nil }) {
			i.addAllocation(claim)
		}
		return i
	})
}

func nothingAllocated() structured.AllocatedState {
	return structured.AllocatedState{
		AllocatedDevices: sets.New[structured.DeviceID](), AllocatedSharedDeviceIDs: sets.New[structured.SharedDeviceID](),
		AggregatedCapacity: structured.NewConsumedCapacityCollection(),
	}
}

func (i *inventory) indexSlices() {
	newest := map[pool]int64{}
	for _, slice := range i.slices {
		newest[poolOf(slice)] = max(newest[poolOf(slice)], slice.Spec.Pool.Generation)
	}
	for _, slice := range i.slices {
		if slice.Spec.Pool.Generation < newest[poolOf(slice)] {
			continue
		}
		i.published[poolOf(slice)]++
		if node := ptr.Deref(slice.Spec.NodeName, ""); node != "" {
			i.local[node] = append(i.local[node], slice)
		} else {
			i.shared = append(i.shared, slice)
		}
	}
}

func (i *inventory) addAllocation(claim *resourcev1.ResourceClaim) {
	for _, result := range claim.Status.Allocation.Devices.Results {
		// Admin access does not reserve the device.
		if ptr.Deref(result.AdminAccess, false) {
			continue
		}
		id := structured.MakeDeviceID(result.Driver, result.Pool, result.Device)
		i.holders[id] = append(i.holders[id], claim)
		if result.ShareID == nil {
			i.allocated.AllocatedDevices.Insert(id)
			continue
		}
		i.allocated.AllocatedSharedDeviceIDs.Insert(structured.MakeSharedDeviceID(id, result.ShareID))
		i.allocated.AggregatedCapacity.Insert(structured.NewDeviceConsumedCapacity(id, result.ConsumedCapacity))
	}
}

// List implements [structured.DeviceClassLister].
func (i *inventory) List() ([]*resourcev1.DeviceClass, error) {
	return i.cluster.DeviceClasses.Sorted(), nil
}

// Get implements [structured.DeviceClassLister].
func (i *inventory) Get(name string) (*resourcev1.DeviceClass, error) {
	if class := i.cluster.DeviceClasses.Named(name); class != nil {
		return class, nil
	}
	return nil, fmt.Errorf("no DeviceClass %s", name)
}

// device is one of a slice's.
type device struct {
	*resourcev1.Device
	slice *resourcev1.ResourceSlice
}

func (d device) id() structured.DeviceID {
	return structured.MakeDeviceID(d.slice.Spec.Driver, d.slice.Spec.Pool.Name, d.Name)
}

// devicesOn returns the devices that the node can reach.
func (i *inventory) devicesOn(node *corev1.Node) (devices []device) {
	reaches := func(name *string, all *bool, selector *corev1.NodeSelector) bool {
		// A selector that does not parse matches nothing.
		matches, _ := structured.NodeMatches(features, node, ptr.Deref(name, ""), ptr.Deref(all, false), selector)
		return matches
	}
	for _, slice := range slices.Concat(i.local[node.Name], i.shared) {
		whole := reaches(slice.Spec.NodeName, slice.Spec.AllNodes, slice.Spec.NodeSelector)
		for j := range slice.Spec.Devices {
			if d := &slice.Spec.Devices[j]; whole || reaches(d.NodeName, d.AllNodes, d.NodeSelector) {
				devices = append(devices, device{d, slice})
			}
		}
	}
	return devices
}

// meets is false for a selector that fails on the device.
func (d device) meets(wanted []resourcev1.DeviceSelector) bool {
	input := cel.Device{Driver: d.slice.Spec.Driver, AllowMultipleAllocations: d.AllowMultipleAllocations, Attributes: d.Attributes, Capacity: d.Capacity}
	for _, selector := range wanted {
		if matches, _, err := selectors().GetOrCompile(selector.CEL.Expression).DeviceMatches(context.Background(), input); err != nil || !matches {
			return false
		}
	}
	return true
}

// evaluable reports whether every selector compiles here, and is cheap enough to run on each device.
func evaluable(facts *diagnose.Facts, wanted []resourcev1.DeviceSelector) bool {
	type key string
	return !slices.ContainsFunc(wanted, func(selector resourcev1.DeviceSelector) bool {
		return selector.CEL == nil || diagnose.Memo(facts.Actual(), key(selector.CEL.Expression), func() bool {
			compiled := cel.GetCompiler(celFeatures).CompileCELExpression(selector.CEL.Expression, cel.Options{})
			return compiled.Error != nil || compiled.MaxCost > maxSelectorCost
		})
	})
}

// allocation is the allocator's answer on one pod's unallocated claims, for every node.
type allocation struct {
	// key is the same for claims that ask for the same.
	key string
	// offered holds the nodes that could serve the claims if no device were in use, and free those that can now.
	offered, free sets.Set[string]
	// failures holds the nodes on which a selector fails, or a request for all devices breaks a constraint.
	// The scheduler gives up on the pod when it comes to one.
	failures map[string]error
}

// allocate returns nil where the answer cannot be worked out.
func (p *podClaims) allocate(facts *diagnose.Facts) *allocation {
	if p.incomplete || len(p.problems) > 0 || !facts.Has(state.Nodes) {
		return nil
	}
	claims := p.unallocated()
	if len(claims) > 0 && !facts.Has(state.ResourceSlices) {
		return nil
	}
	for _, request := range p.requests() {
		if !evaluable(facts, request.Selectors) || !evaluable(facts, facts.Cluster.DeviceClasses.Named(request.DeviceClassName).Spec.Selectors) {
			return nil
		}
	}
	var specs strings.Builder
	for _, claim := range claims {
		// Marshalling generated types cannot fail.
		spec, _ := claim.Spec.Marshal()
		fmt.Fprintf(&specs, "%q", spec)
	}
	// An error names the claim, which other namespaces must not be shown.
	type key struct{ namespace, specs string }
	return diagnose.Memo(facts, key{p.pod.Namespace, specs.String()}, func() *allocation {
		return inventoryOf(facts).tryEachNode(facts.Model().Nodes(), claims, specs.String())
	})
}

func (i *inventory) tryEachNode(nodes []*corev1.Node, claims []*resourcev1.ResourceClaim, key string) *allocation {
	ctx := &stepLimit{context.Background(), maxSearchSteps}
	now, err := structured.NewAllocator(ctx, features, i.allocated, i, i.slices, selectors())
	if err != nil {
		return nil
	}
	empty, err := structured.NewAllocator(ctx, features, nothingAllocated(), i, i.slices, selectors())
	if err != nil {
		return nil
	}
	answer := &allocation{key: key, offered: sets.New[string](), free: sets.New[string](), failures: map[string]error{}}
	for _, node := range nodes {
		if len(claims) > 0 && len(i.local[node.Name])+len(i.shared) == 0 {
			continue
		}
		results, err := now.Allocate(ctx, node, claims)
		switch {
		case err == nil && len(results) == len(claims):
			answer.free.Insert(node.Name)
			answer.offered.Insert(node.Name)
		case err == nil:
			if results, err = empty.Allocate(ctx, node, claims); err == nil && len(results) == len(claims) {
				answer.offered.Insert(node.Name)
			}
		case strings.Contains(err.Error(), "CEL runtime error"), breaksConstraint(err):
			answer.failures[node.Name] = err
		case !errors.Is(err, structured.ErrFailedAllocationOnNode):
			return nil
		}
		if ctx.left < 0 {
			return nil
		}
	}
	return answer
}

// breaksConstraint recognises the allocator's error on a request for all of a node's devices, where they do not meet a constraint.
func breaksConstraint(err error) bool {
	return strings.Contains(err.Error(), "claim constraint would not be satisfied")
}
