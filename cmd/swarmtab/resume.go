package main

import (
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue/export"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newResumeCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "resume JOB",
		Short: "Continue a saved job, and write its rows",
		Long: "Continues a saved job, in whichever space it is, and writes its rows.\nWith -o it goes on after the file's last whole row.\n" +
			"With -o NAME.warc.gz or NAME.warc it writes all of the job's pages instead, also if the job has ended.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, job, err := agentForJob(cmd, args[0])
			if err != nil {
				return err
			}
			defer a.close()
			out, err := openJobOutput(cmd, a, output)
			if err != nil {
				return err
			}
			defer out.rows.close()
			if err := out.layOut(cmd, job.Job); err != nil {
				return err
			}
			if err := export.CheckMarkdown(out.rows.layout); err != nil && isFolder(output) {
				return err
			}
			offset := job.RowCount // a WARC needs none of the rows so far
			if out.warc == nil {
				offset, err = resumeOffset(cmd, a, job, out.rows)
			} else {
				err = out.hopeless(cmd, a, job)
			}
			if err != nil {
				return err
			}
			if job.State == "paused" {
				if err := resumePaused(cmd, a, job); err != nil {
					return err
				}
			}
			return follow(cmd, a, job, out, offset)
		},
	}
	addOutputFlag(cmd, &output)
	return withRows(cmd)
}

// resumePaused resumes a job that lacks a grant as the owner, who would otherwise be asked to approve their own command.
func resumePaused(cmd *cobra.Command, a *agent, job *swarmtab.Status) error {
	if job.Reason != "denied" {
		_, err := a.site(cmd, "resume", swarmtab.Args{"job": job.Job}, job)
		return err
	}
	return askOwner(cmd, http.MethodPost, jobRoute(job.Job)+"/resume", job)
}

// agentForJob finds a saved job, and starts an agent in its space.
func agentForJob(cmd *cobra.Command, id string) (*agent, *swarmtab.Status, error) {
	job, err := savedJob(cmd, id)
	if err != nil {
		return nil, nil, err
	}
	a, err := startAgent(cmd, nil, job.Space)
	return a, job, err
}

// resumeOffset returns the offset of the first row that out lacks. It removes a half-written line, but only after
// checking that the file belongs to this job.
func resumeOffset(cmd *cobra.Command, a *agent, job *swarmtab.Status, out *rowFile) (int, error) {
	last, end, err := out.lastRow()
	switch {
	case err != nil:
		return 0, err
	case last == nil && job.FirstOffset > 0 && out.export != nil && out.export.replacesFile():
		return 0, fmt.Errorf("%s exists, and the job's first %d rows were released, so it cannot be written again whole: name another file", out.path, job.FirstOffset)
	case last == nil:
		if job.FirstOffset > 0 {
			cmd.PrintErrf("The first %d rows were released earlier; this output starts after them.\n", job.FirstOffset)
		}
		return job.FirstOffset, out.keep(0)
	case last.Index+1 < job.FirstOffset:
		return 0, fmt.Errorf("%s ends at row %d, but the job has released its rows before %d: name the file that holds those, or a new one", out.path, last.Index, job.FirstOffset)
	case last.Index >= job.FirstOffset:
		page, err := a.JobResults(cmd.Context(), job.Job, min(last.Index, job.RowCount), 1)
		if err != nil {
			return 0, err
		}
		if len(page.Rows) == 0 || page.Rows[0].Index != last.Index || page.Rows[0].URL != last.URL {
			return 0, fmt.Errorf("%s holds the rows of another job: name another file", out.path)
		}
	}
	return last.Index + 1, out.keep(end)
}

func newReleaseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "release JOB",
		Short: "Delete a saved job with its kept pages, to free its share of its space's retention",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, job, err := agentForJob(cmd, args[0])
			if err != nil {
				return err
			}
			defer a.close()
			reply, err := a.Site(cmd.Context(), "release", swarmtab.Args{"job": job.Job})
			if err == nil {
				cmd.PrintErrln(reply.Text())
			}
			return err
		},
	}
}
