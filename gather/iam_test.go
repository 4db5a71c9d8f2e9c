package gather

import (
	"slices"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/cloud/aws"
	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/deploy/iam"
	awsstandin "github.com/unstick-bot/unstick/test/standin/aws"
	gcpstandin "github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/iamtest"
)

var sampleEKS = cloud.EKSClusterID{Name: iamtest.Cluster, Region: awsstandin.Region}

// A diagnosis reaches a cloud only by these questions, so to ask them all covers every diagnosis.
func TestTheReadPoliciesAllowEveryQuestionAndNothingMore(t *testing.T) {
	google, gcpQuestions := everyGCPQuestion(t)
	amazon, awsQuestions := everyAWSQuestion(t)
	questions := slices.Concat(gcpQuestions, awsQuestions)
	for _, known := range lookups {
		if !slices.ContainsFunc(questions, known.answers) {
			t.Errorf("add a question for %T to this test, and its permission to deploy/iam", known)
		}
	}
	iamtest.Grant(t, google, "models", iam.Read, iam.ReadBucket)
	iamtest.Attach(t, amazon, iam.Read)

	clients := NewClients(Access{
		GCP: gcp.Config{Endpoint: google.URL, Token: gcpstandin.Token},
		AWS: aws.Config{Endpoint: amazon.URL(), ReadInterval: time.Microsecond, Timeout: time.Minute},
	})
	for _, question := range questions {
		if answer := clients.Cloud(cloud.Site{}).answer(t.Context(), question); answer.Gap != "" {
			t.Errorf("%T: %s", question, answer.Gap)
		}
	}
	// This is how a cluster is reached with the cloud identity. On GKE that is one more read of the cluster.
	client, err := clients.AWS(sampleEKS)
	if err == nil {
		_, _, err = client.ControlPlane(t.Context())
	}
	if err != nil {
		t.Error(err)
	}

	iamtest.JudgeGCP(t, google.Calls(), iam.Read, iam.ReadBucket)
	iamtest.JudgeAWS(t, amazon.Calls(), iam.Read)
	for _, fault := range slices.Concat(google.Faults(), amazon.Faults()) {
		t.Error(fault)
	}
}

func everyGCPQuestion(t *testing.T) (*gcpstandin.Server, []cloud.Question) {
	t.Helper()
	const project, region, zone, account = gcpstandin.Project, "us-east1", "us-east1-b", "reader@example.iam.gserviceaccount.com"
	server, err := gcpstandin.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	id, quota := gcpstandin.ClusterID(region, "prod"), gcpstandin.Quota{Metric: "CPUS", Region: region, Limit: 8}
	server.AddCluster(cloud.GKECluster{ID: id, Zones: []string{zone}, Pools: []cloud.GKEPool{{Name: "apps"}}})
	server.SetQuotas(quota)
	server.AddBucket(gcpstandin.Bucket{Name: "models"})
	server.AddServiceAccount(account)
	path := cloud.BucketPath{Bucket: "models", Path: "llama/"}
	return server, []cloud.Question{
		cloud.AskGKECluster{ID: id},
		cloud.AskGKEClusterOf{Project: project, Group: cloud.GCEInstanceGroup{Zone: zone, Name: gcpstandin.InstanceGroup(id, "apps", zone)}},
		cloud.AskGCERegionQuotas{Project: project, Region: region},
		cloud.AskGCEProjectQuotas{Project: project},
		cloud.AskGCPQuota{Key: quota.Key()},
		cloud.AskGCPQuotaUse{Key: quota.Key()},
		cloud.AskGCESubnet{ID: gcpstandin.SubnetID(region, "default")},
		cloud.AskGCEMachine{Project: project, Zone: zone, Type: "n2-standard-8"},
		cloud.AskGCEDisks{Project: project, Region: region, Type: "hyperdisk-ml"},
		cloud.AskProjectNumber{Project: project},
		cloud.AskAccountPolicy{Email: account},
		cloud.AskBucketPolicy{Bucket: path.Bucket},
		cloud.AskBucketSettings{Bucket: path.Bucket},
		cloud.AskBucketUsage{At: path},
		cloud.AskBucketSiblings{Of: path},
	}
}

func everyAWSQuestion(t *testing.T) (*awsstandin.Server, []cloud.Question) {
	t.Helper()
	server, err := awsstandin.Start(awsstandin.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	server.AddCluster(awsstandin.Cluster{Name: sampleEKS.Name, Endpoint: "https://cluster.example", Authority: []byte("PEM")})
	server.AddGroup(awsstandin.Group{Name: "workers", Cluster: sampleEKS.Name, WarmPool: true})
	server.AddNodeGroup(awsstandin.NodeGroup{Group: awsstandin.Group{Name: "managed", Cluster: sampleEKS.Name}})
	vCPUs := cloud.AWSVCPUQuotaOf("m", false).ID
	server.AddQuota(awsstandin.Quota{Code: vCPUs.Code, Default: 5})
	server.AddQuota(awsstandin.Quota{Service: "ebs", Code: "L-STORAGE", Value: 50})
	return server, []cloud.Question{
		cloud.AskAWSGroups{EKSClusterID: sampleEKS},
		cloud.AskAWSActivities{EKSClusterID: sampleEKS, Group: "workers"},
		cloud.AskAWSHooks{EKSClusterID: sampleEKS, Group: "workers"},
		cloud.AskAWSInstanceTypes{EKSClusterID: sampleEKS},
		cloud.AskAWSQuota{EKSClusterID: sampleEKS, ID: vCPUs},
		cloud.AskAWSQuotaUse{EKSClusterID: sampleEKS, ID: vCPUs},
		cloud.AskAWSQuota{EKSClusterID: sampleEKS, ID: cloud.AWSQuotaID{Service: "ebs", Code: "L-STORAGE"}},
		cloud.AskAWSLoadBalancers{EKSClusterID: sampleEKS},
		cloud.AskAWSStorage{EKSClusterID: sampleEKS, VolumeType: "gp3"},
		cloud.AskAWSNodeGroup{EKSClusterID: sampleEKS, Group: "managed"},
		cloud.AskAWSLaunchType{EKSClusterID: sampleEKS, Template: cloud.AWSLaunchTemplate{ID: "lt-00000000000000001"}},
		cloud.AskAWSSubnets{EKSClusterID: sampleEKS, IDs: "subnet-0a1a1a1a"},
	}
}
