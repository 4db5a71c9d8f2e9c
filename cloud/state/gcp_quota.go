package state

import (
	"cmp"
	"strings"
	"time"
)

// GCPUnlimited is the value of a quota that has no limit.
const GCPUnlimited = -1

// GCEQuota is a limit and its use, as Compute Engine reports them.
type GCEQuota struct {
	Limit int64
	Usage int64
}

// Allows reports whether amount more would stay within the limit.
func (q GCEQuota) Allows(amount int64) bool {
	return q.Limit == GCPUnlimited || q.Usage+amount <= q.Limit
}

// GCEQuotas holds quotas by metric, such as "CPUS". An absent metric is unknown, not unlimited:
// Compute Engine leaves out the per-family metrics, most of Hyperdisk's and those of the newer GPUs.
type GCEQuotas map[string]GCEQuota

// GCERegion is one project's view of a region.
type GCERegion struct {
	Project string
	Name    string
	Quotas  GCEQuotas
}

// GCEProject holds the project-wide quotas.
type GCEProject struct {
	ID string
	// Number is inferred from the default service account, and empty if that was replaced.
	// A grant must rest on the number that Resource Manager gives.
	Number string
	Quotas GCEQuotas
}

// GCPQuotaKey names one Compute Engine quota.
type GCPQuotaKey struct {
	Project string
	// Metric is spelt as in Compute Engine's errors: "C3_CPUS".
	Metric string
	// Region is empty for a project-wide quota.
	Region string
	// Zone is set, beside Region, for a quota that is counted in each zone.
	Zone string
	// Family is set only for CPUS_PER_VM_FAMILY ("C4") and GPUS_PER_GPU_FAMILY ("NVIDIA_H100").
	Family string
}

// Location returns where the quota is counted: a zone, a region, or "" for the whole project.
func (k GCPQuotaKey) Location() string { return cmp.Or(k.Zone, k.Region) }

// Name gives "N2_CPUS", or "CPUS_PER_VM_FAMILY C4".
func (k GCPQuotaKey) Name() string { return strings.TrimSpace(k.Metric + " " + k.Family) }

// AsGPUFamily returns the per-family quota that some projects have in place of NVIDIA_L4_GPUS. Any other key is unchanged.
func (k GCPQuotaKey) AsGPUFamily() GCPQuotaKey {
	if k.Metric == "NVIDIA_L4_GPUS" {
		k.Metric, k.Family = GCEGPUFamilyMetric, "NVIDIA_L4"
	}
	return k
}

// GCEGPUFamilyMetric has a limit for each family of GPU.
const GCEGPUFamilyMetric = "GPUS_PER_GPU_FAMILY"

// GCPQuotaInfo is what Cloud Quotas knows of a quota. It does not know the use.
type GCPQuotaInfo struct {
	Key     GCPQuotaKey
	QuotaID string
	// Dimensions are the key's region and family under the names that Cloud Quotas gives them.
	Dimensions map[string]string
	Limit      int64
	// Ineligible says why no increase can be asked for, and is empty when one can.
	Ineligible string
	// Request is the latest request for this quota by anyone, or nil.
	Request *GCPQuotaRequest
}

// GCPQuotaRequest is a quota preference.
type GCPQuotaRequest struct {
	Name      string
	Etag      string
	Pending   bool
	Preferred int64
	Granted   int64
	// Updated is when the request last changed, or the zero time.
	Updated time.Time
	// Detail is Google's own account of the request's state.
	Detail string
}

// GCPQuotaOutcome is how a request stands.
type GCPQuotaOutcome string

// The outcomes of a quota request.
const (
	GCPQuotaPending       GCPQuotaOutcome = "pending"
	GCPQuotaGranted       GCPQuotaOutcome = "granted"
	GCPQuotaPartlyGranted GCPQuotaOutcome = "partly granted"
	GCPQuotaDenied        GCPQuotaOutcome = "denied"
)

// Outcome judges the request against the limit before it was made. Google reports only
// the value granted, so nothing else tells a partial grant from a denial.
func (r *GCPQuotaRequest) Outcome(limitBefore int64) GCPQuotaOutcome {
	switch {
	case r.Pending:
		return GCPQuotaPending
	case r.Granted == GCPUnlimited, r.Preferred != GCPUnlimited && r.Granted >= r.Preferred:
		return GCPQuotaGranted
	case r.Granted > limitBefore:
		return GCPQuotaPartlyGranted
	default:
		return GCPQuotaDenied
	}
}
