// Package drains predicts random drains, and then carries them out against the real eviction API, controllers and scheduler.
package drains
