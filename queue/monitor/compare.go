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
	"github.com/swarmtab/swarmtab/schema/review"
)

const (
	// maxDiffBytes and maxFieldsBytes keep one change small enough for a model to read.
	maxDiffBytes   = 8 << 10
	maxFieldsBytes = 32 << 10
	// maxValueBytes is the longest value that is shown whole; a longer one is diffed.
	maxValueBytes = 4 << 10
)

// Change is one entry of a monitor's history.
type Change struct {
	URL      string    `json:"url"`
	FinalURL string    `json:"final_url,omitempty"`
	At       time.Time `json:"at"`
	Change   string    `json:"change"`
	// Fields holds the extracted values that differ. An absent value is null.
	Fields map[string]Values `json:"fields,omitempty"`
	// Diff is a unified diff of text, of a list of records, or of long values.
	Diff string `json:"diff,omitempty"`
	// Truncated says that more changed than is shown.
	Truncated bool `json:"truncated,omitempty"`
	// Row is the page's new row. A removed page has none.
	Row json.RawMessage `json:"row,omitempty"`
	// Note and Warnings are set in the one change that stands for a redesign.
	Note     string           `json:"note,omitempty"`
	Warnings []review.Warning `json:"warnings,omitempty"`
}

// Values are a field's value before and after.
type Values struct {
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

// gone reports whether a row says that its page no longer exists. Any other failure says nothing about that.
func gone(row crawl.Row) bool {
	return row.Status == http.StatusNotFound || row.Status == http.StatusGone
}

// comparison turns the rows of a check, which is a refresh, into changes.
type comparison struct {
	before, after map[string]Observation
	// changed has what each changed page was: what its kept page gives today, or else its last observation.
	changed map[string]Observation
	at      time.Time
	changes []Change
	// renewed counts the pages that differ from what another edition read, perhaps for that reason alone.
	renewed int
}

// add reports nothing at the first check to reach the site, which only sets the baseline.
func (c *comparison) add(row crawl.Row, encoded json.RawMessage) {
	old, baseline := c.before[row.URL], c.before == nil
	switch {
	case row.Change == crawl.Removed:
		delete(c.after, row.URL)
		c.report(row, describe(old, Observation{}, false), nil)
		return
	case row.Error != nil && gone(row):
		delete(c.after, row.URL)
		return
	case row.Error != nil:
		if baseline {
			c.after[row.URL] = Observation{Unread: true}
		}
		return
	}
	page := observe(row)
	c.after[row.URL] = page
	if row.Change == crawl.New && !baseline && !old.Unread {
		c.report(row, describe(Observation{}, page, false), encoded)
	}
	if row.Change != crawl.Changed {
		return
	}
	old = c.changed[row.URL]
	var change Change
	if !old.Released {
		if change = describe(old, page, true); change.Fields == nil && change.Diff == "" {
			return
		}
	}
	if old.Edition != page.Edition {
		c.renewed++
		return
	}
	c.report(row, change, encoded)
}

func (c *comparison) report(row crawl.Row, change Change, encoded json.RawMessage) {
	change.URL, change.FinalURL, change.At, change.Change, change.Row = row.URL, row.FinalURL, c.at, row.Change, encoded
	c.changes = append(c.changes, change)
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
