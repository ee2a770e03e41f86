package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue"
)

const archiveRoute = "/owner/archive"

func newArchiveCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "archive",
		Short: "Show what kept pages take, or drop them",
		Long:  "Shows what kept pages take, for each job and monitor and in all. The setting archive_mib is their limit.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var usage queue.PageUsage
			if err := askOwner(cmd, http.MethodGet, archiveRoute, &usage); err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), usage)
			}
			urls, err := holderURLs(cmd)
			if err != nil {
				return err
			}
			return deliver(cmd, "", usageTable(usage, urls))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(newDropCommand())
	return cmd
}

func newDropCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "drop (JOB | MONITOR | --all)",
		Short: "Drop the kept pages of a job or a monitor, or all of them",
		Long:  "Drops kept pages. Rows and changes stay, and a later reextract, refresh or check downloads the pages again.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			route := archiveRoute
			switch {
			case all && len(ids) == 0:
			case !all && len(ids) == 1 && ids[0] != "": // an unset shell variable must not come to mean all
				route += "/" + url.PathEscape(ids[0])
			default:
				return errors.New("give either the ID of a job or a monitor, or --all; `swarmtab archive` lists them")
			}
			var result struct{ Dropped int }
			if err := askOwner(cmd, http.MethodDelete, route, &result); err != nil {
				return err
			}
			cmd.PrintErrf("%d kept pages were dropped.\n", result.Dropped)
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "drop the pages of every job and monitor")
	return cmd
}

// holderURLs gives the URL of each job and monitor, by its ID.
func holderURLs(cmd *cobra.Command) (map[string]string, error) {
	urls := map[string]string{}
	jobs, err := listJobs(cmd, "")
	if err != nil {
		return nil, err
	}
	for _, job := range jobs {
		urls[job.Job] = job.URL
	}
	monitors, err := listMonitors(cmd, "")
	for _, monitor := range monitors {
		urls[monitor.Monitor] = monitor.URL
	}
	return urls, err
}

func usageTable(usage queue.PageUsage, urls map[string]string) []byte {
	var out bytes.Buffer
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	if len(usage.Holders) > 0 {
		fmt.Fprintln(table, "ID\tPAGES\tSIZE\tSPACE\tURL")
	}
	for _, held := range usage.Holders {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\n", held.Holder, held.Pages, byteSize(held.Bytes), printable(cmp.Or(held.Space, "-")), printable(urls[held.Holder]))
	}
	_ = table.Flush() // to memory
	fmt.Fprintf(&out, "In all: %s of %s (archive_mib), and %s in memory.\n", byteSize(usage.Bytes), byteSize(usage.LimitBytes), byteSize(usage.PrivateBytes))
	if len(usage.Holders) > 1 {
		out.WriteString("A page that several share counts for each, and once in all.\n")
	}
	return out.Bytes()
}

func byteSize(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, units := float64(n)/1024, "KMGT"
	for ; size >= 1024 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %ciB", size, units[0])
}
