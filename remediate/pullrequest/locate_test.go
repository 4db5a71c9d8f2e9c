package pullrequest_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
)

var (
	byKustomization = managedby.Manager{Kind: managedby.FluxKustomization, Name: "flux-system/shop"}
	byHelmRelease   = managedby.Manager{Kind: managedby.FluxHelmRelease, Name: "shop/web"}
)

func gitRepository(spec string) string {
	return "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: deploy, namespace: flux-system}, spec: {url: REPO, " + spec + "}}"
}

func kustomization(spec, applied string) string {
	return `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop, namespace: flux-system},
  spec: {` + spec + `}, status: {inventory: {entries: [{id: ` + applied + `, v: v1}]}}}`
}

const (
	fromGit    = "sourceRef: {kind: GitRepository, name: deploy}"
	appliedWeb = "shop_web_apps_Deployment"
	valuesFile = "apps/shop/values.yaml"
	// helmRelease is as in the repository.
	helmRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
  namespace: shop
spec:
  chart:
    spec: {chart: ./charts/web, sourceRef: {kind: GitRepository, name: deploy, namespace: flux-system}}
  values:
    replicaCount: 1
`
	releasedWeb = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop,
  labels: {helm.toolkit.fluxcd.io/name: web, helm.toolkit.fluxcd.io/namespace: shop}}}`
)

var (
	onMain            = gitRepository("ref: {branch: main}")
	shopKustomization = kustomization(fromGit+", path: ./apps/shop", appliedWeb)
	liveHelmRelease   = strings.Replace(helmRelease, "  namespace: shop\n",
		"  namespace: shop\n  labels: {kustomize.toolkit.fluxcd.io/name: shop, kustomize.toolkit.fluxcd.io/namespace: flux-system}\n", 1)
	releaseKustomization = kustomization(fromGit+", path: ./apps/shop", "shop_web_helm.toolkit.fluxcd.io_HelmRelease")
	secondInValues       = []string{"+++ b/" + valuesFile, "-replicaCount: 1", "+replicaCount: 2"}
)

func withChart(name, content string) gitrepo.Files {
	return gitrepo.Files{
		name:                            content,
		"charts/web/Chart.yaml":         "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		"charts/web/values.yaml":        "replicaCount: 3\n",
		"charts/web/templates/web.yaml": strings.Replace(deployment, "1 # until the sale", "{{ .Values.replicaCount }}", 1),
	}
}

// layout is where shop/web comes from. What it leaves out is as for a plain directory under Argo CD.
type layout struct {
	files            gitrepo.Files
	manager          managedby.Manager
	objects          []string
	listed, settings string
}

func (l layout) rig(t *testing.T) *rig {
	if l.files == nil {
		l.files = gitrepo.Files{shopFile: deployment, bankFile: deployment}
	}
	r := newRig(t, "GitHub", l.files)
	r.git.Tag("v1.2.0")
	r.apply(l.objects...)
	r.configure(cmp.Or(l.listed, byNamespace), l.settings)
	r.request.Change = replicas(cmp.Or(l.manager, byArgo), "2")
	return r
}

func TestAnObjectIsFollowedToItsSource(t *testing.T) {
	const remoteChart = "{repoURL: 'https://charts.example.com', chart: web, targetRevision: 1.0.0, helm: {valueFiles: [$values/" + valuesFile + "]}}"
	for name, test := range map[string]struct {
		layout
		want []string
	}{
		"an Application with a branch, cloned over SSH": {layout{objects: []string{
			application("source: {repoURL: 'git@127.0.0.1:Acme/deploy.git', targetRevision: refs/heads/main, path: ./apps/shop/}"),
		}}, secondReplica},
		"an Application that clones a mirror": {layout{
			objects: []string{application("source: {repoURL: 'https://mirror.example.com/deploy', path: apps/shop}")},
			listed:  byNamespace + ", aliases: ['ssh://git@mirror.example.com:2222/deploy.git']",
		}, secondReplica},
		"an Application outside Argo CD's namespace": {layout{
			manager: managedby.Manager{Kind: managedby.ArgoApplication, Name: "shop/shop"},
			objects: []string{strings.Replace(shopApplication, "namespace: argocd", "namespace: shop", 1)},
		}, secondReplica},
		"Argo CD in a namespace of another name": {layout{
			objects: []string{strings.Replace(shopApplication, "argocd", "gitops", 1)}, settings: "argoCD: {namespace: gitops}",
		}, secondReplica},
		"one of several sources": {layout{
			files:   gitrepo.Files{shopFile: deployment, "common/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}\n"},
			objects: []string{application("sources: [{repoURL: REPO, path: common}, {repoURL: REPO, path: apps/shop}]")},
		}, secondReplica},
		"an Application's chart and values file": {layout{
			files:   withChart(valuesFile, "replicaCount: 1\n"),
			objects: []string{application("source: {repoURL: REPO, path: charts/web, helm: {valueFiles: [../../" + valuesFile + "]}}")},
		}, secondInValues},
		"a chart from elsewhere, with values from Git": {layout{
			files:   gitrepo.Files{valuesFile: "replicaCount: 1\n"},
			objects: []string{application("sources: [" + remoteChart + ", {repoURL: REPO, targetRevision: main, ref: values}]")},
		}, secondInValues},
		"a Kustomization": {layout{manager: byKustomization, objects: []string{onMain, shopKustomization}}, secondReplica},
		"a GitRepository that names its ref": {layout{
			manager: byKustomization, objects: []string{gitRepository("ref: {name: refs/heads/main}"), shopKustomization},
		}, secondReplica},
		"a HelmRelease's own values": {layout{
			files: withChart("apps/shop/release.yaml", helmRelease), manager: byHelmRelease,
			objects: []string{onMain, releaseKustomization, liveHelmRelease, releasedWeb},
		}, []string{"+++ b/apps/shop/release.yaml", "-    replicaCount: 1", "+    replicaCount: 2"}},
		"a mapping, which comes before the mark": {layout{
			objects: []string{application("source: {repoURL: REPO, path: apps/bank}")}, listed: "paths: []",
			settings: "mappings: [{namespace: shop, repository: acme/deploy, path: apps/shop}]",
		}, secondReplica},
		"a mapping of a release": {layout{
			files: withChart(valuesFile, "replicaCount: 1\n"), manager: managedby.Manager{Kind: managedby.HelmRelease, Name: "shop/web"},
			objects: []string{releasedWeb}, listed: "paths: []",
			settings: "mappings: [{namespace: shop, repository: acme/deploy, helm: {release: web, chart: charts/web, valuesFiles: [" + valuesFile + "]}}]",
		}, secondInValues},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := test.rig(t)
			if !r.opener.Offered(&r.request.Change) || len(r.host.Calls()) > 0 {
				t.Errorf("it is not offered, or that took the calls %v", r.host.Calls())
			}
			r.mustOpen()
			mustChange(t, r.git, test.want...)
		})
	}
}

func TestThePullRequestIsForTheBranchThatIsApplied(t *testing.T) {
	r := layout{objects: []string{application("source: {repoURL: REPO, targetRevision: env/prod, path: apps/shop}")}}.rig(t)
	r.git.Commit("env/prod", gitrepo.Files{"README.md": "Production.\n"})
	r.mustOpen()
	if mustChange(t, r.git, secondReplica...); r.git.PullRequests()[0].Base != "env/prod" {
		t.Errorf("got %+v", r.git.PullRequests()[0])
	}
}

func TestValuesInAnotherRepositoryThanTheChartAreChangedThere(t *testing.T) {
	r := newRig(t, "GitLab", withChart("README.md", "Charts.\n"))
	values := r.add("acme/teams/values", gitrepo.Files{valuesFile: "replicaCount: 1\n"})
	r.configureAll(fmt.Sprintf("repositories: [{%s, %s}, {%s, %[2]s}]", r.entry("acme/deploy"), byNamespace, r.entry(values.Name)))
	r.apply(application(fmt.Sprintf("sources: [{repoURL: REPO, path: charts/web, helm: {valueFiles: [$v/%s]}}, {repoURL: %q, ref: v}]", valuesFile, values.CloneURL)))
	if opened := r.mustOpen(); opened.String() != "acme/teams/values!1" {
		t.Errorf("got %s", opened)
	}
	mustChange(t, values, secondInValues...)
	r.mustHave(0, 0)
}

func TestAnApplicationsInlineValuesAreFollowedToTheApplicationThatDefinesIt(t *testing.T) {
	const child = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  destination: {name: in-cluster, namespace: shop}
  source:
    repoURL: REPO
    path: charts/web
    helm:
      valueFiles: [/` + valuesFile + `]
      valuesObject:
        INLINE: 1
`
	const inFile, mark = "apps/shop/application.yaml", "  annotations: {argocd.argoproj.io/tracking-id: 'root:argoproj.io/Application:argocd/shop'}\nspec:"
	inline := []string{"+++ b/" + inFile, "-        replicaCount: 1", "+        replicaCount: 2"}
	for name, test := range map[string]struct {
		key               string
		elsewhere, inHelm bool
		want              []string
	}{
		"inline, beside the chart":                 {"replicaCount", false, false, inline},
		"inline, in another repository":            {"replicaCount", true, false, inline},
		"in a file, beside the Application":        {"other", false, false, secondInValues},
		"in a file, with the Application apart":    {"other", true, false, secondInValues},
		"in a file, with the Application rendered": {"other", false, true, secondInValues},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, "GitHub", withChart(valuesFile, "replicaCount: 1\n"))
			manifest := strings.NewReplacer("REPO", r.git.CloneURL, "INLINE", test.key).Replace(child)
			home, dir, files := r.git, "apps/shop", gitrepo.Files{inFile: manifest}
			if test.inHelm {
				dir, files = "root", gitrepo.Files{"root/Chart.yaml": "apiVersion: v2\nname: root\nversion: 1.0.0\n", "root/templates/shop.yaml": manifest}
			}
			if other := r.add("acme/applications", nil); test.elsewhere {
				home = other
			}
			home.Commit("main", files)
			r.configureAll(fmt.Sprintf("repositories: [{%s, %s}, {%s, %[2]s}]", r.entry("acme/deploy"), byNamespace, r.entry("acme/applications")))
			r.apply(strings.Replace(manifest, "spec:", mark, 1)+"status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: web}]}",
				fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: root, namespace: argocd},
  spec: {destination: {name: in-cluster}, source: {repoURL: %q, path: %s}},
  status: {resources: [{group: argoproj.io, kind: Application, namespace: argocd, name: shop}]}}`, home.CloneURL, dir))
			if r.mustOpen(); test.key == "other" {
				home = r.git
			}
			mustChange(t, home, test.want...)
		})
	}
}

func TestOneArgoCDMayDeployToAnotherCluster(t *testing.T) {
	r, hub := layout{objects: []string{releasedWeb}}.rig(t), newRig(t, "GitHub", nil)
	hub.git = r.git
	hub.apply(shopApplication)
	r.opener.ArgoCluster = hub.request.Cluster.Kube
	r.mustDecline("another cluster")
	hub.apply(strings.Replace(shopApplication, `server: "https://kubernetes.default.svc"`, "name: prod", 1))
	r.mustOpen()
}

func TestAMappingNamesTerraformsRepository(t *testing.T) {
	const pool = `resource "google_container_node_pool" "gpu" {
  name    = "gpu"
  cluster = "prod-us"
  autoscaling {
    max_node_count = 1
  }
}
`
	r := layout{files: gitrepo.Files{"infra/prod/pools.tf": pool}, objects: []string{releasedWeb}}.rig(t)
	patch := &r.request.Change.Patches[0]
	patch.Target, patch.Namespace, patch.Resource = state.Ref{Kind: "NodePool", Name: "gpu"}, "", "google_container_node_pool"
	patch.Manager, patch.Edits[0].Path = managedby.Manager{Kind: managedby.TerraformResource}, manifest.Field("autoscaling.max_node_count")
	r.request.Change.Plan.TargetID = "projects/acme/locations/us-central1/clusters/prod-us"
	r.mustDecline("pullRequests.mappings")
	r.configure("paths: []", "mappings: [{terraform: true, repository: acme/deploy, path: infra/prod}]")
	r.mustOpen()
	mustChange(t, r.git, "+++ b/infra/prod/pools.tf", "-    max_node_count = 1", "+    max_node_count = 2")
}

func TestASourceThatAMergeWouldNotChangeIsDeclined(t *testing.T) {
	argoAt := func(revision string) layout {
		return layout{objects: []string{application("source: {repoURL: REPO, path: apps/shop, targetRevision: '" + revision + "'}")}}
	}
	flux := func(objects ...string) layout { return layout{manager: byKustomization, objects: objects} }
	argo := func(spec string) layout { return layout{objects: []string{application(spec)}} }
	for want, test := range map[string]layout{
		"pinned to the tag v1.2.0":      argoAt("v1.2.0"),
		"pinned to the commit 0123abcd": argoAt("0123abcd"),
		"pinned to the revision 1.*":    argoAt("1.*"),
		"has no branch gone":            argoAt("gone"),
		"OCI artifact":                  argo("source: {repoURL: 'oci://registry.example.com/shop', path: .}"),
		"chart repository":              argo("source: {repoURL: 'https://charts.example.com', chart: web, targetRevision: 1.0.0}"),
		"plugin":                        argo("source: {repoURL: REPO, path: apps/shop, plugin: {}}"),
		"hydrator":                      argo("sourceHydrator: {drySource: {repoURL: REPO, path: apps/shop}}"),
		"a form that Unstick cannot":    argo("source: {repoURL: REPO, path: [apps]}"),
		"no source with manifests":      argo("sources: [{repoURL: REPO, ref: values}]"),
		"has no Application argocd/":    {objects: []string{releasedWeb}},
		"several places": {
			files:   gitrepo.Files{"apps/shop/a/web.yaml": deployment, "apps/shop/b/web.yaml": deployment},
			objects: []string{application("sources: [{repoURL: REPO, path: apps/shop/a}, {repoURL: REPO, path: apps/shop/b}]")},
		},
		"pinned to v1.2.0":            flux(gitRepository("ref: {branch: main, tag: v1.2.0}"), shopKustomization),
		"pinned to 0123abcd":          flux(gitRepository("ref: {name: refs/heads/main, commit: 0123abcd}"), shopKustomization),
		"pinned to >=1":               flux(gitRepository("ref: {semver: '>=1'}"), shopKustomization),
		"has no branch master":        flux(gitRepository("interval: 1m"), shopKustomization),
		"includes other repositories": flux(gitRepository("ref: {branch: main}, include: [{repository: {name: x}}]"), shopKustomization),
		"of the kind OCIRepository":   flux(kustomization("sourceRef: {kind: OCIRepository, name: deploy}", appliedWeb)),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			test.rig(t).mustDecline(want)
		})
	}
}

// Each case would open a pull request but for one guard, since both teams' files fit the object.
func TestNoMarkOrOwnerSteersAChangeIntoAnotherTeamsPath(t *testing.T) {
	const everywhere = `paths: [{path: apps, namespaces: ["*"]}]`
	toBank := application("source: {repoURL: REPO, path: apps/bank}")
	banks := strings.ReplaceAll(toBank, "namespace: shop", "namespace: bank")
	for name, test := range map[string]struct {
		layout
		says string
	}{
		"a mark of another team's Application": {layout{objects: []string{strings.Replace(banks, "namespace: bank}", "namespace: shop}", 1)}, listed: everywhere}, "does not list it"},
		"a mark that Argo CD lists as extraneous": {layout{
			objects: []string{strings.Replace(toBank, "name: web}", "name: web, requiresPruning: true}", 1)}, listed: everywhere,
		}, "does not list it"},
		"a mark of another cluster's Application": {layout{
			objects: []string{strings.Replace(shopApplication, "kubernetes.default.svc", "staging.example.com", 1)},
		}, "another cluster"},
		"a mark of another team's Kustomization": {layout{
			manager: byKustomization, objects: []string{onMain, kustomization(fromGit+", path: apps/bank", "bank_web_apps_Deployment")}, listed: everywhere,
		}, "no record of applying it"},
		"a mark of another cluster's Kustomization": {layout{
			manager: byKustomization, objects: []string{onMain, kustomization(fromGit+", path: apps/shop, kubeConfig: {secretRef: {name: far}}", appliedWeb)},
		}, "another cluster"},
		"a mark of another team's HelmRelease": {layout{
			files: withChart("apps/shop/release.yaml", helmRelease), manager: byHelmRelease,
			objects: []string{onMain, releaseKustomization, liveHelmRelease + "  targetNamespace: bank\n", releasedWeb},
		}, "no record of applying it"},
		"a mark that is no name": {layout{
			manager: managedby.Manager{Kind: managedby.ArgoApplication, Name: "argocd/../../secrets"}, objects: []string{shopApplication},
		}, "is not the namespace and name"},
		"the tenant's own Application with another team's path": {layout{
			objects: []string{toBank}, listed: "paths: [{path: apps/shop, namespaces: [shop]}, {path: apps/bank, namespaces: [bank]}]",
		}, bankFile},
		"a path for cluster-wide objects": {layout{
			objects: []string{toBank}, listed: `paths: [{path: "apps/{namespace}"}, {path: apps/bank, clusterWide: true}]`,
		}, bankFile},
		"a path that only starts like the team's": {layout{
			files: gitrepo.Files{"apps/shopping/web.yaml": deployment}, objects: []string{application("source: {repoURL: REPO, path: apps/shopping}")},
		}, "apps/shopping/web.yaml"},
		"the tenant's own Kustomization, through its own path": {layout{
			manager: byKustomization, objects: []string{onMain, kustomization(fromGit+", path: apps/shop/../bank", appliedWeb)},
		}, bankFile},
		"the tenant's own overlay on another team's base": {layout{
			files: gitrepo.Files{
				"apps/shop/kustomization.yaml": "resources: [../bank]\n", "apps/bank/kustomization.yaml": "resources: [web.yaml]\n", bankFile: deployment,
			},
			objects: []string{shopApplication},
		}, "apps/bank"},
		"another team's values file": {layout{
			files:   withChart("apps/bank/values.yaml", "replicaCount: 1\n"),
			objects: []string{application("source: {repoURL: REPO, path: charts/web, helm: {valueFiles: [/apps/bank/values.yaml]}}")},
		}, "apps/bank/values.yaml"},
		"a path out of the repository": {layout{objects: []string{application("source: {repoURL: REPO, path: ../other}")}}, "out of the repository"},
		"a repository that is not listed": {layout{
			objects: []string{application("source: {repoURL: 'https://me:hunter2@git.example.com/acme/deploy.git', path: apps/shop}")},
		}, "is git.example.com/acme/deploy, which is not under"},
		"a namespace with no path": {layout{objects: []string{shopApplication}, listed: "paths: [{path: apps, namespaces: [bank]}]"}, "No path"},
		"another namespace's mapping": {layout{
			objects: []string{shopApplication}, listed: "paths: []", settings: "mappings: [{namespace: bank, repository: acme/deploy, path: apps/bank}]",
		}, "No path"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.rig(t).mustDecline(test.says)
		})
	}
}

func TestAnOwnerThatMayNotBeReadNamesThePermission(t *testing.T) {
	r := layout{objects: []string{shopApplication}}.rig(t)
	r.kube.Refuse("applications", http.StatusForbidden)
	if err := r.mustFail("cannot read the Application"); !outcome.IsPermanent(err) {
		t.Errorf("%v is not marked as permanent", err)
	}
}
