package state

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// Amounts holds resources in the scheduler's units: millicores for CPU, and bytes or a count for the rest.
type Amounts map[corev1.ResourceName]int64

// AmountsOf converts a resource list, leaving out zeroes.
func AmountsOf(list corev1.ResourceList) Amounts { return convert(list, AmountOf) }

func convert(list corev1.ResourceList, amountOf func(corev1.ResourceName, resource.Quantity) int64) Amounts {
	amounts := make(Amounts, len(list)+1)
	for name, quantity := range list {
		if amount := amountOf(name, quantity); amount != 0 {
			amounts[name] = amount
		}
	}
	return amounts
}

// AmountOf converts one quantity, rounding up, to at most MaxAmount. Quantity.Value would overflow, and give 0 for 1e30.
func AmountOf(name corev1.ResourceName, quantity resource.Quantity) int64 {
	size := quantity.AsApproximateFloat64()
	if name == corev1.ResourceCPU {
		size *= 1000
	}
	if size >= bound.MaxAmount {
		return bound.MaxAmount
	}
	return scheduledAmount(name, quantity)
}

// scheduledAmount overflows just as the scheduler does.
func scheduledAmount(name corev1.ResourceName, quantity resource.Quantity) int64 {
	scale := resource.Scale(0)
	if name == corev1.ResourceCPU {
		scale = resource.Milli
	}
	return min(max(quantity.ScaledValue(scale), 0), bound.MaxAmount)
}

// requestsOf returns what a pod asks for or, once it is bound, what it takes of its node. The two differ for a request
// such as 1e30, which the scheduler reads as 0: it binds that pod, and goes on placing others beside it.
func requestsOf(pod *corev1.Pod) Amounts {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{UseStatusResources: true})
	if pod.Spec.NodeName != "" {
		return convert(requests, scheduledAmount)
	}
	return AmountsOf(requests)
}

// SumOf adds two amounts, up to MaxAmount.
func SumOf(a, b int64) int64 { return min(a+b, bound.MaxAmount) }

// Add adds other to a.
func (a Amounts) Add(other Amounts) {
	for name, amount := range other {
		a[name] = SumOf(a[name], amount)
	}
}

// List converts back, with nothing below zero.
func (a Amounts) List() corev1.ResourceList {
	list := make(corev1.ResourceList, len(a))
	for name, amount := range a {
		list[name] = *resource.NewQuantity(max(0, amount), resource.DecimalSI)
		if name == corev1.ResourceCPU {
			list[name] = *resource.NewMilliQuantity(max(0, amount), resource.DecimalSI)
		}
	}
	return list
}
