// Package node has a real kubelet fail to run pods, checks each diagnosis, and follows its advice.
// Run it with `make test-node`. With -record it also saves each state as a scenario.
package node
