package message

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/utils/ptr"
)

type example[T any] struct {
	text string
	want T
}

func check[T any](t *testing.T, parse func(string) T, examples map[string]example[T], options ...cmp.Option) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(e.want, parse(e.text), options...); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestParseScheduling(t *testing.T) {
	check(t, ParseScheduling, map[string]example[Scheduling]{
		"the preemption tally is cut off": {"0/3 nodes are available: 3 Insufficient cpu. preemption: 0/3 nodes are available: 3 Insufficient memory.",
			Scheduling{3, []Reason{{Filter: Resources, Nodes: 3, Name: "cpu"}}}},
		"a comma within a reason does not split it": {"0/2 nodes are available: 1 node(s) had taint {gpu: true}, that the pod didn't tolerate, 1 Too many pods.",
			Scheduling{2, []Reason{{Filter: Taint, Nodes: 1, Name: "gpu"}, {Filter: Resources, Nodes: 1, Name: "pods"}}}},
		"a taint may have no key": {"0/1 nodes are available: 1 node(s) had untolerated taint(s). no new claims to deallocate, preemption: x",
			Scheduling{1, []Reason{{Filter: Taint, Nodes: 1}}}},
		"a volume's node affinity is not the pod's": {"0/1 nodes are available: 1 node(s) didn't match PersistentVolume's node affinity..",
			Scheduling{1, []Reason{{Filter: VolumeZone, Nodes: 1}}}},
		"a missing PVC has no count":     {`persistentvolumeclaim "data" not found`, Scheduling{0, []Reason{{Filter: ClaimMissing, Name: "data"}}}},
		"another plugin is unrecognised": {"0/1 nodes are available: 1 gang is incomplete.", Scheduling{1, []Reason{{Filter: Unrecognised, Nodes: 1}}}},
		"counts once came last": {"No nodes are available that match all of the following predicates:: Insufficient cpu (3), MatchNodeSelector (1).",
			Scheduling{0, []Reason{{Filter: Resources, Nodes: 3, Name: "cpu"}, {Filter: Selector, Nodes: 1}}}},
		"pressure was once no taint": {"0/1 nodes are available: 1 node(s) had disk pressure.", Scheduling{1, []Reason{{Filter: Taint, Nodes: 1, Name: "disk pressure"}}}},
		"no text gives no reasons":   {"", Scheduling{}},
	}, cmpopts.IgnoreFields(Reason{}, "Text"))
}

func TestProvisioningFault(t *testing.T) {
	check(t, ProvisioningFault, map[string]example[Fault]{
		"a class's name is no error":                      {`failed to provision volume with StorageClass "multi-writer": it broke`, OtherFault},
		"the bare v6 wording is read":                     {"error generating accessibility requirements: no topology key found on CSINode a", NoTopology},
		"a lost race is a conflict":                       {"Operation cannot be fulfilled: the object has been modified", Conflict},
		"a stockout is no quota":                          {"code = Unavailable desc = operation x failed (ZONE_RESOURCE_POOL_EXHAUSTED): none left", Stockout},
		"a rate limit is no quota":                        {"Error 403: Quota exceeded for quota metric 'Queries' and limit 'Queries per minute', rateLimitExceeded", RateLimited},
		"a quota is no denial":                            {"Error 403: Quota 'SSD_TOTAL_GB' exceeded. Limit: 500.0 in region us-east1., quotaExceeded", QuotaExceeded},
		"a size is no class parameter":                    {"Invalid value for field 'resource.sizeGb': '1'. Disk size cannot be smaller than 4 GB", BadSize},
		"missing credentials are named behind a time-out": {"DeadlineExceeded: failed to refresh cached credentials", Denied},
	})
}

func TestAttachAndMountFaults(t *testing.T) {
	check(t, AttachFault, map[string]example[Fault]{
		"a back-off hides the reason": {`ControllerPublish not permitted on node "a" due to backoff condition`, Slow},
		"EC2 has no slot left":        {"api error AttachmentLimitExceeded", SlotsFull},
		"the disk was deleted":        {"InvalidVolume.NotFound: The volume 'vol-1' does not exist", DiskMissing},
	})
	check(t, MountFault, map[string]example[Fault]{
		"a missing helper is no bad filesystem": {"wrong fs type, bad option, bad superblock (for nfs you might need a /sbin/mount.<type> helper program)", MountHelper},
		"a cache that lags is only slow":        {`object "shop"/"kube-root-ca.crt" not registered`, Slow},
		"an NFS time-out names the server":      {"mount.nfs: Connection timed out", ServerUnreachable},
	})
}

func TestVolumeName(t *testing.T) {
	check(t, VolumeName, map[string]example[string]{
		"the volume is named directly": {`MountVolume.SetUp failed for volume "tls" : no`, "tls"},
		"or, earlier, after its path":  {`MountVolume.SetUp failed for volume "kubernetes.io/secret/1-tls" (spec.Name: "tls") pod "1"`, "tls"},
	})
}

func TestParseCloudQuota(t *testing.T) {
	parse := func(text string) CloudQuota {
		quota, _ := ParseCloudQuota(text)
		return quota
	}
	check(t, parse, map[string]example[CloudQuota]{
		"a regional GCE quota":       {"Quota 'SSD_TOTAL_GB' exceeded.  Limit: 500.0 in region us-east1.", CloudQuota{Provider: GCP, Metric: "SSD_TOTAL_GB", Limit: ptr.To(500.0), Unit: "GB", Region: "us-east1"}},
		"a global limit of zero":     {"Quota 'GPUS_ALL_REGIONS' exceeded. Limit: 0.0 globally.", CloudQuota{Provider: GCP, Metric: "GPUS_ALL_REGIONS", Limit: ptr.To(0.0), Region: "global"}},
		"a message cut short":        {"Quota 'CPUS' exceeded. Lim", CloudQuota{Provider: GCP, Metric: "CPUS"}},
		"EBS storage, not the class": {`StorageClass "gp2": VolumeLimitExceeded: your maximum gp3 storage limit of 50 TiB`, CloudQuota{Provider: AWS, Metric: "gp3-storage", Limit: ptr.To(50.0), Unit: "TiB"}},
		"EBS IOPS":                   {"MaxIOPSLimitExceeded: your maximum io2 IOPS limit of 100,000", CloudQuota{Provider: AWS, Metric: "io2-iops", Limit: ptr.To(100000.0), Unit: "IOPS"}},
		"a request limit is not one": {"RequestLimitExceeded", CloudQuota{}},
	})
}

func TestParsePull(t *testing.T) {
	check(t, ParsePull, map[string]example[PullFault]{
		"a bare back-off explains nothing":   {`Back-off pulling image "acme/denied:1"`, PullUnexplained},
		"a newer back-off carries the error": {`Back-off pulling image "a:1": ErrImagePull: a:1: not found`, PullNotFound},
		"a platform miss is no missing tag":  {"code = NotFound desc = no match for platform in manifest: not found", PullWrongPlatform},
		"a token time-out is no denial":      {"failed to authorize: failed to fetch anonymous token: dial tcp: i/o timeout", PullUnreachable},
		"ECR without a login":                {"pull access denied, no basic auth credentials", PullDenied},
		"a tag that has expired":             {"unknown: Tag 1 was deleted or has expired", PullNotFound},
		"a retired manifest format":          {`media type "application/vnd.docker.distribution.manifest.v1+prettyjws" is no longer supported`, PullOldFormat},
		"a name without a registry":          {"short name mode is enforcing, but image name redis:7 returns ambiguous list", PullShortName},
		"a slow layer is no lost registry":   {"failed to extract layer sha256:1: context deadline exceeded", PullInterrupted},
		"a registry with no TLS":             {"http: server gave HTTP response to HTTPS client", PullPlainHTTP},
		"a registry that answers is reached": {"failed with status code [manifests 1]: 503 Service Unavailable", PullServerError},
		"an untrusted certificate":           {"x509: certificate signed by unknown authority", PullTLS},
	})
}

func TestParseMissingConfig(t *testing.T) {
	check(t, ParseMissingConfig, map[string]example[[]MissingConfig]{
		"a projected volume lists several": {`[configmap "a" not found, secrets "b" not found]`, []MissingConfig{{"ConfigMap", "a", ""}, {"Secret", "b", ""}}},
		"a variable's key":                 {"couldn't find key url in Secret shop/db", []MissingConfig{{"Secret", "db", "url"}}},
		"a volume's key has no object":     {"configmap references non-existent config key: app.yaml", []MissingConfig{{"ConfigMap", "", "app.yaml"}}},
	})
}

func TestParseQuotaRefusal(t *testing.T) {
	unstated := func(text string) []Unstated {
		refusal, _ := ParseQuotaRefusal(text)
		return refusal.Unstated
	}
	check(t, unstated, map[string]example[[]Unstated]{
		"containers are named": {"failed quota: q: must specify limits.cpu for: a,b; memory for: a", []Unstated{{"limits.cpu", []string{"a", "b"}}, {"memory", []string{"a"}}}},
		"or, earlier, are not": {"failed quota: q: must specify cpu,memory", []Unstated{{Resource: "cpu"}, {Resource: "memory"}}},
	}, cmpopts.EquateEmpty())
}
