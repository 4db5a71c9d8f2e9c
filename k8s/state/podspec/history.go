package podspec

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// FormerRevision returns the number that a ReplicaSet had before its Deployment last went back to it, or 0.
func FormerRevision(set *appsv1.ReplicaSet) int64 {
	history := set.Annotations[wellknown.RevisionHistoryAnnotation]
	if history == "" {
		return 0
	}
	number, _ := strconv.ParseInt(history[strings.LastIndex(history, ",")+1:], 10, 64) // What is no number counts as none.
	return number
}

// MaxUnavailable returns how many of its pods a Deployment may stop before their replacements are ready, as its controller rounds it.
func MaxUnavailable(d *appsv1.Deployment) int32 {
	replicas := ptr.Deref(d.Spec.Replicas, 1)
	if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return replicas
	}
	scaled := func(limit *intstr.IntOrString, roundUp bool) int32 {
		count, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(limit, intstr.FromString("25%")), int(replicas), roundUp)
		return int32(count) // The API server accepts nothing that fails here.
	}
	rolling := ptr.Deref(d.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	unavailable := scaled(rolling.MaxUnavailable, false)
	if unavailable == 0 && scaled(rolling.MaxSurge, true) == 0 {
		unavailable = 1
	}
	return min(unavailable, replicas)
}
