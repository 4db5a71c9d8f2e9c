package diagnose

import (
	"slices"

	"github.com/unstick-bot/unstick/k8s/state"
)

// RatedFor returns a copy of the finding whose impact and severity are those of some of its workloads. Its words stay as they are.
func (f *Finding) RatedFor(wanted func(workload state.Ref) bool) Finding {
	rated := *f
	rated.Impact = f.Impact.narrowed(func(workloads []state.Ref) []state.Ref {
		return slices.DeleteFunc(slices.Clone(workloads), func(workload state.Ref) bool { return !wanted(workload) })
	})
	rated.rate()
	return rated
}
