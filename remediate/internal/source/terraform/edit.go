// Package terraform changes a literal that one GKE cluster or pool, EKS node group or Auto Scaling group is made from.
package terraform

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

// Edit makes a patch in the root module in dir, or in a local module that it calls. cluster may be empty.
// It also returns a sentence on what it checked.
func Edit(files *repo.Repo, dir, cluster string, patch manifest.Patch) (*repo.Repo, string, error) {
	var places []string
	for _, edit := range patch.Edits {
		expression, err := locate(files, dir, cluster, patch, edit.Path)
		if err != nil {
			return nil, "", err
		}
		found, where := valueOf(expression), expression.Range()
		switch {
		case found.IsZero():
			return nil, "", repo.Decline("%s is computed at %s, and Unstick changes only literals.", edit.Path, placeOf(where))
		case same(found, edit.After):
			continue
		case !same(found, edit.Before):
			return nil, "", field.Differs(edit, found, placeOf(where))
		}
		content, err := files.Read(where.Filename)
		if err != nil {
			return nil, "", err
		}
		files = files.With(where.Filename, rewrite(content, expression, edit))
		if again, err := locate(files, dir, cluster, patch, edit.Path); err != nil || !same(valueOf(again), edit.After) {
			return nil, "", repo.Decline("The value at %s is written in a way that Unstick cannot change.", placeOf(where))
		}
		places = append(places, placeOf(where))
	}
	if len(places) == 0 {
		return nil, "", field.Committed(patch)
	}
	const check = "Found the live value at %s, and no other resource that is made from it. Did not run terraform plan."
	return files, fmt.Sprintf(check, text.List(places)), nil
}

func locate(files *repo.Repo, dir, cluster string, patch manifest.Patch, path manifest.Path) (hclsyntax.Expression, error) {
	c := &configuration{files: files}
	if err := c.load(&module{dir: dir, variables: hclsyntax.Attributes{}}); err != nil {
		return nil, err
	}
	target, err := c.find(cluster, patch)
	if err != nil {
		return nil, err
	}
	expression, err := target.argument(path)
	if err != nil {
		return nil, err
	}
	if err := target.requireApplied(path); err != nil {
		return nil, err
	}
	return c.origin(target, expression)
}

// valueOf returns the zero value for anything but a literal or a list of them.
func valueOf(expression hclsyntax.Expression) manifest.Value {
	list, isList := expression.(*hclsyntax.TupleConsExpr)
	if !isList {
		if written, isLiteral := literal(expression); isLiteral {
			return manifest.Value{Literal: written}
		}
		return manifest.Value{}
	}
	var value manifest.Value
	for _, element := range list.Exprs {
		written, isLiteral := literal(element)
		if !isLiteral {
			return manifest.Value{}
		}
		value.List = append(value.List, written)
	}
	return value
}

// same takes a list as a set, since the only one that a fix changes holds zones.
func same(a, b manifest.Value) bool {
	sorted := func(list []string) []string { return slices.Sorted(slices.Values(list)) }
	return a.Literal+a.Text == b.Literal+b.Text && slices.Equal(sorted(a.List), sorted(b.List))
}

// Such a word needs no escape, and cannot end the expression that it stands in.
var word = regexp.MustCompile(`^[\w.-]+$`)

// rewrite returns the content unchanged for an edit that it cannot make. It only adds to a list.
func rewrite(content []byte, expression hclsyntax.Expression, edit manifest.Edit) []byte {
	splice := func(from, to int, text string) []byte {
		return slices.Concat(content[:from], []byte(text), content[to:])
	}
	list, isList := expression.(*hclsyntax.TupleConsExpr)
	if !isList {
		where, value := expression.Range(), edit.After.Literal+edit.After.Text
		switch {
		case !word.MatchString(value):
			return content
		case content[where.Start.Byte] == '"' || edit.After.Text != "":
			value = `"` + value + `"`
		}
		return splice(where.Start.Byte, where.End.Byte, value)
	}
	added := slices.DeleteFunc(slices.Clone(edit.After.List), func(item string) bool { return slices.Contains(edit.Before.List, item) })
	if slices.ContainsFunc(added, func(item string) bool { return !word.MatchString(item) }) {
		return content
	}
	last := list.Exprs[len(list.Exprs)-1].Range()
	end := last.End.Byte
	indent := content[bytes.LastIndexByte(content[:last.Start.Byte], '\n')+1 : last.Start.Byte]
	if len(bytes.TrimSpace(indent)) > 0 || list.Range().End.Line == last.End.Line {
		return splice(end, end, `, "`+strings.Join(added, `", "`)+`"`)
	}
	// Each element has a line of its own. A comment stays on the line that it is on.
	rest, _, _ := strings.Cut(string(content[end:]), "\n")
	rest, endsInCR := strings.CutSuffix(rest, "\r")
	newLine := "\n" + string(indent)
	if endsInCR {
		newLine = "\r" + newLine
	}
	lines := newLine + `"` + strings.Join(added, `",`+newLine+`"`) + `"`
	if strings.HasPrefix(strings.TrimSpace(rest), ",") {
		return splice(end, end+len(rest), rest+lines+",")
	}
	return splice(end, end+len(rest), ","+rest+lines)
}
