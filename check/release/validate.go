package release

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

// validate refuses what the API server would, where a verdict on it would mean nothing. It is no full validation.
func validate(object unapplied.Object) error {
	if object.GetName() == "" {
		return fmt.Errorf("a %s has no metadata.name", object.Ref().Kind)
	}
	// Only the kinds for devices are still served as betas.
	given := object.GetObjectKind().GroupVersionKind()
	if kind := object.Kind; kind != nil && !kind.Optional() && strings.Contains(given.Version, "beta") {
		return fmt.Errorf("the API server no longer serves %s as %s; use %s", given.Kind, given.GroupVersion(), kind.GroupVersion)
	}
	err := validateCounts(object.Object)
	if template := templateOf(object.Object); template != nil && err == nil {
		err = validatePods(object.Object, template)
	}
	if err != nil {
		return fmt.Errorf("the API server would refuse %s: %w", object.Ref(), err)
	}
	return nil
}

func validatePods(object state.Object, template *corev1.PodTemplateSpec) error {
	if len(template.Spec.Containers) == 0 {
		return errors.New("it has no containers; if it is a patch, check the output of kustomize build")
	}
	for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		if container.Image == "" {
			return fmt.Errorf("container %s has no image", container.Name)
		}
		for _, name := range slices.Sorted(maps.Keys(container.Resources.Requests)) {
			request := container.Resources.Requests[name]
			if limit, limited := container.Resources.Limits[name]; limited && request.Cmp(limit) > 0 {
				return fmt.Errorf("container %s requests more %s than its limit", container.Name, name)
			}
			if request.Sign() < 0 {
				return fmt.Errorf("container %s has a negative request for %s", container.Name, name)
			}
		}
	}
	selector, required := selectorOf(object)
	if !required {
		return nil
	}
	if parsed, err := metav1.LabelSelectorAsSelector(selector); err != nil || parsed.Empty() || !parsed.Matches(labels.Set(template.Labels)) {
		return errors.New("its selector does not match the labels of its template")
	}
	return nil
}

func selectorOf(object state.Object) (selector *metav1.LabelSelector, required bool) {
	switch object := object.(type) {
	case *appsv1.Deployment:
		return object.Spec.Selector, true
	case *appsv1.ReplicaSet:
		return object.Spec.Selector, true
	case *appsv1.StatefulSet:
		return object.Spec.Selector, true
	case *appsv1.DaemonSet:
		return object.Spec.Selector, true
	}
	return nil, false
}

func validateCounts(object state.Object) error {
	if replicas := replicasOf(object); replicas != nil && ptr.Deref(*replicas, 0) < 0 {
		return errors.New("its replicas are negative")
	}
	switch object := object.(type) {
	case *appsv1.Deployment:
		if rolling := object.Spec.Strategy.RollingUpdate; rolling != nil {
			return validateRolling(rolling.MaxSurge, rolling.MaxUnavailable)
		}
	case *appsv1.DaemonSet:
		if rolling := object.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
			return validateRolling(rolling.MaxSurge, rolling.MaxUnavailable)
		}
	case *policyv1.PodDisruptionBudget:
		if object.Spec.MinAvailable != nil && object.Spec.MaxUnavailable != nil {
			return errors.New("it has both minAvailable and maxUnavailable")
		}
		setting := cmp.Or(object.Spec.MinAvailable, object.Spec.MaxUnavailable, &intstr.IntOrString{})
		if count, err := intstr.GetScaledValueFromIntOrPercent(setting, 1, true); err != nil || count < 0 {
			return errors.New("minAvailable or maxUnavailable must be a count without quotes, or a percentage")
		}
	}
	return nil
}

func validateRolling(maxSurge, maxUnavailable *intstr.IntOrString) error {
	const whole = 100
	surge, surgeErr := intstr.GetScaledValueFromIntOrPercent(maxSurge, whole, true)
	unavailable, unavailableErr := intstr.GetScaledValueFromIntOrPercent(maxUnavailable, whole, true)
	if surgeErr != nil || unavailableErr != nil || surge < 0 || unavailable < 0 || surge+unavailable == 0 {
		return errors.New("maxSurge and maxUnavailable must each be a count or a percentage, not both 0, and only for a RollingUpdate")
	}
	return nil
}

// replicasOf returns the object's field, or nil for a kind that has none.
func replicasOf(object state.Object) **int32 {
	switch object := object.(type) {
	case *appsv1.Deployment:
		return &object.Spec.Replicas
	case *appsv1.ReplicaSet:
		return &object.Spec.Replicas
	case *appsv1.StatefulSet:
		return &object.Spec.Replicas
	}
	return nil
}
