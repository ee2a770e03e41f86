package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// summary tells how a job ended. written names what went to the output.
func summary(job *swarmtab.Status, written string, took time.Duration) string {
	ending := "Done"
	switch {
	case job.State == "cancelled":
		ending = "Cancelled"
	case job.Reason == "limit":
		ending = "Stopped at --limit, with more pages left"
	}
	text := fmt.Sprintf("%s: %d pages visited, %d rows (%d complete, %d failed); %s written in %.1f s.",
		ending, job.Visited, job.RowCount, job.Complete, job.Failed, written, took.Seconds())
	if c := job.Changes; c != nil {
		text += fmt.Sprintf("\nChanges: %d new, %d changed, %d same, %d removed.", c[crawl.New], c[crawl.Changed], c[crawl.Same], c[crawl.Removed])
	}
	text += printableLines(tool.Counts("Rows with each field", job.Filled)+tool.Counts("Skipped URLs", job.Skipped)) + exampleProblems(job.Learnt)
	text += printableLines(tool.Counts("Rows that warn of unread content", job.Warned))
	if len(job.Refused) > 0 {
		text += "\nRefused for lack of a grant in local_origins: " + printable(strings.Join(job.Refused, ", "))
	}
	return text + keepFailures(job) + unsafeLinks(job.Skipped, job.SkippedURLs) + line(job.Note)
}

// keptPages tells how many pages a job has kept, and how to go back to them.
func keptPages(cmd *cobra.Command, job *swarmtab.Status) string {
	switch {
	case job.Space == "" && (job.Archived == 0 || job.ArchiveGap != ""):
		return ""
	case job.Space == "":
		return fmt.Sprintf("\n%d kept pages end with this command. With --space NAME they stay, for reextract and refresh.", job.Archived)
	}
	text := fmt.Sprintf("\n%d pages are kept.", job.Archived)
	if job.Archived > 0 {
		text += "\n  To read them another way: " + commandLine(cmd, "reextract", job.Job, "--schema", "FILE")
	}
	return text + "\n  To get what has changed:  " + commandLine(cmd, "refresh", job.Job, "--only-changes")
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
