package message

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

// hostile are messages that a tenant could write into an event.
var hostile = []string{
	"",
	"0\v",
	`no instance type satisfied resources {"cpu":"1e-999999999","memory":"1e999999999"} and requirements`,
	`no instance type satisfied resources {"cpu":"-4"} and requirements`,
	"exceeded quota: q, requested: cpu=1e-999999999, used: cpu=1, limited: cpu=2",
	"0/99999999999999999999 nodes are available: 99999999999999999999 Insufficient cpu",
	"pod didn't trigger scale-up: 9223372036854775807 max limit reached, 9223372036854775807 max limit reached",
	"Quota 'CPUS' exceeded. Limit: " + strings.Repeat("9", 400),
	"Cluster-autoscaler status at x\nName: \u00a0 registered=1 cloudProviderTarget=1 (minSize=0, maxSize=2)",
	"nodeGroups: [{name: a, health: {maxSize: -1}}]",
}

// seed adds the hostile messages, and every one that a scenario holds.
func seed(f *testing.F) {
	f.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "testdata", "*", "objects.yaml"))
	if err != nil || len(paths) == 0 {
		f.Fatalf("no scenarios: %v", err)
	}
	texts, message := slices.Clone(hostile), regexp.MustCompile(`(?m)^message: ['"]?(.*?)['"]?$`)
	for _, path := range paths {
		objects, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, match := range message.FindAllSubmatch(objects, -1) {
			texts = append(texts, string(match[1]))
		}
	}
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		f.Add(text)
	}
}

// mustQuote fails for a name that a parser has made up.
func mustQuote(t *testing.T, text string, names ...string) {
	t.Helper()
	for _, name := range names {
		if !strings.Contains(text, name) {
			t.Errorf("%q is not in the message", name)
		}
	}
}

// mustCount fails for a number that could not be a count, or that would overflow in a sum.
func mustCount(t *testing.T, counts ...int) {
	t.Helper()
	for _, count := range counts {
		if count < 0 || count > math.MaxInt64/1024 {
			t.Errorf("%d is no count", count)
		}
	}
}

func mustBeLimit(t *testing.T, limit *float64) {
	t.Helper()
	if limit != nil && (*limit < 0 || math.IsInf(*limit, 0) || math.IsNaN(*limit)) {
		t.Errorf("%g is no limit", *limit)
	}
}

// mustBeAmounts fails for a quantity that is negative, or so large that arithmetic on it would take minutes.
func mustBeAmounts(t *testing.T, lists ...corev1.ResourceList) {
	t.Helper()
	for _, list := range lists {
		for name, quantity := range list {
			if amount := quantity.AsApproximateFloat64(); amount < 0 || amount > 1e40 {
				t.Errorf("%s is %g", name, amount)
			}
		}
	}
}

func FuzzScheduler(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		parsed := ParseScheduling(text)
		mustCount(t, parsed.Nodes)
		for _, reason := range parsed.Reasons {
			mustCount(t, reason.Nodes)
			mustQuote(t, reason.Text, reason.Name)
		}
		if closest, found := parsed.Closest(); found != slices.Contains(parsed.Reasons, closest) {
			t.Errorf("the closest reason %+v is none of %+v", closest, parsed.Reasons)
		}
		tallied := ParseScheduling(text + " preemption: 0/7 nodes are available: 7 Insufficient memory.")
		if diff := cmp.Diff(parsed, tallied); diff != "" {
			t.Errorf("the preemption tally changes the reasons:\n%s", diff)
		}
	})
}

func FuzzCountedListsReadBack(f *testing.F) {
	f.Add(uint16(2), "node(s) had taint {gpu: true}, that the pod didn't tolerate", uint16(1), "Too many pods")
	f.Add(uint16(0), "3 of a kind", uint16(65535), "")
	f.Fuzz(func(t *testing.T, first uint16, firstText string, second uint16, secondText string) {
		if nextCount.MatchString(firstText) || nextCount.MatchString(secondText) {
			t.Skip("the text holds a separator")
		}
		want := []counted{{int(first), firstText}, {int(second), secondText}}
		if diff := cmp.Diff(want, splitCounted(fmt.Sprintf("%d %s, %d %s", first, firstText, second, secondText))); diff != "" {
			t.Error(diff)
		}
	})
}

func FuzzAutoscalers(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		refusal := ParseScaleUpRefusal(text)
		mustCount(t, refusal.AtMax, refusal.BackingOff)
		mustQuote(t, text, CreatedPoolMachine(text))
		for _, limit := range refusal.Limits {
			mustQuote(t, text, limit.Quota)
		}
		failure := ParseScaleUpFailure(text)
		mustQuote(t, text, slices.Concat(TriggeredGroups(text), failure.Zones, []string{failure.Group, failure.Range, NominatedClaim(text)})...)

		pools := ParsePoolRefusals(text)
		for _, pool := range pools {
			mustQuote(t, text, pool.Pool)
			mustBeAmounts(t, pool.Needed)
		}
		if NoPoolMatches(text) && len(pools) > 0 {
			t.Errorf("no pool matches, and yet %+v", pools)
		}
	})
}

func FuzzAutoscalerStatus(f *testing.F) {
	for _, text := range hostile {
		f.Add(text)
	}
	f.Add("Cluster-autoscaler status at 2026-06-01 11:59:00 +0000 UTC:\nNodeGroups:\n  Name: a\n" +
		"  Health: Healthy (registered=2 cloudProviderTarget=2 (minSize=0, maxSize=3))\n  ScaleUp: Backoff\n")
	f.Add("time: 2026-06-01 11:59:00 +0000 UTC\nnodeGroups:\n- name: a\n  health: {maxSize: 3, nodeCounts: {registered: {total: 2}}}\n  scaleUp: {status: Backoff}\n")
	f.Fuzz(func(t *testing.T, text string) {
		status, err := ParseAutoscalerStatus(text)
		if err != nil && len(status.Groups) > 0 {
			t.Errorf("%v came with %+v", err, status)
		}
		for _, group := range status.Groups {
			mustCount(t, group.Registered, group.Target, group.Max)
		}
	})
}

func FuzzCloudRefusals(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		quota, exceeded := ParseCloudQuota(text)
		mustBeLimit(t, quota.Limit)
		if quota.Region != "global" {
			mustQuote(t, text, quota.Region)
		}
		if exceeded != (quota.Metric != "") || exceeded != (ProvisioningFault(text) == QuotaExceeded) {
			t.Errorf("exceeded is %t, with %+v and fault %v", exceeded, quota, ProvisioningFault(text))
		}

		refusal := ParseEC2Refusal(text)
		mustBeLimit(t, refusal.Limit)
		mustQuote(t, text, slices.Concat(refusal.Types, refusal.Zones, refusal.Subnets)...)
		if (refusal.OnDemandQuota || refusal.SpotQuota) && !slices.Contains(refusal.Faults, OverQuota) {
			t.Errorf("a quota is named and is no fault: %+v", refusal)
		}
		azure, subnet, stockout := ParseAzureQuota(text), ParseAzureSubnet(text), ParseAzureStockout(text)
		for _, figure := range []*float64{azure.Limit, azure.Used, azure.Needed, azure.Left} {
			mustBeLimit(t, figure)
		}
		mustCount(t, subnet.Needed, subnet.Available)
		setup, _ := ParseSetupError(text)
		mustQuote(t, text, subnet.Name, subnet.ID, subnet.CIDR, stockout.Size, stockout.Zone, setup.Action, setup.Name)

		// EC2 gives its errors in any order, and one must never hide another.
		among := ParseEC2Refusal("InsufficientInstanceCapacity: none left; " + text).Faults
		for _, fault := range append(refusal.Faults, OutOfStock) {
			if !slices.Contains(among, fault) {
				t.Errorf("fault %d is lost beside a stockout", fault)
			}
		}
	})
}

func FuzzKubeletAndAdmission(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		_, object := MissingDriverObject(text)
		disk, machine := Incompatibility(text)
		job, zone := TransferJob(text)
		mustQuote(t, text, VolumeName(text), MissingPVC(text), MissingClass(text), MissingDriver(text), ZoneSuffix(text), object, disk, machine, job, zone)
		mustQuote(t, text, Unmounted(text)...)
		mustQuote(t, text, UnreadPullSecrets(text)...)
		mustCount(t, SlotLimit(text))
		mustQuote(t, text, LimitedDiskType(text))
		for _, missing := range ParseMissingConfig(text) {
			mustQuote(t, text, missing.Name, missing.Key)
		}
		if AttachFault(text) == "" || MountFault(text) == "" || ParsePull(text) == "" || CreateFault(text) == "" || SandboxFault(text) == "" || NodeFault(text) == "" {
			t.Error("the text has no classification")
		}
		refusal, _ := ParseQuotaRefusal(text)
		mustQuote(t, text, refusal.Quota)
		mustBeAmounts(t, refusal.Requested, refusal.Used, refusal.Limited)
	})
}

// Tenants choose the names of images, volumes and classes, and must not choose the diagnosis with them.
func FuzzANameDecidesNoFault(f *testing.F) {
	for _, name := range []string{"denied", "multi-writer", "timeout", "fsck", "unauthorized", "toomanyrequests"} {
		f.Add(name)
	}
	valid := regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)
	f.Fuzz(func(t *testing.T, name string) {
		if !valid.MatchString(name) {
			t.Skip("no object can have this name")
		}
		faults := func(name string) string {
			return fmt.Sprint(
				ParsePull(`Failed to pull image "`+name+`": something new`),
				ProvisioningFault(`failed to provision volume with StorageClass "`+name+`": something new`),
				AttachFault(`AttachVolume.Attach failed for volume "`+name+`" : something new`),
				MountFault(`MountVolume.SetUp failed for volume "`+name+`" : something new`),
			)
		}
		if got, want := faults(name), faults("plain"); got != want {
			t.Errorf("got %s, and %s with a plain name", got, want)
		}
	})
}
