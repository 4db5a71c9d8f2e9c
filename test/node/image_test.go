//go:build long

package node

// pulling returns a Deployment of the image. The registry is asked even if another case has pulled the image.
func pulling(image, podFields string) string {
	return deployment(`containers: [{name: web, image: "` + image + `", imagePullPolicy: Always}], ` + podFields)
}

func pullSecret(password string) string {
	return `{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: $CASE}, type: kubernetes.io/dockerconfigjson,
  stringData: {.dockerconfigjson: '{"auths": {"` + registryHost + `": {"username": "` + registryUser + `", "password": "` + password + `"}}}'}}
---
`
}

const (
	pullFailed = `"reason":"(ErrImagePull|ImagePullBackOff)"`
	withLogin  = `imagePullSecrets: [{name: login}]`
)

var imageFailures = []failure{
	{
		name: "image-not-found", short: true, manifests: pulling("registry.example.com/web:2", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"no such image or tag"}, fix: edit(`s/web:2/web:1/`),
	},
	{
		name: "image-needs-login", manifests: pullSecret(registryPassword) + pulling("registry.example.com/private:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"denies access"}, fix: edit(`s/^( +)dnsPolicy:/\1` + withLogin + `\n&/`),
	},
	{
		name: "image-wrong-password", manifests: pullSecret("outdated") + pulling("registry.example.com/private:1", withLogin), sign: pullFailed,
		want: "stuck image-pull", says: []string{"denies access"}, fix: create("get secret", pullSecret(registryPassword)),
	},
	{
		name: "image-secret-missing", manifests: pulling("registry.example.com/private:1", withLogin), sign: pullFailed,
		want: "stuck image-pull", says: []string{"cannot find the pull secret login"}, fix: create("get secret", pullSecret(registryPassword)),
	},
	{
		name: "image-missing-or-private", manifests: pulling("registry.example.com/hidden:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"missing or private"},
	},
	{
		name: "image-rate-limited", short: true, manifests: pulling("registry.example.com/limited:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"rate limit"},
	},
	{
		name: "image-for-arm", manifests: pulling("registry.example.com/arm-index:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"not built for linux/amd64"},
	},
	{
		name: "image-name-invalid", manifests: pulling("registry.example.com/Web:1", ""), sign: `"reason":"InvalidImageName"`,
		want: "stuck image-pull", says: []string{"not a valid image name"}, fix: edit(`s/Web:1/web:1/`),
	},
	{
		name:      "image-never-pulled",
		manifests: deployment(`containers: [{name: web, image: "registry.example.com/local:1", imagePullPolicy: Never}]`),
		sign:      `"reason":"ErrImageNeverPull"`, want: "stuck image-pull", says: []string{"imagePullPolicy is Never"},
	},
	{
		name: "image-cut-off", manifests: pulling("registry.example.com/cut-off:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"cut off"},
	},
	{
		name: "image-pull-never-ends", manifests: pulling("registry.example.com/endless:1", ""), sign: `(?s)ContainerCreating.*Pulling: `, later: longAfter,
		want: "stuck unknown", says: []string{"the pull of registry.example.com/endless:1"},
	},
	{
		name: "registry-down", manifests: pulling("registry.example.com/down:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"answers with a server error"},
	},
	{
		name: "registry-unknown-host", manifests: pulling("registy.example.com/web:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"cannot reach the registry"},
	},
	{
		name: "registry-port-closed", manifests: pulling("registry.example.com:5001/web:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"cannot reach the registry"},
	},
	{
		name: "registry-wrong-certificate", manifests: pulling("impostor.example.com/web:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"cannot set up TLS"},
	},
	{
		name: "registry-without-tls", manifests: pulling("registry.example.com:5000/web:1", ""), sign: pullFailed,
		want: "stuck image-pull", says: []string{"speaks plain HTTP"},
	},
}
