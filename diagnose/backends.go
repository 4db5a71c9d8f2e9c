package diagnose

import "github.com/unstick-bot/unstick/k8s/state"

// BackendsOf returns a Service's endpoints. They are not known where slices cannot be read, or where none of the Service's was saved.
func (f *Facts) BackendsOf(service state.Ref) (backends state.Backends, known bool) {
	type key struct{}
	own := Memo(f.Actual(), key{}, func() map[state.Key]state.Table[*state.EndpointSlice] {
		byService := map[state.Key]state.Table[*state.EndpointSlice]{}
		for name, slice := range f.Cluster.EndpointSlices {
			owner := state.Key{Namespace: name.Namespace, Name: slice.Service}
			if byService[owner] == nil {
				byService[owner] = state.Table[*state.EndpointSlice]{}
			}
			byService[owner][name] = slice
		}
		return byService
	})[state.Key{Namespace: service.Namespace, Name: service.Name}]
	readByName := len(own) > 0 && f.Cluster.Coverage(state.EndpointSlices).Completeness == state.SuspectsOnly
	if !readByName && !f.HasIn(service.Namespace, state.EndpointSlices) {
		return backends, false
	}
	return state.BackendsOf(service.Name, own.Sorted()), len(own) > 0 || f.HasAllIn(service.Namespace, state.EndpointSlices)
}
