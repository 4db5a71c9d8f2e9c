// Package podfixes tests delete-pod, delete-job and cordon-node on the guarded path, against a stand-in that counts every write.
// The tests with real controllers are in test/e2e.
package podfixes
