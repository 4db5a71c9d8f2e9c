// Package deploys compares what unstick check predicts for a release with what the real controllers and scheduler make of it.
package deploys
