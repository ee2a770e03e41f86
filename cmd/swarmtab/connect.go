package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/token"
)

func newConnectCommand() *cobra.Command {
	return newAccessCommand("connect", "Print the running server's URL and agent token", func(url string, tokens token.Pair) (string, any) {
		return fmt.Sprintf("SWARMTAB_URL=%s\nSWARMTAB_AGENT_TOKEN=%s", url, tokens.Agent), map[string]string{"url": url, "agent_token": tokens.Agent}
	})
}

func newConsoleCommand() *cobra.Command {
	return newAccessCommand("console", "Print the link to the owner's console", func(url string, tokens token.Pair) (string, any) {
		link := url + "/console/#token=" + tokens.Window
		return link, map[string]string{"url": link, "window_token": tokens.Window}
	})
}

// newAccessCommand makes a command that prints how to connect to the running server, as text or as JSON.
func newAccessCommand(name, short string, describe func(url string, tokens token.Pair) (text string, data any)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := runningServer(cmd)
			if err != nil {
				return err
			}
			tokens, err := client.Tokens()
			if err != nil {
				return err
			}
			text, data := describe(cmp.Or(client.Server.PublicURL, client.Server.URL), tokens)
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(data)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
