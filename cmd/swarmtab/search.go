package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/crawl/search"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Search the web with your SearXNG, or your Brave or Tavily key",
		Args:  cobra.MinimumNArgs(1),
	}
	flags := addSiteFlags(cmd, "search", "query")
	asJSON := cmd.Flags().Bool("json", false, "print JSON lines")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		return flags.run(cmd, nil, swarmtab.Args{"query": strings.Join(words, " ")}, func(a *agent, args swarmtab.Args) error {
			var found search.Found
			if _, err := a.site(cmd, "search", args, &found); err != nil {
				return err
			}
			cmd.PrintErrf("%d results.%s\n", len(found.Results), line(found.Warning))
			return deliverList(cmd, flags.output, *asJSON, found.Results, func(r search.Result) string {
				return fmt.Sprintf("%d. %s\n   %s\n   %s", r.Rank, printable(r.Title), printable(r.Address), printable(r.Snippet))
			})
		})
	}
	return cmd
}
