package pullrequest

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Validate returns the first mistake, starting with the name of its field. Each repository must already be known to have one host.
func (s *Settings) Validate(clusters []string) error {
	var names []string
	for i := range s.Repositories {
		repository := &s.Repositories[i]
		if slices.Contains(names, repository.Name()) {
			return fmt.Errorf("repositories[%d]: %s is listed twice", i, repository.Name())
		}
		names = append(names, repository.Name())
		mapped := slices.ContainsFunc(s.Mappings, func(m Mapping) bool { return m.Repository == repository.Name() })
		if err := repository.validate(clusters, mapped); err != nil {
			return fmt.Errorf("repositories[%d].%w", i, err)
		}
	}
	for i, mapping := range s.Mappings {
		if err := mapping.validate(clusters, names); err != nil {
			return fmt.Errorf("mappings[%d].%w", i, err)
		}
	}
	if err := checkNamespace("argoCD.namespace", s.ArgoCD.Namespace); err != nil {
		return err
	}
	return checkCluster("argoCD.cluster", s.ArgoCD.Cluster, clusters)
}

func (r *Repository) validate(clusters []string, mapped bool) error {
	if len(r.Paths) == 0 && !mapped {
		return errors.New(`paths: say where each namespace's objects may be changed, such as [{path: "apps/{namespace}"}], or add a mapping`)
	}
	for i, alias := range r.Aliases {
		if repositoryAddress(alias) == "" {
			return fmt.Errorf("aliases[%d]: expected a clone URL, such as ssh://git@git.example.com/acme/deploy.git", i)
		}
	}
	for i, rule := range r.Paths {
		if err := rule.validate(clusters); err != nil {
			return fmt.Errorf("paths[%d].%w", i, err)
		}
	}
	return nil
}

func (p PathRule) validate(clusters []string) error {
	byNamespace := strings.Contains(p.Path, namespaceVariable)
	if err := checkPath("path", strings.NewReplacer(namespaceVariable, "NAMESPACE", clusterVariable, "CLUSTER").Replace(p.Path)); err != nil {
		return err
	}
	switch {
	case byNamespace && p.ClusterWide:
		return errors.New("clusterWide: such objects have no {namespace}; give them a rule of their own")
	case !byNamespace && !p.ClusterWide && len(p.Namespaces) == 0:
		return errors.New(`namespaces: list those whose objects may be changed there ("*" for all), or put {namespace} in the path`)
	}
	for _, namespace := range p.Namespaces {
		if namespace != allNamespaces && len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("namespaces: %q is not a namespace name", namespace)
		}
	}
	for _, cluster := range p.Clusters {
		if err := checkCluster("clusters", cluster, clusters); err != nil {
			return err
		}
	}
	return nil
}

func (m Mapping) validate(clusters, repositories []string) error {
	switch {
	case !slices.Contains(repositories, m.Repository):
		return fmt.Errorf("repository: %q is not under pullRequests.repositories", m.Repository)
	case m.Terraform && (m.Namespace != "" || m.Helm != nil):
		return errors.New("terraform: is for cloud resources, which have no namespace and no chart")
	case !m.Terraform && m.Namespace == "" && m.Kind == "":
		return errors.New("namespace: give the objects' namespace, or the kind of cluster-wide ones, or set terraform")
	case m.Cluster == "" && len(clusters) > 1:
		return errors.New("cluster: name the one that this path defines, since there are several")
	case m.Branch != "" && !isBranchName(m.Branch):
		return fmt.Errorf("branch: %q is not the name of a branch", m.Branch)
	}
	if err := checkCluster("cluster", m.Cluster, clusters); err != nil {
		return err
	}
	if err := checkNamespace("namespace", m.Namespace); err != nil {
		return err
	}
	if m.Helm == nil {
		return checkPath("path", m.Path)
	}
	switch {
	case m.Path != "":
		return errors.New("path: with helm, give helm.chart and helm.valuesFiles instead")
	case m.Helm.Release == "":
		return errors.New("helm.release: give the release's name")
	case m.Helm.Chart == "" && len(m.Helm.ValuesFiles) == 0:
		return errors.New("helm.valuesFiles: list the release's values files, or give helm.chart")
	}
	for _, file := range m.Helm.ValuesFiles {
		if err := checkPath("helm.valuesFiles", file); err != nil {
			return err
		}
	}
	if m.Helm.Chart != "" {
		return checkPath("helm.chart", m.Helm.Chart)
	}
	return nil
}

func checkPath(field, given string) error {
	if given == "" || !fs.ValidPath(path.Clean(given)) || strings.ContainsAny(given, "*?{}") {
		return fmt.Errorf(`%s: expected a path from the repository's root, such as apps/shop or ".", with no wildcard, not %q`, field, given)
	}
	return nil
}

func checkNamespace(field, given string) error {
	if given != "" && len(validation.IsDNS1123Label(given)) > 0 {
		return fmt.Errorf("%s: %q is not a namespace name", field, given)
	}
	return nil
}

func checkCluster(field, given string, clusters []string) error {
	if given != "" && !slices.Contains(clusters, given) {
		return fmt.Errorf("%s: no cluster is named %q", field, given)
	}
	return nil
}

// isBranchName leaves out what Git forbids, which includes version ranges and whatever would change the meaning of a URL's path.
func isBranchName(name string) bool {
	forbidden := func(r rune) bool { return r <= ' ' || r == 0x7f || strings.ContainsRune(`~^:?*[\<>`, r) }
	return fs.ValidPath(name) && name != "." && len(name) <= 255 && !strings.Contains(name, "..") && !strings.ContainsFunc(name, forbidden)
}
