package terraform

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// maxReferences bounds how many references one value is followed through.
const maxReferences = 200

func placeOf(where hcl.Range) string { return fmt.Sprintf("%s:%d", where.Filename, where.Start.Line) }

// literal returns a number, a boolean or a string that is written out.
func literal(expression hclsyntax.Expression) (string, bool) {
	if template, isTemplate := expression.(*hclsyntax.TemplateExpr); isTemplate && template.IsStringLiteral() {
		expression = template.Parts[0]
	}
	written, isLiteral := expression.(*hclsyntax.LiteralValueExpr)
	switch {
	case !isLiteral || written.Val.IsNull():
		return "", false
	case written.Val.Type() == cty.String:
		return written.Val.AsString(), true
	case written.Val.Type() == cty.Bool:
		return fmt.Sprint(written.Val.True()), true
	}
	whole, accuracy := written.Val.AsBigFloat().Int64()
	return fmt.Sprint(whole), accuracy == big.Exact
}

// definition returns the expression that a variable or a local stands for, and the module that it is written in.
func (m *module) definition(address []string) (hclsyntax.Expression, *module) {
	if len(address) != 2 {
		return nil, nil
	}
	name := address[1]
	switch {
	case address[0] == "local":
		return attributeIn(m.find("locals"), name), m
	case address[0] != "var":
		return nil, nil
	case m.call != nil && m.call.Body.Attributes[name] != nil:
		return m.call.Body.Attributes[name].Expr, m.parent
	case m.variables[name] != nil:
		return m.variables[name].Expr, m
	}
	return attributeIn(m.find("variable", name), "default"), m
}

func attributeIn(blocks []*hclsyntax.Block, name string) hclsyntax.Expression {
	for _, block := range blocks {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			return attribute.Expr
		}
	}
	return nil
}

// text works out a name from literals, variables, locals and the name of a cluster. It calls no function.
func (m *module) text(expression hclsyntax.Expression) (text string, known bool) {
	budget := maxReferences
	return m.evaluate(expression, &budget)
}

func (m *module) evaluate(expression hclsyntax.Expression, budget *int) (string, bool) {
	if *budget--; *budget < 0 || expression == nil {
		return "", false
	}
	switch expression := expression.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return m.evaluate(expression.Wrapped, budget)
	case *hclsyntax.TemplateExpr:
		var whole strings.Builder
		for _, part := range expression.Parts {
			text, known := m.evaluate(part, budget)
			if !known {
				return "", false
			}
			whole.WriteString(text)
		}
		return whole.String(), true
	case *hclsyntax.ScopeTraversalExpr:
		address := addressOf(expression)
		if len(address) == 3 && slices.Contains(clusterTypes, address[0]) && (address[2] == "name" || address[2] == "id") {
			return m.evaluate(attributeIn(m.find("resource", address[:2]...), "name"), budget)
		}
		if defined, in := m.definition(address); defined != nil && len(expression.Traversal) == 2 {
			return in.evaluate(defined, budget)
		}
	}
	return literal(expression)
}

// repeats reports whether a resource or a module's call may have several instances. A count that turns it on or off does not.
func repeats(block *hclsyntax.Block) bool {
	atMostOne := func(expression hclsyntax.Expression) bool {
		count, _ := literal(expression)
		return count == "0" || count == "1"
	}
	count := block.Body.Attributes["count"]
	if count == nil {
		return block.Body.Attributes["for_each"] != nil
	}
	if choice, isChoice := count.Expr.(*hclsyntax.ConditionalExpr); isChoice {
		return !atMostOne(choice.TrueResult) || !atMostOne(choice.FalseResult)
	}
	return !atMostOne(count.Expr)
}
