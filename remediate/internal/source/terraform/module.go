package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

const (
	maxFileSize = 512 << 10
	maxNesting  = 200
	maxModules  = 500
)

// module is one call of a directory of Terraform files.
type module struct {
	dir    string
	blocks []*hclsyntax.Block
	// parent calls the module with the block call. Both are nil for the root, which has the variables of its .tfvars files.
	parent    *module
	call      *hclsyntax.Block
	variables hclsyntax.Attributes
}

// configuration is a root module with the local modules that it calls.
type configuration struct {
	files   *repo.Repo
	modules []*module
	// remote are the calls of modules that are not in the repository.
	remote []*hclsyntax.Block
}

func parse(files *repo.Repo, name string) (*hclsyntax.Body, error) {
	content, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	if len(content) > maxFileSize || isTooDeep(content) {
		return nil, repo.Decline("%s is over %d KiB, or nests deeper than Unstick reads.", name, maxFileSize>>10)
	}
	file, problems := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	if problems.HasErrors() {
		if where := problems[0].Subject; where != nil {
			name = placeOf(*where)
		}
		return nil, repo.Decline("%s is not valid HCL.", name)
	}
	return file.Body.(*hclsyntax.Body), nil
}

// isTooDeep protects the parser, which recurses without a limit on brackets and operators.
func isTooDeep(content []byte) bool {
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos) // The parser reports the problems.
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			operators++
		}
		if depth > maxNesting || operators > maxNesting*50 {
			return true
		}
	}
	return false
}

func isSource(name string) bool { return path.Ext(name) == ".tf" }

func isLoadedByItself(name string) bool {
	return path.Base(name) == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// load reads a module, and then those that it calls.
func (c *configuration) load(m *module) error {
	if c.modules = append(c.modules, m); len(c.modules) > maxModules {
		return repo.Decline("The configuration calls over %d modules, or one calls itself.", maxModules)
	}
	if err := c.files.Require(m.dir); err != nil {
		return err
	}
	// terraform.tfvars comes first, and then the others by name.
	names := slices.Clone(c.files.Children(m.dir))
	if i := slices.Index(names, path.Join(m.dir, "terraform.tfvars")); i >= 0 {
		names = slices.Concat(names[i:i+1], names[:i], names[i+1:])
	}
	for _, name := range names {
		isOverride := path.Base(name) == "override.tf" || strings.HasSuffix(name, "_override.tf")
		if isOverride || strings.HasSuffix(name, ".tf.json") || strings.HasSuffix(name, ".tfvars.json") || path.Ext(name) == ".tofu" {
			return repo.Decline("%s could override any value, and Unstick does not read it.", name)
		}
		if !isSource(name) && (m.parent != nil || !isLoadedByItself(name)) {
			continue
		}
		body, err := parse(c.files, name)
		if err != nil {
			return err
		}
		m.blocks = append(m.blocks, body.Blocks...)
		for name, variable := range body.Attributes {
			m.variables[name] = variable
		}
	}
	for _, call := range m.find("module") {
		if dir := localSource(m.dir, call.Body); dir == "" {
			c.remote = append(c.remote, call)
		} else if err := c.load(&module{dir: dir, parent: m, call: call, variables: hclsyntax.Attributes{}}); err != nil {
			return err
		}
	}
	return nil
}

// localSource returns the directory that a module's call names, or "" for a module from elsewhere.
func localSource(dir string, call *hclsyntax.Body) string {
	if source := call.Attributes["source"]; source != nil {
		if text, _ := literal(source.Expr); strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || text == ".." {
			return path.Join(dir, text)
		}
	}
	return ""
}

// find returns the module's blocks of a type whose labels start with the given ones.
func (m *module) find(blockType string, labels ...string) []*hclsyntax.Block {
	return blocksOf(m.blocks, blockType, labels...)
}

func blocksOf(blocks []*hclsyntax.Block, blockType string, labels ...string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(block *hclsyntax.Block) bool {
		return block.Type != blockType || len(block.Labels) < len(labels) || !slices.Equal(block.Labels[:len(labels)], labels)
	})
}

// uses returns the places in the module that refer to something whose address starts with the names.
// A variable's own validation does not count.
func (m *module) uses(names ...string) []hcl.Range {
	var found []hcl.Range
	for _, block := range m.blocks {
		if block.Type == "variable" {
			continue
		}
		_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
			if address := addressOf(node); len(address) >= len(names) && slices.Equal(address[:len(names)], names) {
				found = append(found, node.Range())
			}
			return nil
		})
	}
	slices.SortFunc(found, func(a, b hcl.Range) int { return strings.Compare(a.String(), b.String()) })
	return found
}

// addressOf returns the names in a reference such as var.pool.max, without its indexes.
func addressOf(node hclsyntax.Node) []string {
	reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
	if !isReference {
		return nil
	}
	names := []string{reference.Traversal.RootName()}
	for _, step := range reference.Traversal {
		if attribute, isAttribute := step.(hcl.TraverseAttr); isAttribute {
			names = append(names, attribute.Name)
		}
	}
	return names
}
