package gcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/api/storage/v1"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/unstick-bot/unstick/cloud/state"
)

// Saved is one document of gcloud output. Exactly one field is set.
type Saved struct {
	Cluster      *state.GKECluster     // gcloud container clusters describe
	Region       *state.GCERegion      // gcloud compute regions describe
	Project      *state.GCEProject     // gcloud compute project-info describe
	Subnet       *state.GCESubnet      // gcloud compute networks subnets describe
	BucketPolicy *state.BucketPolicy   // the API's own reply, since gcloud's does not name the bucket
	Bucket       *state.BucketSettings // gcloud storage buckets describe
}

// describedBucket is a bucket as gcloud prints it, which is not as the API does.
type describedBucket struct {
	Name    string            `json:"name"`
	URL     string            `json:"storage_url"`
	Uniform bool              `json:"uniform_bucket_level_access"`
	Labels  map[string]string `json:"labels,omitempty"`
}

func bucketURL(name string) string { return "gs://" + name + "/" }

const (
	regionKind     = "compute#region"
	projectKind    = "compute#project"
	bucketResource = "projects/_/buckets/"
)

// ParseSaved reads one JSON document, and says whether it is gcloud output that Unstick knows.
// It returns an error only for such a document. A policy counts only if its resourceId names a bucket.
func ParseSaved(document []byte) (saved Saved, recognised bool, err error) {
	var marks struct {
		Kind          string `json:"kind"`
		ResourceID    string `json:"resourceId"`
		MasterVersion string `json:"currentMasterVersion"`
		SelfLink      string `json:"selfLink"`
		Name          string `json:"name"`
		StorageURL    string `json:"storage_url"`
	}
	if json.Unmarshal(document, &marks) != nil {
		return Saved{}, false, nil //nolint:nilerr // It may be another loader's to read or to reject.
	}
	bucket, ofBucket := strings.CutPrefix(marks.ResourceID, bucketResource)
	var command string
	switch {
	case marks.Kind == "" && (marks.MasterVersion != "" || isClusterLink(marks.SelfLink)):
		command = "container clusters describe"
		saved.Cluster, err = parseCluster(document)
	case marks.Kind == regionKind:
		command = "compute regions describe"
		var scope computeScope
		err = json.Unmarshal(document, &scope)
		saved.Region = scope.region(segmentAfter(scope.SelfLink, "projects"))
	case marks.Kind == projectKind:
		command = "compute project-info describe"
		var scope computeScope
		err = json.Unmarshal(document, &scope)
		saved.Project = scope.project()
	case marks.Kind == subnetKind:
		command = "compute networks subnets describe"
		var api computeSubnet
		if err = json.Unmarshal(document, &api); err == nil {
			saved.Subnet, err = api.subnet()
		}
	case ofBucket && plainName.MatchString(bucket):
		command = "storage buckets get-iam-policy"
		var policy storage.Policy
		err = json.Unmarshal(document, &policy)
		saved.BucketPolicy = &state.BucketPolicy{Bucket: bucket, GCPPolicy: policyFromAPI(&policy)}
	case marks.StorageURL == bucketURL(marks.Name):
		command = "storage buckets describe"
		var described describedBucket
		err = json.Unmarshal(document, &described)
		saved.Bucket = &state.BucketSettings{Bucket: described.Name, Uniform: described.Uniform, Owner: state.OwnerMarkIn(described.Labels)}
	default:
		return Saved{}, false, nil
	}
	if err != nil {
		return Saved{}, true, fmt.Errorf("damaged output of `gcloud %s`; save it again with --format=json: %w", command, err)
	}
	return saved, true, nil
}

func isClusterLink(link string) bool {
	return strings.HasPrefix(link, containerAPI+"/") && strings.HasSuffix(link, "/clusters/"+segmentAfter(link, "clusters"))
}

func parseCluster(document []byte) (*state.GKECluster, error) {
	var api containerpb.Cluster
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(document, &api); err != nil {
		return nil, err
	}
	link := api.GetSelfLink()
	id := state.GKEClusterID{
		Project:  segmentAfter(link, "projects"),
		Location: cmp.Or(api.GetLocation(), segmentAfter(link, "locations"), segmentAfter(link, "zones")),
		Name:     api.GetName(),
	}
	return clusterFromAPI(id, &api), nil
}
