package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
)

// layout is one way to keep applications in a repository. Its files are those of one application, whose name replaces APP.
// Each declares its Argo CD Applications too, which Unstick must read to see what else an edit would change.
type layout struct {
	name  string
	files gitrepo.Files
	// source is that of the live Application. It is "" for Terraform, which has a mapping to terraformRoot.
	source string
	// changed is the file that the pull request must change, and added its one new line.
	changed, added string
}

const (
	targetApp     = "web"
	terraformRoot = "envs/APP"

	deploymentFile = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: APP
  labels: {app: APP}
spec:
  replicas: 2
  selector:
    matchLabels: {app: APP}
  template:
    metadata:
      labels: {app: APP}
    spec:
      containers:
        - name: main
          image: registry.example.com/APP:1.4.2
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          env:
SETTINGS`
	serviceFile     = "apiVersion: v1\nkind: Service\nmetadata:\n  name: APP\nspec:\n  ports: [{port: 80}]\n"
	mistypedService = serviceFile + "  selector:\n    app: TYPO\n"
	overlayFile     = "resources: [../../base]\nnamespace: shop\nimages: [{name: registry.example.com/APP, newTag: 1.5.0}]\npatches: [{path: service.yaml}]\n"
	poolFile        = `resource "google_container_node_pool" "general" {
  name    = "general"
  cluster = "lab"

  autoscaling {
    min_node_count = 1
    max_node_count = 1
  }
}
`
)

func application(name, source string) string {
	return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ` + name + `, namespace: argocd}
spec:
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  source: {repoURL: "REPO", ` + source + "}\n"
}

func chartSource(environment string) string {
	return "path: charts/APP, helm: {valueFiles: [values-" + environment + ".yaml]}"
}

var layouts = []layout{
	{name: "plain YAML", source: "path: apps/APP", changed: "apps/APP/service.yaml", added: "app: APP", files: gitrepo.Files{
		"apps/APP/deployment.yaml": deploymentFile,
		"apps/APP/service.yaml":    mistypedService,
		"apps/APP/account.yaml":    "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: APP\n",
		"apps/APP/README.md":       "# APP\n\nSETTINGS",
		"argocd/APP.yaml":          application("APP", "path: apps/APP"),
	}},
	{name: "Kustomize", source: "path: apps/APP/overlays/prod", changed: "apps/APP/overlays/prod/service.yaml", added: "app: APP", files: gitrepo.Files{
		"apps/APP/base/kustomization.yaml":             "resources: [deployment.yaml, service.yaml]\n",
		"apps/APP/base/deployment.yaml":                deploymentFile,
		"apps/APP/base/service.yaml":                   serviceFile,
		"apps/APP/overlays/prod/kustomization.yaml":    overlayFile,
		"apps/APP/overlays/prod/service.yaml":          mistypedService,
		"apps/APP/overlays/staging/kustomization.yaml": overlayFile,
		"apps/APP/overlays/staging/service.yaml":       mistypedService,
		"argocd/APP/kustomization.yaml":                "resources: [prod.yaml, staging.yaml]\n",
		"argocd/APP/prod.yaml":                         application("APP", "path: apps/APP/overlays/prod"),
		"argocd/APP/staging.yaml":                      application("APP-staging", "path: apps/APP/overlays/staging"),
	}},
	{name: "Helm", source: chartSource("prod"), changed: "charts/APP/values-prod.yaml", added: "app: APP", files: gitrepo.Files{
		"charts/APP/Chart.yaml":                "apiVersion: v2\nname: APP\nversion: 1.0.0\n",
		"charts/APP/values.yaml":               "replicas: 1\nselector:\n  app: none\n",
		"charts/APP/values-prod.yaml":          "replicas: 2\nselector:\n  app: TYPO\n",
		"charts/APP/values-staging.yaml":       "selector:\n  app: APP\n",
		"charts/APP/templates/_helpers.tpl":    `{{- define "selector" }}{{ toYaml .Values.selector }}{{ end }}`,
		"charts/APP/templates/deployment.yaml": strings.Replace(deploymentFile, "replicas: 2", "replicas: {{ .Values.replicas }}", 1),
		"charts/APP/templates/service.yaml":    serviceFile + "  selector: {{- include \"selector\" . | nindent 4 }}\n",
		"charts/APP/README.md":                 "# APP\n\nSETTINGS",
		"argocd/APP.yaml":                      application("APP", chartSource("prod")),
		"argocd/APP-staging.yaml":              application("APP-staging", chartSource("staging")),
	}},
	{name: "Terraform", changed: "envs/APP/pools.tf", added: "max_node_count = 2", files: gitrepo.Files{
		"envs/APP/pools.tf":         poolFile,
		"envs/APP/main.tf":          "module \"network\" {\n  source = \"../../modules/APP\"\n  region = var.region\n}\n",
		"envs/APP/variables.tf":     "variable \"region\" {}\n",
		"envs/APP/terraform.tfvars": "region = \"us-central1\"\n",
		"modules/APP/main.tf":       "variable \"region\" {}\n\nresource \"google_compute_subnetwork\" \"main\" {\n  name   = \"APP\"\n  region = var.region\n}\n",
	}},
}

// repository repeats the layout, for the target and for applications that are drawn from the seed, until it has that many files.
func (l layout) repository(cloneURL string, count int) gitrepo.Files {
	random, files := rand.New(rand.NewPCG(*seed, 0)), gitrepo.Files{}
	for app := targetApp; len(files) < count; app = fmt.Sprintf("app-%08x", random.Uint32()) {
		var settings strings.Builder
		for i := range 2 + random.IntN(40) {
			fmt.Fprintf(&settings, "            - {name: SETTING_%d, value: \"%x\"}\n", i, random.Uint64())
		}
		fill := filler(app, cloneURL, settings.String())
		for name, content := range l.files {
			files[fill.Replace(name)] = fill.Replace(content)
		}
	}
	return files
}

func filler(app, cloneURL, settings string) *strings.Replacer {
	return strings.NewReplacer("APP", app, "TYPO", app+"b", "REPO", cloneURL, "SETTINGS", settings)
}
