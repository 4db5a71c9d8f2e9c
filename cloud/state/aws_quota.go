package state

import (
	"cmp"
	"slices"
	"time"
)

// AWSQuotaID names a quota in Service Quotas, such as ec2 and L-1216C47A.
type AWSQuotaID struct {
	Service, Code string
}

// AWSQuota is a regional quota. Service Quotas does not say how much of it is in use.
type AWSQuota struct {
	ID   AWSQuotaID
	Name string
	// Value is the account's own value, or AWS's default where it has none.
	Value      float64
	Adjustable bool
}

// AWSQuotaRequest is a request to raise a quota.
type AWSQuotaRequest struct {
	ID      string
	Value   float64
	Status  AWSQuotaStatus
	Created time.Time
}

// AWSQuotaStatus is how far a request has come. Only the quota's value shows what a closed case granted.
type AWSQuotaStatus string

// AWSQuotaApproved may show a little before the new value does.
const AWSQuotaApproved AWSQuotaStatus = "APPROVED"

// Open reports whether AWS has yet to decide. A status that we do not know counts as open.
func (s AWSQuotaStatus) Open() bool {
	switch s {
	case AWSQuotaApproved, "DENIED", "NOT_APPROVED", "CASE_CLOSED", "INVALID_REQUEST":
		return false
	default:
		return true
	}
}

// AWSQuotaInfo is a quota and the latest request to raise it.
type AWSQuotaInfo struct {
	AWSQuota
	// Latest is nil if no request is on record.
	Latest *AWSQuotaRequest
}

// Open returns the request that AWS has yet to decide, or nil.
func (s AWSQuotaInfo) Open() *AWSQuotaRequest {
	if s.Latest == nil || !s.Latest.Status.Open() {
		return nil
	}
	return s.Latest
}

// AWSVolumeQuota is the storage quota, in TiB, of an EBS volume type such as gp3.
func AWSVolumeQuota(volumeType string) (AWSQuotaID, bool) {
	code, known := awsVolumeQuotas[volumeType]
	return AWSQuotaID{"ebs", code}, known
}

// VolumeType is the reverse of AWSVolumeQuota.
func (id AWSQuotaID) VolumeType() (volumeType string, isStorage bool) {
	for volumeType, code := range awsVolumeQuotas {
		if code == id.Code {
			return volumeType, true
		}
	}
	return "", false
}

// GiBPerTiB converts a storage quota to the unit of volumes.
const GiBPerTiB = 1024

var awsVolumeQuotas = map[string]string{
	"gp2":      "L-D18FCD1D",
	"gp3":      "L-7A658B76",
	"io1":      "L-FD252861",
	"io2":      "L-09BD8365",
	"sc1":      "L-17AF77E8",
	"st1":      "L-82ACEF56",
	"standard": "L-9CF3C2EB",
}

// AWSVCPUQuota is a regional quota on the vCPUs of some instance families. Its ID is zero if they are not known.
type AWSVCPUQuota struct {
	ID AWSQuotaID
	// Families is AWS's name for them, in lower case: standard, g, p and so on.
	Families string
	Spot     bool
}

var awsVCPUQuotas = []struct {
	families, onDemand, spot string
	categories               []string
}{
	{"standard", "L-1216C47A", "L-34B43A08", []string{"a", "c", "d", "h", "i", "im", "is", "m", "r", "t", "z"}},
	{"g", "L-DB2E81BA", "L-3819A6DF", []string{"g", "gr", "vt"}},
	{"p", "L-417A185B", "L-7212CCBC", []string{"p"}},
	{"inf", "L-1945791B", "L-B5D1601B", []string{"inf"}},
	{"trn", "L-2C3B7624", "L-6B0D517C", []string{"trn"}},
	{"dl", "L-6E869C2A", "L-85EED4F7", []string{"dl"}},
	{"f", "L-74FC7D96", "L-88CF9481", []string{"f"}},
	{"x", "L-7295265B", "L-E3A00192", []string{"x"}},
	{"high-memory", "L-43DA4232", "", []string{"u"}},
	{"hpc", "L-F7808C92", "", []string{"hpc"}},
}

// AWSVCPUQuotaOf returns the quota that an instance type, a family or a category counts against.
func AWSVCPUQuotaOf(name string, spot bool) AWSVCPUQuota {
	category := cmp.Or(ParseAWSTypeName(name).Category, name)
	for _, known := range awsVCPUQuotas {
		code := known.onDemand
		if spot {
			code = known.spot
		}
		if code != "" && slices.Contains(known.categories, category) {
			return AWSVCPUQuota{AWSQuotaID{"ec2", code}, known.families, spot}
		}
	}
	return AWSVCPUQuota{Spot: spot}
}

// Metric names the quota in one word: "on-demand-g-vcpus".
func (q AWSVCPUQuota) Metric() string {
	market := "on-demand"
	if q.Spot {
		market = "spot"
	}
	if q.Families == "" {
		return market + "-vcpus"
	}
	return market + "-" + q.Families + "-vcpus"
}
