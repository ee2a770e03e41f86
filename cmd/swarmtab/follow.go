package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

var errUnreadable = errors.New("no page of the site could be read")

// follow writes a job's rows from offset on until the job stops, then its pages if those are the output, a summary and its warnings.
func follow(cmd *cobra.Command, a *agent, job *swarmtab.Status, out jobOutput, offset int) error {
	if job.Space != "" {
		cmd.PrintErrf("Job %s, saved in the space %q.\n", job.Job, job.Space)
	}
	if job.Login {
		cmd.PrintErrln("The crawl carries a login for this site.")
	}
	started := time.Now()
	rows, err := copyRows(cmd, a, job, out, offset)
	if hopeless := out.hopeless(cmd, a, job); hopeless != nil {
		return hopeless
	}
	written := fmt.Sprint(rows)
	unreadable := job.Kind == "crawl" && job.Visited > 0 && job.Visited == job.Failed+job.Skipped["keep_failed"]
	if out.warc != nil && err == nil {
		if written = "nothing"; !unreadable {
			written, err = fmt.Sprintf("%d pages", job.Visited), out.warc.save(cmd, a.hold.Client, job.Job)
		}
	}
	if err != nil {
		resumable := job.Space != "" && job.State != "failed"
		return explainStop(cmd, a, job, out, rows, errors.Join(err, out.rows.stop(resumable)), resumable)
	}
	if table := out.rows.export; unreadable && table != nil && table.replacesFile() {
		cmd.PrintErrln(summary(job, "nothing", time.Since(started)))
		return errors.Join(fmt.Errorf("%w, so %s was left as it was", errUnreadable, out.path), out.rows.keep(0))
	}
	if err := out.rows.finish(false); err != nil {
		return explainStop(cmd, a, job, out, rows, err, job.Space != "")
	}
	if table := out.rows.export; table != nil {
		written = countWritten(table.format, *table.result)
		defer printNotes(cmd, *table.result)
	}
	if out.warc != nil {
		job.Note = noteAfterWARC(job)
	}
	report := summary(job, written, time.Since(started))
	if unreadable {
		cmd.PrintErrln(report)
		return errUnreadable
	}
	if out.warc != nil && job.Space != "" && job.FirstOffset > 0 {
		report += fmt.Sprintf("\nThe first %d rows were released to make room; reextract gives them again.", job.FirstOffset)
	}
	cmd.PrintErrln(report + keptPages(cmd, job))
	cmd.PrintErr(warningLines("", job.Warnings), reviewHint(cmd, job))
	return nil
}

// copyRows shows progress, and keeps job up to date. It stops early once the output is hopeless.
func copyRows(cmd *cobra.Command, a *agent, job *swarmtab.Status, out jobOutput, offset int) (written int, err error) {
	ctx, giveUp := context.WithCancel(cmd.Context())
	defer giveUp()
	started, visitedBefore := time.Now(), job.Visited
	bar := newProgressBar(cmd.ErrOrStderr(), out.rows)
	defer func() { _ = bar.Clear() }()
	options := swarmtab.IterOptions{
		Offset: &offset, Release: true, BeforeRelease: out.rows.sync,
		OnStatus: func(status *swarmtab.Status) {
			if *job = *status; out.hopeless(cmd, a, job) != nil {
				giveUp()
			}
			_ = out.rows.flush() // the writer keeps its error for the next row
			bar.Describe(fmt.Sprintf("%.0f pages/s", float64(job.Visited-visitedBefore)/time.Since(started).Seconds()))
			bar.ChangeMax(max(1, job.Visited+job.Pending))
			_ = bar.Set(job.Visited)
		},
	}
	for row, err := range a.IterResults(ctx, job.Job, options) {
		if err == nil {
			err = out.rows.write(row)
		}
		if err != nil {
			return written, err
		}
		written++
	}
	return written, nil
}

func explainStop(cmd *cobra.Command, a *agent, job *swarmtab.Status, out jobOutput, written int, cause error, resumable bool) error {
	status := 1
	if cmd.Context().Err() != nil {
		status, cause = exitInterrupted, errors.New("interrupted")
		if resumable && !job.Detached {
			// Closing the session would pause it too, but under another reason.
			_, _ = a.Site(context.Background(), "pause", swarmtab.Args{"job": job.Job})
		}
	} else if failure, ok := errors.AsType[*swarmtab.Error](cause); ok && failure.Code == "connection" {
		cause = errors.New("the server stopped during the job")
	}
	advice := "A job can be resumed only if it runs in a space: add --space NAME."
	if resumable {
		advice = "Continue with:\n  " + resumeCommand(cmd, job.Job, out.path)
	} else if job.State == "failed" {
		advice = ""
	}
	if !job.RetryAt.IsZero() {
		advice = "The site can be asked again at " + job.RetryAt.Local().Format(time.DateTime) + ". " + advice
	}
	return exitError{status, errors.New(strings.TrimSpace(fmt.Sprintf("%s\n%s %s", printableLines(cause.Error()), out.outcome(written), advice)))}
}

func resumeCommand(cmd *cobra.Command, job, output string) string {
	if output == "" {
		return commandLine(cmd, "resume", job)
	}
	return commandLine(cmd, "resume", job, "-o", output)
}

// newProgressBar returns a bar that is drawn only if stderr is a terminal and the rows do not go to one.
func newProgressBar(stderr io.Writer, out *rowFile) *progressbar.ProgressBar {
	return progressbar.NewOptions(1,
		progressbar.OptionSetWriter(stderr),
		progressbar.OptionSetVisibility(isTerminal(stderr) && !isTerminal(out.sink)),
		progressbar.OptionSetPredictTime(false), // the total grows as links are found
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionUseANSICodes(true),
	)
}
