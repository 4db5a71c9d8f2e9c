package bench

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// podSpec has what the API server fills in too, since generated objects do not pass through it.
func (c *cluster) podSpec(app string) corev1.PodSpec {
	main := container("main", app, pick(c, "50m", "100m", "250m", "500m", "1"), 8080)
	for i := range 2 + c.random.IntN(12) {
		main.Env = append(main.Env, corev1.EnvVar{Name: fmt.Sprintf("SETTING_%d", i), Value: c.digest()[:4+c.random.IntN(24)]})
	}
	main.Args = []string{"--listen=:8080", "--log-format=json"}
	main.ReadinessProbe = &corev1.Probe{
		ProbeHandler:   corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: intstr.FromInt32(8080), Scheme: corev1.URISchemeHTTP}},
		TimeoutSeconds: 1, PeriodSeconds: 10, SuccessThreshold: 1, FailureThreshold: 3,
	}
	spec := corev1.PodSpec{
		Containers:    []corev1.Container{main, container("proxy", "proxy", "50m", 15090)},
		RestartPolicy: corev1.RestartPolicyAlways, DNSPolicy: corev1.DNSClusterFirst, SchedulerName: corev1.DefaultSchedulerName,
		ServiceAccountName: "default", TerminationGracePeriodSeconds: new(int64(30)), SecurityContext: &corev1.PodSecurityContext{}, Priority: new(int32),
	}
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{
			Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300)),
		})
	}
	return spec
}

func container(name, app, cpu string, port int32) corev1.Container {
	memory := resource.MustParse("256Mi")
	return corev1.Container{
		Name: name, Image: "registry.example.com/" + app + ":1.4.2", ImagePullPolicy: corev1.PullIfNotPresent,
		Ports: []corev1.ContainerPort{{Name: name, ContainerPort: port, Protocol: corev1.ProtocolTCP}},
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: memory},
			Limits:   corev1.ResourceList{corev1.ResourceMemory: memory},
		},
		TerminationMessagePath: corev1.TerminationMessagePathDefault, TerminationMessagePolicy: corev1.TerminationMessageReadFile,
	}
}

var accountToken = corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{DefaultMode: new(int32(0o644)), Sources: []corev1.VolumeProjection{
	{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{ExpirationSeconds: new(int64(3607)), Path: "token"}},
	{ConfigMap: &corev1.ConfigMapProjection{
		LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"}, Items: []corev1.KeyToPath{{Key: "ca.crt", Path: "ca.crt"}},
	}},
	{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{
		{Path: "namespace", FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.namespace"}},
	}}},
}}}

// pod returns one of the workload's pods. One that has a node is running.
func (c *cluster) pod(w *workload, owner metav1.OwnerReference, labels map[string]string, replica int) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: c.meta(w.namespace, fmt.Sprintf("%s-x%04x", owner.Name, replica)), Spec: w.spec}
	pod.GenerateName, pod.Labels, pod.OwnerReferences = owner.Name+"-", labels, []metav1.OwnerReference{owner}
	token := corev1.VolumeMount{Name: "kube-api-access-" + string(pod.UID[:5]), ReadOnly: true, MountPath: "/var/run/secrets/kubernetes.io/serviceaccount"}
	pod.Spec.Volumes = append(slices.Clip(w.spec.Volumes), corev1.Volume{Name: token.Name, VolumeSource: accountToken})
	pod.Spec.Containers = slices.Clone(w.spec.Containers)
	for i := range pod.Spec.Containers {
		pod.Spec.Containers[i].VolumeMounts = []corev1.VolumeMount{token}
	}
	pod.Status = corev1.PodStatus{Phase: corev1.PodPending, QOSClass: corev1.PodQOSBurstable}
	if node := w.nodeOf(replica); node != unbound {
		pod.Spec.NodeName = nodeName(node)
		c.start(pod)
	}
	if w.fields == nil {
		w.fields = slices.Concat(c.managedFields("kube-controller-manager", corev1.Pod{Spec: w.spec}), c.managedFields("kubelet", pod.Status.Conditions))
	}
	pod.ManagedFields = w.fields
	return pod
}

func (c *cluster) start(pod *corev1.Pod) {
	status := &pod.Status
	status.Phase, status.StartTime = corev1.PodRunning, &c.created
	for _, kind := range []corev1.PodConditionType{corev1.PodReady, corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.ContainersReady, corev1.PodScheduled} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: c.created})
	}
	for _, container := range pod.Spec.Containers {
		mount := container.VolumeMounts[0]
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, ImageID: container.Image + "@sha256:" + imageDigest, ContainerID: "containerd://" + c.digest(),
			Ready: true, Started: new(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: c.created}},
			Resources: &container.Resources, AllocatedResources: container.Resources.Requests,
			VolumeMounts: []corev1.VolumeMountStatus{{Name: mount.Name, MountPath: mount.MountPath, ReadOnly: true}},
		})
	}
}

func makeUnready(pod *corev1.Pod) {
	for i := range pod.Status.Conditions {
		if condition := &pod.Status.Conditions[i]; condition.Type == corev1.PodReady || condition.Type == corev1.ContainersReady {
			condition.Status = corev1.ConditionFalse
		}
	}
	pod.Status.ContainerStatuses[0].Ready = false
}

// terminate gives the pod a day to shut down, so that it is not stuck however long a run takes.
func (c *cluster) terminate(pod *corev1.Pod) {
	const grace = 24 * time.Hour
	pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = &metav1.Time{Time: c.created.Add(grace)}, new(int64(grace.Seconds()))
	makeUnready(pod)
}

func (c *cluster) complete(pod *corev1.Pod) {
	makeUnready(pod)
	pod.Status.Phase = corev1.PodSucceeded
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		status.Ready, status.Started = false, new(false)
		status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: c.created, FinishedAt: c.created}}
	}
}

const imageDigest = "5f0c2a9be1d34778a6c0f3e9d2b14c85907e6a3f1b8d4c2e7a95036f8e1d2c4b"

// managedFields lists the value's fields as the API server does. That is a third of a real pod.
func (c *cluster) managedFields(manager string, value any) []metav1.ManagedFieldsEntry {
	// Plain values always marshal.
	encoded, _ := json.Marshal(value)
	var decoded any
	_ = json.Unmarshal(encoded, &decoded)
	encoded, _ = json.Marshal(fieldsOf(decoded))
	return []metav1.ManagedFieldsEntry{{
		Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: "v1", Time: &c.created,
		FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(encoded)),
	}}
}

type fieldTree map[string]fieldTree

func fieldsOf(value any) fieldTree {
	fields := fieldTree{}
	switch value := value.(type) {
	case map[string]any:
		fields["."] = fieldTree{}
		for name, member := range value {
			fields["f:"+name] = fieldsOf(member)
		}
	case []any:
		for i, item := range value {
			fields[fmt.Sprintf(`k:{"name":"item-%d"}`, i)] = fieldsOf(item)
		}
	}
	return fields
}
