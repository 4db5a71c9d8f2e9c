package terraform

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

// origin follows an argument through variables and locals that nothing else uses, to where its value is written.
func (c *configuration) origin(r resource, expression hclsyntax.Expression) (hclsyntax.Expression, error) {
	if repeats(r.outer) {
		return nil, repo.Decline("The resource at %s has count or for_each, so other instances would change too.", placeOf(r.outer.TypeRange))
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
	for _, name := range c.files.Files() {
		isVariables := strings.HasSuffix(name, ".tfvars") && !isLoadedByItself(name) && !strings.Contains(name, "example")
		if m.parent == nil && isVariables && repo.Within(m.dir, name) && !c.isInOtherRoot(name) {
			return repo.Decline("%s suggests that %s is applied once for each environment, so the value may be shared.", name, m.dir)
		}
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

func (c *configuration) isInOtherRoot(name string) bool {
	for _, sibling := range c.files.Children(path.Dir(name)) {
		if isSource(sibling) {
			return path.Dir(name) != c.modules[0].dir
		}
	}
	return false
}

// otherCaller returns the place in a file that calls the module's directory, besides the module's own call.
func (c *configuration) otherCaller(name string, m *module) (string, error) {
	if path.Ext(name) == ".hcl" && m.dir != "." { // Terragrunt's paths hold functions, so any mention counts.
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
