package main

import (
	"errors"

	"github.com/spf13/cobra"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const (
	rowsHelp = "Prints one JSON record a line. -o chooses by its ending: a table for .csv, .xlsx or .parquet, a folder of Markdown\n" +
		"files for /, and the pages themselves for .warc.gz or .warc. Progress goes to standard error."
	spaceHelp = "\nWith --space the job is saved: it survives Ctrl-C and crashes, and can be resumed, reextracted and refreshed."
)

func newCrawlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "crawl URL",
		Short:   "Crawl a site into rows",
		Long:    "Crawls a site.\n" + rowsHelp + spaceHelp,
		Example: "  swarmtab crawl https://shop.example --schema product.json --keep '^/product/' --limit 5000 --space shop -o products.csv",
		Args:    cobra.ExactArgs(1),
	}
	flags := addSiteFlags(cmd, "crawl", "url")
	cmd.RunE = func(cmd *cobra.Command, urls []string) error {
		return collect(cmd, flags, urls, swarmtab.Args{"url": urls[0]})
	}
	return withRows(cmd)
}

// collect starts the job that cmd is named after, and writes its output.
func collect(cmd *cobra.Command, flags *siteFlags, urls []string, positional swarmtab.Args) error {
	if flags.noWait {
		return startDetached(cmd, flags, urls, positional)
	}
	if isWARC(flags.output) {
		if archive := cmd.Flag("archive"); archive.Changed && archive.Value.String() == "false" {
			return errors.New("a WARC file is made of kept pages, and --archive=false keeps none: leave one of them out")
		}
		positional["archive"] = true // even if the job that this one comes from kept none
	}
	return flags.run(cmd, urls, positional, func(a *agent, args swarmtab.Args) error {
		if isFolder(flags.output) {
			if err := askForMarkdown(cmd, args); err != nil {
				return err
			}
		}
		out, err := openJobOutput(cmd, a, flags.output)
		if err != nil {
			return err
		}
		defer out.rows.close()
		var job swarmtab.Status
		if _, err := a.site(cmd, cmd.Name(), args, &job); err != nil {
			return err
		}
		// Truncate only after the job has started, so that a mistyped flag does not erase the last run's file.
		if err := errors.Join(out.layOut(cmd, job.Job), out.rows.keep(0)); err != nil {
			return err
		}
		return follow(cmd, a, &job, out, 0)
	})
}

// startDetached leaves the job to the server, which stays for as long as the job runs.
func startDetached(cmd *cobra.Command, flags *siteFlags, urls []string, positional swarmtab.Args) error {
	switch {
	case flags.space == "":
		return errors.New("with --no-wait the job outlives its command, so it needs a space: add --space NAME")
	case flags.output != "":
		return errors.New("with --no-wait there are no rows to write yet: leave -o out, and use export or resume later")
	}
	positional["detach"] = true
	return flags.run(cmd, urls, positional, func(a *agent, args swarmtab.Args) error {
		var job swarmtab.Status
		if _, err := a.site(cmd, cmd.Name(), args, &job); err != nil {
			return err
		}
		cmd.PrintErrf("Job %s, saved in the space %q, goes on by itself. Its rows: %s\n", job.Job, job.Space, resumeCommand(cmd, job.Job, ""))
		return deliver(cmd, "", []byte(job.Job+"\n"))
	})
}
