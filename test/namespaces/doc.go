// Package namespaces tests that reading only one namespace's part of a cluster changes no diagnosis.
package namespaces
