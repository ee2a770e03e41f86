package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/tool"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// follow writes a job's rows from offset on until the job stops, and then prints a summary.
func follow(cmd *cobra.Command, a *agent, job *swarmtab.Status, out *rowFile, offset int) error {
	if job.Space != "" {
		cmd.PrintErrf("Job %s, saved in the space %q.\n", job.Job, job.Space)
	}
	if job.Login {
		cmd.PrintErrln("The crawl carries a login for this site.")
	}
	started, visitedBefore, written := time.Now(), job.Visited, 0
	bar := newProgressBar(cmd.ErrOrStderr(), out)
	var err error
	options := swarmtab.IterOptions{
		Offset: &offset, Release: true, BeforeRelease: out.sync,
		OnStatus: func(status *swarmtab.Status) {
			job = status
			_ = out.flush() // the writer keeps its error for the next row
			bar.Describe(fmt.Sprintf("%.0f pages/s", float64(job.Visited-visitedBefore)/time.Since(started).Seconds()))
			bar.ChangeMax(max(1, job.Visited+job.Pending))
			_ = bar.Set(job.Visited)
		},
	}
	for row, rowErr := range a.IterResults(cmd.Context(), job.Job, options) {
		if err = rowErr; err == nil {
			err = out.write(row)
		}
		if err != nil {
			break
		}
		written++
	}
	_ = bar.Clear()
	resumable := err != nil && job.Space != "" && job.State != "failed"
	if err = errors.Join(err, out.finish(resumable)); err == nil {
		cmd.PrintErrln(summary(job, written, time.Since(started)))
		if job.Kind == "crawl" && job.Visited > 0 && job.Visited == job.Failed+job.Skipped["keep_failed"] {
			return errors.New("no page of the site could be read")
		}
		return nil
	}
	return explainStop(cmd, a, job, out, written, err, resumable)
}

func explainStop(cmd *cobra.Command, a *agent, job *swarmtab.Status, out *rowFile, written int, cause error, resumable bool) error {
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
	return exitError{status, errors.New(strings.TrimSpace(fmt.Sprintf("%s\n%d rows were written. %s", printableLines(cause.Error()), written, advice)))}
}

func resumeCommand(cmd *cobra.Command, job, output string) string {
	command := "swarmtab resume " + job
	if dir := cmd.Flag(dataDirFlag); dir.Changed {
		command += " --data-dir " + shellQuote(dir.Value.String())
	}
	if output != "" {
		command += " -o " + shellQuote(output)
	}
	return command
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

func summary(job *swarmtab.Status, written int, took time.Duration) string {
	ending := "Done"
	switch {
	case job.State == "cancelled":
		ending = "Cancelled"
	case job.Reason == "limit":
		ending = "Stopped at --limit, with more pages left"
	}
	text := fmt.Sprintf("%s: %d pages visited, %d rows (%d complete, %d failed); %d written in %.1f s.",
		ending, job.Visited, job.RowCount, job.Complete, job.Failed, written, took.Seconds())
	text += printableLines(tool.Counts("Rows with each field", job.Filled)+tool.Counts("Skipped URLs", job.Skipped)) + exampleProblems(job.Learnt)
	if len(job.Refused) > 0 {
		text += "\nRefused for lack of a grant in local_origins: " + printable(strings.Join(job.Refused, ", "))
	}
	return text + keepFailures(job) + unsafeLinks(job.Skipped, job.SkippedURLs) + line(job.Note)
}

// line puts text, if there is any, on a new line.
func line(text string) string { return strings.TrimSuffix("\n"+printable(text), "\n") }

func keepFailures(job *swarmtab.Status) (text string) {
	if len(job.KeepFailures) > 0 {
		text = fmt.Sprintf("\n%d pages that --keep leaves out failed, so the pages that they link to may be missing:", job.Skipped["keep_failed"])
	}
	for _, failure := range job.KeepFailures {
		text += line("  " + failure.URL + ": " + failure.Error.Message)
	}
	return text
}

func unsafeLinks(skipped map[string]int, urls map[string][]string) (text string) {
	if skipped["unsafe"] > 0 {
		text = fmt.Sprintf("\n%d links may act on the site under its login, and were not followed (--follow-unsafe follows them):", skipped["unsafe"])
	}
	for _, url := range urls["unsafe"] {
		text += line("  " + url)
	}
	return text
}

// exampleProblems has a line for each field that the examples did not teach.
func exampleProblems(learnt json.RawMessage) (text string) {
	var fields map[string]struct{ Problem string }
	_ = json.Unmarshal(learnt, &fields) // a job without examples has no report
	for _, pointer := range slices.Sorted(maps.Keys(fields)) {
		if problem := fields[pointer].Problem; problem != "" {
			text += "\nExamples: " + printable(pointer+": "+problem)
		}
	}
	return text
}
