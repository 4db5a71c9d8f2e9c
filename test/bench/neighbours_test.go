package bench

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/k8s/state"
)

// object reads an object from YAML, and gives it a name and managed fields.
func (c *cluster) object(kind *state.Kind, namespace, name, format string, values ...any) state.Object {
	object, meta := kind.New(), c.meta(namespace, name)
	if err := yaml.UnmarshalStrict([]byte("{"+fmt.Sprintf(format, values...)+"}"), object); err != nil {
		panic(fmt.Sprintf("generating %s %s: %v", kind.Name, name, err))
	}
	object.SetManagedFields(c.managedFields("deployer", object))
	object.SetNamespace(namespace)
	object.SetName(name)
	object.SetUID(meta.UID)
	object.SetCreationTimestamp(meta.CreationTimestamp)
	return object
}

func (c *cluster) send(to sink, kind *state.Kind, namespace, name, format string, values ...any) {
	to(kind, c.object(kind, namespace, name, format, values...))
}

// condition is a true one, as YAML.
func (c *cluster) condition(kind, reason string) string {
	return fmt.Sprintf(`{type: %s, status: "True", reason: %s, lastTransitionTime: %q}`, kind, reason, c.createdText())
}

const (
	storageClass = "standard"
	ingressClass = "public"
	webhooks     = 8
)

// sendShared sends what belongs to no workload.
func (c *cluster) sendShared(to sink) {
	c.send(to, state.StorageClasses, "", storageClass, "provisioner: %s, volumeBindingMode: WaitForFirstConsumer", diskDriver)
	c.send(to, state.IngressClasses, "", ingressClass, "spec: {controller: example.com/ingress}")
	for _, namespace := range c.namespaces {
		c.send(to, state.ServiceAccounts, namespace, "default", "")
		c.send(to, state.ConfigMaps, namespace, "kube-root-ca.crt", "data: {ca.crt: %q}", c.digest())
		c.send(to, state.ResourceQuotas, namespace, "team", "spec: {hard: {pods: 100k}}, status: {hard: {pods: 100k}, used: {pods: %d}}", c.podsIn[namespace])
	}
	services := slices.DeleteFunc(slices.Clone(c.healthy), func(w *workload) bool { return w.kind != state.Deployments })
	for i, w := range services[:min(webhooks, len(services))] {
		// Nothing serves this API group, so no request matches and the API server calls none of them.
		c.send(to, []*state.Kind{state.ValidatingWebhooks, state.MutatingWebhooks}[i%2], "", w.name, `webhooks: [{
			name: %s.example.com, failurePolicy: Fail, sideEffects: None, admissionReviewVersions: [v1],
			clientConfig: {service: {namespace: %s, name: %[1]s, port: 8080}},
			rules: [{apiGroups: [unserved.example.com], apiVersions: [v1], resources: [widgets], operations: [CREATE, UPDATE]}]}]`, w.name, w.namespace)
	}
}

// sendNeighbours sends what is deployed along with a Deployment or a StatefulSet.
func (c *cluster) sendNeighbours(w *workload, endpoints []discoveryv1.Endpoint, to sink) {
	c.sendService(w, endpoints, to)
	c.send(to, state.ServiceAccounts, w.namespace, w.name, "")
	c.send(to, state.ConfigMaps, w.namespace, w.name, "data: {LOG_LEVEL: info, CHECKSUM: %q}", c.digest())
	if w.problem != nil {
		return
	}
	replicas := len(w.nodes)
	if replicas > 1 && c.oneIn(2) {
		c.send(to, state.PDBs, w.namespace, w.name, `spec: {selector: {matchLabels: {%s: %s}}, maxUnavailable: 1},
			status: {expectedPods: %d, currentHealthy: %[3]d, desiredHealthy: %d, disruptionsAllowed: 1, conditions: [%s]}`,
			appLabel, w.name, replicas, replicas-1, c.condition("DisruptionAllowed", "SufficientPods"))
	}
	if w.kind == state.Deployments && c.oneIn(3) {
		hpa := c.object(state.HPAs, w.namespace, w.name, `spec: {
			scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}, minReplicas: 1, maxReplicas: %d,
			metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]},
			status: {currentReplicas: %d, desiredReplicas: %[3]d, conditions: [%s, %s]}`,
			w.name, 2*replicas, replicas, c.condition("AbleToScale", "ReadyForNewScale"), c.condition("ScalingActive", "ValidMetricFound"))
		to(state.HPAs, hpa)
		to(state.Events, c.event(state.HPAs, hpa, corev1.EventTypeNormal, "SuccessfulRescale", fmt.Sprintf("New size: %d; reason: All metrics below target", replicas)))
	}
	if c.oneIn(10) {
		c.send(to, state.Ingresses, w.namespace, w.name, `spec: {ingressClassName: %s, rules: [{host: %s.example.com,
			http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: %[2]s, port: {number: 8080}}}}]}}]},
			status: {loadBalancer: {ingress: [{hostname: ingress.example.com}]}}`, ingressClass, w.name)
	}
}

// sendService gives the Service no cluster IP, which the API server would have had to allocate.
func (c *cluster) sendService(w *workload, endpoints []discoveryv1.Endpoint, to sink) {
	service := c.object(state.Services, w.namespace, w.name, `spec: {type: ClusterIP, clusterIP: None, clusterIPs: [None], ipFamilies: [IPv4],
		selector: {%s: %s}, ports: [{name: http, port: 8080, targetPort: main, protocol: TCP}]}`, appLabel, w.name)
	service.SetLabels(w.labels)
	to(state.Services, service)
	const perSlice = 100
	for i, part := range slices.Collect(slices.Chunk(endpoints, perSlice)) {
		slice := &discoveryv1.EndpointSlice{
			ObjectMeta: c.meta(w.namespace, fmt.Sprintf("%s-s%04x", w.name, i)), AddressType: discoveryv1.AddressTypeIPv4, Endpoints: part,
			Ports: []discoveryv1.EndpointPort{{Name: new("http"), Port: new(int32(8080)), Protocol: new(corev1.ProtocolTCP)}},
		}
		slice.Labels = map[string]string{discoveryv1.LabelServiceName: w.name, discoveryv1.LabelManagedBy: "endpointslice-controller.k8s.io"}
		slice.OwnerReferences = []metav1.OwnerReference{controllerRef(state.Services, service)}
		to(state.EndpointSlices, slice)
	}
}

// endpointOf has an address that is reserved for documentation, and leads nowhere.
func (c *cluster) endpointOf(pod *corev1.Pod) discoveryv1.Endpoint {
	ready := state.PodCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue
	return discoveryv1.Endpoint{
		Addresses: []string{fmt.Sprintf("192.0.2.%d", 1+c.random.IntN(254))}, NodeName: new(pod.Spec.NodeName),
		Conditions: discoveryv1.EndpointConditions{Ready: &ready, Serving: &ready, Terminating: new(pod.DeletionTimestamp != nil)},
		TargetRef:  &corev1.ObjectReference{Kind: state.Pods.Name, Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
	}
}

func controllerRef(kind *state.Kind, owner metav1.Object) metav1.OwnerReference {
	return *metav1.NewControllerRef(owner, kind.WithKind(kind.Name))
}

func (c *cluster) event(kind *state.Kind, about metav1.Object, severity, reason, message string) *corev1.Event {
	return &corev1.Event{
		ObjectMeta:     c.meta(about.GetNamespace(), about.GetName()+"."+c.digest()[:16]),
		InvolvedObject: corev1.ObjectReference{Kind: kind.Name, Namespace: about.GetNamespace(), Name: about.GetName(), UID: about.GetUID()},
		Type:           severity, Reason: reason, Message: message, FirstTimestamp: c.created, LastTimestamp: c.created, Count: 1,
	}
}

// sendStartEvents sends what a pod leaves behind when it starts. Events are kept for an hour.
func (c *cluster) sendStartEvents(pod *corev1.Pod, to sink) {
	for _, reason := range []string{"Scheduled", "Pulled", "Created", "Started"} {
		to(state.Events, c.event(state.Pods, pod, corev1.EventTypeNormal, reason, reason+" container main of "+pod.Name))
	}
	if c.oneIn(4) {
		to(state.Events, c.probeFailure(pod))
	}
}

func (c *cluster) probeFailure(pod *corev1.Pod) *corev1.Event {
	return c.event(state.Pods, pod, corev1.EventTypeWarning, "Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503")
}
