// Package podsecurity compares admission-denied with a real API server's Pod Security admission, on seeded random pods.
package podsecurity
