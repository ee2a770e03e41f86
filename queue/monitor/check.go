package monitor

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
)

const (
	// batchURLs is the most that one batch takes.
	batchURLs = 100
	// spareUnseen, added to the crawl's limit, bounds the pages that are still watched although checks no longer reach
	// them, as on a listing whose entries keep changing.
	spareUnseen = 100
)

// Collect runs a spec to its end, with conditional requests if replies is not nil.
type Collect func(ctx context.Context, spec crawl.Spec, replies load.ReplyStore) (Collection, error)

// Collection is the outcome of a Collect.
type Collection struct {
	Rows []json.RawMessage
	Head crawl.Head
	Stop crawl.Stop
}

func (c Collection) decode() ([]crawl.Row, error) {
	rows := make([]crawl.Row, len(c.Rows))
	for i, row := range c.Rows {
		if err := json.Unmarshal(row, &rows[i]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Outcome is what one check found.
type Outcome struct {
	Snapshot Snapshot
	Changes  []Change
	// Note says what kept the check from seeing everything.
	Note string
}

// Check visits a monitor's pages and compares them with the snapshot before.
func Check(ctx context.Context, spec crawl.Spec, before Snapshot, collect Collect) (Outcome, error) {
	replies := &visits{before: before.Visits, after: map[string][]byte{}}
	found, err := collect(ctx, spec, replies)
	if err != nil {
		return Outcome{}, err
	}
	if found.Stop == crawl.StopNetwork {
		before.Closers = found.Head.Closers
		return Outcome{Snapshot: before, Note: outageNote(found.Head)}, nil
	}
	rows, err := found.decode()
	if err != nil {
		return Outcome{}, err
	}
	// Pages that were found without the guard may act, so they are never asked for. A check with no failure forgets them.
	guarded, forgotten := found.Head.Login && !spec.FollowUnsafe, 0
	dropped := before.Unseen(rows)
	switch {
	case guarded && !before.Guarded && hidLinks(found, rows):
		guarded, dropped = len(dropped) == 0, nil
	case guarded && !before.Guarded:
		before.Pages = maps.Clone(before.Pages)
		for _, url := range dropped {
			delete(before.Pages, url)
		}
		forgotten, dropped = len(dropped), nil
	case !sawWholeSite(found, rows):
		if dropped, err = goneAmong(ctx, spec, dropped, collect); err != nil {
			return Outcome{}, err
		}
	}
	outcome := Outcome{Snapshot: Snapshot{Visits: replies.after, Guarded: guarded, Closers: found.Head.Closers}, Note: shortfall(found, rows)}
	if unsafe := found.Head.Skipped[frontier.Unsafe.Reason()]; unsafe > 0 {
		outcome.Note += fmt.Sprintf(" The check carried a login and skipped %d links that may act on the site.", unsafe)
	}
	if forgotten > 0 {
		outcome.Note += fmt.Sprintf(" %d pages that it no longer reaches may act on the site, and are no longer watched.", forgotten)
	}
	var renewed int
	outcome.Snapshot.Pages, outcome.Changes, renewed = Compare(before.Pages, rows, dropped, time.Now().UTC())
	if renewed > 0 {
		outcome.Note += fmt.Sprintf(" Another version of Swarmtab read the baseline, so it was renewed. Not reported as changed are the pages that differed from it: %d.", renewed)
	}
	outcome.Note = strings.TrimSpace(outcome.Note)
	unseen := outcome.Snapshot.Unseen(rows)
	if surplus := len(unseen) - spec.Limit - spareUnseen; surplus > 0 {
		for _, url := range unseen[:surplus] {
			delete(outcome.Snapshot.Pages, url)
		}
		outcome.Note = fmt.Sprintf("%d pages that checks no longer reach within the limit are no longer watched. %s", surplus, outcome.Note)
	}
	return outcome, nil
}

func outageNote(head crawl.Head) string {
	if head.RetryAt.IsZero() {
		return "The site could not be reached at the last check."
	}
	return "The site has asked for no requests until " + head.RetryAt.Format(time.RFC3339) + "."
}

// sawWholeSite reports whether the check was complete, so that a page it did not reach is no longer linked.
func sawWholeSite(found Collection, rows []crawl.Row) bool {
	return found.Stop == crawl.StopExhausted && found.Head.Note == "" && !hidLinks(found, rows)
}

// hidLinks reports whether a page failed, including one that the keep option left out of the rows.
func hidLinks(found Collection, rows []crawl.Row) bool {
	return found.Head.Skipped[frontier.UnkeptFailed.Reason()] > 0 || len(rows) == 0 ||
		slices.ContainsFunc(rows, func(row crawl.Row) bool { return row.Error != nil && (!Gone(row) || row.Depth == 0) })
}

// goneAmong asks for each URL and returns those that the site says are gone.
func goneAmong(ctx context.Context, spec crawl.Spec, urls []string, collect Collect) (gone []string, err error) {
	for batch := range slices.Chunk(urls, batchURLs) {
		probe := crawl.Spec{Kind: crawl.KindBatch, URLs: batch, Concurrency: spec.Concurrency, DelayMS: spec.DelayMS}
		probe.Page.Format, probe.Page.Render, probe.Page.MaxChars = "text", "never", 1
		found, err := collect(ctx, probe, nil)
		if err != nil {
			return nil, err
		}
		rows, err := found.decode()
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if Gone(row) {
				gone = append(gone, batch[row.Index])
			}
		}
	}
	return gone, nil
}

func shortfall(found Collection, rows []crawl.Row) string {
	if found.Stop == crawl.StopRetention {
		return fmt.Sprintf("Only the first %d pages fit in job_retention_mib and were compared.", len(rows))
	}
	failed := slices.DeleteFunc(slices.Clone(rows), func(row crawl.Row) bool { return row.Error == nil || Gone(row) })
	if len(failed) > 0 {
		return fmt.Sprintf("%d of %d pages could not be read at the last check, first %.200s: %s", len(failed), len(rows), failed[0].URL, failed[0].Error.Message)
	}
	if failures := found.Head.KeepFailures; len(failures) > 0 {
		return fmt.Sprintf("%d pages that keep leaves out could not be read at the last check, so their links are missing, first %.200s: %s",
			found.Head.Skipped[frontier.UnkeptFailed.Reason()], failures[0].URL, failures[0].Error.Message)
	}
	return found.Head.Note
}

// visits is a load.ReplyStore that carries over only what the check used, so that
// it does not grow as pages come and go.
type visits struct {
	mu            sync.Mutex
	before, after map[string][]byte
}

func (v *visits) Recall(url string) ([]byte, bool) {
	visit, ok := v.before[url]
	if ok {
		v.Remember(url, visit)
	}
	return visit, ok
}

func (v *visits) Remember(url string, visit []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.after[url] = visit
}
