package service_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	unbacked = "stuck service-unbacked"
	on8080   = `{name: web, ports: [{name: http, containerPort: 8080}]}`
	to8080   = `ports: [{port: 80, targetPort: 8080}]`
)

func service(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: shop, creationTimestamp: %s}, spec: {%s}}`,
		name, scenario.MinutesAgo(60), spec)
}

func web(podLabels string) string { return scenario.ReadyDeployment("web", 2, podLabels, on8080) }

func slice(service, ports string) string {
	return fmt.Sprintf(`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, ports: [%s], endpoints: [{targetRef: {kind: Pod, name: web-0}}],
  metadata: {name: %s-1, namespace: shop, uid: slice, labels: {kubernetes.io/service-name: %[2]s}}}`, ports, service)
}

func pod(name, labels string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, uid: pod, labels: {%s}}, spec: {containers: [{name: web}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`, name, labels)
}

func TestASelectorThatMisses(t *testing.T) {
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"by another key for the same name": {
			Objects: []string{web("app.kubernetes.io/name: web"), service("shop-front", "selector: {app: web}, "+to8080)},
			Want:    unbacked, Says: []string{"has app.kubernetes.io/name=web", `"value":{"app.kubernetes.io/name":"web"}`},
		},
		"by another key, in a release of the same name": {
			Objects: []string{web("app.kubernetes.io/instance: web, app.kubernetes.io/name: web"), service("web", "selector: {app: web}, "+to8080)},
			Want:    unbacked, Says: []string{`"value":{"app.kubernetes.io/name":"web"}`},
		},
		"on a second Service for the same pods": {
			Objects: []string{web("app: web"), service("web", "selector: {app: web}, "+to8080), service("web-public", "selector: {app: web, tier: front}, "+to8080)},
			Want:    unbacked, Says: []string{"patch service/web-public"},
		},
		"by a mistyped role": {
			Objects: []string{web("app: web, role: backend"), service("web", "selector: {app: web, role: backnd}, "+to8080)},
			Want:    unbacked, Says: []string{"selects role=backnd"},
		},
		"by a version that no pod has": {
			Objects: []string{web("app: shop, version: v1"), service("front", "selector: {app: shop, version: v2}, "+to8080)},
			Want:    unbacked, Says: []string{"selects version=v2", `{"app":"shop","version":"v1"}`},
		},
		"by one label too many": {
			Objects: []string{web("app: web"), service("web-svc", "selector: {app: web, tier: front}, "+to8080)},
			Want:    unbacked, Says: []string{"no such pod label", `"value":{"app":"web"}`},
		},
		"by the hash of an earlier revision": {
			Objects: []string{web("app: web"), service("web", "selector: {app: web, pod-template-hash: 5d9}, "+to8080)},
			Want:    unbacked, Says: []string{"no longer runs", `"value":{"app":"web"}`},
		},
		"a pod with no controller": {
			Objects: []string{pod("web", "run: web"), service("web", "selector: {app: web}, "+to8080)},
			Want:    unbacked, Says: []string{"pod shop/web has run=web"},
		},
		"where the corrected selector would take in another workload": {
			Objects: []string{
				web("app: shop"), scenario.ReadyDeployment("worker", 1, "app: shop", "{name: worker}"),
				service("web", "selector: {app: shop, tier: web}, "+to8080),
			},
			Want: unbacked, Says: []string{"kubectl edit"}, Never: []string{"patch"},
		},
	})
}

func TestAPortThatMisses(t *testing.T) {
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"by name, beside one that works": {
			Objects: []string{
				web("app: web"), slice("web", "{name: http, port: 8080}"),
				service("web", "selector: {app: web}, ports: [{name: http, port: 80, targetPort: http}, {name: tls, port: 443, targetPort: https}]"),
			},
			Want: unbacked, Says: []string{"no endpoint for port 443"}, Never: []string{"patch"},
		},
		"by name, on a pod with no controller": {
			Objects: []string{pod("web-0", "app: web"), slice("web", ""), service("web", "selector: {app: web}, ports: [{port: 80, targetPort: http}]")},
			Want:    unbacked, Says: []string{"pod shop/web-0 has no TCP port named http"},
		},
		"by number or protocol, beside one that works": {
			Objects: []string{
				scenario.ReadyDeployment("web", 1, "app: web",
					"{name: web, ports: [{containerPort: 80}, {name: rpc, containerPort: 7001}, {containerPort: 8125, protocol: UDP}]}"),
				service("rpc", "selector: {app: web}, ports: [{name: http, port: 80}, {name: rpc, port: 7000}]"),
				service("stats", "selector: {app: web}, ports: [{name: http, port: 80}, {name: stats, port: 8125}]"),
			},
			Want: unbacked + ", " + unbacked, Says: []string{`"value":7001`, `"value":"UDP"`},
		},
		"by the default protocol": {
			Objects: []string{
				scenario.ReadyDeployment("dns", 1, "app: dns", "{name: dns, ports: [{containerPort: 53, protocol: UDP}]}"),
				service("dns", "selector: {app: dns}, ports: [{port: 53}]"),
			},
			Want: unbacked, Says: []string{"over TCP", `"value":"UDP"`},
		},
	})
}

func TestAServiceThatOnlyLooksUnbacked(t *testing.T) {
	cases := map[string]scenario.AdviceCase{}
	for name, objects := range map[string][]string{
		"with no selector":               {web("app: web"), service("web", to8080)},
		"whose workload is gone":         {web("app: web"), service("billing", "selector: {app: billing}, "+to8080)},
		"for a canary that does not run": {web("app: web"), service("web-canary", "selector: {app: web-canary}, "+to8080)},
		"for a track that does not run, beside the stable one": {
			web("app: web, track: stable"), service("stable", "selector: {app: web, track: stable}, "+to8080),
			service("canary", "selector: {app: web, track: canary}, "+to8080),
		},
		"for a component that is turned off": {
			web("app: shop, component: server"), service("replicas", "selector: {app: shop, component: replica}, "+to8080),
		},
		"that waits for a leader":             {web("app: web"), service("web", "selector: {app: web, role: master}, "+to8080)},
		"whose pods are labelled as they run": {web("app: web"), service("web", "selector: {app: web, shard: a}, "+to8080), slice("web", "{port: 8080}")},
		"whose container declares no port": {
			scenario.ReadyDeployment("web", 1, "app: web", "{name: web}, {name: proxy, ports: [{containerPort: 9000}]}"),
			service("web", "selector: {app: web}, "+to8080),
		},
		"whose container declares only a port for metrics": {
			scenario.ReadyDeployment("web", 1, "app: web", "{name: web, ports: [{name: metrics, containerPort: 9090}]}"),
			service("web", "selector: {app: web}, "+to8080),
		},
		"whose undeclared port is probed": {
			scenario.ReadyDeployment("web", 1, "app: web", "{name: web, ports: [{containerPort: 80}], readinessProbe: {tcpSocket: {port: 8080}}}"),
			service("web", "selector: {app: web}, "+to8080),
		},
		"with a second port that is not declared": {
			web("app: web"), service("web", "selector: {app: web}, ports: [{name: a, port: 8080}, {name: b, port: 9000}]"),
		},
		"for an undeclared port, beside the main Service": {
			web("app: web"), service("web", "selector: {app: web}, "+to8080), service("web-extra", "selector: {app: web}, ports: [{port: 9000}]"),
		},
		"that is headless": {web("app: web"), service("web", "clusterIP: None, selector: {app: web}, ports: [{port: 1}]")},
		"whose named port is on an injected container": {
			web("app: web"), service("web", "selector: {app: web}, ports: [{port: 80, targetPort: proxy}]"), slice("web", "{port: 15001}"),
		},
	} {
		cases[name] = scenario.AdviceCase{Objects: objects, Want: "nothing"}
	}
	scenario.RunAdviceCases(t, cases)
}

func TestAServiceLeavesItsPodsAndItsWebhookToTheirOwnFindings(t *testing.T) {
	const webhook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy, uid: policy},
  webhooks: [{name: check.example.com, failurePolicy: %s, clientConfig: {service: {namespace: shop, name: web, port: 80}},
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}`
	missing := []string{web("app: web"), service("web", "selector: {app: wbe}, "+to8080), `{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: shop}}`}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"pods that crash": {
			Objects: []string{scenario.CrashingDeployment("web", "app: web"), service("web", "selector: {app: web}, "+to8080)}, Want: "stuck crash-loop",
		},
		"a webhook that fails closed": {Objects: append(missing[:3:3], fmt.Sprintf(webhook, "Fail")), Want: "stuck webhook-down", Says: []string{"patch service/web"}},
		"a webhook that fails open":   {Objects: append(missing[:3:3], fmt.Sprintf(webhook, "Ignore")), Want: unbacked},
	})
}
