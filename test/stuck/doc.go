// Package stuck has real controllers get things stuck, checks each diagnosis, runs its advice, and sees the problem go.
// Run it with `make test-advice`. With -record it also saves each state as a scenario.
package stuck
