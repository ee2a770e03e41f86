package mcp

import (
	"context"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/swarmtab/swarmtab/api/policy"
)

const progressInterval = time.Second

// noStreamKey marks the context of an HTTP request that does not accept an event stream.
type noStreamKey struct{}

// reportProgress tells the client of a long call. One that asked for progress hears each second that the call is alive,
// and some then wait longer for it. A wait for an approval is told at once, as progress and as a log message.
// Errors are ignored: a client that has disconnected needs neither.
func reportProgress(ctx context.Context, call mcp.CallToolRequest) (listening context.Context, stop func()) {
	var token mcp.ProgressToken
	if call.Params.Meta != nil {
		token = call.Params.Meta.ProgressToken
	}
	mcpServer, started := server.ServerFromContext(ctx), time.Now()
	notices, done, stopped := make(chan *policy.Notice), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var waiting *policy.Notice
		for step := 1; ; step++ {
			select {
			case <-done:
				return
			case <-time.After(progressInterval):
			case waiting = <-notices:
				if waiting == nil {
					continue
				}
				if ctx.Value(noStreamKey{}) == nil {
					_ = mcpServer.SendLogMessageToClient(ctx, mcp.NewLoggingMessageNotification(mcp.LoggingLevelWarning, "swarmtab", waiting.Message))
				}
			}
			if token == nil {
				continue
			}
			message := fmt.Sprintf("%s has been working for %d s", call.Params.Name, int(time.Since(started).Seconds()))
			if waiting != nil {
				message = waiting.Message
			}
			_ = mcpServer.SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), map[string]any{"progressToken": token, "progress": step, "message": message})
		}
	}()
	listening = policy.WithListener(ctx, func(notice *policy.Notice) {
		select {
		case notices <- notice:
		case <-done:
		}
	})
	return listening, func() {
		close(done)
		<-stopped
	}
}

// logWarnings has a session get warnings until its client sets a level. mcp-go would send only errors.
func logWarnings() *server.Hooks {
	hooks := new(server.Hooks)
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcp.InitializeRequest, _ *mcp.InitializeResult) {
		if client, logs := server.ClientSessionFromContext(ctx).(server.SessionWithLogging); logs {
			client.SetLogLevel(mcp.LoggingLevelWarning)
		}
	})
	return hooks
}
