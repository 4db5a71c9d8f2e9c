package diagnose

import "github.com/unstick-bot/unstick/k8s/state"

// BackendsOf returns a Service's endpoints. They are not known where slices cannot be read, or where none of the Service's was saved.
func (f *Facts) BackendsOf(service state.Ref) (backends state.Backends, known bool) {
	if !f.Has(state.EndpointSlices) {
		return backends, false
	}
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
	return state.BackendsOf(service.Name, own.Sorted()), len(own) > 0 || f.HasAll(state.EndpointSlices)
}
