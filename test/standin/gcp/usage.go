package gcp

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/cloud/state"
)

// SetSubnet adds or replaces a subnet.
func (s *Server) SetSubnet(subnet state.GCESubnet) {
	s.update(func() { s.subnets[subnet.ID] = subnet })
}

// SubnetID names a subnet in the stand-in's project. A cluster that is added without one gets "default".
func SubnetID(region, name string) state.GCESubnetID {
	return state.GCESubnetID{Project: Project, Region: region, Name: name}
}

// getSubnet lists a secondary range first, and gives no figures unless they are asked for.
func (s *Server) getSubnet(r request) (any, *apiError) {
	subnet, exists := s.subnets[SubnetID(r.PathValue("region"), r.PathValue("subnet"))]
	if !exists {
		return nil, notFound(r)
	}
	api := object{
		"kind": "compute#subnetwork", "name": subnet.ID.Name, "ipCidrRange": subnet.CIDR,
		"selfLink": projectLink + "/regions/" + subnet.ID.Region + "/subnetworks/" + subnet.ID.Name,
	}
	switch view := r.URL.Query().Get("views"); view {
	case "", "DEFAULT":
	case "WITH_UTILIZATION":
		api["utilizationDetails"] = object{"ipv4Utilizations": []object{
			{"rangeName": "pods", "totalAllocatedIp": "256", "totalFreeIp": "261888"},
			{"totalAllocatedIp": strconv.FormatInt(subnet.Used, 10), "totalFreeIp": strconv.FormatInt(subnet.Free, 10)},
		}}
	default:
		return nil, malformed("Invalid value for field 'views': %s", view)
	}
	return api, nil
}

var filterTerm = regexp.MustCompile(`^(project|metric\.type|(?:metric|resource)\.labels\.\w+)="([^"]*)"$`)

// usageSeries returns what a filter can select the quota's series by, and how old its newest point is.
func (q Quota) usageSeries() (selectors map[string]string, age time.Duration) {
	metric := strings.ToLower(q.Metric)
	selectors = map[string]string{"project": Project, "resource.labels.location": q.Key().Location()}
	if _, dimension, byFamily := strings.Cut(metric, "_per_"); byFamily && q.Family != "" {
		selectors["metric.type"], selectors["metric.labels."+dimension] = computeService+"/quota/"+metric+"/usage", q.Family
		return selectors, 3 * time.Minute
	}
	selectors["metric.type"] = "serviceruntime.googleapis.com/quota/allocation/usage"
	selectors["metric.labels.quota_metric"] = computeService + "/" + metric
	return selectors, 6 * time.Hour
}

// listTimeSeries has no series for a quota that nothing uses.
func (s *Server) listTimeSeries(r request) (any, *apiError) {
	query := r.URL.Query()
	start, startErr := time.Parse(time.RFC3339, query.Get("interval.startTime"))
	end, endErr := time.Parse(time.RFC3339, query.Get("interval.endTime"))
	if startErr != nil || endErr != nil || query.Get("view") != "FULL" {
		return nil, malformed("The request needs an interval and a view.")
	}
	wanted := map[string]string{}
	for term := range strings.SplitSeq(query.Get("filter"), " AND ") {
		match := filterTerm.FindStringSubmatch(term)
		if match == nil {
			return nil, malformed("The stand-in does not know the filter %q.", term)
		}
		wanted[match[1]] = match[2]
	}
	if wanted["metric.type"] == "" {
		return nil, malformed("The filter must name one metric type.")
	}
	series := []object{}
	for _, quota := range s.quotas {
		selectors, age := quota.usageSeries()
		selected := quota.Usage > 0 && age <= end.Sub(start)
		for name, value := range wanted {
			selected = selected && selectors[name] == value
		}
		if selected {
			series = append(series, object{"valueType": "INT64", "points": []object{pointAt(end.Add(-age), quota.Usage), pointAt(start, 0)}})
		}
	}
	series, next := page(r, series, "pageSize", 100_000)
	return object{"timeSeries": series, "nextPageToken": next}, nil
}

func pointAt(moment time.Time, value int64) object {
	return object{"interval": object{"endTime": moment.Format(time.RFC3339)}, "value": object{"int64Value": strconv.FormatInt(value, 10)}}
}
