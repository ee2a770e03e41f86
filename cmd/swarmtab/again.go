package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/space"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newReextractCommand() *cobra.Command {
	return startsFromJob(&cobra.Command{
		Use:   "reextract JOB",
		Short: "Read a saved job's kept pages again, with another schema or options",
		Long: "Reads a saved job's kept pages again, as a new job. Options that are not given stay as they were.\n" +
			"The site is asked only for pages that are no longer kept.\n" + rowsHelp,
		Example: "  swarmtab reextract j_k3x7q2mb --schema better.json -o rows.jsonl",
	})
}

func newRefreshCommand() *cobra.Command {
	return startsFromJob(&cobra.Command{
		Use:   "refresh JOB",
		Short: "Run a saved job again, and tell which pages changed",
		Long: "Runs a saved job again, as a new job, with conditional requests. Each row's change is new, changed, same or removed.\n" +
			"Next time, refresh the new job, to get the changes since this run.\n" + rowsHelp,
		Example: "  swarmtab refresh j_k3x7q2mb --only-changes -o changes.jsonl",
	})
}

// startsFromJob makes cmd run the action of its name on the job that is its operand.
func startsFromJob(cmd *cobra.Command) *cobra.Command {
	flags := addSiteFlags(cmd, cmd.Name(), "job")
	cmd.Flag("space").Usage = "the `name` of the job's space, which is found without this"
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		urls, err := flags.adoptJob(cmd, ids[0])
		if err != nil {
			return err
		}
		return collect(cmd, flags, urls, swarmtab.Args{"job": ids[0]})
	}
	return withRows(cmd)
}

// adoptJob makes a saved job's space the command's. It returns the job's URLs, which count as typed by the owner.
func (f *siteFlags) adoptJob(cmd *cobra.Command, id string) (urls []string, err error) {
	job, err := savedJob(cmd, id)
	if err != nil {
		return nil, err
	}
	if typed, _ := space.Normalize(f.space); f.space != "" && typed != job.Space {
		return nil, fmt.Errorf("job %s is in the space %q, not %q: leave --space out", id, job.Space, f.space)
	}
	f.space = job.Space
	if job.URL != "" { // a damaged job has none, and its action says so
		urls = append(urls, job.URL)
	}
	if job.Kind != "batch" {
		return urls, nil
	}
	spec, _ := specOf(cmd, id) // a status names only a batch's first URL
	return append(urls, spec.URLs...), nil
}
