package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/api/mcp"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
)

func newMCPCommand() *cobra.Command {
	var bridge local.Bridge
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Speak MCP on standard input and output, as one agent",
		Long:  "Speaks MCP on standard input and output. The first tool call joins the data folder's server,\nstarting it in the background if none runs.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			bridge.Reach = func(ctx context.Context) (*local.Client, error) { return anyServer(ctx, cmd) }
			defer bridge.Close()
			err := mcp.ServeStdio(cmd.Context(), new(catalog.Catalog).Tools(), release, announcingBridge{&bridge, cmd}, cmd.InOrStdin(), cmd.OutOrStdout())
			if errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&bridge.Given.Loopback, "allow-local", false, "let this agent reach sites on this machine's loopback without asking")
	return cmd
}

// announcingBridge also tells of a waiting approval on standard error, for the clients that take no notification.
type announcingBridge struct {
	*local.Bridge
	cmd *cobra.Command
}

func (b announcingBridge) Call(ctx context.Context, request tool.Request) tool.Reply {
	return b.Bridge.Call(policy.WithListener(ctx, func(notice *policy.Notice) {
		if notice != nil {
			b.cmd.PrintErrln("swarmtab: " + notice.Message)
		}
		policy.Tell(ctx, notice)
	}), request)
}
