package aws

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// vCPUClasses are the classes of the usage metric, by the code of their quota.
var vCPUClasses = map[string]string{
	"L-1216C47A": "Standard/OnDemand", "L-34B43A08": "Standard/Spot", "L-DB2E81BA": "G/OnDemand", "L-3819A6DF": "G/Spot",
	"L-417A185B": "P/OnDemand", "L-7212CCBC": "P/Spot",
}

type usageMetric struct {
	MetricNamespace, MetricName, MetricStatisticRecommendation string
	MetricDimensions                                           map[string]string
}

// usageMetric is nil for a quota whose use AWS does not publish.
func (q *quota) usageMetric() *usageMetric {
	class, published := vCPUClasses[q.Code]
	if !published {
		return nil
	}
	dimensions := map[string]string{"Class": class, "Resource": "vCPU", "Service": "EC2", "Type": "Resource"}
	return &usageMetric{"AWS/Usage", "ResourceCount", "Maximum", dimensions}
}

// vCPUQuotaOf returns the seeded quota that an instance counts against, or nil.
func (s *Server) vCPUQuotaOf(instanceType string, spot bool) *quota {
	class := cmp.Or(map[byte]string{'g': "G", 'p': "P"}[instanceType[0]], "Standard") + map[bool]string{false: "/OnDemand", true: "/Spot"}[spot]
	return find(s.quotas, func(q *quota) bool { return vCPUClasses[q.Code] == class })
}

func (s *Server) vCPUsOf(instanceType string) int {
	return s.instanceTypes[slices.IndexFunc(s.instanceTypes, func(t InstanceType) bool { return t.Name == instanceType })].VCPUs
}

// usageOf adds what CreateFleet has launched to the seeded use.
func (s *Server) usageOf(q *quota) int {
	used := q.Used
	for _, instance := range s.launched {
		if s.vCPUQuotaOf(instance.Type, instance.Lifecycle == "spot") == q {
			used += s.vCPUsOf(instance.Type)
		}
	}
	return used
}

// getMetricData answers one query. As in CloudWatch, a metric that does not match in every dimension has no values,
// and neither has a quota that nothing uses.
func (s *Server) getMetricData(r *request) (reply, *apiError) {
	const query = "MetricDataQueries.1."
	dimensions := map[string]string{}
	for _, item := range r.items(query+"MetricStat.Metric.Dimensions", "Name") {
		dimensions[r.params[item+"Name"]] = r.params[item+"Value"]
	}
	if r.params["MetricDataQueries.2.Id"] != "" || r.params["StartTime"] >= r.params["EndTime"] {
		s.fault("%s: only one query, over some time, is known", r.action)
		return nil, r.invalid("The parameter StartTime must be less than parameter EndTime.")
	}
	type result struct {
		ID         string `cbor:"Id"`
		StatusCode string
		Values     []float64
	}
	found := result{ID: r.params[query+"Id"], StatusCode: "Complete", Values: []float64{}}
	for _, q := range s.quotas {
		metric, asked := q.usageMetric(), query+"MetricStat.Metric."
		matches := metric != nil && maps.Equal(metric.MetricDimensions, dimensions) &&
			metric.MetricNamespace == r.params[asked+"Namespace"] && metric.MetricName == r.params[asked+"MetricName"]
		if used := s.usageOf(q); matches && used > 0 {
			// The older value finds out a client that takes the wrong end.
			found.Values = []float64{float64(used), 0}
		}
	}
	if r.params["ScanBy"] == "TimestampAscending" {
		slices.Reverse(found.Values)
	}
	return struct{ MetricDataResults []result }{[]result{found}}, nil
}

// parseCBOR reads a call in Smithy's RPC v2, which CloudWatch speaks.
func (r *request) parseCBOR(from *http.Request) error {
	r.service, r.name = metricsService, strings.TrimPrefix(from.URL.Path, "/service/GraniteServiceVersion20100801/operation/")
	decoding, err := cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any]()}.DecMode()
	if err != nil {
		return err
	}
	var body any
	err = decoding.NewDecoder(from.Body).Decode(&body)
	r.flattenCBOR("", body)
	return err
}

func (r *request) flattenCBOR(name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			r.flattenCBOR(strings.TrimPrefix(name+"."+key, "."), field)
		}
	case []any:
		for i, item := range value {
			r.flattenCBOR(fmt.Sprintf("%s.%d", name, i+1), item)
		}
	case time.Time:
		r.params[name] = value.UTC().Format(time.RFC3339)
	default:
		r.params[name] = fmt.Sprint(value)
	}
}

func writeCBOR(w http.ResponseWriter, status int, body reply) {
	w.Header().Set("Content-Type", "application/cbor")
	w.Header().Set("Smithy-Protocol", "rpc-v2-cbor")
	w.WriteHeader(status)
	_ = cbor.NewEncoder(w).Encode(body) // It fails only when the caller has gone.
}
