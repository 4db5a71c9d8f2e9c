package diagnose

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

const fuseDriver = "gcsfuse.csi.storage.gke.io"

// bucketMountRefused explains a Cloud Storage FUSE volume that is turned away.
func bucketMountRefused(facts *Facts, v *podVolume) []Finding {
	if v.driver() != fuseDriver && v.driver() != "" {
		return nil
	}
	failure := v.said.with("FailedMount").where(func(event *state.Event) bool {
		return state.ParseBucketError(event.Message).Fault != "" || facts.mountFault(event.Message) != message.Slow
	}).latest("FailedMount")
	if failure == nil {
		return nil
	}
	refusal := state.ParseBucketError(failure.Message)
	if v.driver() == "" && refusal.Bucket == "" {
		return nil
	}
	reader := &bucketReader{
		who: facts.WorkloadOf(v.pod).String(), namespace: v.pod.Namespace, account: cmp.Or(v.pod.Suspect.Spec.ServiceAccountName, "default"),
		node: v.pod.Node, bucket: v.bucket(), writes: !v.isReadOnly(), refusal: refusal,
	}
	var findings []Finding
	switch refusal.Fault {
	case "", state.DiskFull, state.NoSuchPath:
		return nil
	case state.NoSuchBucket:
		finding := v.about(facts, MountFailed)
		finding.Figures = v.figures(message.PathMissing)
		finding.Summary = fmt.Sprintf("%s mounts bucket %s, which does not exist.", reader.who, cmp.Or(reader.bucket, refusal.Bucket))
		finding.Advice = []Advice{{"Correct the bucket's name, which takes no gs:// and no path:", v.describeSource(facts)}}
		findings = []Finding{finding}
	default:
		if findings = identityOff(facts, reader); findings == nil {
			findings = accessDenied(facts, reader)
		}
	}
	for i := range findings {
		findings[i].Evidence = append(findings[i].Evidence, quoteEvent(failure))
	}
	return findings
}

// bucketMountLost explains a container that cannot be made because the FUSE sidecar, which has started, is turned away.
func bucketMountLost(facts *Facts, c *podContainer) []Finding {
	if c.waiting().Reason != "CreateContainerError" {
		return nil
	}
	recent := facts.eventsOf(c.pod.Ref(), c.pod.UID).where(func(event *state.Event) bool { return facts.age(event.Last) < retryTime })
	var findings []Finding
	for _, volume := range volumesOf(facts, c.pod, recent) {
		findings = append(findings, bucketMountRefused(facts, volume)...)
	}
	return findings
}

// bucket returns the one bucket that the volume's spec names, or "".
func (v *podVolume) bucket() string {
	var name string
	if v.CSI != nil {
		name = v.CSI.VolumeAttributes["bucketName"]
	} else if csi := v.boundSource().CSI; csi != nil {
		// A suffix tells apart volumes of one bucket.
		name, _, _ = strings.Cut(csi.VolumeHandle, ":")
	}
	// An underscore mounts every bucket that the account can read.
	if name == "_" {
		return ""
	}
	return name
}

func (v *podVolume) isReadOnly() bool {
	if v.CSI != nil {
		return ptr.Deref(v.CSI.ReadOnly, false)
	}
	csi := v.boundSource().CSI
	return csi != nil && csi.ReadOnly || v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ReadOnly
}
