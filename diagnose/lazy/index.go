package lazy

import "github.com/unstick-bot/unstick/k8s/state"

// Index groups a table by one property. A group is sorted when it is first asked for.
type Index[P comparable, R any] struct {
	table  state.Table[R]
	names  map[P][]state.Key
	sorted Map[P, []R]
}

// NewIndex goes through the table once.
func NewIndex[P comparable, R any](table state.Table[R], property func(R) P) *Index[P, R] {
	index := &Index[P, R]{table: table, names: map[P][]state.Key{}}
	for name, record := range table {
		value := property(record)
		index.names[value] = append(index.names[value], name)
	}
	return index
}

// Get returns the records whose property has the value, by namespace and name.
func (i *Index[P, R]) Get(value P) []R {
	return i.sorted.Get(value, func(P) []R {
		group := state.Table[R]{}
		for _, name := range i.names[value] {
			group[name] = i.table[name]
		}
		return group.Sorted()
	})
}
