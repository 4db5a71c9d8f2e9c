package scrub

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// withSecurity adds to a scrubbed template what Pod Security admission reads. A pod needs none of it, since it was admitted.
func withSecurity(scrubbed corev1.PodTemplateSpec, template *corev1.PodTemplateSpec) corev1.PodTemplateSpec {
	for key, profile := range template.Annotations {
		if strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix) {
			metav1.SetMetaDataAnnotation(&scrubbed.ObjectMeta, key, Text(profile))
		}
	}
	to, from := &scrubbed.Spec, &template.Spec
	to.HostPID, to.HostIPC, to.HostUsers, to.OS = from.HostPID, from.HostIPC, from.HostUsers, from.OS
	if from.SecurityContext != nil {
		context := *from.SecurityContext
		context.WindowsOptions = windowsOptions(context.WindowsOptions)
		to.SecurityContext = &context
	}
	for i := range to.InitContainers {
		addContainerSecurity(&to.InitContainers[i], &from.InitContainers[i])
	}
	for i := range to.Containers {
		addContainerSecurity(&to.Containers[i], &from.Containers[i])
	}
	for i := range to.Volumes {
		addVolumeType(&to.Volumes[i].VolumeSource, &from.Volumes[i].VolumeSource)
	}
	return scrubbed
}

// windowsOptions drops the credential spec.
func windowsOptions(options *corev1.WindowsSecurityContextOptions) *corev1.WindowsSecurityContextOptions {
	if options == nil {
		return nil
	}
	return &corev1.WindowsSecurityContextOptions{HostProcess: options.HostProcess}
}

func addContainerSecurity(to, from *corev1.Container) {
	if from.SecurityContext != nil {
		context := *from.SecurityContext
		context.WindowsOptions = windowsOptions(context.WindowsOptions)
		to.SecurityContext = &context
	}
	if hooks := from.Lifecycle; hooks != nil {
		if postStart, preStop := hookHost(hooks.PostStart), hookHost(hooks.PreStop); postStart != nil || preStop != nil {
			to.Lifecycle = &corev1.Lifecycle{PostStart: postStart, PreStop: preStop}
		}
	}
}

// hookHost keeps only the host that a lifecycle hook calls. It returns nil for a hook that names none.
func hookHost(hook *corev1.LifecycleHandler) *corev1.LifecycleHandler {
	switch {
	case hook == nil:
	case hook.HTTPGet != nil && hook.HTTPGet.Host != "":
		return &corev1.LifecycleHandler{HTTPGet: &corev1.HTTPGetAction{Host: Text(hook.HTTPGet.Host)}}
	case hook.TCPSocket != nil && hook.TCPSocket.Host != "":
		return &corev1.LifecycleHandler{TCPSocket: &corev1.TCPSocketAction{Host: Text(hook.TCPSocket.Host)}}
	}
	return nil
}

// addVolumeType gives a volume whose source was dropped an empty one of the same type.
func addVolumeType(to, from *corev1.VolumeSource) {
	if *to != (corev1.VolumeSource{}) {
		return
	}
	kept, given := reflect.ValueOf(to).Elem(), reflect.ValueOf(from).Elem()
	for i := range given.NumField() {
		if source := given.Field(i); !source.IsNil() {
			kept.Field(i).Set(reflect.New(source.Type().Elem()))
		}
	}
}
