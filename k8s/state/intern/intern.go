// Package intern lets records share their equal strings and maps. Nothing that it returns may be changed.
//
// Each kind is listed on its own, so the tables belong to the process. They have a fixed size: a value takes the place of any other
// with the same hash, which costs at most another copy. The standard unique package takes no maps, and forgets a string whose handle is dropped.
package intern

import (
	"hash/maphash"
	"maps"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
)

// slots, longestString and largestMap limit what the tables hold on to once the records are gone.
const slots, longestString, largestMap = 1 << 14, 1024, 64

type table[T any] [slots]atomic.Pointer[T]

var (
	seed = maphash.MakeSeed()

	knownStrings   table[string]
	knownLabels    table[map[string]string]
	knownResources table[corev1.ResourceList]
	knownAmounts   table[map[corev1.ResourceName]int64]
)

// String returns an equal string, which others may have too.
func String[S ~string](s S) S {
	if s == "" || len(s) > longestString {
		return s
	}
	slot := &knownStrings[maphash.String(seed, string(s))%slots]
	if held := slot.Load(); held != nil && *held == string(s) {
		return S(*held)
	}
	slot.Store(new(string(s)))
	return s
}

// Strings interns each in place.
func Strings[S ~string](all ...*S) {
	for _, s := range all {
		*s = String(*s)
	}
}

// Labels is for labels, annotations and selectors.
func Labels(labels map[string]string) map[string]string {
	return shareMap(&knownLabels, labels, String)
}

// Resources shares only lists whose quantities are also written alike.
func Resources(list corev1.ResourceList) corev1.ResourceList {
	return shareMap(&knownResources, list, same)
}

// Amounts is for resources as plain numbers.
func Amounts(amounts map[corev1.ResourceName]int64) map[corev1.ResourceName]int64 {
	return shareMap(&knownAmounts, amounts, same)
}

func same[V any](value V) V { return value }

// shareMap puts a copy in the table, so that a later change to the original reaches no other record.
func shareMap[M ~map[K]V, K ~string, V comparable](known *table[M], original M, shareValue func(V) V) M {
	if len(original) == 0 || len(original) > largestMap {
		return original
	}
	// A sum does not depend on the order. The product ties each value to its key.
	var hash uint64
	for key, value := range original {
		hash += (maphash.String(seed, string(key)) | 1) * maphash.Comparable(seed, value)
	}
	slot := &known[hash%slots]
	if held := slot.Load(); held != nil && maps.Equal(*held, original) {
		return *held
	}
	shared := make(M, len(original))
	for key, value := range original {
		shared[String(key)] = shareValue(value)
	}
	slot.Store(&shared)
	return shared
}
