package scrub

import (
	"encoding/json"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
)

// hpaConditionsAnnotation holds the conditions of an autoscaler that was saved as autoscaling/v1, which has no field for them.
const hpaConditionsAnnotation = "autoscaling.alpha.kubernetes.io/conditions"

// HPA keeps the target, the bounds, the names of the metrics and the conditions. The metrics' values and selectors are dropped.
func HPA(hpa *autoscalingv2.HorizontalPodAutoscaler) *autoscalingv2.HorizontalPodAutoscaler {
	spec, status := &hpa.Spec, &hpa.Status
	conditions := status.Conditions
	if len(conditions) == 0 {
		var saved []autoscalingv2.HorizontalPodAutoscalerCondition
		if json.Unmarshal([]byte(hpa.Annotations[hpaConditionsAnnotation]), &saved) == nil {
			conditions = saved
		}
	}
	return &autoscalingv2.HorizontalPodAutoscaler{
		ObjectMeta: FixableMeta(&hpa.ObjectMeta),
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: spec.ScaleTargetRef, MinReplicas: spec.MinReplicas, MaxReplicas: spec.MaxReplicas,
			Metrics: each(spec.Metrics, metricSpec),
		},
		Status: autoscalingv2.HorizontalPodAutoscalerStatus{
			CurrentReplicas: status.CurrentReplicas, DesiredReplicas: status.DesiredReplicas, LastScaleTime: status.LastScaleTime,
			// A metric that could not be read has an entry with no type.
			CurrentMetrics: each(status.CurrentMetrics, func(metric *autoscalingv2.MetricStatus) autoscalingv2.MetricStatus {
				return autoscalingv2.MetricStatus{Type: metric.Type}
			}),
			Conditions: conditionMessages(conditions, func(c *autoscalingv2.HorizontalPodAutoscalerCondition) *string { return &c.Message }),
		},
	}
}

func metricSpec(metric *autoscalingv2.MetricSpec) autoscalingv2.MetricSpec {
	scrubbed := autoscalingv2.MetricSpec{Type: metric.Type}
	if m := metric.Resource; m != nil {
		scrubbed.Resource = &autoscalingv2.ResourceMetricSource{Name: m.Name, Target: metricTarget(m.Target)}
	}
	if m := metric.ContainerResource; m != nil {
		scrubbed.ContainerResource = &autoscalingv2.ContainerResourceMetricSource{Name: m.Name, Container: m.Container, Target: metricTarget(m.Target)}
	}
	if m := metric.Pods; m != nil {
		scrubbed.Pods = &autoscalingv2.PodsMetricSource{Metric: autoscalingv2.MetricIdentifier{Name: m.Metric.Name}}
	}
	if m := metric.Object; m != nil {
		scrubbed.Object = &autoscalingv2.ObjectMetricSource{Metric: autoscalingv2.MetricIdentifier{Name: m.Metric.Name}}
	}
	if m := metric.External; m != nil {
		scrubbed.External = &autoscalingv2.ExternalMetricSource{Metric: autoscalingv2.MetricIdentifier{Name: m.Metric.Name}}
	}
	return scrubbed
}

func metricTarget(target autoscalingv2.MetricTarget) autoscalingv2.MetricTarget {
	return autoscalingv2.MetricTarget{Type: target.Type, AverageUtilization: target.AverageUtilization}
}
