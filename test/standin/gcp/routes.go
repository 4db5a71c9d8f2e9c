package gcp

import (
	"net/http"
	"slices"
	"strings"
)

// Method is an API method, under its ID in the discovery document.
type Method string

// The methods that the stand-in serves.
const (
	GetCluster             Method = "container.projects.locations.clusters.get"
	ListClusters           Method = "container.projects.locations.clusters.list"
	UpdateCluster          Method = "container.projects.locations.clusters.update"
	UpdatePool             Method = "container.projects.locations.clusters.nodePools.update"
	SetPoolAutoscaling     Method = "container.projects.locations.clusters.nodePools.setAutoscaling"
	GetOperation           Method = "container.projects.locations.operations.get"
	GetRegion              Method = "compute.regions.get"
	GetProject             Method = "compute.projects.get"
	GetMachineType         Method = "compute.machineTypes.get"
	ListDisks              Method = "compute.disks.aggregatedList"
	GetSubnet              Method = "compute.subnetworks.get"
	ListTimeSeries         Method = "monitoring.projects.timeSeries.list"
	GetProjectNumber       Method = "cloudresourcemanager.projects.get"
	TestProjectPermissions Method = "cloudresourcemanager.projects.testIamPermissions"
	TestBucketPermissions  Method = "storage.buckets.testIamPermissions"
	GetAccountPolicy       Method = "iam.projects.serviceAccounts.getIamPolicy"
	GetBucket              Method = "storage.buckets.get"
	GetBucketPolicy        Method = "storage.buckets.getIamPolicy"
	SetBucketPolicy        Method = "storage.buckets.setIamPolicy"
	ListObjects            Method = "storage.objects.list"
	ListQuotaInfos         Method = "cloudquotas.projects.locations.services.quotaInfos.list"
	ListQuotaPreferences   Method = "cloudquotas.projects.locations.quotaPreferences.list"
	CreateQuotaPreference  Method = "cloudquotas.projects.locations.quotaPreferences.create"
	UpdateQuotaPreference  Method = "cloudquotas.projects.locations.quotaPreferences.patch"
)

type route struct {
	method Method
	// permission is empty for a method that needs none.
	permission string
	write      bool
	// pattern includes the service's real host, which clients send in the Host header.
	pattern string
	// verb is a custom method's suffix, which a ServeMux pattern cannot hold.
	verb       string
	parameters []string
	handle     func(*Server, request) (any, *apiError)
}

const (
	gkeRoot     = "container.googleapis.com/v1/projects/{project}/locations/{location}"
	computeRoot = "compute.googleapis.com/compute/v1/projects/{project}"
	bucketRoot  = "storage.googleapis.com/storage/v1/b/{bucket}"
	quotasRoot  = "cloudquotas.googleapis.com/v1/projects/{project}/locations/global"
)

var routes = []route{
	{
		method: GetCluster, permission: "container.clusters.get", handle: (*Server).getCluster,
		pattern: "GET " + gkeRoot + "/clusters/{cluster}",
	}, {
		method: ListClusters, permission: "container.clusters.list", handle: (*Server).listClusters,
		pattern: "GET " + gkeRoot + "/clusters",
	}, {
		method: UpdateCluster, permission: "container.clusters.update", handle: (*Server).updateCluster, write: true,
		pattern: "PUT " + gkeRoot + "/clusters/{cluster}",
	}, {
		method: UpdatePool, permission: "container.clusters.update", handle: (*Server).updatePool, write: true,
		pattern: "PUT " + gkeRoot + "/clusters/{cluster}/nodePools/{pool}",
	}, {
		method: SetPoolAutoscaling, permission: "container.clusters.update", handle: (*Server).setPoolAutoscaling, write: true,
		pattern: "POST " + gkeRoot + "/clusters/{cluster}/nodePools/{pool}", verb: ":setAutoscaling",
	}, {
		method: GetOperation, permission: "container.operations.get", handle: (*Server).getOperation,
		pattern: "GET " + gkeRoot + "/operations/{operation}",
	}, {
		method: GetRegion, permission: "compute.regions.get", handle: (*Server).getRegion,
		pattern: "GET " + computeRoot + "/regions/{region}",
	}, {
		method: GetProject, permission: "compute.projects.get", handle: (*Server).getProject,
		pattern: "GET " + computeRoot,
	}, {
		method: GetMachineType, permission: "compute.machineTypes.get", handle: (*Server).getMachineType,
		pattern: "GET " + computeRoot + "/zones/{zone}/machineTypes/{type}",
	}, {
		method: ListDisks, permission: "compute.disks.list", handle: (*Server).listDisks,
		pattern: "GET " + computeRoot + "/aggregated/disks", parameters: []string{"filter", "maxResults", "pageToken"},
	}, {
		method: GetSubnet, permission: "compute.subnetworks.get", handle: (*Server).getSubnet,
		pattern: "GET " + computeRoot + "/regions/{region}/subnetworks/{subnet}", parameters: []string{"views"},
	}, {
		method: ListTimeSeries, permission: "monitoring.timeSeries.list", handle: (*Server).listTimeSeries,
		pattern:    "GET monitoring.googleapis.com/v3/projects/{project}/timeSeries",
		parameters: []string{"filter", "interval.startTime", "interval.endTime", "view", "pageSize", "pageToken"},
	}, {
		method: GetProjectNumber, permission: "resourcemanager.projects.get", handle: (*Server).getProjectNumber,
		pattern: "GET cloudresourcemanager.googleapis.com/v1/projects/{project}",
	}, {
		method: TestProjectPermissions, handle: (*Server).testProjectPermissions,
		pattern: "POST cloudresourcemanager.googleapis.com/v1/projects/{project}", verb: ":testIamPermissions",
	}, {
		method: TestBucketPermissions, handle: (*Server).testBucketPermissions,
		pattern: "GET " + bucketRoot + "/iam/testPermissions", parameters: []string{"permissions"},
	}, {
		method: GetAccountPolicy, permission: "iam.serviceAccounts.getIamPolicy", handle: (*Server).getAccountPolicy,
		pattern: "POST iam.googleapis.com/v1/projects/{anyProject}/serviceAccounts/{account}", verb: ":getIamPolicy",
		parameters: []string{"options.requestedPolicyVersion"},
	}, {
		method: GetBucket, permission: "storage.buckets.get", handle: (*Server).getBucket,
		pattern: "GET " + bucketRoot,
	}, {
		method: GetBucketPolicy, permission: "storage.buckets.getIamPolicy", handle: (*Server).getBucketPolicy,
		pattern: "GET " + bucketRoot + "/iam", parameters: []string{"optionsRequestedPolicyVersion"},
	}, {
		method: SetBucketPolicy, permission: "storage.buckets.setIamPolicy", handle: (*Server).setBucketPolicy, write: true,
		pattern: "PUT " + bucketRoot + "/iam",
	}, {
		method: ListObjects, permission: "storage.objects.list", handle: (*Server).listObjects,
		pattern: "GET " + bucketRoot + "/o", parameters: []string{"prefix", "delimiter", "maxResults", "pageToken"},
	}, {
		method: ListQuotaInfos, permission: "cloudquotas.quotas.get", handle: (*Server).listQuotaInfos,
		pattern: "GET " + quotasRoot + "/services/" + computeService + "/quotaInfos", parameters: []string{"pageSize", "pageToken"},
	}, {
		method: ListQuotaPreferences, permission: "cloudquotas.quotas.get", handle: (*Server).listPreferences,
		pattern: "GET " + quotasRoot + "/quotaPreferences", parameters: []string{"pageSize", "pageToken"},
	}, {
		method: CreateQuotaPreference, permission: "cloudquotas.quotas.update", handle: (*Server).createPreference, write: true,
		pattern: "POST " + quotasRoot + "/quotaPreferences", parameters: []string{"quotaPreferenceId"},
	}, {
		method: UpdateQuotaPreference, permission: "cloudquotas.quotas.update", handle: (*Server).updatePreference, write: true,
		pattern: "PATCH " + quotasRoot + "/quotaPreferences/{preference}",
	},
}

// Every API takes these. They only shape the reply, and the stand-in ignores them.
var standardParameters = []string{"alt", "$alt", "fields", "prettyPrint"}

func (r route) mismatch(request *http.Request) string {
	if !strings.HasSuffix(request.URL.Path, r.verb) {
		return "unknown call"
	}
	for name := range request.URL.Query() {
		if !slices.Contains(r.parameters, name) && !slices.Contains(standardParameters, name) {
			return "unknown parameter " + name
		}
	}
	return ""
}

// withoutVerb strips a custom method's suffix from the last name in a path.
func withoutVerb(name string) string {
	name, _, _ = strings.Cut(name, ":")
	return name
}
