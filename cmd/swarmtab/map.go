package main

import (
	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/crawl"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newMapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "map URL",
		Short: "List a site's URLs, from its sitemaps and links",
		Long:  "Lists a site's URLs, one a line: all that were found, or the first --limit of them.",
		Args:  cobra.ExactArgs(1),
	}
	flags := addSiteFlags(cmd, "map", "url", "cursor")
	asJSON := cmd.Flags().Bool("json", false, "print {url, title} as JSON lines")
	cmd.RunE = func(cmd *cobra.Command, urls []string) error {
		return flags.run(cmd, urls, swarmtab.Args{"url": urls[0]}, func(a *agent, args swarmtab.Args) error {
			_, bounded := args["limit"]
			var links []crawl.Link
			var notes string
			for {
				var page struct {
					Links       []crawl.Link
					Total       int
					Limited     bool
					Cursor      string
					Note        string
					Skipped     map[string]int
					SkippedURLs map[string][]string `json:"skipped_urls"`
				}
				if _, err := a.site(cmd, "map", args, &page); err != nil {
					return err
				}
				links = append(links, page.Links...)
				notes += line(page.Note) + unsafeLinks(page.Skipped, page.SkippedURLs)
				if page.Cursor != "" && !bounded {
					args = swarmtab.Args{"cursor": page.Cursor}
					continue
				}
				cmd.PrintErrf("%d of %d URLs.%s\n", len(links), page.Total, notes)
				if page.Limited {
					cmd.PrintErrln("Discovery stopped at a cap or could not read everything, so the site may have more.")
				}
				return deliverList(cmd, flags.output, *asJSON, links, func(link crawl.Link) string { return link.URL })
			}
		})
	}
	return cmd
}
