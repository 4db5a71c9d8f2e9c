package action

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// KubeSettleTime covers a write whose reply was lost and that the API server is still working on.
const KubeSettleTime = 10 * time.Second

// Live is a target as it was just read.
type Live struct {
	// Values has one entry for each change of the plan.
	Values []string
	// Version is what makes a write conditional: a resource version or an etag.
	Version string
	// SetByOthers is set by a Temporary action where someone else has written one of the fields since Unstick did, whatever the value.
	SetByOthers bool
	// Replacement is what a Replacer would create.
	Replacement string
}

// LiveAt reads each of the plan's fields with value, from a target of that version.
func LiveAt(version string, plan v1alpha1.Plan, value func(field string) string) Live {
	target := Live{Version: version}
	for _, change := range plan.Changes {
		target.Values = append(target.Values, value(change.Field))
	}
	return target
}

// IsBefore reports whether every field has the value that the plan starts from.
func (l Live) IsBefore(plan v1alpha1.Plan) bool {
	return slices.EqualFunc(l.Values, plan.Changes, func(value string, change v1alpha1.Change) bool { return value == change.Before })
}

// IsAfter reports whether every field has the value that the plan sets.
func (l Live) IsAfter(plan v1alpha1.Plan) bool { return l.IsBefore(plan.Reversed()) }

// ReadObject reads the fields of a plan whose target is an object that get fetches by name.
func ReadObject[O metav1.Object](
	ctx context.Context, plan v1alpha1.Plan, get func(context.Context, string) (O, error), value func(object O, field string) string,
) (Live, error) {
	object, err := get(ctx, plan.Target.Name)
	if replaced := err == nil && string(object.GetUID()) != plan.TargetID; replaced || k8s.IsNotFound(err) {
		return Live{}, ErrTargetGone
	}
	if err != nil {
		return Live{}, err
	}
	return LiveAt(object.GetResourceVersion(), plan, func(field string) string { return value(object, field) }), nil
}
