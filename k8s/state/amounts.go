package state

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Amounts holds resources in the scheduler's units: millicores for CPU, and bytes or pieces for the rest.
type Amounts map[corev1.ResourceName]int64

// AmountsOf converts a resource list, leaving out zeroes.
func AmountsOf(list corev1.ResourceList) Amounts {
	amounts := make(Amounts, len(list)+1)
	for name, quantity := range list {
		if amount := AmountOf(name, quantity); amount != 0 {
			amounts[name] = amount
		}
	}
	return amounts
}

// AmountOf converts one quantity, rounding up.
func AmountOf(name corev1.ResourceName, quantity resource.Quantity) int64 {
	if name == corev1.ResourceCPU {
		return quantity.MilliValue()
	}
	return quantity.Value()
}

var hugeExponent = regexp.MustCompile(`[eE][-+]?0*(?:19|[2-9]\d|[1-9]\d\d)`)

// HasHugeExponent finds a quantity with an exponent above 18. Such a number overflows, and 1e-999999999 takes minutes to parse.
func HasHugeExponent(quantity []byte) bool { return hugeExponent.Match(quantity) }

// Add adds other to a.
func (a Amounts) Add(other Amounts) {
	for name, amount := range other {
		a[name] += amount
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
