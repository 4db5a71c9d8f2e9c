// Package snapshot saves a cluster, and what its cloud says, to files that can be diagnosed with no connection.
package snapshot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/remediate"
)

// Save saves what gather.LoadFiles reads: every kind from the cluster, and from the cloud what a diagnosis and headroom ask of it.
func Save(ctx context.Context, cluster *remediate.Cluster, policy *remediate.Policy, dir string) (saved.Summary, error) {
	summary, err := saved.Write(ctx, dir, cluster.Live.Now(), rules.Detectors.Reads(), cluster.Kube.List)
	if err != nil {
		return summary, err
	}
	if err := saveCloud(ctx, cluster.Live, policy, dir); err != nil {
		return summary, fmt.Errorf("the cluster is saved in %s, but not what its cloud says: %w", dir, err)
	}
	return summary, nil
}

func saveCloud(ctx context.Context, from gather.Gatherer, policy *remediate.Policy, dir string) error {
	var documents gather.Documents
	from.Cloud = documents.Recording(from.Cloud)
	if _, err := remediate.Examine(ctx, from, diagnose.Scope{}, policy); err != nil {
		return err
	}
	if _, err := from.Headroom(ctx); err != nil {
		return err
	}
	files, err := documents.Files()
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.JSON, 0o600); err != nil {
			return err
		}
	}
	return nil
}
