// Package evictions compares drain-blocked with the real eviction API and disruption controller, on seeded random cases.
package evictions
