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
		if err == nil && text.Len() == 0 {
			printPageNotes(cmd, page.Row)
		}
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
		if page.NextOffset != nil && !bounded && args["actions"] == nil && args["expand"] == nil { // asking again would repeat the steps
			args["offset"] = *page.NextOffset
			continue
		}
		if page.NextOffset != nil {
			cmd.PrintErrf("There is more: continue with --offset %d.\n", *page.NextOffset)
		} else if page.Truncated {
			cmd.PrintErrln("The page has more than was read: it was cut at a limit of size, such as 3 MiB of text, or --expand did not reach its end.")
		}
		return []byte(strings.TrimSuffix(text.String(), "\n") + "\n"), nil
	}
}

// printPageNotes says what the page's text alone does not.
func printPageNotes(cmd *cobra.Command, row swarmtab.Row) {
	if row.FinalURL != "" {
		cmd.PrintErrln("Redirected to " + printable(row.FinalURL))
	}
	for _, warning := range row.Warnings {
		cmd.PrintErrln("warning: " + printable(warning.Message))
	}
}
