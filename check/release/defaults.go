package release

import (
	"cmp"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/k8s/state"
)

// The API server's defaults are in k8s.io/kubernetes, which is not a library. A test compares these with a real server's.

func orDefault[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }

// setDefaults leaves replicas unset, since the live object or an autoscaler may decide them.
func setDefaults(object state.Object) {
	if template := templateOf(object); template != nil {
		setPodSpecDefaults(&template.Spec)
		if pod, isPod := object.(*corev1.Pod); isPod {
			pod.Spec = template.Spec
		}
	}
	switch object := object.(type) {
	case *appsv1.Deployment:
		strategy := &object.Spec.Strategy
		if orDefault(&strategy.Type, appsv1.RollingUpdateDeploymentStrategyType); strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
			orDefault(&strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
			orDefault(&strategy.RollingUpdate.MaxSurge, new(intstr.FromString("25%")))
			orDefault(&strategy.RollingUpdate.MaxUnavailable, new(intstr.FromString("25%")))
		}
	case *appsv1.StatefulSet:
		orDefault(&object.Spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
		if strategy := &object.Spec.UpdateStrategy; strategy.Type == "" {
			strategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
			orDefault(&strategy.RollingUpdate, &appsv1.RollingUpdateStatefulSetStrategy{})
		}
		for i := range object.Spec.VolumeClaimTemplates {
			setPVCDefaults(&object.Spec.VolumeClaimTemplates[i].Spec)
		}
	case *appsv1.DaemonSet:
		strategy := &object.Spec.UpdateStrategy
		if orDefault(&strategy.Type, appsv1.RollingUpdateDaemonSetStrategyType); strategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
			orDefault(&strategy.RollingUpdate, &appsv1.RollingUpdateDaemonSet{})
			orDefault(&strategy.RollingUpdate.MaxSurge, new(intstr.FromInt32(0)))
			orDefault(&strategy.RollingUpdate.MaxUnavailable, new(intstr.FromInt32(1)))
		}
	case *corev1.Namespace:
		metav1.SetMetaDataLabel(&object.ObjectMeta, corev1.LabelMetadataName, object.Name)
	case *corev1.PersistentVolumeClaim:
		setPVCDefaults(&object.Spec)
		object.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimPending}
	case *corev1.PersistentVolume:
		orDefault(&object.Spec.VolumeMode, new(corev1.PersistentVolumeFilesystem))
		object.Status = corev1.PersistentVolumeStatus{Phase: corev1.VolumeAvailable}
	case *storagev1.StorageClass:
		orDefault(&object.VolumeBindingMode, new(storagev1.VolumeBindingImmediate))
	case *corev1.Service:
		orDefault(&object.Spec.Type, corev1.ServiceTypeClusterIP)
	case *corev1.LimitRange:
		for i := range object.Spec.Limits {
			if item := &object.Spec.Limits[i]; item.Type == corev1.LimitTypeContainer {
				item.Default = merged(item.Max, item.Default)
				item.DefaultRequest = merged(item.Min, item.Default, item.DefaultRequest)
			}
		}
	}
}

// merged lets the later lists win.
func merged(lists ...corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	for _, list := range lists {
		maps.Copy(all, list)
	}
	return all
}

// templateOf returns nil for an object that makes no pods. For a pod it returns a shallow copy.
func templateOf(object state.Object) *corev1.PodTemplateSpec {
	switch object := object.(type) {
	case *appsv1.Deployment:
		return &object.Spec.Template
	case *appsv1.ReplicaSet:
		return &object.Spec.Template
	case *appsv1.StatefulSet:
		return &object.Spec.Template
	case *appsv1.DaemonSet:
		return &object.Spec.Template
	case *batchv1.Job:
		return &object.Spec.Template
	case *batchv1.CronJob:
		return &object.Spec.JobTemplate.Spec.Template
	case *corev1.Pod:
		return &corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: object.Labels, Annotations: object.Annotations}, Spec: object.Spec}
	}
	return nil
}

func setPVCDefaults(spec *corev1.PersistentVolumeClaimSpec) {
	orDefault(&spec.VolumeMode, new(corev1.PersistentVolumeFilesystem))
}

// setPodSpecDefaults is complete, so that a template which has not changed equals the live one.
func setPodSpecDefaults(spec *corev1.PodSpec) {
	orDefault(&spec.DNSPolicy, corev1.DNSClusterFirst)
	orDefault(&spec.RestartPolicy, corev1.RestartPolicyAlways)
	orDefault(&spec.SchedulerName, corev1.DefaultSchedulerName)
	orDefault(&spec.SecurityContext, &corev1.PodSecurityContext{})
	orDefault(&spec.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
	orDefault(&spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			setContainerDefaults(&containers[i])
		}
	}
	for i := range spec.Volumes {
		setVolumeDefaults(&spec.Volumes[i].VolumeSource)
	}
}

func setContainerDefaults(container *corev1.Container) {
	orDefault(&container.ImagePullPolicy, pullPolicyFor(container.Image))
	orDefault(&container.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	orDefault(&container.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	for i := range container.Ports {
		orDefault(&container.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, variable := range container.Env {
		if variable.ValueFrom != nil {
			setFieldDefaults(variable.ValueFrom.FieldRef)
		}
	}
	for _, amounts := range []corev1.ResourceList{container.Resources.Requests, container.Resources.Limits} {
		for name, amount := range amounts {
			amount.RoundUp(resource.Milli)
			amounts[name] = amount
		}
	}
	for _, probe := range []*corev1.Probe{container.ReadinessProbe, container.LivenessProbe, container.StartupProbe} {
		setProbeDefaults(probe)
	}
	if hooks := container.Lifecycle; hooks != nil {
		for _, hook := range []*corev1.LifecycleHandler{hooks.PostStart, hooks.PreStop} {
			if hook != nil {
				setHTTPDefaults(hook.HTTPGet)
			}
		}
	}
}

func pullPolicyFor(image string) corev1.PullPolicy {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || !hasTag && !hasDigest {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func setProbeDefaults(probe *corev1.Probe) {
	if probe == nil {
		return
	}
	orDefault(&probe.TimeoutSeconds, 1)
	orDefault(&probe.PeriodSeconds, 10)
	orDefault(&probe.SuccessThreshold, 1)
	orDefault(&probe.FailureThreshold, 3)
	setHTTPDefaults(probe.HTTPGet)
	if probe.GRPC != nil {
		orDefault(&probe.GRPC.Service, new(""))
	}
}

func setHTTPDefaults(get *corev1.HTTPGetAction) {
	if get != nil {
		orDefault(&get.Path, "/")
		orDefault(&get.Scheme, corev1.URISchemeHTTP)
	}
}

func setFieldDefaults(field *corev1.ObjectFieldSelector) {
	if field != nil {
		orDefault(&field.APIVersion, "v1")
	}
}

func setVolumeDefaults(source *corev1.VolumeSource) {
	const tokenSeconds = 3600
	var files []corev1.DownwardAPIVolumeFile
	switch mode := new(corev1.ConfigMapVolumeSourceDefaultMode); {
	case *source == corev1.VolumeSource{}:
		source.EmptyDir = &corev1.EmptyDirVolumeSource{}
	case source.ConfigMap != nil:
		orDefault(&source.ConfigMap.DefaultMode, mode)
	case source.Secret != nil:
		orDefault(&source.Secret.DefaultMode, mode)
	case source.HostPath != nil:
		orDefault(&source.HostPath.Type, new(corev1.HostPathUnset))
	case source.Image != nil:
		orDefault(&source.Image.PullPolicy, pullPolicyFor(source.Image.Reference))
	case source.Ephemeral != nil && source.Ephemeral.VolumeClaimTemplate != nil:
		setPVCDefaults(&source.Ephemeral.VolumeClaimTemplate.Spec)
	case source.DownwardAPI != nil:
		orDefault(&source.DownwardAPI.DefaultMode, mode)
		files = source.DownwardAPI.Items
	case source.Projected != nil:
		orDefault(&source.Projected.DefaultMode, mode)
		for _, projection := range source.Projected.Sources {
			if projection.DownwardAPI != nil {
				files = append(files, projection.DownwardAPI.Items...)
			}
			if projection.ServiceAccountToken != nil {
				orDefault(&projection.ServiceAccountToken.ExpirationSeconds, new(int64(tokenSeconds)))
			}
		}
	}
	for _, file := range files {
		setFieldDefaults(file.FieldRef)
	}
}
