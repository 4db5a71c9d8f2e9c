// Package karpenter checks Unstick against the real Karpenter controller for AWS. It is a module of its own, so that
// Unstick does not depend on Karpenter. Run it with "make agree-karpenter"; docs/contributing/agreement.md gives the method.
package karpenter
