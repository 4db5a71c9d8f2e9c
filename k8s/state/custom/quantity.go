// Package custom holds the parts of other projects' custom resources that rules read, as plain structs.
package custom

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// Quantity is a size in a custom kind, which the API server stores without parsing it.
type Quantity struct{ resource.Quantity }

// UnmarshalJSON is bound.DecodeQuantity.
func (q *Quantity) UnmarshalJSON(text []byte) error { return bound.DecodeQuantity(text, &q.Quantity) }

// Value is at most bound.MaxAmount. The embedded one would overflow.
func (q *Quantity) Value() int64 {
	if q.AsApproximateFloat64() >= bound.MaxAmount {
		return bound.MaxAmount
	}
	return q.Quantity.Value()
}

// Quantities is a resource list of a custom kind.
type Quantities corev1.ResourceList

// UnmarshalJSON is bound.DecodeQuantity for each.
func (q *Quantities) UnmarshalJSON(text []byte) error {
	var unparsed map[corev1.ResourceName]json.RawMessage
	if err := json.Unmarshal(text, &unparsed); err != nil || unparsed == nil {
		return err
	}
	*q = make(Quantities, len(unparsed))
	for name, text := range unparsed {
		var quantity resource.Quantity
		if err := bound.DecodeQuantity(text, &quantity); err != nil {
			return fmt.Errorf("the amount of %q: %w", name, err)
		}
		(*q)[name] = quantity
	}
	return nil
}
