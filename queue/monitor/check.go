package monitor

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/review"
)

// Collect runs a refresh to its end, with onChange as its crawl.Env.OnChange.
type Collect func(spec crawl.Spec, onChange func(url string, was crawl.Earlier)) (Collection, error)

// Collection is the outcome of a Collect.
type Collection struct {
	Rows     []json.RawMessage
	Head     crawl.Head
	Segments [][]byte
	Stop     crawl.Stop
}

// Outcome is what one check found.
type Outcome struct {
	Snapshot Snapshot
	// Fresh says that the snapshot is of this check, so that its kept pages replace the last one's.
	Fresh   bool
	Changes []Change
	// Failed says that the check read no page, and FailedPages counts those that it could not read.
	Failed      bool
	FailedPages int
	// Note says what kept the check from seeing everything.
	Note string
	// Warnings are the reasons to doubt the data that the check read.
	Warnings []review.Warning
}

// Check refreshes a monitor's pages, and describes how they differ from the snapshot before.
func Check(spec crawl.Spec, before Snapshot, collect Collect) (Outcome, error) {
	c := comparison{before: before.Pages, after: map[string]Observation{}, changed: map[string]Observation{}}
	var mu sync.Mutex
	spec.Past = before.past()
	found, err := collect(spec, func(url string, was crawl.Earlier) {
		old, known := before.Pages[was.URL]
		if was.Row != nil {
			old = observe(*was.Row)
		} else if !known {
			old = Observation{Released: true, Edition: schema.Edition()}
		}
		mu.Lock()
		defer mu.Unlock()
		c.changed[url] = old
	})
	if err != nil {
		return Outcome{}, err
	}
	if before.Closers = found.Head.Closers; found.Stop == crawl.StopNetwork {
		return Outcome{Snapshot: before, Failed: true, Note: outageNote(found.Head)}, nil
	}
	c.at = time.Now().UTC()
	maps.Copy(c.after, before.Pages)
	var failed []crawl.Row
	for _, encoded := range found.Rows {
		var row crawl.Row
		if err := json.Unmarshal(encoded, &row); err != nil {
			return Outcome{}, err
		}
		if c.add(row, encoded); row.Error != nil && !gone(row) {
			failed = append(failed, row)
		}
	}
	failedPages := len(failed) + found.Head.Skipped[frontier.UnkeptFailed.Reason()]
	if before.Pages == nil && len(failed) > 0 && len(failed) == len(found.Rows) { // a check that read nothing is no baseline
		return Outcome{Snapshot: before, Failed: true, FailedPages: failedPages, Note: shortfall(found, failed)}, nil
	}
	past, forgotten, err := crawl.Record{Spec: spec, Head: found.Head, Segments: found.Segments}.Past()
	if err != nil {
		return Outcome{}, err
	}
	watched := map[string]Observation{}
	for _, page := range past.Pages {
		if seen, known := c.after[page.URL]; known {
			watched[page.URL] = seen
		}
	}
	warnings := found.Head.Warnings(found.Stop != crawl.StopRetention)
	changes, drift := sayOnce(c.changes, review.Drifts(warnings), spec.URLs[0], len(watched), c.at)
	return Outcome{
		Snapshot: Snapshot{Pages: watched, Past: past, Closers: found.Head.Closers}, Fresh: true,
		Failed: found.Head.Changes.New+found.Head.Changes.Changed+found.Head.Changes.Same == 0, FailedPages: failedPages,
		Changes: changes, Warnings: warnings, Note: strings.TrimSpace(drift + " " + strings.TrimSpace(shortfall(found, failed)+remarks(found.Head, forgotten, c.renewed))),
	}, nil
}

func outageNote(head crawl.Head) string {
	if head.RetryAt.IsZero() {
		return "The site could not be reached at the last check."
	}
	return "The site has asked for no requests until " + head.RetryAt.Format(time.RFC3339) + "."
}

func shortfall(found Collection, failed []crawl.Row) string {
	if found.Stop == crawl.StopRetention {
		return fmt.Sprintf("Only the first %d pages fit in job_retention_mib and were compared.", len(found.Rows))
	}
	if len(failed) > 0 {
		return fmt.Sprintf("%d of %d pages could not be read at the last check, first %.200s: %s", len(failed), len(found.Rows), failed[0].URL, failed[0].Error.Message)
	}
	if failures := found.Head.KeepFailures; len(failures) > 0 {
		return fmt.Sprintf("%d pages that keep leaves out could not be read at the last check, so their links are missing, first %.200s: %s",
			found.Head.Skipped[frontier.UnkeptFailed.Reason()], failures[0].URL, failures[0].Error.Message)
	}
	return found.Head.Note
}

// remarks starts each sentence with a space.
func remarks(head crawl.Head, forgotten crawl.Forgotten, renewed int) (text string) {
	for _, remark := range []struct {
		count  int
		format string
	}{
		{head.Skipped[frontier.Unsafe.Reason()], " The check carried a login and skipped %d links that may act on the site."},
		{forgotten.MayAct, " %d pages that it no longer reaches may act on the site, and are no longer watched."},
		{forgotten.Surplus, " %d pages that checks no longer reach within the limit are no longer watched."},
		{head.Damaged, " %d kept pages were altered or cut, and were downloaded again."},
		{renewed, " Another version of Swarmtab read the baseline, so it was renewed. Not reported as changed are the pages that differed from it: %d."},
	} {
		if remark.count > 0 {
			text += fmt.Sprintf(remark.format, remark.count)
		}
	}
	return text
}
