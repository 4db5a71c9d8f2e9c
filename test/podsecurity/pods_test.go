package podsecurity

import (
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// template starts from a pod that is hardened, partly so or not at all, and gives it up to two things that a level may forbid.
func (g generator) template() corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web"}, Annotations: map[string]string{}},
		Spec:       corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{}},
	}
	spec, care := &template.Spec, pick(g, 0, 0.6, 1, 1)
	sets := func() bool { return g.Float64() < care }
	onPod := g.IntN(2) == 0
	if onPod && sets() {
		spec.SecurityContext.RunAsNonRoot = new(true)
	}
	if onPod && sets() {
		spec.SecurityContext.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
	for i := range 1 + g.IntN(3) {
		context := &corev1.SecurityContext{Capabilities: &corev1.Capabilities{}}
		if sets() {
			context.AllowPrivilegeEscalation = new(false)
		}
		if sets() {
			context.Capabilities.Drop = []corev1.Capability{"ALL"}
		}
		if !onPod && sets() {
			context.RunAsNonRoot = new(true)
			context.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeLocalhost, LocalhostProfile: new("own.json")}
		}
		container := corev1.Container{Name: fmt.Sprint("c", i), Image: "app", SecurityContext: context}
		if i > 0 && g.IntN(2) == 0 {
			spec.InitContainers = append(spec.InitContainers, container)
		} else {
			spec.Containers = append(spec.Containers, container)
		}
	}
	for range g.IntN(3) {
		if spec.OS != nil {
			break
		}
		container := &spec.Containers[g.IntN(len(spec.Containers))]
		if len(spec.InitContainers) > 0 && g.IntN(3) == 0 {
			container = &spec.InitContainers[0]
		}
		pick(g, g.changes(&template, container)...)()
	}
	return template
}

// changes cover each check of the standards. The API server rejects a few combinations as invalid.
func (g generator) changes(template *corev1.PodTemplateSpec, container *corev1.Container) []func() {
	spec, pod, own := &template.Spec, template.Spec.SecurityContext, container.SecurityContext
	addVolume := func(source corev1.VolumeSource) {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: fmt.Sprint("v", len(spec.Volumes)), VolumeSource: source})
	}
	get := &corev1.HTTPGetAction{Host: pick(g, "", "127.0.0.1"), Port: intstr.FromInt32(80)}
	return []func(){
		func() {
			spec.HostNetwork, container.Ports = true, pick(g, nil, []corev1.ContainerPort{{ContainerPort: 9100}})
		},
		func() { spec.HostPID = true },
		func() { spec.HostIPC = true },
		func() {
			container.Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: pick[int32](g, 0, 8080)}}
		},
		func() { own.Privileged, own.AllowPrivilegeEscalation = new(true), nil },
		func() { own.AllowPrivilegeEscalation = new(true) },
		func() {
			own.Capabilities.Add = []corev1.Capability{pick[corev1.Capability](g, "NET_BIND_SERVICE", "CHOWN", "NET_ADMIN")}
		},
		func() { own.Capabilities.Drop = []corev1.Capability{pick[corev1.Capability](g, "all", "NET_RAW")} },
		func() { *pick(g, &pod.RunAsUser, &own.RunAsUser) = new(pick[int64](g, 0, 1000)) },
		func() { *pick(g, &pod.RunAsNonRoot, &own.RunAsNonRoot) = new(false) },
		func() {
			*pick(g, &pod.SeccompProfile, &own.SeccompProfile) = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeUnconfined}
		},
		func() {
			*pick(g, &pod.AppArmorProfile, &own.AppArmorProfile) = &corev1.AppArmorProfile{
				Type: pick(g, corev1.AppArmorProfileTypeUnconfined, corev1.AppArmorProfileTypeRuntimeDefault),
			}
		},
		func() {
			template.Annotations[corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix+container.Name] = pick(g, "unconfined", "runtime/default")
		},
		func() {
			*pick(g, &pod.SELinuxOptions, &own.SELinuxOptions) = pick(g,
				&corev1.SELinuxOptions{Type: "spc_t"}, &corev1.SELinuxOptions{Type: "container_engine_t"},
				&corev1.SELinuxOptions{User: "root"}, &corev1.SELinuxOptions{Level: "s0"})
		},
		func() {
			name := pick(g, "kernel.shm_rmid_forced", "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem", "net.core.somaxconn")
			pod.Sysctls = []corev1.Sysctl{{Name: name, Value: "1"}}
		},
		func() { spec.HostUsers, own.ProcMount = new(false), pick(g, nil, new(corev1.UnmaskedProcMount)) },
		func() {
			spec.Containers[0].ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: get}}
		},
		func() {
			spec.Containers[0].Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{HTTPGet: get}}
		},
		func() { addVolume(corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/var/log"}}) },
		func() {
			addVolume(pick(g,
				corev1.VolumeSource{NFS: &corev1.NFSVolumeSource{Server: "files.example.com", Path: "/"}},
				corev1.VolumeSource{GCEPersistentDisk: &corev1.GCEPersistentDiskVolumeSource{PDName: "disk", ReadOnly: true}},
				corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{}},
				corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}))
		},
		func() {
			spec.OS, spec.SecurityContext = &corev1.PodOS{Name: corev1.Windows}, &corev1.PodSecurityContext{RunAsNonRoot: pod.RunAsNonRoot}
			spec.InitContainers, spec.Containers = nil, spec.Containers[:1]
			spec.Containers[0].SecurityContext = &corev1.SecurityContext{}
			if spec.HostNetwork = g.IntN(2) == 0; spec.HostNetwork {
				spec.SecurityContext.WindowsOptions = &corev1.WindowsSecurityContextOptions{HostProcess: new(true)}
			}
		},
	}
}
