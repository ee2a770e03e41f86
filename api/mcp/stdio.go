package mcp

import (
	"context"
	"io"

	"github.com/mark3labs/mcp-go/server"

	"github.com/swarmtab/swarmtab/api/tool"
)

// stdioWorkers exceeds a session's cap on pending calls, so that an extra call is refused instead of silently queued.
const stdioWorkers = 16

// ServeStdio serves one client, as one agent, until in ends.
func ServeStdio(ctx context.Context, tools []tool.Tool, version string, agent Agent, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(newServer(tools, version))
	server.WithWorkerPoolSize(stdioWorkers)(stdio)
	return stdio.Listen(withAgent(ctx, agent), in, out)
}
