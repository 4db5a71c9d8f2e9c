package command

import (
	"context"
	"slices"
	"sync"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/k8s/state"
)

// lookupResult is all that the caller may know about a question. What they may not see leaves no trace in it.
type lookupResult struct {
	diagnoses []clusterDiagnosis
	// ambiguous holds the objects that the name could mean, if there are several.
	ambiguous []grammar.Question
	// missing is set if the name means nothing. It then holds the unavailable clusters too.
	missing     *notFound
	unavailable []unavailableCluster
}

// notFound is a name that matched nothing.
type notFound struct {
	// suggestions are the visible objects with the closest name.
	suggestions []grammar.Question
	// unavailable holds the clusters that could not be searched in full.
	unavailable []unavailableCluster
}

type unavailableCluster struct{ name, reason string }

// diagnose finds what the question names, in every cluster that it could be in, and diagnoses that.
func (h *Handler) diagnose(ctx context.Context, visibility notify.Visibility, q grammar.Question) (lookupResult, error) {
	clusters, err := h.clustersFor(visibility, q)
	if err != nil {
		return lookupResult{}, err
	}
	inspectors, unavailable := h.inspectAll(ctx, visibility, clusters)
	matches := inEach(inspectors, func(in *inspector) []grammar.Question { return in.find(ctx, q) })
	switch {
	case len(matches) == 0 && len(inspectors) > 0:
		if named := inEach(inspectors, func(in *inspector) []clusterDiagnosis { return in.findingsNamed(ctx, q) }); len(named) > 0 {
			return lookupResult{diagnoses: named, unavailable: unavailable}, nil
		}
		for _, in := range inspectors {
			for _, gap := range in.unreadableKinds() {
				unavailable = append(unavailable, unavailableCluster{in.cluster.Name(), gap.String()})
			}
		}
		return lookupResult{missing: &notFound{suggest(inspectors, q.Target()), unavailable}}, nil
	case len(matches) > 1 && q.Name != "":
		return lookupResult{ambiguous: matches, unavailable: unavailable}, nil
	}
	diagnoses := inEach(inspectors, func(in *inspector) []clusterDiagnosis {
		if i := slices.IndexFunc(matches, func(exact grammar.Question) bool { return exact.Cluster == in.cluster.Name() }); i >= 0 {
			return []clusterDiagnosis{in.diagnose(ctx, matches[i])}
		}
		return nil
	})
	return lookupResult{diagnoses: diagnoses, unavailable: unavailable}, nil
}

// inspectAll snapshots each cluster, and says which it could not.
func (h *Handler) inspectAll(ctx context.Context, visibility notify.Visibility, clusters []Cluster) ([]*inspector, []unavailableCluster) {
	waitForAnySync(ctx, clusters)
	var inspectors []*inspector
	var unavailable []unavailableCluster
	for _, cluster := range clusters {
		in, err := h.inspect(ctx, visibility, cluster)
		if err != nil {
			unavailable = append(unavailable, unavailableCluster{cluster.Name(), err.Error() + "."})
			continue
		}
		if len(clusters) == 1 {
			in.cloudTimeout = longCloudTimeout
		}
		inspectors = append(inspectors, in)
	}
	return inspectors, unavailable
}

// inEach asks the clusters in parallel, and joins their results in order.
func inEach[T any](inspectors []*inspector, ask func(*inspector) []T) []T {
	results := make([][]T, len(inspectors))
	var asking sync.WaitGroup
	for i, in := range inspectors {
		asking.Go(func() { results[i] = ask(in) })
	}
	asking.Wait()
	return slices.Concat(results...)
}

// suggest prefers objects with the very name, in another namespace or of another kind, to those with a similar one.
func suggest(inspectors []*inspector, wanted state.Ref) []grammar.Question {
	if elsewhere := ownedInEach(inspectors, state.Ref{Name: wanted.Name}); len(elsewhere) > 0 {
		return elsewhere
	}
	return nearestTo(inspectors, wanted)
}

func ownedInEach(inspectors []*inspector, pattern state.Ref) []grammar.Question {
	return inEach(inspectors, func(in *inspector) []grammar.Question { return in.questions(in.owned(pattern)) })
}

// nearestTo returns the caller's objects, of the wanted kind and namespace, whose name is closest to the wanted one.
func nearestTo(inspectors []*inspector, wanted state.Ref) []grammar.Question {
	names := inEach(inspectors, func(in *inspector) (names []string) {
		for _, ref := range in.owned(state.Ref{Kind: wanted.Kind, Namespace: wanted.Namespace}) {
			names = append(names, ref.Name)
		}
		return names
	})
	if wanted.Name = typo.NearestOfMany(wanted.Name, names); wanted.Name == "" {
		return nil
	}
	return ownedInEach(inspectors, wanted)
}
