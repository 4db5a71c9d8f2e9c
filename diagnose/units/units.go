// Package units formats amounts of CPU, memory and other resources for sentences.
package units

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// Figure gives a bare figure in the resource's usual unit: "4.2" cores, "12.9Gi".
func Figure(resource corev1.ResourceName, value int64) string {
	// What is left of an amount that was capped is no exact figure either.
	switch capped := value > bound.MaxAmount/2; {
	case capped && resource == corev1.ResourceCPU:
		return "over 1e15"
	case capped && InBytes(resource):
		return "over 1Ei"
	case capped:
		return "over 1e18"
	case resource == corev1.ResourceCPU:
		return strconv.FormatFloat(float64(value)/1000, 'f', -1, 64)
	case InBytes(resource):
		return Bytes(value)
	}
	return strconv.FormatInt(value, 10)
}

// Amount adds the resource's name: "4.2 CPU", "12.9Gi of memory", "1 pod slot".
func Amount(resource corev1.ResourceName, value int64) string {
	switch {
	case resource == corev1.ResourceCPU:
		return Figure(resource, value) + " CPU"
	case resource == corev1.ResourcePods:
		return text.Count(int(value), "pod slot")
	case InBytes(resource):
		return Figure(resource, value) + " of " + string(resource)
	}
	return Figure(resource, value) + " " + string(resource)
}

// Of names the unit of a resource's figures in state.Amounts.
func Of(resource corev1.ResourceName) string {
	switch {
	case resource == corev1.ResourceCPU:
		return "millicores"
	case InBytes(resource):
		return "bytes"
	}
	return "count"
}

// InBytes reports whether the resource is measured in bytes.
func InBytes(resource corev1.ResourceName) bool {
	return resource == corev1.ResourceMemory || resource == corev1.ResourceEphemeralStorage || resource == corev1.ResourceStorage ||
		strings.HasPrefix(string(resource), corev1.ResourceHugePagesPrefix)
}

// Bytes keeps a size that was written in whole Mi, and rounds others down to a tenth.
func Bytes(bytes int64) string {
	const ki, mi, gi = 1 << 10, 1 << 20, 1 << 30
	tenths := func(unit int64, suffix string) string {
		return strconv.FormatFloat(float64(bytes/unit*10+bytes%unit*10/unit)/10, 'f', -1, 64) + suffix
	}
	switch {
	case bytes >= gi && (bytes%(gi/2) == 0 || bytes%mi != 0 || bytes >= 10*gi):
		return tenths(gi, "Gi")
	case bytes >= mi:
		return tenths(mi, "Mi")
	case bytes >= ki:
		return tenths(ki, "Ki")
	}
	return strconv.FormatInt(bytes, 10)
}

// CeilDiv divides, and rounds up.
func CeilDiv(amount, unit int64) int64 { return (amount + unit - 1) / unit }
