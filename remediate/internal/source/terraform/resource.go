package terraform

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

const (
	gkeCluster = "google_container_cluster"
	gkePool    = "google_container_node_pool"
)

var clusterTypes = []string{gkeCluster, "aws_eks_cluster"}

// naming has the arguments that name a resource, and its cluster.
var naming = map[string]struct{ name, cluster string }{
	gkeCluster:              {name: "name"},
	gkePool:                 {"name", "cluster"},
	"aws_eks_node_group":    {"node_group_name", "cluster_name"},
	"aws_autoscaling_group": {name: "name"},
}

// resource is a block that may define the target.
type resource struct {
	*module
	// outer is the resource block. block is the same, or a node_pool inside it.
	outer, block *hclsyntax.Block
	cluster      hclsyntax.Expression
}

func (r resource) place() string { return placeOf(r.block.TypeRange) }

func (c *configuration) resourcesOf(resourceType string) []resource {
	var found []resource
	for _, m := range c.modules {
		for _, block := range m.find("resource", resourceType) {
			found = append(found, resource{m, block, block, attributeIn([]*hclsyntax.Block{block}, naming[resourceType].cluster)})
		}
		for _, cluster := range m.find("resource", gkeCluster) {
			for _, pool := range blocksOf(cluster.Body.Blocks, "node_pool") {
				if resourceType == gkePool {
					found = append(found, resource{m, cluster, pool, attributeIn([]*hclsyntax.Block{cluster}, "name")})
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(r resource) bool { return len(r.outer.Labels) != 2 })
}

// The providers add a time and a counter to a prefix.
var uniqueSuffix = regexp.MustCompile(`^\d{18}[0-9a-f]{8}$`)

// isNamed reports whether the resource has the name, and whether that could be worked out.
func (r resource) isNamed(argument, name string) (is, known bool) {
	if prefix := r.block.Body.Attributes[argument+"_prefix"]; prefix != nil && r.block.Body.Attributes[argument] == nil {
		text, known := r.text(prefix.Expr)
		suffix, hasPrefix := strings.CutPrefix(name, text)
		return known && hasPrefix && uniqueSuffix.MatchString(suffix), known
	}
	text, known := r.text(attributeIn([]*hclsyntax.Block{r.block}, argument))
	return known && text == name, known
}

// find returns the one resource that is the target.
func (c *configuration) find(cluster string, patch manifest.Patch) (resource, error) {
	names, supported := naming[patch.Resource]
	if !supported {
		return resource{}, repo.Decline("Unstick does not change a %s.", patch.Resource)
	}
	var matching, unnamed []resource
	inCluster := false
	for _, r := range c.resourcesOf(patch.Resource) {
		// A cluster's id ends in its name.
		own, clusterKnown := r.text(r.cluster)
		if clusterKnown = clusterKnown && cluster != ""; clusterKnown && path.Base(own) != cluster {
			continue
		}
		if is, known := r.isNamed(names.name, patch.Target.Name); is {
			matching, inCluster = append(matching, r), clusterKnown || names.cluster == ""
		} else if !known {
			unnamed = append(unnamed, r)
		}
	}
	root, name := c.modules[0].dir, patch.Target.Name
	switch {
	case len(matching) > 1:
		return resource{}, repo.Decline("Both %s and %s define a %s named %s.", matching[0].place(), matching[1].place(), patch.Resource, name)
	case len(matching) == 1 && (inCluster || len(unnamed) == 0):
		return matching[0], nil
	case len(unnamed) > 0:
		return resource{}, repo.Decline("%s may be the %s at %s, whose name comes from for_each, count, a function or a variable that is set elsewhere.",
			name, patch.Resource, unnamed[0].place())
	case len(c.remote) > 0:
		return resource{}, repo.Decline("No %s in %s is named %s. It may come from the module at %s, which is not in this repository.",
			patch.Resource, root, name, placeOf(c.remote[0].TypeRange))
	}
	return resource{}, repo.Decline("No %s in %s is named %s.", patch.Resource, root, name)
}

// argument returns the expression at a path in the resource.
func (r resource) argument(path manifest.Path) (hclsyntax.Expression, error) {
	blocks := []*hclsyntax.Block{r.block}
	for _, step := range path[:len(path)-1] {
		switch {
		case step.IsItem():
			blocks = slices.DeleteFunc(blocks, func(block *hclsyntax.Block) bool {
				text, known := r.text(attributeIn([]*hclsyntax.Block{block}, step.Where))
				return known && text != step.Equals
			})
		case len(blocks) != 1:
			blocks = nil
		case len(blocksOf(blocks[0].Body.Blocks, "dynamic", step.Name)) > 0:
			return nil, repo.Decline("The resource at %s makes its %s with a dynamic block. Change what that is made from.", r.place(), step.Name)
		default:
			blocks = blocksOf(blocks[0].Body.Blocks, step.Name)
		}
	}
	expression := attributeIn(blocks, path[len(path)-1].Name)
	if len(blocks) != 1 || expression == nil {
		return nil, repo.Decline("The resource at %s does not set %s in one place. Add it there.", r.place(), path)
	}
	return expression, nil
}

// requireApplied declines a change that Terraform would ignore, or would pass on to another resource.
func (r resource) requireApplied(path manifest.Path) error {
	var names []string
	if r.block != r.outer {
		names = append(names, r.block.Type)
	}
	for _, step := range path {
		if !step.IsItem() {
			names = append(names, step.Name)
		}
	}
	ignored := attributeIn(blocksOf(r.outer.Body.Blocks, "lifecycle"), "ignore_changes")
	entries := []hclsyntax.Expression{ignored}
	if list, isList := ignored.(*hclsyntax.TupleConsExpr); isList {
		entries = list.Exprs
	}
	for _, entry := range entries {
		address := addressOf(entry)
		if quoted, isQuoted := literal(entry); isQuoted {
			address = strings.Split(strings.ReplaceAll(quoted, ".0.", "."), ".")
		}
		if len(address) > 0 && (address[0] == "all" || slices.Equal(address, names[:min(len(names), len(address))])) {
			return repo.Decline("ignore_changes at %s covers %s, so Terraform would neither apply a commit nor revert the live fix.", placeOf(entry.Range()), path)
		}
	}
	if uses := r.uses(slices.Concat(r.outer.Labels, names)...); len(uses) > 0 {
		return repo.Decline("%s is also read at %s, which would change too.", path, placeOf(uses[0]))
	}
	return nil
}
