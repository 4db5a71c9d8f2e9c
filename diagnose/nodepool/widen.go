package nodepool

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// Widening is the least change that lets a pool launch a type that fits.
type Widening struct {
	*Launch
	// Additions is empty where the type is ruled out by something other than a list, which adding a value cannot fix.
	Additions []Addition
	// Excluding names the labels by which the pool rules the type out.
	Excluding []string
	// OtherArchitecture is one that the additions would let in, and that the pool launches no type of today.
	OtherArchitecture string
}

// Addition is a value to add to one of the pool's In requirements.
type Addition struct {
	Key, Value string
}

// Widen finds the smallest type that the pod would accept and fit, of the same architecture as like. It returns nil if there is none.
// The family of like comes first, since someone chose it, and then types that adding values would admit.
func (p *Pool) Widen(pod PodNeeds, types []cloud.AWSInstanceType, like *cloud.AWSInstanceType) *Widening {
	lasting := slices.DeleteFunc(slices.Clone(p.template().Requirements), func(r custom.PoolRequirement) bool { return DescribesType(r.Key) })
	strict, loose := newMatcher(p), newMatcher(p.withRequirements(lasting))
	var best *Widening
	for i := range types {
		t := &types[i]
		plainlyTooSmall := int64(t.VCPUs)*1000 < pod.Requests[corev1.ResourceCPU] || t.MemoryMiB*Mi < pod.Requests[corev1.ResourceMemory]
		if plainlyTooSmall || t.Architecture != like.Architecture || len(loose.excluding(t)) > 0 {
			continue
		}
		met, conflicts := loose.meet(pod, t)
		if len(conflicts) > 0 || loose.lacksReservation(t, met) || !loose.isOffered(t, met) {
			continue
		}
		next := &Widening{Launch: &Launch{&Offering{Type: t}, pod.Requests, met}, Excluding: strict.excluding(t)}
		next.Additions = strict.additions(t, next.Excluding)
		if best != nil && cmp.Or(next.distance(like)-best.distance(like), compareTypes(t, best.Type)) > 0 {
			continue
		}
		if next.Offering = loose.offer(t); len(next.Shortfalls()) == 0 && portClash(next.listeners, pod) == nil {
			best = next
		}
	}
	if best != nil {
		had := strict.architectures(types)
		for _, architecture := range newMatcher(p.With(best.Additions)).architectures(types) {
			if !slices.Contains(had, architecture) {
				best.OtherArchitecture = architecture
			}
		}
	}
	return best
}

// architectures lists those of the types that the pool allows.
func (m *matcher) architectures(types []cloud.AWSInstanceType) []string {
	var found []string
	for i := range types {
		if t := &types[i]; !slices.Contains(found, t.Architecture) && len(m.excluding(t)) == 0 {
			found = append(found, t.Architecture)
		}
	}
	return found
}

func (w *Widening) distance(like *cloud.AWSInstanceType) int {
	ours, theirs := cloud.ParseAWSTypeName(w.Type.Name), cloud.ParseAWSTypeName(like.Name)
	switch {
	case len(w.Additions) == 0:
		return 3
	case ours.Family == theirs.Family:
		return 0
	case ours.Category == theirs.Category:
		return 1
	}
	return 2
}

func (m *matcher) additions(t *cloud.AWSInstanceType, excluding []string) []Addition {
	var additions []Addition
	for _, key := range excluding {
		value, described := m.pool.typeLabel(key, t)
		required := m.required[key]
		if !described || value == absent || len(required) != 1 || required[0].Operator != corev1.NodeSelectorOpIn {
			return nil
		}
		additions = append(additions, Addition{required[0].Key, value})
	}
	return additions
}

// With returns the pool as the additions would leave it.
func (p *Pool) With(additions []Addition) *Pool {
	requirements := slices.Clone(p.template().Requirements)
	for _, addition := range additions {
		listed := &requirements[ListIndex(requirements, addition.Key)]
		listed.Values = append(slices.Clone(listed.Values), addition.Value)
	}
	return p.withRequirements(requirements)
}

// ListIndex finds the In requirement on the key, or returns -1.
func ListIndex(requirements []custom.PoolRequirement, key string) int {
	return slices.IndexFunc(requirements, func(r custom.PoolRequirement) bool { return r.Key == key && r.Operator == corev1.NodeSelectorOpIn })
}

func (p *Pool) withRequirements(requirements []custom.PoolRequirement) *Pool {
	changed, object := *p, *p.NodePool
	object.Spec.Template.Spec.Requirements = requirements
	changed.NodePool = &object
	return &changed
}
