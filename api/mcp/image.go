package mcp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/swarmtab/swarmtab/api/tool"
)

// Some clients drop a result's content, images included, whenever it has structuredContent. An image reaches their model
// only in a result without it. Programs read structuredContent, so it is left out only for a call that sets
// imageOnlyArgument, and by default for the clients that are known to need it.
const (
	imageOnlyArgument = "image_only"
	imageOnlyAdvice   = "If you see no picture, repeat the call with " + imageOnlyArgument + ": true."
)

func offerImageOnly(t mcp.Tool) mcp.Tool {
	return withArgument(t, imageOnlyArgument, tool.Schema{Type: "boolean", Description: "Set if no picture reaches you"})
}

// cutImageOnly reports whether a call wants an image with no structuredContent, and gives the tool's own arguments.
func cutImageOnly(ctx context.Context, arguments json.RawMessage) (imageOnly bool, rest json.RawMessage, err error) {
	imageOnly = dropsImages(clientName(ctx))
	value, rest := cutArgument(arguments, imageOnlyArgument)
	if value != nil && json.Unmarshal(value, &imageOnly) != nil {
		return false, nil, tool.Invalid(imageOnlyArgument, "must be a JSON boolean")
	}
	return imageOnly, rest, nil
}

func dropsImages(client string) bool { return client == "claude-code" || client == "codex-mcp-client" }

func clientName(ctx context.Context) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern && info.ClientInfo != nil {
		return info.ClientInfo.Name
	}
	if client, known := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); known {
		return client.GetClientInfo().Name
	}
	return ""
}

// showImage lets a reply's image reach the model, or tells the model how to ask for that.
func showImage(reply *tool.Reply, imageOnly bool) {
	switch {
	case !slices.ContainsFunc(reply.Content, func(block tool.Block) bool { return block.Type == "image" }):
	case imageOnly:
		reply.StructuredContent = nil
	default:
		reply.AppendNote(imageOnlyAdvice)
	}
}
