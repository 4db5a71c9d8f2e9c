package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

// origin follows an argument through variables and locals that nothing else uses, to where its value is written.
func (c *configuration) origin(r resource, expression hclsyntax.Expression) (hclsyntax.Expression, error) {
	if repeats(r.outer) {
		return nil, repo.Decline("The resource at %s has count or for_each, so other instances would change too.", placeOf(r.outer.TypeRange))
	}
	if variable := r.unsetVariable(r.cluster, new(maxReferences)); variable != nil {
		return nil, repo.Decline("The cluster's name comes from %s at %s, which is set outside the repository, so the value may be shared by several clusters.",
			strings.Join(addressOf(variable), "."), placeOf(variable.Range()))
	}
	in := r.module
	for range maxReferences {
		reference, isReference := expression.(*hclsyntax.ScopeTraversalExpr)
		if !isReference || len(reference.Traversal) != 2 {
			break
		}
		address := addressOf(reference)
		defined, definedIn := in.definition(address)
		name, uses := strings.Join(address, "."), in.uses(address...)
		switch {
		case defined == nil, address[0] == "var" && in.parent == nil && in.variables[address[1]] == nil:
			return nil, repo.Decline("The value comes from %s at %s, which can be set outside the repository. Change it where it is set.",
				name, placeOf(reference.Range()))
		case len(uses) > 1:
			return nil, repo.Decline("The value comes from %s, which is used both at %s and at %s.", name, placeOf(uses[0]), placeOf(uses[1]))
		case definedIn != in && repeats(in.call):
			return nil, repeated(in.call)
		}
		expression, in = defined, definedIn
	}
	for ; in != nil; in = in.parent {
		if err := c.requireOneInstance(in); err != nil {
			return nil, err
		}
	}
	return expression, nil
}

func repeated(call *hclsyntax.Block) error {
	return repo.Decline("The module at %s has count or for_each, so other instances would change too.", placeOf(call.TypeRange))
}

// requireOneInstance declines a change to a module's files if anything else is made from them.
func (c *configuration) requireOneInstance(m *module) error {
	if m.call != nil && repeats(m.call) {
		return repeated(m.call)
	}
	if uses := m.uses("terraform", "workspace"); len(uses) > 0 {
		return repo.Decline("%s uses terraform.workspace, so the value may be shared by several environments.", placeOf(uses[0]))
	}
	if m.parent == nil {
		if err := c.requireOneEnvironment(m); err != nil {
			return err
		}
	}
	for _, name := range c.files.Files() {
		caller, err := c.otherCaller(name, m)
		if err != nil {
			return err
		}
		if caller != "" {
			return repo.Decline("The value is written in the module %s, which is also called at %s. Make it a variable, and set it for this one.", m.dir, caller)
		}
	}
	return nil
}

// requireOneEnvironment looks for the files with which a pipeline would apply the root module more than once:
// variables below it that are not loaded automatically, two backends, or two files elsewhere that set one of its variables.
func (c *configuration) requireOneEnvironment(root *module) error {
	backends, isSet := 0, map[string]bool{}
	for _, name := range c.files.Files() {
		kind := path.Ext(strings.TrimSuffix(name, ".json"))
		if (kind != ".tfvars" && kind != ".tfbackend") || strings.Contains(name, "example") {
			continue
		}
		suggests := false
		switch owner := c.moduleAround(name); {
		case owner == root.dir && kind == ".tfbackend":
			backends++
			suggests = backends > 1
		case owner == root.dir:
			suggests = path.Dir(name) != root.dir || !isLoadedByItself(name)
		case owner == "" && path.Ext(name) == ".tfvars":
			body, err := parse(c.files, name)
			if repo.IsDeclined(err) {
				continue
			} else if err != nil {
				return err
			}
			for variable := range body.Attributes {
				suggests = suggests || (isSet[variable] && len(root.find("variable", variable)) > 0)
				isSet[variable] = true
			}
		}
		if suggests {
			return repo.Decline("%s suggests that %s is applied once for each environment, so the value may be shared.", name, root.dir)
		}
	}
	return nil
}

// moduleAround returns the nearest directory above a file that has Terraform files, or "".
func (c *configuration) moduleAround(name string) string {
	for name != "." {
		if name = path.Dir(name); slices.ContainsFunc(c.files.Children(name), isSource) {
			return name
		}
	}
	return ""
}

// unsetVariable returns a reference to a root variable that a cluster's name is made from, and that the repository gives no value.
func (m *module) unsetVariable(expression hclsyntax.Expression, budget *int) (found hclsyntax.Node) {
	if *budget--; *budget < 0 || expression == nil {
		return nil
	}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		address := addressOf(node)
		if len(address) < 2 || found != nil {
			return nil
		}
		switch defined, in := m.definition(address[:2]); {
		case defined != nil:
			found = in.unsetVariable(defined, budget)
		case address[0] == "var" && m.parent == nil:
			found = node
		default:
			// A cluster's resource, its data source, or a module that makes it.
			blocks := slices.Concat(m.find("resource", address[:2]...), m.find(address[0], address[1:max(2, len(address)-1)]...))
			found = m.unsetVariable(cmp.Or(attributeIn(blocks, "cluster_name"), attributeIn(blocks, "name")), budget)
		}
		return nil
	})
	return found
}

// otherCaller returns the place in a file that calls the module's directory, besides the module's own call.
func (c *configuration) otherCaller(name string, m *module) (string, error) {
	// Terragrunt's paths hold functions, so any mention counts. A hidden file is another tool's, such as .tflint.hcl.
	if path.Ext(name) == ".hcl" && m.dir != "." && !strings.HasPrefix(path.Base(name), ".") {
		mentions, err := c.files.Mentions(name, "source", "/"+path.Base(m.dir))
		if mentions {
			return name, nil
		}
		return "", err
	}
	if !isSource(name) {
		return "", nil
	}
	// A path to the directory holds its name, unless it starts below it.
	words := []string{"module", path.Base(m.dir)}
	if repo.Within(m.dir, name) {
		words[1] = ".."
	}
	if mentions, err := c.files.Mentions(name, words...); !mentions {
		return "", err
	}
	body, err := parse(c.files, name)
	if err != nil {
		return "", err
	}
	for _, call := range blocksOf(body.Blocks, "module") {
		if localSource(path.Dir(name), call.Body) == m.dir && (m.call == nil || call.TypeRange != m.call.TypeRange) {
			return placeOf(call.TypeRange), nil
		}
	}
	return "", nil
}
