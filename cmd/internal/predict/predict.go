// Package predict runs a check on a cluster's facts, for the command line and the MCP server alike.
package predict

import (
	"context"
	"io"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/deploy"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/saved"
)

// Manifests says where a release is.
type Manifests struct {
	// Paths are files and folders. The path "-" stands for Stdin.
	Paths []string
	Stdin io.Reader
	// Namespace is for the objects that name none.
	Namespace string
	// CreateNamespace takes Namespace to be created if it is missing.
	CreateNamespace bool
}

// Deploy says whether the manifests would get stuck. It only reads.
func Deploy(ctx context.Context, from gather.Gatherer, manifests Manifests) (*check.Report, error) {
	set, err := saved.ReadManifests(manifests.Paths, manifests.Stdin)
	if err != nil {
		return nil, err
	}
	r, err := release.New(set, manifests.Namespace)
	if err != nil {
		return nil, err
	}
	if manifests.CreateNamespace {
		r.CreateNamespace(manifests.Namespace)
	}
	from.Prefetch = deploy.Prefetch
	var report *check.Report
	if err := from.WithEveryPod().Run(ctx, r.Scope(), func(facts *diagnose.Facts) { report = deploy.Check(facts, r) }); err != nil {
		return nil, err
	}
	return report, nil
}
