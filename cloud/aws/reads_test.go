package aws_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	"github.com/unstick-bot/unstick/cloud/aws"
	"github.com/unstick-bot/unstick/cloud/state"
	standin "github.com/unstick-bot/unstick/test/standin/aws"
)

func TestGroupsAreTheClustersOwn(t *testing.T) {
	tests := map[string]struct {
		cluster    string
		configured []string
		want       []string
		wantKind   aws.Kind
	}{
		"tags find them across pages":                     {cluster: "main", want: []string{"a", "b", "c"}},
		"a cluster named like the autoscaler's own tag":   {cluster: "enabled"},
		"configured names replace the tags":               {cluster: "main", configured: []string{"untagged", "a"}, want: []string{"a", "untagged"}},
		"a missing name is an error that spares the rest": {cluster: "main", configured: []string{"a", "typo"}, want: []string{"a"}, wantKind: aws.NotFound},
		"another cluster's group cannot be configured":    {cluster: "main", configured: []string{"theirs"}, wantKind: aws.NotFound},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t)
			a.AddGroup(standin.Group{Name: "c", Cluster: "main"})
			a.AddGroup(standin.Group{Name: "b", Tags: map[string]string{"k8s.io/cluster-autoscaler/main": "owned"}})
			a.AddGroup(standin.Group{Name: "a", Cluster: "main"})
			a.AddGroup(standin.Group{Name: "theirs", Cluster: "main-2"})
			a.AddGroup(standin.Group{Name: "untagged"})
			config := a.config()
			config.Cluster, config.Groups = test.cluster, test.configured

			groups, err := newClient(t, config).Groups(t.Context())
			equal(t, test.wantKind, aws.KindOf(err))
			equal(t, test.want, groupNames(groups))
		})
	}
}

func TestAGroupWithItsWarmPoolAndTemplate(t *testing.T) {
	a := newAccount(t)
	a.AddGroup(standin.Group{
		Name: "workers", Min: 1, Max: 6, InService: []string{"i-01"}, InstanceType: "c6g.large", WarmPool: true,
		Zones: []string{"us-west-2a", "us-west-2b"}, Subnets: []string{"subnet-a", "subnet-b"},
		Tags:  map[string]string{"kubernetes.io/cluster/main": "owned", "db-password": "secret"},
		Hooks: []standin.Hook{standin.LaunchHook("join", time.Minute)},
	})
	a.LaunchIntoWarmPool("workers", "i-02")

	group, err := a.client.Group(t.Context(), "workers")
	succeed(t, err)
	equal(t, 1, len(group.Instances))
	group, err = a.client.WithWarmPool(t.Context(), group)
	succeed(t, err)
	equal(t, state.AWSGroup{
		Name: "workers", Min: 1, Max: 6, Desired: 1, HasWarmPool: true,
		Zones: []string{"us-west-2a", "us-west-2b"}, Subnets: []string{"subnet-a", "subnet-b"},
		Tags: map[string]string{"kubernetes.io/cluster/main": "owned"},
		Instances: []state.AWSInstance{
			{ID: "i-01", Type: "c6g.large", Zone: "us-west-2a", State: state.AWSInService},
			{ID: "i-02", Type: "c6g.large", Zone: "us-west-2b", State: "Warmed:Pending:Wait"},
		},
	}, group, cmpopts.IgnoreFields(state.AWSGroup{}, "ARN", "LaunchTemplate"))
	equal(t, standin.Region, group.Region())

	launches, err := a.client.LaunchTemplateType(t.Context(), group.LaunchTemplate)
	succeed(t, err)
	equal(t, "c6g.large", launches)
}

func TestActivitiesAreBoundedAndKeepAnOldWait(t *testing.T) {
	a := newAccount(t)
	a.AddGroup(standin.Group{Name: "workers", Max: 2, Subnets: []string{"subnet-a"}, Hooks: []standin.Hook{standin.LaunchHook("join", time.Hour)}})
	a.Launch("workers", "i-0a")
	for range aws.MaxActivities + 20 {
		a.pass(time.Second)
		a.FailLaunch("workers", "Your current vCPU limit of 64 is reached.")
	}

	activities, err := a.client.Activities(t.Context(), "workers")
	succeed(t, err)
	equal(t, aws.MaxActivities, len(activities))
	equal(t, aws.MaxActivities/2, len(a.Calls()))
	newest, oldest := activities[0], activities[len(activities)-1]
	equal(t, state.AWSActivity{
		Status: "Failed", Message: "Your current vCPU limit of 64 is reached.",
		Start: noon.Add(2 * time.Minute), End: noon.Add(2 * time.Minute),
	}, newest, cmpopts.IgnoreFields(state.AWSActivity{}, "ID", "Description"))
	if newest.InstanceID() != "" || oldest.InstanceID() != "i-0a" || !oldest.End.IsZero() {
		t.Errorf("newest %+v, oldest %+v", newest, oldest)
	}
}

func TestInstanceTypesAndSubnets(t *testing.T) {
	a := newAccount(t)
	a.AddInstanceTypes(
		standin.InstanceType{Name: "r5.12xlarge", VCPUs: 48, MemoryMiB: 393216, ENIs: 8, IPv4PerENI: 30},
		standin.InstanceType{Name: "m5.large", VCPUs: 2, MemoryMiB: 8192, ENIs: 3, IPv4PerENI: 10},
		standin.InstanceType{Name: "g5g.xlarge", VCPUs: 4, MemoryMiB: 8192, ENIs: 4, IPv4PerENI: 15, Arm: true, GPU: standin.GPU{Name: "T4g", Maker: "NVIDIA", Count: 1}},
	)
	all, err := a.client.AllInstanceTypes(t.Context())
	succeed(t, err)
	equal(t, 3, len(all))
	equal(t, []state.AWSInstanceType{{
		Name: "g5g.xlarge", Architecture: "arm64", VCPUs: 4, MemoryMiB: 8192, ENIs: 4, IPv4PerENI: 15, Hypervisor: "nitro",
		UsageClasses: []string{"on-demand", "spot"}, GPUs: []state.AWSDevice{{Name: "T4g", Maker: "NVIDIA", Count: 1}},
	}}, all[:1])

	a.SetSubnet(standin.Subnet{ID: "subnet-249", Zone: "us-west-2a", CIDR: "10.0.0.0/24", FreeAddresses: 3})
	a.SetSubnet(standin.Subnet{ID: "subnet-other"})
	var ids []string
	for i := range 250 {
		ids = append(ids, fmt.Sprintf("subnet-%03d", i))
	}
	subnets, err := a.client.Subnets(t.Context(), ids)
	succeed(t, err)
	equal(t, []state.AWSSubnet{{ID: "subnet-249", Zone: "us-west-2a", CIDR: "10.0.0.0/24", FreeAddresses: 3}}, subnets)
}

func TestAnEmptyNameNeverAsksForEverything(t *testing.T) {
	a := newAccount(t)
	succeed(t, second(a.client.Subnets(t.Context(), []string{""})))
	for _, err := range []error{
		second(a.client.Group(t.Context(), "")),
		second(a.client.Hooks(t.Context(), "")),
		second(a.client.Activities(t.Context(), "")),
		second(a.client.NodeGroup(t.Context(), "")),
		second(a.client.LaunchTemplateType(t.Context(), state.AWSLaunchTemplate{})),
		second(a.client.Quota(t.Context(), state.AWSQuotaID{})),
	} {
		equal(t, aws.Invalid, aws.KindOf(err))
	}
	equal(t, 0, len(a.Calls()))
}

func TestEveryFailedReadIsOneLineThatNamesItsPermission(t *testing.T) {
	a, ctx := newAccount(t), t.Context()
	c := a.client
	a.AddQuota(standin.Quota{Code: gpuQuota.Code})
	reads := map[string]func() error{
		"autoscaling:DescribeAutoScalingGroups":   func() error { return second(c.Groups(ctx)) },
		"autoscaling:DescribeWarmPool":            func() error { return second(c.WithWarmPool(ctx, state.AWSGroup{Name: "a", HasWarmPool: true})) },
		"autoscaling:DescribeLifecycleHooks":      func() error { return second(c.Hooks(ctx, "a")) },
		"autoscaling:DescribeScalingActivities":   func() error { return second(c.Activities(ctx, "a")) },
		"ec2:DescribeInstanceTypes":               func() error { return second(c.AllInstanceTypes(ctx)) },
		"ec2:DescribeInstanceTypeOfferings":       func() error { return second(c.OfferedZones(ctx)) },
		"ec2:DescribeNetworkInterfaces":           func() error { return second(c.LoadBalancers(ctx)) },
		"ec2:DescribeVolumes":                     func() error { return second(c.StorageGiB(ctx, "gp3")) },
		"ec2:DescribeSubnets":                     func() error { return second(c.Subnets(ctx, []string{"a"})) },
		"ec2:DescribeLaunchTemplateVersions":      func() error { return second(c.LaunchTemplateType(ctx, state.AWSLaunchTemplate{ID: "a"})) },
		"eks:DescribeNodegroup":                   func() error { return second(c.NodeGroup(ctx, "a")) },
		"eks:DescribeUpdate":                      func() error { return second(c.NodeGroupUpdate(ctx, "a", "b")) },
		"servicequotas:GetServiceQuota":           func() error { return second(c.Quota(ctx, gpuQuota)) },
		"servicequotas:GetAWSDefaultServiceQuota": func() error { return second(c.Quota(ctx, gpuQuota)) },

		"servicequotas:ListRequestedServiceQuotaChangeHistoryByQuota": func() error { return second(c.QuotaRequests(ctx, gpuQuota)) },
	}
	failures := map[standin.Failure]string{
		standin.Throttled:          "AWS throttled %s:",
		standin.Denied:             "AWS denied %s:",
		standin.ExpiredCredentials: "AWS credentials for %s are missing, expired or invalid",
		standin.ServerError:        "AWS gave no usable answer to %s:",
		standin.LostReply:          "AWS gave no usable answer to %s:",
	}
	for action, read := range reads {
		for failure, opening := range failures {
			a.Heal()
			a.Fail(action, failure)
			want := fmt.Sprintf(opening, action)
			if err := read(); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got %v, want one line that starts %q", err, want)
			}
		}
	}
}

func TestAReadOutlastsBriefThrottling(t *testing.T) {
	a := newAccount(t)
	a.AddGroup(standin.Group{Name: "workers", Cluster: "main"})
	a.FailNext(2, standin.AnyAction, standin.Throttled)
	groups, err := a.client.Groups(t.Context())
	succeed(t, err)
	equal(t, []string{"workers"}, groupNames(groups))
}

func TestOneClientServesReadsSideBySide(t *testing.T) {
	a := busyAccount(t)
	var reads errgroup.Group
	for range 8 {
		reads.Go(func() error { return second(a.client.Groups(t.Context())) })
		reads.Go(func() error { return a.client.Heartbeat(t.Context(), held("join", "i-02")) })
	}
	succeed(t, reads.Wait())
	equal(t, 8, len(a.Writes()))
}

func TestAReadTimesOut(t *testing.T) {
	a := newAccount(t)
	a.Fail(standin.AnyAction, standin.Hang)
	config := a.config()
	config.Timeout = 50 * time.Millisecond
	equal(t, aws.Unavailable, aws.KindOf(second(newClient(t, config).Groups(t.Context()))))
}

func TestPacingStopsASweepWithoutGivingPartOfIt(t *testing.T) {
	a := newAccount(t)
	for i := range 30 {
		a.AddGroup(standin.Group{Name: fmt.Sprint("group-", i), Cluster: "main"})
	}
	config := a.config()
	config.ReadInterval = 24 * time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()

	groups, err := newClient(t, config).Groups(ctx)
	equal(t, aws.Unavailable, aws.KindOf(err))
	equal(t, 0, len(groups))
	equal(t, 8, len(a.Calls()))
}
