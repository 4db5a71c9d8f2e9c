// Package lazy remembers answers from the first time that they are asked for. Nothing in it is safe for concurrent use.
package lazy

// Map holds an answer for each key that was asked about. The zero value is ready for use.
type Map[K comparable, V any] map[K]V

// Shared returns a Map that has the same answers as m, now and later.
func (m *Map[K, V]) Shared() Map[K, V] {
	if *m == nil {
		*m = Map[K, V]{}
	}
	return *m
}

// Get calls find the first time for each key.
func (m *Map[K, V]) Get(key K, find func(K) V) V {
	value, known := (*m)[key]
	if !known {
		value = find(key)
		m.Shared()[key] = value
	}
	return value
}
