//go:build long

package layouts

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// resources evaluates a root module with HashiCorp's library, and returns each resource of it and of its local modules by its address.
func resources(t *testing.T, dir string) map[string]object {
	variables := map[string]cty.Value{}
	for _, body := range parseAll(t, filepath.Join(dir, "terraform.tfvars")) {
		maps.Copy(variables, evaluate(body.Attributes, nil))
	}
	found := map[string]object{}
	addResources(t, found, "", dir, variables)
	return found
}

func parseAll(t *testing.T, pattern string) (bodies []*hclsyntax.Body) {
	names, err := filepath.Glob(pattern)
	check(t, err)
	for _, name := range names {
		content, err := os.ReadFile(name)
		check(t, err)
		file, problems := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		bodies = append(bodies, file.Body.(*hclsyntax.Body))
	}
	return bodies
}

// evaluate gives the names that an expression refers to, where its value is known only to Terraform.
func evaluate(attributes hclsyntax.Attributes, scope *hcl.EvalContext) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range attributes {
		value, problems := attribute.Expr.Value(scope)
		if problems.HasErrors() {
			var roots []string
			for _, traversal := range attribute.Expr.Variables() {
				roots = append(roots, traversal.RootName())
			}
			value = cty.StringVal(fmt.Sprint("computed from ", roots))
		}
		values[name] = value
	}
	return values
}

func addResources(t *testing.T, found map[string]object, prefix, dir string, variables map[string]cty.Value) {
	byType := map[string][]*hclsyntax.Block{}
	for _, body := range parseAll(t, filepath.Join(dir, "*.tf")) {
		for _, block := range body.Blocks {
			byType[block.Type] = append(byType[block.Type], block)
		}
	}
	for _, block := range byType["variable"] {
		if _, given := variables[block.Labels[0]]; !given && block.Body.Attributes["default"] != nil {
			variables[block.Labels[0]] = evaluate(block.Body.Attributes, nil)["default"]
		}
	}
	scope, locals := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}}, map[string]cty.Value{}
	for _, block := range byType["locals"] {
		maps.Copy(locals, evaluate(block.Body.Attributes, scope))
	}
	scope.Variables["local"] = cty.ObjectVal(locals)
	for _, block := range byType["resource"] {
		found[prefix+strings.Join(block.Labels, ".")] = bodyOf(t, block.Body, scope)
	}
	for _, block := range byType["module"] {
		arguments := evaluate(block.Body.Attributes, scope)
		addResources(t, found, prefix+"module."+block.Labels[0]+".", filepath.Join(dir, arguments["source"].AsString()), arguments)
	}
}

// bodyOf has a list for each type of block that can repeat.
func bodyOf(t *testing.T, body *hclsyntax.Body, scope *hcl.EvalContext) (o object) {
	asJSON, err := ctyjson.SimpleJSONValue{Value: cty.ObjectVal(evaluate(body.Attributes, scope))}.MarshalJSON()
	check(t, err)
	check(t, json.Unmarshal(asJSON, &o))
	for _, block := range body.Blocks {
		if inner := bodyOf(t, block.Body, scope); strings.Contains("node_pool resource_limits tag dynamic", block.Type) {
			o[block.Type] = append(nested[[]any](o, block.Type), inner)
		} else {
			o[block.Type] = inner
		}
	}
	return o
}
