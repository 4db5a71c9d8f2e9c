// Package order has the comparisons that package cmp lacks.
package order

// FalseFirst compares two booleans, for sorting.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
