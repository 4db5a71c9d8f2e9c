package pullrequest

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/unstick-bot/unstick/githost"
)

// FollowsMarks reports whether any repository is reached through Argo CD or Flux, whose objects must then be readable.
func (s *Settings) FollowsMarks() bool {
	return slices.ContainsFunc(s.Repositories, func(listed Repository) bool { return len(listed.Paths) > 0 })
}

// Check makes each kind of read that a pull request needs in a listed repository, and looks for what its mappings name. It writes nothing.
func (o *Opener) Check(ctx context.Context, repository string) error {
	listed, err := o.named(repository)
	if err != nil {
		return err
	}
	snapshots := map[string]*githost.Snapshot{}
	snapshotOf := func(branch string) (*githost.Snapshot, error) {
		if known := snapshots[branch]; known != nil {
			return known, nil
		}
		_, head, err := listed.head(ctx, branch)
		if err == nil {
			snapshots[branch], err = githost.NewSnapshot(ctx, listed.host, head)
		}
		return snapshots[branch], err
	}
	if _, err := snapshotOf(""); err != nil {
		return err
	}
	if _, err := listed.find(ctx, "doctor"); err != nil {
		return err
	}
	for i, mapping := range o.settings.Mappings {
		if mapping.Repository != repository {
			continue
		}
		snapshot, err := snapshotOf(mapping.Branch)
		if err != nil {
			return fmt.Errorf("pullRequests.mappings[%d].branch: %w", i, err)
		}
		names := []string{mapping.Path}
		if mapping.Helm != nil {
			names = append([]string{mapping.Helm.Chart}, mapping.Helm.ValuesFiles...)
		}
		for _, name := range names {
			if _, err := snapshot.Entry(path.Clean(name)); err != nil {
				return fmt.Errorf("pullRequests.mappings[%d] names %s, which is not in the repository; correct it", i, name)
			}
		}
	}
	return nil
}
