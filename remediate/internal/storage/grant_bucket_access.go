package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gcs"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
)

// GrantBucketAccess lets one service account read one bucket.
type GrantBucketAccess struct {
	// Allowed is policy.allow.bucketGrants.
	Allowed []diagnose.BucketGrant
}

var (
	_ action.Configured = GrantBucketAccess{}
	_ action.Patcher    = GrantBucketAccess{}
)

func (a GrantBucketAccess) Validate() error {
	for i, grant := range a.Allowed {
		if err := checkGrant(grant); err != nil {
			return fmt.Errorf("allow.bucketGrants[%d].%w", i, err)
		}
	}
	return nil
}

func checkGrant(g diagnose.BucketGrant) error {
	switch {
	case g.Bucket == "" || strings.Contains(g.Bucket, "/") || checkPath("gs://"+g.Bucket) != nil:
		return errors.New("bucket: give one bucket's name, without gs:// or wildcards")
	case len(validation.IsDNS1123Label(g.Namespace)) > 0:
		return errors.New("namespace: give one namespace")
	case len(validation.IsDNS1123Subdomain(g.ServiceAccount)) > 0:
		return errors.New("serviceAccount: give the name of one Kubernetes service account")
	case g.GoogleServiceAccount != "" && !strings.HasSuffix(g.GoogleServiceAccount, ".gserviceaccount.com"):
		return errors.New("googleServiceAccount: give an address that ends in .gserviceaccount.com, or leave it out")
	}
	return nil
}

type grantParams struct {
	action.ParamsMarker
	Bucket         string `json:"bucket"`
	Member         string `json:"member"`
	Role           string `json:"role"`
	Namespace      string `json:"namespace"`
	ServiceAccount string `json:"serviceAccount"`
}

func (GrantBucketAccess) Traits() action.Traits {
	// IAM takes up to 7 minutes, and the next try may be 5 more away.
	return action.Traits{Name: "grant-bucket-access", SettleWithin: 30 * time.Second, VerifyWithin: 20 * time.Minute}
}

// A plan's field is "MEMBER for NAMESPACE/ACCOUNT", and its value the role.
const grantFor = " for "

func (GrantBucketAccess) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	access, ok := finding.Details.(*gcs.AccessDetails)
	if !ok {
		return action.Proposal{}
	}
	if access.NoGrant != "" {
		return action.Proposal{Withheld: access.NoGrant}
	}
	account := access.Namespace + "/" + access.ServiceAccount
	who, reach := "service account "+text.Of(access.Namespace, account), "The grant also covers that account in the project's other clusters."
	if google := access.GoogleServiceAccount; google != "" {
		who, reach = text.Of(access.Namespace, google), "The grant covers everything that acts as that account."
	}
	check := text.Sprintf("the bucket's policy gives it no read role today. %s It takes up to 7 minutes to work.", reach)
	if len(access.Unconfirmed) > 0 {
		check = text.Sprintf("the refusal names a permission that this role has. %s", reach)
	}
	if access.Next != "" {
		check += text.Sprintf(" Next: %s.", access.Next)
	}
	var expect v1alpha1.Expectation
	for _, pod := range facts.PodsOf(finding.Workloads) {
		if pod.Suspect != nil && len(expect.Pods) < action.MaxExpectedPods {
			expect.Pods = append(expect.Pods, pod.Ref())
		}
	}
	return action.Proposal{Fix: &action.Fix{
		Params: &grantParams{
			Bucket: access.Bucket, Member: access.Member, Role: cloud.BucketReadRole, Namespace: access.Namespace,
			ServiceAccount: access.ServiceAccount,
		},
		Gaps: access.Unconfirmed,
		Offer: v1alpha1.Offer{
			Plan: v1alpha1.Plan{
				Target: state.Ref{Kind: gcs.BucketKind, Name: access.Bucket}, TargetID: "gs://" + access.Bucket,
				Changes: []v1alpha1.Change{{Field: access.Member + grantFor + account, After: cloud.BucketReadRole}},
			},
			Summary: text.Sprintf("let %s read all of bucket %s (%s)", who, access.Bucket, cloud.BucketReadRole),
			Check:   check, Reversible: true, UndoNote: "Can be undone; what was read stays read.", Expect: expect,
		},
	}}
}

func (GrantBucketAccess) SummarizeUndo(plan v1alpha1.Plan) text.Text {
	_, grant := grantOf(plan)
	who := text.Sprintf("service account %s", text.Of(grant.Namespace, grant.Namespace+"/"+grant.ServiceAccount))
	if grant.GoogleServiceAccount != "" {
		who = text.Of(grant.Namespace, grant.GoogleServiceAccount)
	}
	return text.Sprintf("stop %s from reading bucket %s (remove %s)", who, grant.Bucket, cloud.BucketReadRole)
}

// grantOf returns the plan's member, and the allowlist entry that it needs.
func grantOf(plan v1alpha1.Plan) (member string, entry diagnose.BucketGrant) {
	member, account, _ := strings.Cut(plan.Changes[0].Field, grantFor)
	entry.Bucket = plan.Target.Name
	entry.Namespace, entry.ServiceAccount, _ = strings.Cut(account, "/")
	if google, impersonated := strings.CutPrefix(member, "serviceAccount:"); impersonated {
		entry.GoogleServiceAccount = google
	}
	return member, entry
}

func (a GrantBucketAccess) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) != 1 || plan.Changes[0].Before+plan.Changes[0].After != cloud.BucketReadRole {
		return fmt.Errorf("grant-bucket-access gives only %s", cloud.BucketReadRole)
	}
	member, entry := grantOf(plan)
	ownPrincipal := strings.HasPrefix(member, "principal://") &&
		strings.HasSuffix(member, "/subject/ns/"+entry.Namespace+"/sa/"+entry.ServiceAccount)
	if entry.GoogleServiceAccount == "" && !ownPrincipal {
		account := text.Of(entry.Namespace, entry.Namespace+"/"+entry.ServiceAccount)
		return text.Errorf("%s is not service account %s", text.Of(entry.Namespace, member), account)
	}
	if slices.Contains(a.Allowed, entry) {
		return nil
	}
	wanted := fmt.Sprintf("bucket: %s, namespace: %s, serviceAccount: %s", entry.Bucket, entry.Namespace, entry.ServiceAccount)
	if entry.GoogleServiceAccount != "" {
		wanted += ", googleServiceAccount: " + entry.GoogleServiceAccount
	}
	return text.Errorf("policy.allow.bucketGrants has no entry {%s}", text.Of(entry.Namespace, wanted))
}

func (GrantBucketAccess) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	client, err := cluster.Clouds.GCP()
	if err != nil {
		return action.Live{}, err
	}
	policy, err := client.BucketPolicy(ctx, plan.Target.Name)
	if errors.Is(err, gcp.ErrNotFound) {
		return action.Live{}, action.ErrTargetGone
	}
	if err != nil {
		return action.Live{}, err
	}
	if member, _ := grantOf(plan); policy.Grants(cloud.BucketReadRole, member) {
		return action.Live{Values: []string{cloud.BucketReadRole}}, nil
	}
	return action.Live{Values: []string{""}}, nil
}

// Write needs no version: the client edits the one binding under the policy's etag, and refuses if that binding has changed.
func (GrantBucketAccess) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, _ action.Live) (string, error) {
	client, err := cluster.Clouds.GCP()
	if err != nil {
		return "", outcome.Refused(err)
	}
	edit := client.GrantBucketRead
	if plan.Changes[0].After == "" {
		edit = client.RevokeBucketRead
	}
	member, _ := grantOf(plan)
	return "", edit(ctx, plan.Target.Name, member)
}

func (GrantBucketAccess) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return requireCoverage(facts, verifyReading(facts, receipt))
}

// verifyReading checks that the transfers are copying or, for a mount, that the error has gone and a pod is running.
func verifyReading(facts *diagnose.Facts, receipt *v1alpha1.Receipt) action.Result {
	expect, report := receipt.Offer.Expect, diagnose.Diagnose(facts)
	if slices.ContainsFunc(report, func(finding diagnose.Finding) bool { return finding.ID == expect.FindingID }) {
		return action.Result{
			Detail: "the grant is in place, and no attempt has got past the permission error since. If a transfer's Job has given up, " +
				"create its PVC again",
		}
	}
	if i := slices.IndexFunc(expect.Workloads, func(ref state.Ref) bool { return ref.Kind == state.PVCs.Name }); i >= 0 {
		return verifyCopying(facts, report, expect.Workloads[i])
	}
	// A replica that was running all along proves nothing.
	started := func(pod *state.Pod) bool {
		needed := slices.Contains(expect.Pods, pod.Ref()) || pod.Created.After(receipt.StartedAt.Time)
		return needed && (pod.Phase == corev1.PodRunning || pod.Phase == corev1.PodSucceeded)
	}
	if !facts.Has(state.Events) || !slices.ContainsFunc(facts.PodsOf(expect.Workloads), started) {
		return action.Result{Detail: "the grant is in place, and no pod has been seen to start"}
	}
	return action.Result{Fixed: true, Detail: "the bucket is mounted and the pod has started"}
}

// Patches cannot see which resources hold the bucket's policy, and only the authoritative ones remove a member.
func (GrantBucketAccess) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	member, entry := grantOf(plan)
	argument := func(name, value string) manifest.Edit {
		return manifest.Edit{Path: manifest.Field(name), After: manifest.Value{Text: value}}
	}
	bucket := plan.Target.Name
	patch := manifest.Patch{
		Target: plan.Target, Resource: "google_storage_bucket_iam_member", Adds: "member", Namespace: entry.Namespace,
		Edits: []manifest.Edit{argument("bucket", bucket), argument("role", cloud.BucketReadRole), argument("member", member)},
	}
	if gke.Cluster(facts) != nil {
		if settings, known := diagnose.Ask(facts, cloud.AskBucketSettings{Bucket: bucket}); known {
			const when = " if a google_storage_bucket_iam_policy, or an iam_binding for this role, covers the bucket"
			patch = gitops.MarkedBy(patch, settings.Owner, "bucket "+bucket, gitops.NextApplyReverts+when)
		}
	}
	return []manifest.Patch{patch}
}
