package chart

import (
	"errors"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"
)

// text/template has no limits of its own. These keep a chart from using up the bot's time, memory or stack.
const (
	// maxSteps bounds the function calls and blocks of one rendering.
	maxSteps = 200_000
	// maxWork bounds, for all renderings together, the bytes that functions take, return and print.
	maxWork = 400 << 20
	// maxSize bounds any one value, and maxCount a number that says how much to make.
	maxSize         = 8 << 20
	maxCount        = 10_000
	maxIncludeDepth = 50
	maxValueDepth   = 100
	// An element of a map or list counts as this many bytes, and parsing a byte as this many.
	elementCost, parseCost = 32, 50

	stepFunction    = "unstickStep"
	printedFunction = "unstickPrinted"
)

var errTooMuch = errors.New("the chart takes too much work")

type sandbox struct {
	steps, work, depth int
	metered            map[*parse.Tree]bool
}

func (s *sandbox) spend(work int) error {
	if s.work += work; s.work > maxWork || s.steps > maxSteps {
		return errTooMuch
	}
	return nil
}

// Exhausted reports whether a limit has been passed, so that a failure says nothing of the values.
func (s *sandbox) Exhausted() bool { return s.spend(0) != nil }

// meter makes each block of a template call stepFunction, and each action pass what it prints through printedFunction.
func (s *sandbox) meter(tree *parse.Tree) {
	if s.metered == nil {
		s.metered = map[*parse.Tree]bool{}
	}
	if tree != nil && !s.metered[tree] {
		s.metered[tree] = true
		methods.Rewrite(tree)
		meterBlock(tree.Root)
	}
}

func meterBlock(block *parse.ListNode) {
	if block == nil {
		return
	}
	call := func(name string) *parse.CommandNode {
		return &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(name)}}
	}
	for _, node := range block.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, call(printedFunction))
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		meterBlock(branch.List)
		meterBlock(branch.ElseList)
	}
	// A long block of assignments calls no function, so it pays by its length.
	for range 1 + len(block.Nodes)/50 {
		step := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{call(stepFunction)}}
		block.Nodes = slices.Insert(block.Nodes, 0, parse.Node(&parse.ActionNode{NodeType: parse.NodeAction, Pipe: step}))
	}
}

var (
	// shallow functions only pass a value on, and so may be given the whole scope for nothing.
	shallow = strings.Fields("include tpl dict list default empty coalesce ternary required get unset hasKey kindIs kindOf typeIs typeOf")
	// counting functions make as much as a number says.
	counting = strings.Fields("repeat until untilStep seq indent nindent")
	// multiplying functions take time or make output in proportion to the product of two arguments.
	multiplying = regexp.MustCompile(`(?i)^(must)?(repeat|n?indent|replace|regex.*|join|wrapWith|without|uniq|trimAll)$`)
	// A verb that pads widely, or takes an argument by index, makes printf's output much larger than its input.
	wideVerb = regexp.MustCompile(`%[-+# 0-9.]*(\*|\[|\d{4})`)
)

// require spends the work of one call. Past a limit it panics, which text/template turns into an error.
func (s *sandbox) require(work int) {
	if work > maxSize {
		s.work = maxWork + 1
	}
	if err := s.spend(work); err != nil {
		panic(err)
	}
}

// guard wraps a function, to meter it.
func (s *sandbox) guard(name string, function any) any {
	original := reflect.ValueOf(function)
	isShallow, counts, multiplies := slices.Contains(shallow, name), slices.Contains(counting, name), multiplying.MatchString(name)
	return reflect.MakeFunc(original.Type(), func(arguments []reflect.Value) []reflect.Value {
		s.steps++
		work, product := 0, 1.0
		for i := 0; !isShallow && i < len(arguments); i++ {
			size := sizeOf(arguments[i], maxValueDepth, maxSize)
			if counts {
				size = max(size, countIn(arguments[i]))
			}
			work, product = work+size, product*float64(size+1)
		}
		if multiplies && len(arguments) == 1 {
			product *= product / elementCost / elementCost
		}
		if multiplies {
			work += int(min(product/8, maxWork))
		}
		if name == "printf" && wideVerb.MatchString(arguments[0].String()) {
			work = maxWork
		}
		s.require(work)
		call := original.Call
		if original.Type().IsVariadic() {
			call = original.CallSlice
		}
		results := call(arguments)
		// This also stops at once a map that has been made to hold itself.
		if !isShallow {
			s.require(sizeOf(results[0], maxValueDepth, maxSize))
		}
		return results
	}).Interface()
}

// countIn returns the largest number in an argument, or more than any value may have if that is over maxCount.
func countIn(argument reflect.Value) (count int) {
	switch {
	case argument.CanInt() && math.Abs(float64(argument.Int())) > maxCount:
		return maxSize + 1
	case argument.CanInt():
		return int(max(argument.Int(), -argument.Int()))
	case argument.Kind() == reflect.Slice:
		for _, element := range argument.Seq2() {
			count = max(count, countIn(element))
		}
	}
	return count
}

// sizeOf returns about how many bytes a value takes to print. It stops once that is over the limit, which a cycle always is.
func sizeOf(value reflect.Value, depth, limit int) (size int) {
	switch value.Kind() {
	case reflect.String:
		return value.Len()
	case reflect.Interface:
		return sizeOf(value.Elem(), depth, limit)
	case reflect.Map, reflect.Slice:
		if depth == 0 {
			return limit + 1
		}
		for key, element := range value.Seq2() {
			if size += elementCost + sizeOf(key, depth, limit); size <= limit {
				size += sizeOf(element, depth-1, limit-size)
			}
			if size > limit {
				break
			}
		}
	}
	return size
}

// meteredText collects what a template prints.
type meteredText struct {
	*sandbox
	text strings.Builder
}

func (m *meteredText) Write(text []byte) (int, error) {
	if m.spend(len(text)) != nil || m.text.Len()+len(text) > maxSize {
		return 0, errTooMuch
	}
	return m.text.Write(text)
}
