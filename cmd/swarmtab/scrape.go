package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/schema"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newScrapeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scrape URL",
		Short:   "Read one page, as Markdown or into a schema",
		Long:    "Prints one whole page in the chosen format; with --schema or --fields, the envelope as JSON.\nWith --formats it prints JSON, which has them under \"formats\".",
		Example: "  swarmtab scrape https://shop.example/lamp --schema product.json\n  swarmtab scrape https://example.com --format screenshot -o page.jpg",
		Args:    cobra.ExactArgs(1),
	}
	flags := addSiteFlags(cmd, "scrape", "url")
	cmd.RunE = func(cmd *cobra.Command, urls []string) error {
		return flags.run(cmd, urls, swarmtab.Args{"url": urls[0]}, func(a *agent, args swarmtab.Args) error {
			if args["format"] == "screenshot" && flags.output == "" && isTerminal(cmd.OutOrStdout()) {
				return errors.New("a screenshot needs -o FILE")
			}
			if args["format"] == "screenshot" && args["formats"] != nil {
				return errors.New("--formats: a screenshot's file has no place for them; scrape the page once for each")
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
	var whole *scrapedPage
	for {
		page := new(scrapedPage)
		reply, err := a.site(cmd, "scrape", args, page)
		if err == nil && whole == nil {
			printPageNotes(cmd, page.Row)
		}
		switch {
		case err != nil:
			return nil, err
		case page.Error != nil:
			return nil, fmt.Errorf("%s: %s", page.URL, printable(page.Error.Error()))
		case page.Format == "" && page.Formats == nil: // an envelope
			return append(reply.StructuredContent.Data, '\n'), nil
		case page.Format == "screenshot":
			return reply.Content[len(reply.Content)-1].Data, nil
		}
		whole = page.after(whole)
		if page.NextOffset != nil && !bounded && args["actions"] == nil && args["expand"] == nil { // asking again would repeat the steps
			args["offset"] = *page.NextOffset
			continue
		}
		if page.NextOffset != nil {
			cmd.PrintErrf("There is more: continue with --offset %d.\n", *page.NextOffset)
		} else if page.Truncated && page.Format != "" {
			cmd.PrintErrln("The page has more than was read: it was cut at a limit of size, such as 3 MiB of text, or --expand did not reach its end.")
		}
		if page.Formats != nil {
			return whole.over(reply.StructuredContent.Data)
		}
		return []byte(strings.TrimSuffix(whole.Text, "\n") + "\n"), nil
	}
}

// scrapedPage is a reply of scrape, which may hold a part of each text.
type scrapedPage struct {
	swarmtab.Row
	NextOffset *int `json:"next_offset"`
}

// after puts the earlier parts, if there are any, before each of the page's texts.
func (p *scrapedPage) after(earlier *scrapedPage) *scrapedPage {
	if earlier == nil {
		return p
	}
	if !schema.IsJSON(p.Format) {
		p.Text = earlier.Text + p.Text
	}
	for format, part := range p.Formats {
		if !schema.IsJSON(format) {
			p.Formats[format] = schema.ValueOf(format, gjson.ParseBytes(earlier.Formats[format]).Str+gjson.ParseBytes(part).Str)
		}
	}
	return p
}

// over returns a reply's data as a line, with the page's texts in place of its own.
func (p *scrapedPage) over(data json.RawMessage) (line []byte, err error) {
	line = []byte("{")
	for key, value := range gjson.ParseBytes(data).ForEach {
		raw := []byte(value.Raw)
		switch key.Str {
		case "text":
			raw, err = tool.JSON(p.Text)
		case "formats":
			raw, err = tool.JSON(p.Formats)
		}
		if err != nil {
			return nil, err
		}
		line = fmt.Appendf(line, "%s:%s,", key.Raw, raw)
	}
	return append(line[:len(line)-1], "}\n"...), nil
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
