package message

// MetricFault is why a HorizontalPodAutoscaler says that it has no metric or no target.
type MetricFault string

// The faults.
const (
	MetricOther MetricFault = "other"
	// MetricsAPIMissing means that the cluster does not serve the metrics API at all.
	MetricsAPIMissing MetricFault = "api-missing"
	// MetricsAPIFailing means that the API is registered and does not answer.
	MetricsAPIFailing MetricFault = "api-failing"
	MetricUnknown     MetricFault = "metric-unknown"
	MetricDenied      MetricFault = "denied"
	NoSamples         MetricFault = "no-samples"
	RequestMissing    MetricFault = "request-missing"
	ContainerMissing  MetricFault = "container-missing"
	TargetMissing     MetricFault = "target-missing"
	// TargetKindUnknown means that the target's apiVersion and kind name nothing that the cluster serves.
	TargetKindUnknown MetricFault = "target-kind-unknown"
)

var (
	metricFaults = []wording[MetricFault]{
		means(RequestMissing, `missing (?:pod-level )?request for`),
		means(ContainerMissing, `container \S+ not (?:present|found) in`),
		means(MetricUnknown, `could not find the (?:metric|descriptor)`),
		means(MetricsAPIMissing, `could not find the requested resource|no custom metrics API|no known available metric versions`),
		means(MetricsAPIFailing, `currently unable to handle the request|service unavailable|unable to return a response in the time`),
		means(MetricDenied, `is forbidden|Unauthorized|Error 403`),
		means(NoSamples, `no metrics returned|did not receive metrics|no pods returned by selector`),
		means(TargetKindUnknown, `no matches for kind|invalid API version`),
		means(TargetMissing, `"[^"]*" not found`),
	}
	missingRequest = compile(`missing request for ([a-z]{1,20})(?: (?:in|on) container ([a-z0-9-]{1,63}))?`)
)

// ParseMetricFault classifies the message of an autoscaler's condition.
func ParseMetricFault(text string) MetricFault { return firstMeaning(text, metricFaults, MetricOther) }

// MissingRequest returns the resource and the container that an autoscaler says has no request. Either may be "".
func MissingRequest(text string) (resource, container string) {
	if match := missingRequest.FindStringSubmatch(text); match != nil {
		return match[1], match[2]
	}
	return "", ""
}
