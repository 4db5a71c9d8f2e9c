package aws

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"slices"
	"strings"
)

// reply is a body to encode in the service's protocol. It must share no memory that the Server changes.
type reply any

type operation struct {
	handle func(*Server, *request) (reply, *apiError)
	write  bool
	// required and optional name parameters. A list is named by the part before its first index.
	required, optional string
	// anyParams turns off the check for unexpected parameters.
	anyParams bool
}

// operations are the calls that the stand-in knows, by IAM action.
var operations = map[string]operation{
	"autoscaling:DescribeAutoScalingGroups": {
		handle: (*Server).describeGroups, optional: "AutoScalingGroupNames Filters MaxRecords NextToken",
	},
	"autoscaling:DescribeWarmPool": {
		handle: (*Server).describeWarmPool, required: "AutoScalingGroupName", optional: "MaxRecords NextToken",
	},
	"autoscaling:DescribeLifecycleHooks": {handle: (*Server).describeHooks, required: "AutoScalingGroupName"},
	"autoscaling:DescribeScalingActivities": {
		handle: (*Server).describeActivities, required: "AutoScalingGroupName", optional: "MaxRecords NextToken",
	},
	"autoscaling:CompleteLifecycleAction": {
		handle: (*Server).completeAction, write: true,
		required: "AutoScalingGroupName LifecycleHookName InstanceId LifecycleActionResult",
	},
	"autoscaling:RecordLifecycleActionHeartbeat": {
		handle: (*Server).recordHeartbeat, write: true, required: "AutoScalingGroupName LifecycleHookName InstanceId",
	},
	"autoscaling:UpdateAutoScalingGroup": {handle: (*Server).updateGroup, write: true, required: "AutoScalingGroupName MaxSize"},

	"ec2:DescribeInstanceTypes":          {handle: (*Server).describeInstanceTypes, optional: "MaxResults NextToken"},
	"ec2:DescribeInstanceTypeOfferings":  {handle: (*Server).describeOfferings, required: "LocationType", optional: "MaxResults NextToken"},
	"ec2:DescribeNetworkInterfaces":      {handle: (*Server).describeInterfaces, optional: "Filter MaxResults NextToken"},
	"ec2:DescribeVolumes":                {handle: (*Server).describeVolumes, optional: "Filter IncludeManagedResources MaxResults NextToken"},
	"ec2:DescribeSubnets":                {handle: (*Server).describeSubnets, optional: "Filter MaxResults NextToken"},
	"ec2:DescribeLaunchTemplateVersions": {handle: (*Server).describeTemplate, required: "LaunchTemplateId LaunchTemplateVersion.1"},

	"eks:DescribeCluster":   {handle: (*Server).describeCluster, required: "cluster"},
	"eks:DescribeNodegroup": {handle: (*Server).describeNodeGroup, required: "cluster nodegroupName"},
	"eks:DescribeUpdate":    {handle: (*Server).describeUpdate, required: "cluster nodegroupName updateId"},
	"eks:UpdateNodegroupConfig": {
		handle: (*Server).updateNodeGroup, write: true,
		required: "cluster nodegroupName scalingConfig.maxSize", optional: "clientRequestToken",
	},

	"servicequotas:GetServiceQuota":           {handle: (*Server).getQuota, required: "ServiceCode QuotaCode"},
	"servicequotas:GetAWSDefaultServiceQuota": {handle: (*Server).getDefaultQuota, required: "ServiceCode QuotaCode"},
	"servicequotas:ListRequestedServiceQuotaChangeHistoryByQuota": {
		handle: (*Server).listQuotaRequests, required: "ServiceCode QuotaCode", optional: "MaxResults NextToken",
	},
	"servicequotas:RequestServiceQuotaIncrease": {
		handle: (*Server).requestQuota, write: true, required: "ServiceCode QuotaCode DesiredValue",
	},

	"cloudwatch:GetMetricData": {
		handle: (*Server).getMetricData, optional: "MetricDataQueries ScanBy",
		required: "StartTime EndTime MetricDataQueries.1.Id MetricDataQueries.1.MetricStat.Period MetricDataQueries.1.MetricStat.Stat",
	},

	"iam:SimulatePrincipalPolicy": {
		handle: (*Server).simulate, required: "PolicySourceArn ActionNames.member.1 ResourceArns.member.1", optional: "ContextEntries",
	},
	identifyAction:   {handle: (*Server).identify},
	"sts:AssumeRole": {handle: (*Server).assumeRole, required: "RoleArn RoleSessionName", optional: "DurationSeconds"},
}

// operation keeps Karpenter's calls apart, so that each of them is still a fault if Unstick makes it.
func (r *request) operation() (op operation, known bool) {
	if op, known = karpenterOperations[r.action]; known && r.accessKey == KarpenterAccessKey {
		op.anyParams = true
		return op, true
	}
	op, known = operations[r.action]
	return op, known
}

func (s *Server) serve(w http.ResponseWriter, httpRequest *http.Request) {
	r, err := parseRequest(httpRequest)
	if err != nil {
		s.update(func() { s.fault("%s %s: %v", httpRequest.Method, httpRequest.URL.Path, err) })
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var (
		body    reply
		refusal *apiError
		failure Failure
	)
	s.update(func() {
		failure = s.takeFailure(r.action)
		statements, allowed := s.authorize(s.accessOf(r))
		switch {
		case slices.Contains(s.expiredKeys, r.accessKey):
			failure = ExpiredCredentials
		case !allowed:
			failure = Denied
		}
		body, refusal = s.dispatch(r, failure)
		op, known := r.operation()
		call := Call{
			Action: r.action, Params: r.describe(), AccessKey: r.accessKey, Write: op.write || !known, AllowedBy: strings.Join(statements, " "),
		}
		if refusal != nil {
			call.Error = refusal.code
		}
		s.calls = append(s.calls, call)
	})
	switch {
	case failure == LostReply:
		panic(http.ErrAbortHandler) // How net/http is told to drop a connection.
	case failure == Hang:
		<-httpRequest.Context().Done()
	case refusal != nil:
		writeError(w, r, refusal)
	default:
		writeReply(w, r, body)
	}
}

func (s *Server) dispatch(r *request, failure Failure) (reply, *apiError) {
	op, known := r.operation()
	if !known {
		s.fault("unknown call %s", r.action)
		return nil, badRequest("InvalidAction", "The action %s is not valid", r.name)
	}
	if problem := op.check(r); problem != "" {
		s.fault("%s: %s", r.action, problem)
		return nil, r.invalid("%s", problem)
	}
	if refusal := r.errorFor(failure); refusal != nil {
		return nil, refusal
	}
	if r.params["DryRun"] == "true" {
		return nil, &apiError{http.StatusPreconditionFailed, "DryRunOperation", "Request would have succeeded, but DryRun flag is set."}
	}
	return op.handle(s, r)
}

func (op operation) check(r *request) (problem string) {
	region := Region
	if r.service == iamService {
		region = iamRegion
	}
	if r.region != region {
		return "signed for region " + r.region + ", not " + region
	}
	for name := range strings.FieldsSeq(op.required) {
		if r.params[name] == "" {
			return "missing parameter " + name
		}
	}
	if op.anyParams {
		return ""
	}
	allowed := strings.Fields(op.required + " " + op.optional)
	for name := range r.params {
		list, _, _ := strings.Cut(name, ".")
		if !slices.Contains(allowed, name) && !slices.Contains(allowed, list) {
			return "unexpected parameter " + name
		}
	}
	return ""
}

func writeReply(w http.ResponseWriter, r *request, body reply) {
	switch r.service {
	case eksService, quotasService:
		writeJSON(w, r, http.StatusOK, body)
	case metricsService:
		writeCBOR(w, http.StatusOK, body)
	case ec2Service:
		writeXML(w, http.StatusOK, r.name+"Response", body)
	default:
		writeXML(w, http.StatusOK, r.name+"Response", struct{ Result element }{element{r.name + "Result", body}})
	}
}

func writeError(w http.ResponseWriter, r *request, refusal *apiError) {
	type detail struct{ Code, Message string }
	switch r.service {
	case eksService, quotasService:
		w.Header().Set("X-Amzn-Errortype", refusal.code)
		writeJSON(w, r, refusal.status, map[string]string{"message": refusal.message})
	case metricsService:
		writeCBOR(w, refusal.status, map[string]string{"__type": refusal.code, "message": refusal.message})
	case ec2Service:
		writeXML(w, refusal.status, "Response", struct {
			Error detail `xml:"Errors>Error"`
		}{detail{refusal.code, refusal.message}})
	default:
		writeXML(w, refusal.status, "ErrorResponse", struct{ Error detail }{detail{refusal.code, refusal.message}})
	}
}

func writeJSON(w http.ResponseWriter, r *request, status int, body reply) {
	w.Header().Set("Content-Type", "application/json")
	if r.service == quotasService {
		w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only when the caller has gone.
}

func writeXML(w http.ResponseWriter, status int, root string, body reply) {
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).Encode(element{root, body}) // It fails only when the caller has gone.
}

// element is an XML element whose name is known only at run time.
type element struct {
	name string
	body reply
}

func (e element) MarshalXML(encoder *xml.Encoder, _ xml.StartElement) error {
	return encoder.EncodeElement(e.body, xml.StartElement{Name: xml.Name{Local: e.name}})
}
