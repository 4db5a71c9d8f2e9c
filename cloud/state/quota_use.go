package state

import (
	"path"
	"time"
)

// QuotaUse is a quota's limit, and how much of it the whole account or project uses. The two come from different APIs.
type QuotaUse struct {
	Limit, Used int64
	// Unread says why Used is not known, and is empty where it is.
	Unread string
}

// quotaUseLifetime is about how far the clouds' own figures lag.
const quotaUseLifetime = 3 * time.Minute

// AskAWSQuotaUse asks for the use of a vCPU quota, or in GiB for that of an EBS storage quota.
type AskAWSQuotaUse struct {
	Asking[QuotaUse]
	EKSClusterID
	ID AWSQuotaID
}

// About implements Question.
func (q AskAWSQuotaUse) About() string { return "the use of AWS quota " + q.ID.Code }

// GapKey implements Question. It also names the answer in a snapshot.
func (q AskAWSQuotaUse) GapKey() string { return path.Join("aws-quota-use", q.Region, q.ID.Code) }

// Lifetime implements Question.
func (AskAWSQuotaUse) Lifetime() time.Duration { return quotaUseLifetime }

// AskGCPQuotaUse asks for the use of a quota that Compute Engine does not list.
type AskGCPQuotaUse struct {
	Asking[QuotaUse]
	Key GCPQuotaKey
}

// About implements Question.
func (q AskGCPQuotaUse) About() string { return "the use of quota " + q.Key.Name() }

// GapKey implements Question. It also names the answer in a snapshot.
func (q AskGCPQuotaUse) GapKey() string {
	return path.Join("gcp-quota-use", q.Key.Project, q.Key.Location(), q.Key.Metric, q.Key.Family)
}

// Lifetime implements Question.
func (AskGCPQuotaUse) Lifetime() time.Duration { return quotaUseLifetime }
