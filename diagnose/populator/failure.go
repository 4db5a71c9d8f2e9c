package populator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gcs"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/errtext"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// failure is a copy's latest failed run.
type failure struct {
	errtext.BucketError
	// pod is nil if only an event or the Job reports the failure.
	pod      *state.Pod
	evidence []text.Text
	// unconfirmed is set if no status confirms the event.
	unconfirmed []diagnose.Gap
}

// lastFailure returns nil if no run has failed. An event gives the reason only where the pod's status does not.
func (c *zoneCopy) lastFailure(facts *diagnose.Facts) *failure {
	var failed failure
	if i := slices.IndexFunc(c.pods, func(pod *state.Pod) bool { return pod.Transfer.Failure != nil }); i >= 0 {
		ended := c.pods[i].Transfer.Failure
		failed.pod, failed.BucketError = c.pods[i], errtext.ParseBucketError(ended.Message)
		exit := fmt.Sprintf("The transfer's container exited with code %d (%s)", ended.ExitCode, cmp.Or(ended.Reason, "no reason"))
		failed.evidence = []text.Text{cmp.Or(diagnose.Quote(exit, ended.Message), text.Sprintf("%s.", exit))}
	}
	job := facts.Cluster.Workload(c.job)
	jobFailed := job != nil && job.Outcome == state.JobFailed
	if jobFailed {
		failed.evidence = append(failed.evidence, "Its Job has failed and creates no more pods.")
	}
	event := c.events.Latest(wellknown.TransferFailedReason)
	if failed.pod == nil && !jobFailed {
		superseded := event != nil && len(c.pods) == 0 && c.events[0].Last.After(event.Last) && facts.Age(event.Last) > diagnose.RetryTime
		if event == nil || superseded || c.current() != nil {
			return nil
		}
		failed.unconfirmed = []diagnose.Gap{{What: "the failure in the status of the transfer's pod or Job", Reason: "only an event reports it"}}
	}
	if event != nil && failed.Fault == "" {
		failed.BucketError, failed.evidence = errtext.ParseBucketError(event.Message), append(failed.evidence, diagnose.QuoteEvent(event))
	}
	return &failed
}

// isOver reports whether the current attempt has got past the failure, or is likely to.
func (failed *failure) isOver(facts *diagnose.Facts, current *state.Pod) bool {
	switch {
	case current == nil, failed.Fault == errtext.DiskFull:
		// The disk is no larger on the next try, however long that runs.
		return false
	case current != failed.pod && (failed.Fault == "" || current.Phase == corev1.PodPending && facts.Age(current.Created) > diagnose.NodeStartTime):
		// What keeps a later pod from starting now matters more.
		return true
	}
	since := current.Transfer.RunningSince
	switch {
	case since.IsZero():
		return false
	case failed.Fault != "":
		return facts.Age(since) >= copyUnderWay
	}
	// A running container counts as stuck only if it keeps crashing.
	return current.Suspect == nil || current.RunsSteadily() || facts.Age(since) >= state.StableRunTime
}

// explainFailure explains a copy whose container has failed.
func (t *transfer) explainFailure(facts *diagnose.Facts, c *zoneCopy) []diagnose.Finding {
	failed := c.lastFailure(facts)
	if failed == nil || failed.isOver(facts, c.current()) {
		return nil
	}
	details := t.details(c)
	details.URI, details.Unconfirmed = cmp.Or(details.URI, failed.URI), failed.unconfirmed

	var findings []diagnose.Finding
	switch failed.Fault {
	case errtext.DiskFull:
		findings = []diagnose.Finding{t.diskFull(facts, details)}
	case errtext.NoSuchPath, errtext.NoSuchBucket:
		findings = []diagnose.Finding{t.badPath(facts, details, failed.Fault)}
	case "":
	default:
		findings = t.refused(facts, details, failed)
	}
	if findings == nil {
		findings = t.explainUnknownFailure(facts, c, failed)
	}
	for i := range findings {
		findings[i].Evidence = slices.Concat(findings[i].Evidence, failed.evidence)
	}
	return findings
}

func (t *transfer) explainUnknownFailure(facts *diagnose.Facts, c *zoneCopy, failed *failure) []diagnose.Finding {
	if off := gcs.ExplainIdentityOff(facts, t.reader(failed)); off != nil {
		return off
	}
	if job := facts.Cluster.Workload(c.job); job != nil && job.Outcome == state.JobFailed && failed.pod == nil && failed.Fault == "" {
		return t.stalled(facts, c, "its Job has failed, and no pod is left to say why",
			diagnose.Advice{Text: "See the Job:", Command: facts.KubectlOn("describe", c.job)})
	}
	read := diagnose.Advice{Text: "Read the populator's events, which repeat the end of the log:", Command: facts.KubectlOn("describe", t.ref)}
	if failed.pod != nil {
		read = diagnose.Advice{Text: "Read its log:", Command: facts.KubectlOn("logs", failed.pod.Ref(), "--tail=50")}
	}
	return []diagnose.Finding{{
		Cause: diagnose.Unknown, Subject: t.ref, Key: "transfer", Details: t.details(c),
		Summary: text.Sprintf("%s fails with an error that Unstick does not recognise.", t.name(c)),
		Advice:  []diagnose.Advice{read, t.startOver(facts, "To start over")},
	}}
}

func (t *transfer) reader(failed *failure) *gcs.Reader {
	reader := &gcs.Reader{Who: t.Text(), Namespace: t.ref.Namespace, Refusal: failed.BucketError, Unconfirmed: failed.unconfirmed}
	if failed.pod != nil {
		reader.Node, reader.Account = failed.pod.Node, failed.pod.Transfer.ServiceAccount
	}
	if t.source != nil {
		path, _ := cloud.ParseBucketPath(t.source.Spec.CloudStorage.URI)
		reader.Bucket, reader.Account = path.Bucket, cmp.Or(t.source.Spec.CloudStorage.ServiceAccountName, reader.Account)
	}
	return reader
}

// refused explains a transfer that Cloud Storage refuses. A bucket that does not exist gives the same error.
func (t *transfer) refused(facts *diagnose.Facts, details *Details, failed *failure) []diagnose.Finding {
	reader := t.reader(failed)
	if off := gcs.ExplainIdentityOff(facts, reader); off != nil {
		return off
	}
	var contents *gcs.Contents
	if t.source != nil && failed.Fault == errtext.AccessDenied {
		contents = gcs.ContentsOf(facts, t.source, details.URI)
	}
	if contents != nil && contents.NoBucket {
		return []diagnose.Finding{t.badPath(facts, details, errtext.NoSuchBucket)}
	}
	findings := gcs.ExplainDenied(facts, reader)
	for i := range findings {
		findings[i].Advice = append(findings[i].Advice, t.startOver(facts, "If GKE does not retry once it has access"))
		if access, ok := findings[i].Details.(*gcs.AccessDetails); ok && contents != nil {
			access.Next = contents.Obstacle(t.claim.Spec.Resources.Requests.Storage())
		}
	}
	return findings
}

func (t *transfer) badPath(facts *diagnose.Facts, details *Details, fault errtext.BucketFault) diagnose.Finding {
	uri := cmp.Or(details.URI, "its path")
	finding := diagnose.Finding{Cause: BadPath, Subject: t.ref, Details: details}
	var contents *gcs.Contents
	if t.source != nil {
		contents = gcs.ContentsOf(facts, t.source, details.URI)
	}
	switch {
	case contents != nil && contents.NoBucket, contents == nil && fault == errtext.NoSuchBucket:
		finding.Summary = text.Sprintf("%s copies from %s, in a bucket that does not exist.", t, uri)
	case contents != nil && contents.Objects > 0:
		finding.Summary = text.Sprintf("%s found nothing at %s, which now holds %s.", t, uri, contents)
		finding.Advice = []diagnose.Advice{t.startOver(facts, "If GKE does not retry")}
		return finding
	default:
		if contents != nil {
			details.DidYouMean = contents.Nearest
			if len(contents.Beside) > 0 {
				finding.Evidence = []text.Text{text.Sprintf("The bucket holds %s.", text.List(contents.Beside))}
			}
		}
		finding.Summary = text.Sprintf("%s finds nothing at %s.%s", t, uri, typo.Hint(details.DidYouMean))
	}
	if path, valid := cloud.ParseBucketPath(details.URI); valid {
		finding.Advice = []diagnose.Advice{{
			Text:    "Find the right path. A folder's path must end in a slash:",
			Command: diagnose.ShellCommand("gcloud", "storage", "ls", "gs://"+path.Bucket+"/"),
		}}
	}
	source := state.DataSources.Ref(t.ref.Namespace, cmp.Or(details.DataSource, "NAME"))
	finding.Advice = append(finding.Advice, diagnose.Advice{
		Text:    "By hand: delete the PVC, and only then its GCPDataSource, and create both again with the right uri. Save them first:",
		Command: facts.KubectlOn("get", t.ref, diagnose.KubectlKind(source.Kind)+"/"+source.Name, "-o", "yaml"),
	})
	return finding
}

func (t *transfer) diskFull(facts *diagnose.Facts, details *Details) diagnose.Finding {
	finding := diagnose.Finding{Cause: DiskFull, Subject: t.ref, Details: details}
	finding.Summary = text.Sprintf("%s has filled its %s.", t, strings.TrimSpace(details.Size+" disk"))
	finding.Advice = []diagnose.Advice{t.startOver(facts, "A PVC that is not bound cannot grow. To give it a larger size by hand")}
	if t.source == nil {
		return finding
	}
	contents := gcs.ContentsOf(facts, t.source, details.URI)
	if contents == nil {
		finding.Advice = slices.Insert(finding.Advice, 0, diagnose.Advice{
			Text:    "See how much there is to copy:",
			Command: diagnose.ShellCommand("gcloud", "storage", "du", "--summarize", "--readable-sizes", "--", details.URI),
		})
		return finding
	}
	details.SourceBytes = contents.Bytes
	finding.Summary = text.Sprintf("%s has filled its %s disk, though its source holds only %s.", t, details.Size, contents)
	if needed := contents.NeededSize(); needed.Cmp(*t.claim.Spec.Resources.Requests.Storage()) > 0 {
		details.NeededSize = needed.String()
		finding.Summary = text.Sprintf("%s has filled its %s disk. Its source holds %s, which needs a PVC of %s.", t, details.Size, contents, needed)
	}
	return finding
}
