package pullrequest

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/githost/gitlab"
)

// Settings say which repositories may be written to, and where in them. With none listed, no pull request is offered.
type Settings struct {
	Repositories []Repository `json:"repositories"`
	// Mappings come before an object's marks. The first that matches counts.
	Mappings []Mapping `json:"mappings"`
	ArgoCD   ArgoCD    `json:"argoCD"`
}

// ArgoCD says where the Applications are.
type ArgoCD struct {
	// Namespace is Argo CD's own, which its marks leave out. It defaults to argocd.
	Namespace string `json:"namespace"`
	// Cluster names the one cluster whose Argo CD deploys to all. Left out, each cluster has its own.
	Cluster string `json:"cluster"`
}

// Repository is one that pull requests may go to. Its token is never in the file.
type Repository struct {
	GitHub *github.Settings `json:"github"`
	GitLab *gitlab.Settings `json:"gitlab"`
	// TokenFile comes before TokenEnv. For a GitHub App they give its private key.
	TokenFile string `json:"tokenFile"`
	TokenEnv  string `json:"tokenEnv"`
	// Aliases are other URLs by which Argo CD or Flux clones it, such as a mirror's.
	Aliases []string `json:"aliases"`
	// AllowPublic lets descriptions, which name a cluster's objects, go to a repository that anyone can read.
	AllowPublic bool `json:"allowPublic"`
	// Paths say whose objects may lead to a change in which directory. With none, only a mapping leads here.
	Paths []PathRule `json:"paths"`
}

// PathRule lets the objects of some namespaces be changed under one directory.
type PathRule struct {
	// Path may have {namespace} and {cluster} in it.
	Path string `json:"path"`
	// Namespaces may be left out where Path has {namespace}. "*" stands for all.
	Namespaces []string `json:"namespaces"`
	// ClusterWide also lets in what has no namespace, such as a NodePool or a cloud resource.
	ClusterWide bool `json:"clusterWide"`
	// Clusters limits the rule to those. Left out, it does not.
	Clusters []string `json:"clusters"`
}

// Mapping says where some targets are defined. Cluster, Kind and Name match any if they are left out.
type Mapping struct {
	Cluster string `json:"cluster"`
	// Terraform has the mapping match cloud resources, in place of Kubernetes objects.
	Terraform bool `json:"terraform"`
	// Namespace is left out for what has none.
	Namespace string `json:"namespace"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`

	// Repository is the Name of a listed one.
	Repository string `json:"repository"`
	// Branch defaults to the repository's default branch.
	Branch string `json:"branch"`
	// Path holds the manifests, the kustomization or the Terraform root module. Files under it, and the values files, may be changed.
	Path string       `json:"path"`
	Helm *HelmMapping `json:"helm"`
}

// HelmMapping describes a release that neither Argo CD nor Flux makes.
type HelmMapping struct {
	Release string `json:"release"`
	// Chart is its directory, if it is in the repository.
	Chart       string   `json:"chart"`
	ValuesFiles []string `json:"valuesFiles"`
}

const (
	namespaceVariable = "{namespace}"
	clusterVariable   = "{cluster}"
	allNamespaces     = "*"
)

// Name is the repository's path on its host, such as acme/deploy.
func (r *Repository) Name() string {
	if r.GitLab != nil {
		return r.GitLab.Project
	}
	return r.GitHub.Repository
}

// isAt reports whether the repository is the one that a clone URL names.
func (r *Repository) isAt(cloneURL string) bool {
	var server string
	if r.GitLab != nil {
		server = r.GitLab.Server()
	} else {
		server = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(r.GitHub.URL, "/"), "/api/v3"), "https://github.com")
		server = strings.Replace(server, "://api.", "://", 1)
	}
	wanted := repositoryAddress(cloneURL)
	isWanted := func(known string) bool { return repositoryAddress(known) == wanted }
	return wanted != "" && (isWanted(server+"/"+r.Name()) || slices.ContainsFunc(r.Aliases, isWanted))
}

// repositoryAddress gives host/path, the same for each way to clone, and without credentials. It is empty for what is no Git URL.
func repositoryAddress(cloneURL string) string {
	if host, name, isSCP := strings.Cut(cloneURL, ":"); isSCP && !strings.HasPrefix(name, "//") {
		cloneURL = "ssh://" + host + "/" + name
	}
	parsed, err := url.Parse(cloneURL)
	if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"https", "http", "ssh", "git"}, parsed.Scheme) {
		return ""
	}
	name := strings.TrimSuffix(strings.ToLower(strings.Trim(parsed.Path, "/")), ".git")
	if name == "" {
		return ""
	}
	return strings.ToLower(parsed.Hostname()) + "/" + name
}

// allowed returns the directories in which an object of the namespace may be changed. A cluster-wide one has no namespace.
func (r *Repository) allowed(cluster, namespace string) []string {
	var directories []string
	for _, rule := range r.Paths {
		if rule.covers(cluster, namespace) { // guard: a path is allowed only for its own namespaces
			directories = append(directories, path.Clean(strings.NewReplacer(namespaceVariable, namespace, clusterVariable, cluster).Replace(rule.Path)))
		}
	}
	return directories
}

func (p PathRule) covers(cluster, namespace string) bool {
	switch {
	case len(p.Clusters) > 0 && !slices.Contains(p.Clusters, cluster):
		return false
	case namespace == "":
		return p.ClusterWide
	case len(p.Namespaces) == 0:
		return strings.Contains(p.Path, namespaceVariable)
	}
	return slices.Contains(p.Namespaces, namespace) || slices.Contains(p.Namespaces, allNamespaces)
}

func isUnder(file string, directories []string) bool {
	return slices.ContainsFunc(directories, func(directory string) bool {
		return directory == "." || file == directory || strings.HasPrefix(file, directory+"/")
	})
}

func (s *Settings) mappingOf(cluster string, patch manifest.Patch) *Mapping {
	matches := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	for i, m := range s.Mappings {
		sameScope := m.Terraform == (patch.Resource != "") && m.Namespace == patch.Target.Namespace
		if sameScope && matches(m.Cluster, cluster) && matches(m.Kind, patch.Target.Kind) && matches(m.Name, patch.Target.Name) {
			return &s.Mappings[i]
		}
	}
	return nil
}
