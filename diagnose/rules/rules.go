// Package rules lists every detector, and the order in which their rules are asked. It is the only package that imports every
// family. To add a kind of "stuck", add its detector to [Detectors].
package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/azure"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/deletion"
	"github.com/unstick-bot/unstick/diagnose/device"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/gcs"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/hpa"
	"github.com/unstick-bot/unstick/diagnose/jobs"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/karpenter/joining"
	"github.com/unstick-bot/unstick/diagnose/lifecycle"
	"github.com/unstick-bot/unstick/diagnose/loadbalancer"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/pods"
	"github.com/unstick-bot/unstick/diagnose/populator"
	"github.com/unstick-bot/unstick/diagnose/queue"
	"github.com/unstick-bot/unstick/diagnose/readiness"
	"github.com/unstick-bot/unstick/diagnose/rejection"
	"github.com/unstick-bot/unstick/diagnose/resize"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/service"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detectors are Unstick's kinds of "stuck". Where several find the same cause, the first words the finding.
var Detectors = detectors()

// clouds supply their own advice to the rules that read only an autoscaler's or a provisioner's reports.
var clouds = autoscaler.Providers{azure.Provider, aws.Provider, gke.Provider}

var diskQuota = volume.QuotaCheck{ShowQuota: clouds.ShowQuota}

// rollouts knows which part of a pod template each cause depends on, and so whether a change may have brought it about or ended it.
var rollouts = rollout.Detector{Dependences: map[diagnose.Cause]rollout.Dependence{
	startup.ImagePull:                rollout.OnImage,
	scheduling.InsufficientResources: rollout.OnResources,
	workload.NamespaceQuota:          rollout.OnResources,
	scheduling.NodeSelector:          rollout.OnPlacement,
	scheduling.Taint:                 rollout.OnPlacement,
	scheduling.PodAffinity:           rollout.OnPlacement,
	scheduling.TopologySpread:        rollout.OnPlacement,
	startup.ConfigMissing:            rollout.OnAnything,
	startup.CrashLoop:                rollout.OnAnything,
	startup.RuntimeRefused:           rollout.OnAnything,
	readiness.NotReady:               rollout.OnAnything,
	rejection.KubeletRejected:        rollout.OnAnything,
}}

// IsLocal reports whether the cause's rules ask for all that they read beyond the pod's namespace and node.
// One namespace's diagnosis that finds only such causes is spared the rest of the cluster.
func IsLocal(cause diagnose.Cause) bool {
	return slices.Contains([]diagnose.Cause{startup.ImagePull, startup.CrashLoop, startup.ConfigMissing, readiness.NotReady}, cause)
}

func detectors() diagnose.Detectors {
	// A transfer is one reason why a PVC is unbound, and has temporary PVCs of its own.
	pvcs := &volume.Detector{}
	transfers := populator.Transfers{ExplainPVC: pvcs.ExplainPVC}
	pvcs.Rules = pvcRuleList(transfers)

	unscheduled := rollouts.UnlessOutdated(control.SchedulerCheck{Placement: schedulingRules(transfers).Explain}.Explain)
	scheduled := rollouts.UnlessOutdated(workload.ConfigOverQuota{Rules: startupRules().Explain, IsMissing: configIsMissing}.Explain)

	return diagnose.Detectors{
		drain.Detector{HeldByHook: lifecycle.Explains},
		pods.Detector{
			Unscheduled: jobs.PodCheck{Others: unscheduled}.Explain,
			Scheduled:   jobs.PodCheck{Others: scheduled}.Explain,
			RuleCauses: slices.Concat(
				scheduling.Causes, startup.Causes, readiness.Causes, cloudlimit.Causes, autoscaler.Causes,
				gke.Causes, gcs.Causes, karpenter.Causes,
			),
			RuleReads: slices.Concat(
				scheduling.Reads, startup.Reads, drain.Reads, autoscaler.Reads,
				gke.Reads, gcs.Reads, karpenter.Reads,
			),
		},
		pvcs,
		populator.Detector{Transfers: transfers},
		nodehealth.Detector{HeldByHook: lifecycle.Explains},
		workload.Detector{Rules: []diagnose.Rule[*state.Workload]{jobs.CreateCheck{workload.QuotaRefused, workload.CreateRefused}.Explain}},
		rejection.Detector{},
		rollouts,
		jobs.Detector{},
		deletion.Detector{},
		workload.OperatorDetector{},
		lifecycle.Detector{},
		resize.Detector{ShowQuota: clouds.ShowQuota},
		loadbalancer.Detector{ShowQuota: clouds.ShowQuota},
		service.Detector{ReportedElsewhere: control.ReportsService},
		hpa.Detector{},
		joining.Detector{},
		aws.JoinDetector{},
		drain.PDBDetector{},
		device.Detector{},
		queue.Detector{},
		// It reports only what no detector above has handed over to it.
		control.Detector{},
	}
}

func configIsMissing(finding diagnose.Finding) bool {
	details, isConfig := finding.Details.(*startup.ConfigDetails)
	return isConfig && details.Key == "" && details.DidYouMean == "" && finding.Subject.Name == details.Name
}

// schedulingRules explain a pod that has no node.
func schedulingRules(transfers populator.Transfers) scheduling.Rules {
	provisioning := volume.ProvisioningRules{gke.DiskQuotaExceeded, diskQuota.Explain, volume.ProvisionerRefused}
	onGKE := gke.CapacityCheck{Providers: clouds}
	return scheduling.Rules{
		queue.GatedPods,
		device.CheckClaims,
		scheduling.PVCCheck{ByEvents: []diagnose.Rule[*corev1.PersistentVolumeClaim]{transfers.ByEvents, provisioning.ExplainByEvents}}.Explain,
		scheduling.NodeCheck{
			Refine: []func(*diagnose.Facts, *scheduling.Unschedulable, *diagnose.Finding){gke.RefineTransferClass},
			Capacity: []diagnose.Rule[*scheduling.Unschedulable]{
				deletion.VictimStays,
				scheduling.Preempting,
				autoscaler.NodesKeepFailing,
				scheduling.NodeStarting,
				device.NotAdvertised,
				karpenter.Blocked,
				karpenter.NodeOnItsWay,
				autoscaler.ScaleUpUnderWay,
				autoscaler.IgnoresPods,
				aws.GroupCheck{ServedElsewhere: karpenter.AnyPoolAdmits, Providers: clouds}.Explain,
				aws.ZoneCheck{OtherAdvice: karpenter.ZoneAdvice}.Advise,
				onGKE.Explain,
				// Rules that read a cloud go above this one.
				clouds.Refused,
				autoscaler.GroupCheck{RuledOut: aws.GroupsRuledOut, Providers: clouds}.Explain,
				// Another autoscaler's refusal says more than that no NodePool takes the pod.
				karpenter.NoPoolMatches,
			},
			Claims: scheduling.ClaimFilters{
				Offered: device.Offered, Free: device.Free, Capacity: []diagnose.Rule[*scheduling.Unschedulable]{autoscaler.ScaleUpUnderWay},
			},
			NodesUnseen: autoscaler.UnseenNodeRules{onGKE.Explain, clouds.Refused}.Explain,
		}.Explain,
	}
}

// startupRules explain a pod that has a node.
func startupRules() startup.Rules {
	return startup.Rules{
		startup.VolumeRules{
			startup.MountedConfigMissing,
			startup.MountedPVCNotReady,
			startup.VolumeInUse,
			startup.AttachFailed,
			gcs.MountRefused,
			startup.MountCheck{DriverFaults: []startup.DriverFault{gcs.FuseFault}}.Explain,
		}.Explain,
		device.NotPreparedOnNode,
		startup.SandboxFailed,
		startup.ContainerRules{
			startup.ImageNotPulled,
			startup.EnvConfigMissing,
			startup.ContainerOutOfMemory,
			startup.ContainerCrashing,
			gcs.MountLost,
			startup.ContainerNotCreated,
		}.Explain,
	}
}

// pvcRuleList explain a PVC that is not bound.
func pvcRuleList(transfers populator.Transfers) []diagnose.Rule[*corev1.PersistentVolumeClaim] {
	return []diagnose.Rule[*corev1.PersistentVolumeClaim]{
		volume.Lost,
		volume.NamedPVUnusable,
		volume.PVAvailable,
		volume.NoClass,
		volume.ClassMissing,
		volume.AwaitingConsumer,
		volume.ClassMakesNoVolumes,
		transfers.Blocked,
		gke.DiskQuotaExceeded,
		diskQuota.Explain,
		volume.ProvisionerRefused,
		volume.AwaitingPopulator,
		volume.AwaitingProvisioner,
	}
}
