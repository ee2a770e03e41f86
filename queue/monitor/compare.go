// Package monitor remembers what a monitor last saw, works out what has changed
// since, and keeps a bounded, sealed history of that.
package monitor

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
)

const (
	// maxDiffBytes and maxFieldsBytes keep one change small enough for a model to read.
	maxDiffBytes   = 8 << 10
	maxFieldsBytes = 32 << 10
	// maxValueBytes is the longest value that is shown whole; a longer one is diffed.
	maxValueBytes = 4 << 10
)

// The kinds of change.
const (
	New     = "new"
	Changed = "changed"
	Removed = "removed"
)

// Change is one entry of a monitor's history.
type Change struct {
	URL    string    `json:"url"`
	At     time.Time `json:"at"`
	Change string    `json:"change"`
	// Fields holds the extracted values that differ. An absent value is null.
	Fields map[string]Values `json:"fields,omitempty"`
	// Diff is a unified diff of text, of a list of records, or of long values.
	Diff string `json:"diff,omitempty"`
	// Truncated says that more changed than is shown.
	Truncated bool `json:"truncated,omitempty"`
}

// Values are a field's value before and after.
type Values struct {
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

// Observation is what a monitor last saw at a URL: text, or extracted records.
type Observation struct {
	Text    string         `json:"text,omitempty"`
	Records []query.Record `json:"records,omitempty"`
	// Edition is the schema.Edition that read the page. The first release recorded none.
	Edition string `json:"edition,omitempty"`
	// Unread marks a page that was in the baseline but has failed at every check so far.
	Unread bool `json:"unread,omitempty"`
}

// Snapshot is all that one check leaves for the next.
type Snapshot struct {
	// Pages is nil until a check has reached the site.
	Pages map[string]Observation `json:"pages"`
	// Visits lets the next check make its requests conditional.
	Visits map[string][]byte `json:"visits"`
	// Guarded says that Pages were found while links that may act were skipped.
	Guarded bool `json:"guarded,omitempty"`
	// Closers are those of the last check's crawl.Head, for the next to start with.
	Closers []frontier.Key `json:"closers,omitempty"`
}

// Gone reports whether a row says that its page no longer exists. Any other
// failure says nothing about that.
func Gone(row crawl.Row) bool {
	return row.Status == http.StatusNotFound || row.Status == http.StatusGone
}

// Unseen returns the watched URLs that have no row.
func (s Snapshot) Unseen(rows []crawl.Row) []string {
	unseen := maps.Clone(s.Pages)
	for _, row := range rows {
		delete(unseen, row.URL)
	}
	return slices.Sorted(maps.Keys(unseen))
}

// Compare returns the pages to watch after a check, and what changed. rows are the check's results, and dropped are the
// URLs that it found to be no longer on the site. The first check to reach the site only sets the baseline. A page
// that another edition read last may differ for that reason alone, so it is counted in renewed instead of reported.
func Compare(before map[string]Observation, rows []crawl.Row, dropped []string, at time.Time) (after map[string]Observation, changes []Change, renewed int) {
	baseline := before == nil
	if baseline && !slices.ContainsFunc(rows, func(row crawl.Row) bool { return row.Error == nil || Gone(row) }) && len(rows) > 0 {
		return nil, nil, 0
	}
	after = map[string]Observation{}
	maps.Copy(after, before)
	note := func(url, kind string, from, to Observation) {
		switch change := describe(from, to, kind == Changed); {
		case kind == Changed && change.Fields == nil && change.Diff == "":
		case kind == Changed && from.Edition != to.Edition:
			renewed++
		default:
			change.URL, change.At, change.Change = url, at, kind
			changes = append(changes, change)
		}
	}
	dropped = slices.Clone(dropped)
	for _, row := range rows {
		old, known := before[row.URL]
		switch {
		case Gone(row):
			dropped = append(dropped, row.URL)
		case row.Error != nil && baseline:
			after[row.URL] = Observation{Unread: true}
		case row.Error == nil:
			page := observe(row)
			after[row.URL] = page
			if known && !old.Unread {
				note(row.URL, Changed, old, page)
			} else if !known && !baseline {
				note(row.URL, New, Observation{}, page)
			}
		}
	}
	for _, url := range dropped {
		if old, known := after[url]; known {
			delete(after, url)
			note(url, Removed, old, Observation{})
		}
	}
	return after, changes, renewed
}

// observe keeps only an envelope's data, so that a value that moved on the page does not count as changed.
func observe(row crawl.Row) Observation {
	if row.Format != "json" {
		return Observation{Text: row.Text, Edition: schema.Edition()}
	}
	records := query.Flatten(row.URL, row.Text, "")
	for i, record := range records {
		records[i] = slices.DeleteFunc(record, func(field query.Field) bool { return field.Name == query.URLField })
	}
	return Observation{Records: records, Edition: schema.Edition()}
}

func describe(from, to Observation, withDiff bool) Change {
	var change Change
	var diff strings.Builder
	diff.WriteString(udiff.Unified("old", "new", lines(from), lines(to)))
	// Records can be paired by index only while their number stays the same.
	if len(from.Records) == len(to.Records) || max(len(from.Records), len(to.Records)) == 1 {
		single := max(len(from.Records), len(to.Records)) == 1
		if single {
			diff.Reset()
		}
		change.compareFields(fields(from, single), fields(to, single), &diff)
	}
	if withDiff {
		change.Diff = diff.String()
	}
	if len(change.Diff) > maxDiffBytes {
		change.Diff, change.Truncated = strings.ToValidUTF8(change.Diff[:maxDiffBytes], ""), true
	}
	return change
}

func (c *Change) compareFields(from, to map[string]json.RawMessage, diff *strings.Builder) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	slices.Sort(names)
	room := maxFieldsBytes
	for _, name := range slices.Compact(names) {
		values := Values{Old: from[name], New: to[name]}
		if bytes.Equal(values.Old, values.New) {
			continue
		}
		if len(values.Old) > maxValueBytes || len(values.New) > maxValueBytes {
			diff.WriteString(udiff.Unified("old "+name, "new "+name, plainText(values.Old), plainText(values.New)))
			values, c.Truncated = Values{Old: shortened(values.Old), New: shortened(values.New)}, true
		}
		if room -= len(name) + len(values.Old) + len(values.New); room < 0 {
			c.Truncated = true
			return
		}
		if c.Fields == nil {
			c.Fields = map[string]Values{}
		}
		c.Fields[name] = values
	}
}

// fields returns a page's values by name, prefixed with the record's index if there are several, as in "2.price". Each
// is encoded by encoding/json, as stored values are, so that equal values compare equal.
func fields(page Observation, single bool) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for i, record := range page.Records {
		for _, field := range record {
			if !single {
				field.Name = fmt.Sprintf("%d.%s", i, field.Name)
			}
			values[field.Name], _ = json.Marshal(field.Value)
		}
	}
	return values
}

func lines(page Observation) string {
	var text strings.Builder
	if page.Text != "" {
		text.WriteString(strings.TrimSuffix(page.Text, "\n") + "\n")
	}
	for _, record := range page.Records {
		_ = json.NewEncoder(&text).Encode(record) // it came from JSON
	}
	return text.String()
}

func plainText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	return text + "\n"
}

func shortened(value json.RawMessage) json.RawMessage {
	if len(value) <= maxValueBytes {
		return value
	}
	text := plainText(value)
	short, _ := json.Marshal(strings.ToValidUTF8(text[:min(len(text), maxValueBytes)], "") + "…")
	return short
}
