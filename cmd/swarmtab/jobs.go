package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/space"
)

func newJobsCommand() *cobra.Command {
	var only, output string
	var offset, limit uint
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "jobs",
		Short: "List the jobs of all spaces and agents, newest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			jobs, err := listJobs(cmd, only)
			if err != nil {
				return err
			}
			if jobs = jobs[min(int(offset), len(jobs)):]; limit > 0 {
				jobs = jobs[:min(int(limit), len(jobs))]
			}
			if len(jobs) == 0 {
				cmd.PrintErrln("No jobs.")
			}
			if asJSON || len(jobs) == 0 {
				return deliverList(cmd, output, true, jobs, nil)
			}
			return deliver(cmd, output, jobTable(jobs))
		},
	}
	cmd.Flags().StringVar(&only, "space", "", "list only the jobs of the space of this `name`")
	cmd.Flags().UintVar(&offset, "offset", 0, "jobs to skip")
	cmd.Flags().UintVar(&limit, "limit", 0, "jobs to list; all unless set")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each status as a JSON line")
	addOutputFlag(cmd, &output)
	return cmd
}

// listJobs asks as the owner, since an agent could not see a space that another holds.
func listJobs(cmd *cobra.Command, only string) (jobs []queue.Status, err error) {
	if only != "" {
		if only, err = space.Normalize(only); err != nil {
			return nil, err
		}
	}
	server, err := anyServer(cmd.Context(), cmd)
	if err != nil {
		return nil, err
	}
	for offset := new(0); offset != nil; {
		var page queue.JobList
		if err := server.Do(cmd.Context(), http.MethodGet, fmt.Sprintf("/owner/jobs?offset=%d", *offset), nil, &page); err != nil {
			return nil, err
		}
		for _, job := range page.Jobs {
			if only == "" || job.Space != nil && *job.Space == only {
				jobs = append(jobs, job)
			}
		}
		offset = page.NextOffset
	}
	return jobs, nil
}

// kindOf names the action that started a job.
func kindOf(job queue.Status) string {
	switch {
	case job.Changes != nil:
		return "refresh"
	case job.From != "":
		return "reextract"
	}
	return job.Kind
}

func jobTable(jobs []queue.Status) []byte {
	var out bytes.Buffer
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "JOB\tKIND\tSTATE\tROWS\tKEPT\tFROM\tSPACE\tSTARTED\tURL")
	for _, job := range jobs {
		state := string(job.State)
		if job.Reason != nil {
			state += fmt.Sprintf(" (%.30s)", printable(*job.Reason))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\t%s\t%s\t%s\n", job.Job, kindOf(job), state, job.RowCount, job.Archived, cmp.Or(job.From, "-"),
			printable(*cmp.Or(job.Space, new("-"))), job.CreatedAt.Local().Format(time.DateTime), printable(job.URL))
	}
	_ = table.Flush() // to memory
	for _, job := range jobs {
		if job.Webhook != nil && job.Webhook.Waiting+job.Webhook.Dropped > 0 {
			out.WriteString(webhookLine(job.Job+": ", job.Webhook))
		}
	}
	return out.Bytes()
}
