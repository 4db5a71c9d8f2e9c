package main

import (
	"fmt"
	"strings"
)

// checkCase is a release, and the namespace that it is checked against. NS stands for that namespace.
type checkCase struct {
	live, release []string
	// want lists the state and cause of each finding, or is empty for a release that is fine.
	want        string
	says, never []string
	// young is set where the cause is too recent to be sure of, unless the test is slow.
	young bool
	// unjudged is set where applying the release in the lab would not show the outcome, as for what a kubelet does.
	unjudged bool
}

func object(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: NS}\n%s", apiVersion, kind, name, rest)
}

func clusterObject(apiVersion, kind, name, rest string) string {
	return strings.Replace(object(apiVersion, kind, name, rest), ", namespace: NS", "", 1)
}

func workloadOf(kind, name, spec, pod, container string) string {
	return object("apps/v1", kind, name, fmt.Sprintf(`spec: {selector: {matchLabels: {app: %s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: "app:1", %[4]s}], %[3]s}}, %[2]s}`, name, spec, pod, container))
}

func web(spec, pod, container string) string {
	return workloadOf("Deployment", "web", spec, pod, container)
}

func newImage(manifest string) string { return strings.Replace(manifest, "app:1", "app:2", 1) }

func cpu(amount string) string { return "resources: {requests: {cpu: " + amount + "}}" }

func quota(hard string) string {
	return object("v1", "ResourceQuota", "team", "spec: {hard: {"+hard+"}}")
}

func limitRange(item string) string {
	return object("v1", "LimitRange", "sizes", "spec: {limits: [{"+item+"}]}")
}

func budget(name, setting string) string {
	return object("policy/v1", "PodDisruptionBudget", name, "spec: {selector: {matchLabels: {app: web}}, "+setting+"}")
}

func claimSpec(class, size string) string {
	return fmt.Sprintf("spec: {accessModes: [ReadWriteOnce], storageClassName: %s, resources: {requests: {storage: %s}}}", class, size)
}

func claim(class, size string) string {
	return object("v1", "PersistentVolumeClaim", "data", claimSpec(class, size))
}

func staticVolume(name string) string {
	return clusterObject("v1", "PersistentVolume", "NS-"+name,
		"spec: {accessModes: [ReadWriteOnce], storageClassName: NS, capacity: {storage: 2Gi}, hostPath: {path: /data}}")
}

func database(replicas int, class string) string {
	return workloadOf("StatefulSet", "db",
		fmt.Sprintf("replicas: %d, volumeClaimTemplates: [{metadata: {name: data}, %s}]", replicas, claimSpec(class, "1Gi")), "", "")
}

func webhook(kind, policy, resource string) string {
	return clusterObject("admissionregistration.k8s.io/v1", kind+"WebhookConfiguration", "NS", fmt.Sprintf(`webhooks:
- {name: NS.example.com, failurePolicy: %s, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: NS, name: gone}},
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS}},
  rules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: [%s]}]}`, policy, resource))
}

func job(annotations, pod string) string {
	return strings.Replace(object("batch/v1", "Job", "migrate",
		`spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "app:1"}], `+pod+"}}}"), "NS}", "NS, annotations: {"+annotations+"}}", 1)
}

const (
	mountsData   = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"
	readsKey     = "env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: color}}}]"
	restricted   = "apiVersion: v1\nkind: Namespace\nmetadata: {name: NS, labels: {pod-security.kubernetes.io/enforce: restricted}}"
	deniedStuck  = "stuck admission-denied"
	quotaStuck   = "stuck namespace-quota"
	unbindable   = "stuck claim-unbindable"
	recreate     = "strategy: {type: Recreate}"
	everyDefault = `ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}, livenessProbe: {grpc: {port: 81}},
  lifecycle: {preStop: {httpGet: {port: 80}}}, resources: {requests: {cpu: 0.0001}, limits: {memory: 0.5Gi}},
  env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}],
  envFrom: [{configMapRef: {name: absent}}]`
	everyVolume = `serviceAccount: default, initContainers: [{name: a, image: "host:5000/a"}, {name: b, image: "b:latest"}], volumes: [{name: a},
  {name: b, configMap: {name: b}}, {name: c, secret: {secretName: c}}, {name: d, hostPath: {path: /d}},
  {name: e, downwardAPI: {items: [{path: e, fieldRef: {fieldPath: metadata.name}}]}}, {name: f, projected: {sources: [{serviceAccountToken: {path: f}}]}}]`
)

var (
	settings  = object("v1", "ConfigMap", "settings", "data: {color: red}")
	account   = object("v1", "ServiceAccount", "web", "")
	defaulted = []string{
		web("", everyVolume, everyDefault), workloadOf("StatefulSet", "db", "", everyVolume, everyDefault),
		workloadOf("DaemonSet", "agent", "", everyVolume, everyDefault),
	}
)

var checkCases = map[string]checkCase{
	"a plain release": {release: []string{web("replicas: 2", "", ""), object("example.com/v1", "Widget", "w", "")}, unjudged: true,
		says: []string{"SKIPPED Widget.example.com (1)", "Whether image app:1 can be pulled"}},
	"the release brings all that it needs": {release: []string{
		account, settings, staticVolume("a"), claim("NS", "1Gi"), clusterObject("scheduling.k8s.io/v1", "PriorityClass", "NS", "value: 0"),
		web("", "serviceAccountName: web, priorityClassName: NS, "+mountsData, readsKey),
	}},
	// Each names a ConfigMap that is missing, so any default that differed from the server's would show as a finding.
	"templates that have not changed": {live: defaulted, release: defaulted, never: []string{"absent"}},
	"a changed variable is a new revision": {live: []string{web("", "", "envFrom: [{configMapRef: {name: absent}}]")},
		release: []string{web("", "", "envFrom: [{configMapRef: {name: absent}}], env: [{name: A, value: b}]")}, want: "stuck config-missing", unjudged: true},
	"another workload's problem": {live: []string{workloadOf("Deployment", "other", "replicas: 0", "serviceAccountName: gone", ""), claim("gone", "1Gi")},
		release: []string{web("", "", "")}},

	"a mistyped ServiceAccount": {release: []string{account, web("", "serviceAccountName: wbe", "")}, want: deniedStuck,
		says: []string{"ServiceAccount NS/wbe does not exist", "release.yaml:"}, never: []string{"kubectl patch", "kubectl edit"}},
	"a missing PriorityClass": {release: []string{web("", "priorityClassName: urgent", "")}, want: deniedStuck},
	"a missing RuntimeClass":  {release: []string{web("", "runtimeClassName: gvisor", "")}, want: deniedStuck},
	"Pod Security":            {live: []string{restricted}, release: []string{web("", "", "")}, want: deniedStuck, says: []string{"level restricted"}},
	"Pod Security that the release turns on": {release: []string{restricted, job("", "")}, want: deniedStuck,
		never: []string{"create the Job again"}},
	"a missing namespace": {release: []string{strings.Replace(web("", "", ""), "NS", "nowhere", 1)}, want: deniedStuck, says: []string{"--create-namespace"}},
	"a changed selector": {live: []string{web("", "", "")}, release: []string{strings.ReplaceAll(web("", "", ""), "app: web", "app: shop")},
		want: deniedStuck, says: []string{"refuses to change its selector"}},

	"above a LimitRange's default": {live: []string{limitRange("type: Container, max: {cpu: 200m}")}, release: []string{web("", "", cpu("300m"))},
		want: deniedStuck, says: []string{"lower default 200m"}},
	"within the release's LimitRange": {release: []string{limitRange("type: Container, max: {cpu: 200m}"), web("", "", cpu("200m"))}},
	"above a LimitRange's ratio": {live: []string{limitRange("type: Container, maxLimitRequestRatio: {cpu: 2}")},
		release: []string{web("", "", "resources: {requests: {cpu: 10m}, limits: {cpu: 21m}}")}, want: deniedStuck},
	"no limit under a pod's maximum": {live: []string{limitRange("type: Pod, max: {cpu: 1}")}, release: []string{web("", "", cpu("10m"))}, want: deniedStuck},
	"a PVC above a LimitRange": {live: []string{limitRange("type: PersistentVolumeClaim, max: {storage: 1Gi}"), staticVolume("a")},
		release: []string{claim("NS", "2Gi")}, want: deniedStuck},

	"a quota needs a request": {live: []string{quota("requests.cpu: 1")}, release: []string{web("", "", "")}, want: quotaStuck, says: []string{"to state requests.cpu"}},
	"a LimitRange gives what a quota needs": {live: []string{quota("requests.cpu: 1")},
		release: []string{limitRange("type: Container, defaultRequest: {cpu: 10m}"), web("", "", "")}},
	"two workloads that each fit a quota": {live: []string{quota("requests.cpu: 300m")},
		release: []string{web("replicas: 2", "", cpu("100m")), workloadOf("Deployment", "api", "replicas: 2", "", cpu("100m"))},
		want:    quotaStuck, says: []string{"short by 0.1"}},
	"old pods give their quota back": {live: []string{quota("limits.cpu: 200m"), web("replicas: 2, "+recreate, "", "resources: {limits: {cpu: 100m}}")},
		release: []string{newImage(web("replicas: 2, "+recreate, "", "resources: {limits: {cpu: 100m}}"))}},
	"the release raises the quota": {live: []string{quota("pods: 1"), web("", "", "")}, release: []string{quota("pods: 3"), web("replicas: 3", "", "")}},
	"a new quota counts the pods that are there": {live: []string{workloadOf("Deployment", "api", "replicas: 2", "", "")},
		release: []string{quota("pods: 2"), web("", "", "")}, want: quotaStuck, unjudged: true},
	"an autoscaler's minimum is over the quota": {live: []string{quota("pods: 2")}, want: quotaStuck, release: []string{web("", "", ""),
		object("autoscaling/v2", "HorizontalPodAutoscaler", "web", "spec: {minReplicas: 3, maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}")},
		unjudged: true},
	"replicas that are left out stay": {live: []string{quota("requests.cpu: 300m"), web("replicas: 3, "+recreate, "", cpu("100m"))},
		release: []string{web(recreate, "", cpu("200m"))}, want: quotaStuck, unjudged: true},
	"a quota of objects": {live: []string{quota("services.nodeports: 1")},
		release: []string{object("v1", "Service", "web", "spec: {type: NodePort, ports: [{name: a, port: 1}, {name: b, port: 2}]}")}, want: quotaStuck},
	"a StatefulSet's PVCs are over the quota": {live: []string{quota("requests.storage: 1Gi"), staticVolume("a"), staticVolume("b")},
		release: []string{database(2, "NS")}, want: quotaStuck, says: []string{"data-db-1"}},

	"a missing PVC":             {release: []string{web("", mountsData, "")}, want: "stuck claim-missing"},
	"a missing StorageClass":    {release: []string{claim("fast", "1Gi"), web("", mountsData, "")}, want: unbindable, says: []string{"StorageClass fast does not exist"}},
	"a volume for each replica": {live: []string{staticVolume("a"), staticVolume("b")}, release: []string{database(2, "NS")}},
	"one volume too few":        {live: []string{staticVolume("a")}, release: []string{database(2, "NS")}, want: unbindable},
	"a PVC that shrinks":        {live: []string{staticVolume("a"), claim("NS", "2Gi"), web("", mountsData, "")}, release: []string{claim("NS", "1Gi")}, want: deniedStuck},

	"a missing ConfigMap": {release: []string{web("", "", readsKey)}, want: "stuck config-missing", unjudged: true},
	"a missing key": {release: []string{strings.Replace(settings, "color", "colour", 1), web("", "", readsKey)},
		want: "stuck config-missing", says: []string{"has no key color"}, never: []string{"kubectl describe"}, unjudged: true},
	"a live ConfigMap's keys and Secrets are unknown": {live: []string{settings}, release: []string{web("", "", readsKey+", envFrom: [{secretRef: {name: token}}]")},
		says: []string{"their keys in ConfigMap NS/settings", "find Secret NS/token"}},
	"a Secret's missing key": {want: "may-get-stuck config-missing", never: []string{"hunter2"}, unjudged: true, release: []string{
		object("v1", "Secret", "token", "stringData: {pass: hunter2}"), web("", "", "env: [{name: A, valueFrom: {secretKeyRef: {name: token, key: password}}}]")}},
	"a hook that needs what comes after it": {release: []string{account, job("helm.sh/hook: pre-install", "serviceAccountName: web")},
		want: "may-get-stuck config-missing", unjudged: true},
	"a Helm test is not run": {release: []string{settings, job("helm.sh/hook: test", "serviceAccountName: gone")}, says: []string{"Helm test hook (1)"}, unjudged: true},

	"a dead webhook for pods":        {live: []string{webhook("Validating", "Fail", "pods")}, release: []string{web("", "", "")}, want: "stuck webhook-down", young: true},
	"a dead webhook for ConfigMaps":  {live: []string{webhook("Validating", "Fail", "configmaps")}, release: []string{settings}, want: "stuck webhook-down", young: true},
	"a dead webhook for other kinds": {live: []string{webhook("Validating", "Fail", "ingresses")}, release: []string{web("", "", "")}},
	"a mutating webhook": {live: []string{webhook("Mutating", "Ignore", "pods")}, release: []string{web("", "", "")},
		says: []string{"What mutating webhook NS.example.com will add"}},
	"a webhook may harden the pod": {live: []string{restricted, webhook("Mutating", "Ignore", "pods")}, release: []string{web("", "", "")},
		want: "may-get-stuck admission-denied", unjudged: true},

	"a budget that spares no pod": {release: []string{web("", "", ""), budget("web", "minAvailable: 1")}, want: "stuck drain-blocked",
		says: []string{"would block every drain", "can run 2 replicas"}, never: []string{"until the drain"}, unjudged: true},
	"a budget that spares one": {release: []string{web("replicas: 2", "", ""), budget("web", "minAvailable: 1")}},
	"scaling down to a live budget": {live: []string{web("replicas: 2", "", ""), budget("web", "minAvailable: 1")}, release: []string{web("replicas: 1", "", "")},
		want: "stuck drain-blocked", unjudged: true},
	"a second budget": {live: []string{web("replicas: 2", "", ""), budget("web", "maxUnavailable: 1")}, release: []string{budget("all", "maxUnavailable: 1")},
		want: "stuck drain-blocked", unjudged: true},
	"a strict budget that was there before": {live: []string{web("", "", ""), budget("web", "minAvailable: 1")}, release: []string{newImage(web("", "", ""))}},
}
