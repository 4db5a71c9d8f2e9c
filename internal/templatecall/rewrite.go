package templatecall

import (
	"slices"
	"strconv"
	"text/template/parse"
)

// Rewrite changes a parsed template, once, so that it calls the methods through Functions.
// `.Files.Get "a"` becomes `unstickCall .Files "Get" "a"`, and `$when.Unix` becomes `(unstickBind $when "Unix").Unix`.
func (m Methods) Rewrite(tree *parse.Tree) { m.rewriteBlock(tree.Root) }

func (m Methods) rewriteBlock(block *parse.ListNode) {
	if block == nil {
		return
	}
	for _, node := range block.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			branch.Pipe = node.Pipe
		case *parse.TemplateNode:
			branch.Pipe = node.Pipe
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		m.rewritePipe(branch.Pipe)
		m.rewriteBlock(branch.List)
		m.rewriteBlock(branch.ElseList)
	}
}

func (m Methods) rewritePipe(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	for stage, command := range pipe.Cmds {
		hasArguments := len(command.Args) > 1 || stage > 0
		if receiver, name := lastField(command.Args[0]); hasArguments && m[name] != nil {
			command.Args = slices.Concat(invocation(callFunction, receiver, name), command.Args[1:])
		}
		for i, operand := range command.Args {
			command.Args[i] = m.rewriteOperand(operand)
		}
	}
}

func (m Methods) rewriteOperand(operand parse.Node) parse.Node {
	start, fields := split(operand)
	if pipe, isPipe := start.(*parse.PipeNode); isPipe {
		m.rewritePipe(pipe)
	}
	position := operand.Position()
	var pending []string
	for _, name := range fields {
		if m[name] != nil {
			command := &parse.CommandNode{NodeType: parse.NodeCommand, Pos: position, Args: invocation(bindFunction, join(start, pending), name)}
			start, pending = &parse.PipeNode{NodeType: parse.NodePipe, Pos: position, Cmds: []*parse.CommandNode{command}}, nil
		}
		pending = append(pending, name)
	}
	return join(start, pending)
}

func invocation(function string, receiver parse.Node, name string) []parse.Node {
	position := receiver.Position()
	return []parse.Node{
		parse.NewIdentifier(function).SetPos(position), receiver,
		&parse.StringNode{NodeType: parse.NodeString, Pos: position, Quoted: strconv.Quote(name), Text: name},
	}
}

// lastField returns .a.b and "c" for .a.b.c. The name is empty if the operand takes no field.
func lastField(operand parse.Node) (receiver parse.Node, name string) {
	start, fields := split(operand)
	if len(fields) == 0 {
		return operand, ""
	}
	return join(start, fields[:len(fields)-1]), fields[len(fields)-1]
}

// split returns what an operand starts from, and the fields that it takes from that. join is its inverse.
func split(operand parse.Node) (start parse.Node, fields []string) {
	switch node := operand.(type) {
	case *parse.FieldNode:
		return &parse.DotNode{NodeType: parse.NodeDot, Pos: node.Pos}, node.Ident
	case *parse.VariableNode:
		return &parse.VariableNode{NodeType: parse.NodeVariable, Pos: node.Pos, Ident: node.Ident[:1]}, node.Ident[1:]
	case *parse.ChainNode:
		return node.Node, node.Field
	}
	return operand, nil
}

func join(start parse.Node, fields []string) parse.Node {
	if len(fields) == 0 {
		return start
	}
	switch node := start.(type) {
	case *parse.DotNode:
		return &parse.FieldNode{NodeType: parse.NodeField, Pos: node.Pos, Ident: fields}
	case *parse.VariableNode:
		return &parse.VariableNode{NodeType: parse.NodeVariable, Pos: node.Pos, Ident: slices.Concat(node.Ident, fields)}
	}
	return &parse.ChainNode{NodeType: parse.NodeChain, Pos: start.Position(), Node: start, Field: fields}
}
