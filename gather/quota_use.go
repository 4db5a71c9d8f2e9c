package gather

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unstick-bot/unstick/cloud/aws"
	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
)

var quotaUseLookups = []lookup{
	quotaUseLookup(viaAWS(func(ctx context.Context, client *aws.Client, q cloud.AskAWSQuotaUse) (cloud.QuotaUse, error) {
		return client.QuotaUse(ctx, q.ID)
	})),
	quotaUseLookup(viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCPQuotaUse) (cloud.QuotaUse, error) {
		return client.QuotaUse(ctx, q.Key)
	})),
}

func quotaUseLookup[Q cloud.QuestionOf[cloud.QuotaUse]](live func(context.Context, *Clients, Q) (cloud.QuotaUse, error)) lookup {
	return lookupOf[Q, cloud.QuotaUse]{
		live: live,
		saved: func(d *Documents, q Q) (cloud.QuotaUse, error) {
			saved, found := d.quotas[q.GapKey()]
			if !found {
				return cloud.QuotaUse{}, errors.New("it is not in the saved files; only unstick snapshot saves it")
			}
			use := cloud.QuotaUse{Limit: *saved.Limit, Unread: saved.Unread}
			if saved.Used != nil {
				use.Used = *saved.Used
			}
			return use, nil
		},
		keep: func(d *Documents, q Q, use cloud.QuotaUse) {
			saved := savedQuota{Limit: &use.Limit, Unread: use.Unread}
			if use.Unread == "" {
				saved.Used = &use.Used
			}
			d.keepQuotas(map[string]savedQuota{q.GapKey(): saved})
		},
	}
}

const quotasKind = "unstick#quotas"

// quotasDocument is a format of Unstick's own, since no one command prints a quota with its use.
type quotasDocument struct {
	Kind   string                `json:"kind"`
	Quotas map[string]savedQuota `json:"quotas"`
}

type savedQuota struct {
	Limit  *int64 `json:"limit"`
	Used   *int64 `json:"used,omitzero"`
	Unread string `json:"unread,omitempty"`
}

// maxQuotaUse keeps sums of figures from overflowing.
const maxQuotaUse = 1 << 53

func (q savedQuota) valid() bool {
	if q.Limit == nil || *q.Limit < cloud.GCPUnlimited {
		return false
	}
	if q.Used == nil {
		return q.Unread != ""
	}
	return *q.Used >= 0 && *q.Used <= maxQuotaUse
}

func (d *Documents) addQuotas(document []byte) (recognised bool, err error) {
	var marks struct {
		Kind string `json:"kind"`
	}
	if json.Unmarshal(document, &marks) != nil || marks.Kind != quotasKind {
		return false, nil //nolint:nilerr // It may be another loader's to read or to reject.
	}
	var saved quotasDocument
	if err := json.Unmarshal(document, &saved); err != nil {
		return true, fmt.Errorf("the snapshot's quotas are damaged; take it again: %w", err)
	}
	for name, quota := range saved.Quotas {
		if !quota.valid() {
			return true, fmt.Errorf("the snapshot's quotas are damaged; take it again: %.80q lacks a possible limit or use", name)
		}
	}
	d.keepQuotas(saved.Quotas)
	return true, nil
}

func (d *Documents) keepQuotas(quotas map[string]savedQuota) {
	if d.quotas == nil {
		d.quotas = map[string]savedQuota{}
	}
	maps.Copy(d.quotas, quotas)
}

func (d *Documents) quotasFile() (File, error) {
	document, err := json.Marshal(quotasDocument{quotasKind, d.quotas}, json.Deterministic(true), jsontext.WithIndent("  "))
	return File{"quotas.json", append(document, '\n')}, err
}
