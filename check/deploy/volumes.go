package deploy

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// volumeFindings says which of the workload's PVCs would be missing or stay unbound, whatever node its pods get.
func (c *checker) volumeFindings(w *release.Workload, pod *state.Pod) (findings []diagnose.Finding) {
	var missing []string
	for _, source := range w.Pod.Spec.Volumes {
		if source.Ephemeral != nil && source.Ephemeral.VolumeClaimTemplate != nil {
			findings = append(findings, c.ephemeralFindings(w, source)...)
		}
		if source.PersistentVolumeClaim == nil || w.HasClaimTemplate(source.Name) || !c.Facts.Has(state.PVCs) {
			continue
		}
		name := source.PersistentVolumeClaim.ClaimName
		if claim := c.Facts.Cluster.PVCs.Get(w.Namespace, name); claim != nil {
			findings = append(findings, c.pvcFindings(c.Facts, claim)...)
		} else if c.Facts.IsMissing(state.PVCs, diagnose.NoHint) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		findings = append(findings, volume.ExplainMissingPVCs(c.Facts, pod, diagnose.Distinct(missing), "")...)
	}
	// The first of a StatefulSet's own PVCs that has a problem stands for the others.
	for _, own := range w.PVCs() {
		if claim := c.Facts.Cluster.PVCs.Get(w.Namespace, own.Name); claim != nil {
			if first := c.pvcFindings(c.Facts, claim); len(first) > 0 {
				return append(findings, first...)
			}
		}
	}
	return findings
}

func (c *checker) ephemeralFindings(w *release.Workload, source corev1.Volume) (findings []diagnose.Finding) {
	claim := ephemeralPVC(c.Facts, w, source)
	c.Facts.WhatIf(func(facts *diagnose.Facts) {
		facts.Cluster = facts.Cluster.Clone()
		state.PVCs.Put(facts.Cluster, claim)
	}, func(facts *diagnose.Facts) { findings = c.pvcFindings(facts, claim) })
	return slices.Concat(findings, c.pvcRefusals(w.Ref, claim))
}

func ephemeralPVC(facts *diagnose.Facts, w *release.Workload, source corev1.Volume) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name + "-" + source.Name, CreationTimestamp: metav1.NewTime(facts.Now)},
		Spec:       source.Ephemeral.VolumeClaimTemplate.Spec,
	}
	if class := workload.AdmittedClass(facts, claim); class != "" {
		claim.Spec.StorageClassName = &class
	}
	return claim
}

// checkNewPVCs also covers those that no pod of the release mounts.
func (c *checker) checkNewPVCs() {
	refused, mounted := map[state.Ref]bool{}, map[state.Ref]bool{}
	for _, w := range c.Workloads {
		for _, name := range state.FootprintOf(w.Pod).PVCs {
			if w.AddsPods() {
				mounted[state.PVCs.Ref(w.Namespace, name)] = true
			}
		}
	}
	for _, claim := range c.NewPVCs {
		if refused[claim.From] {
			continue
		}
		findings := c.pvcRefusals(claim.From, claim.PersistentVolumeClaim)
		refused[claim.From] = len(findings) > 0
		if claim.From.Is(state.PVCs) && !mounted[claim.From] {
			findings = append(findings, c.pvcFindings(c.Facts, claim.PersistentVolumeClaim)...)
		}
		c.found.Add(symptomOf(claim.From), findings...)
	}
}

func (c *checker) pvcRefusals(owner state.Ref, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	request := admission.Request{Object: owner, Action: "be created"}
	if !owner.Is(state.PVCs) {
		request.Action = text.Sprintf("create PVC %s", claim.Name)
	}
	return admission.PVCWouldBreachLimitRange(c.Facts, request, claim)
}

// pvcFindings says why a PVC would not be bound.
func (c *checker) pvcFindings(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	if claim.DeletionTimestamp != nil {
		return []diagnose.Finding{volume.ExplainTerminating(facts, claim)}
	}
	if claim.Status.Phase == corev1.ClaimBound {
		return nil
	}
	// The events of a PVC that has been waiting for its class say nothing of what happens once the release creates that.
	class, inRelease := c.Find(state.StorageClasses.Ref("", pvbind.PVCClass(claim)))
	if inRelease && !c.Exists(class) && claim.CreationTimestamp.Time.Before(facts.Now) {
		return nil
	}
	findings := slices.DeleteFunc(facts.Explain(state.PVCs.RefTo(claim)), func(finding diagnose.Finding) bool { return !isStuck(finding) })
	if len(findings) == 0 && !hasFreeVolume(facts, claim) {
		// A PVC that waits for its first pod has not been put to its provisioner yet.
		findings = slices.DeleteFunc(volume.ProvisionerRefused(facts, claim), func(finding diagnose.Finding) bool { return !isStuck(finding) })
	}
	if len(findings) == 0 {
		return c.provisionerAbsent(claim)
	}
	return findings
}

func hasFreeVolume(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) bool {
	return len(facts.Cluster.PVs.Where(func(pv *corev1.PersistentVolume) bool {
		return pv.Status.Phase == corev1.VolumeAvailable && pv.Spec.StorageClassName == pvbind.PVCClass(claim)
	})) > 0
}

// provisionerAbsent finds a class whose CSI driver no node has. Other provisioners leave no such trace.
func (c *checker) provisionerAbsent(claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	class := volume.ClassOf(c.Facts, claim)
	if class == nil || class.Provisioner == pvbind.NoProvisioner || !volume.DriverRunsNowhere(c.Facts, class.Provisioner) {
		return nil
	}
	if !strings.Contains(class.Provisioner, "csi") || len(c.Facts.Cluster.CSINodes) == 0 {
		c.unknown.provisioners = append(c.unknown.provisioners, class.Provisioner)
		return nil
	}
	return []diagnose.Finding{{
		Cause: volume.ProvisioningFailed, State: check.MayGetStuck, Subject: state.StorageClasses.RefTo(class),
		Summary:  text.Sprintf("%s needs a volume from %s, and no node has a CSI driver of that name.", state.PVCs.RefTo(claim), class.Provisioner),
		Evidence: []text.Text{"It would get one if the release installs the driver, or if new nodes come with it."},
		Advice:   []diagnose.Advice{volume.InstallDriverAdvice(c.Facts, "name another StorageClass")},
	}}
}
