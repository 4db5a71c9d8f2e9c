//go:build long

package node

// settings returns the manifest of a ConfigMap or Secret "settings" with one key.
func settings(kind, key string) string {
	return `{apiVersion: v1, kind: ` + kind + `, metadata: {name: settings, namespace: $CASE}, data: {` + key + `: ZHVtbXk=}}
---
`
}

const configRefused = `"reason":"CreateContainerConfigError"`

var configFailures = []failure{
	{
		name: "configmap-mistyped", short: true, manifests: settings("ConfigMap", "mode") + mounting(`configMap: {name: setings}`, ""), sign: mountFailed,
		want: "stuck config-missing", says: []string{"setings does not exist", "settings"}, fix: edit(`s/setings/settings/`),
	},
	{
		name: "secret-volume-missing", manifests: mounting(`secret: {secretName: settings}`, ""), sign: mountFailed,
		want: "stuck config-missing", says: []string{"Secret", "does not exist"}, fix: create("get secret", settings("Secret", "token")),
	},
	{
		name:      "volume-key-missing",
		manifests: settings("ConfigMap", "mode") + mounting(`configMap: {name: settings, items: [{key: level, path: level}]}`, ""),
		sign:      mountFailed, want: "stuck config-missing", says: []string{"has no key level"},
	},
	{
		name:      "projected-key-missing",
		manifests: settings("Secret", "token") + mounting(`projected: {sources: [{secret: {name: settings, items: [{key: user, path: user}]}}]}`, ""),
		sign:      mountFailed, want: "stuck config-missing", says: []string{"has no key user"},
	},
	{
		name: "env-secret-missing", manifests: deployment(busybox(`envFrom: [{secretRef: {name: settings}}]`)), sign: configRefused,
		want: "stuck config-missing", says: []string{"Secret", "does not exist"}, fix: create("get secret", settings("Secret", "token")),
	},
	{
		name:      "env-key-missing",
		manifests: settings("ConfigMap", "mode") + deployment(busybox(`env: [{name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level}}}]`)),
		sign:      configRefused, want: "stuck config-missing", says: []string{"has no key level"}, fix: create("describe", settings("ConfigMap", "level")),
	},
}
