package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newScrapeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scrape URL",
		Short:   "Read one page, as Markdown or into a schema",
		Long:    "Prints one whole page in the chosen format; with --schema or --fields, the envelope as JSON.",
		Example: "  swarmtab scrape https://shop.example/lamp --schema product.json\n  swarmtab scrape https://example.com --format screenshot -o page.jpg",
		Args:    cobra.ExactArgs(1),
	}
	flags := addSiteFlags(cmd, "scrape", "url")
	cmd.RunE = func(cmd *cobra.Command, urls []string) error {
		return flags.run(cmd, urls, swarmtab.Args{"url": urls[0]}, func(a *agent, args swarmtab.Args) error {
			if args["format"] == "screenshot" && flags.output == "" && isTerminal(cmd.OutOrStdout()) {
				return errors.New("a screenshot needs -o FILE")
			}
			page, err := scrape(cmd, a, args)
			if err != nil {
				return err
			}
			return deliver(cmd, flags.output, page)
		})
	}
	return cmd
}

// scrape gets the whole page, unless the arguments bound it.
func scrape(cmd *cobra.Command, a *agent, args swarmtab.Args) ([]byte, error) {
	_, bounded := args["max_chars"]
	if !bounded {
		args["max_chars"] = math.MaxInt32
	}
	var text strings.Builder
	for {
		var page struct {
			swarmtab.Row
			NextOffset *int `json:"next_offset"`
		}
		reply, err := a.site(cmd, "scrape", args, &page)
		switch {
		case err != nil:
			return nil, err
		case page.Error != nil:
			return nil, fmt.Errorf("%s: %s", page.URL, printable(page.Error.Error()))
		case page.Format == "": // an envelope
			return append(reply.StructuredContent.Data, '\n'), nil
		case page.Format == "screenshot":
			return reply.Content[len(reply.Content)-1].Data, nil
		}
		text.WriteString(page.Text)
		if page.NextOffset != nil && !bounded && args["actions"] == nil { // asking again would repeat the actions
			args["offset"] = *page.NextOffset
			continue
		}
		if page.NextOffset != nil {
			cmd.PrintErrf("There is more: continue with --offset %d.\n", *page.NextOffset)
		} else if page.Truncated {
			cmd.PrintErrln("The page was cut at the limit of 3 MiB.")
		}
		return []byte(strings.TrimSuffix(text.String(), "\n") + "\n"), nil
	}
}
