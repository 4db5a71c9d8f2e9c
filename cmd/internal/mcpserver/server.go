// Package mcpserver serves Unstick's answers to an assistant, over the Model Context Protocol.
//
// It is given only the means to read. No argument of a tool names a file or a cluster: the command's flags choose those.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Config is what the tools read.
type Config struct {
	Version string
	From    gather.Gatherer
	Policy  *remediate.Policy
	// Namespace is for a target or a manifest that names none.
	Namespace string
	// Incidents returns those that are asked for, or else a sentence on why there are none. It is nil where no bot can be reached.
	Incidents func(context.Context, IncidentsInput) (listed []*v1alpha1.Incident, whyNone string, err error)
}

const (
	// MaxArgumentBytes bounds one call's arguments, as JSON.
	MaxArgumentBytes = 4 << 20
	callTimeout      = 2 * time.Minute
)

const instructions = "Unstick works out why something on Kubernetes is stuck, or would get stuck. " +
	"Every tool only reads; a person approves fixes elsewhere. " +
	"A gap is something that could not be read: with one, never say that all is well. " + aboutUntrusted

// New returns a server that has yet to be run on a transport.
func New(config Config) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "unstick", Title: "Unstick", Version: config.Version},
		&mcp.ServerOptions{Instructions: instructions})
	server.AddReceivingMiddleware(limitCalls())
	addTool(server, "diagnose", "Say what is stuck and why", config.diagnose,
		"Finds what is stuck in the cluster now, worst first, with the root cause, the figures, advice and the fixes that would work.")
	addTool(server, "check", "Say whether a deploy or a drain would get stuck", config.check,
		"Simulates applying manifests, or draining nodes, and says what would get stuck. Give either manifests or drain. Nothing is changed.")
	addTool(server, "headroom", "Say what runs out next", config.headroom,
		"Lists how many more nodes, disks or addresses each pool has room for, least first, with each limit that bears on it.")
	addTool(server, "incidents", "List the bot's incidents", config.incidents,
		"Lists the incidents of Unstick's bot, the most severe first, or shows one with its evidence and its timeline.")
	return server
}

// addTool derives both schemas from the types. answer does the reading, and returns what builds the result within limits.
func addTool[In, Out any](server *mcp.Server, name, title string, answer func(context.Context, In) (builder[Out], error), description string) {
	tool := &mcp.Tool{
		Name: name, Title: title, Description: description + " " + aboutUntrusted,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, input In) (_ *mcp.CallToolResult, result *Out, err error) {
		defer func() {
			if bug := recover(); bug != nil {
				result, err = nil, fmt.Errorf("a bug in Unstick kept it from answering: %v", bug)
			}
		}()
		build, err := answer(ctx, input)
		if err != nil {
			return nil, nil, errors.New(markUntrusted(text.Shorten(text.OfError(err), fullLimits.characters)).String())
		}
		return nil, fit(build), nil
	})
}

// limitCalls runs one tool at a time, since each may hold a copy of the cluster, and saved objects are shared between calls.
func limitCalls() mcp.Middleware {
	turn := make(chan struct{}, 1)
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, isCall := request.(*mcp.CallToolRequest)
			if !isCall || call.Params == nil {
				return next(ctx, method, request)
			}
			if len(call.Params.Arguments) > MaxArgumentBytes {
				return failure(fmt.Sprintf("the arguments are over the limit of %d MiB; check the manifests in parts", MaxArgumentBytes>>20)), nil
			}
			select {
			case turn <- struct{}{}:
				defer func() { <-turn }()
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			ctx, cancel := context.WithTimeout(ctx, callTimeout)
			defer cancel()
			result, err := next(ctx, method, request)
			// The SDK quotes an argument of the wrong type in full.
			if answer, ok := result.(*mcp.CallToolResult); ok && answer != nil && answer.GetError() != nil {
				return failure(text.Shorten(answer.GetError().Error(), 4*fullLimits.characters)), err
			}
			return result, err
		}
	}
}

func failure(words string) *mcp.CallToolResult {
	result := &mcp.CallToolResult{}
	result.SetError(errors.New(words))
	return result
}
