package monitor

import (
	"maps"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
)

// Observation is what a monitor last saw at a URL: text, or extracted records.
type Observation struct {
	Text    string         `json:"text,omitempty"`
	Records []query.Record `json:"records,omitempty"`
	// Edition is the schema.Edition that read the page. The first release recorded none.
	Edition string `json:"edition,omitempty"`
	// Unread marks a page that was in the baseline but has failed at every check so far.
	Unread bool `json:"unread,omitempty"`
	// Released marks a page of a baseline job that no longer had its row.
	Released bool `json:"released,omitempty"`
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

// Snapshot is all that one check leaves for the next, apart from its kept pages.
type Snapshot struct {
	// Pages and Past are nil until a check has reached the site.
	Pages map[string]Observation `json:"pages"`
	Past  *crawl.Past            `json:"past,omitempty"`
	// Closers are those of the last check's crawl.Head, for the next to start with.
	Closers []frontier.Key `json:"closers,omitempty"`

	// The first release stored these in place of Past and kept pages. The next check that reaches the site replaces them.
	Visits OldVisits `json:"visits,omitempty"`
	// Guarded says that Pages were found while links that may act were skipped.
	Guarded bool `json:"guarded,omitempty"`
}

func (s Snapshot) past() *crawl.Past {
	if s.Past != nil {
		return s.Past
	}
	past := &crawl.Past{}
	for _, url := range slices.Sorted(maps.Keys(s.Pages)) {
		page := crawl.PastPage{URL: url, Had: !s.Pages[url].Unread}
		if s.Guarded {
			page.Found = crawl.FoundGuarded
		}
		past.Pages = append(past.Pages, page)
	}
	return past
}

// Baseline is a job that stands for a monitor's first check. Its zero value is no job.
type Baseline struct {
	Snapshot
	job string
	at  time.Time
}

// BaselineOf starts the baseline of a job that stopped at that time. Add gives it the job's rows.
func BaselineOf(past *crawl.Past, at time.Time) Baseline {
	b := Baseline{Snapshot{Pages: map[string]Observation{}, Past: past}, past.Job, at}
	for _, page := range past.Pages {
		if page.Had {
			b.Pages[page.URL] = Observation{Released: true, Edition: page.Edition}
		}
	}
	return b
}

// Add takes in one of the job's rows.
func (b Baseline) Add(row crawl.Row) {
	url, _ := crawl.NormalizeURL("url", row.URL) // a batch's row has the URL as it was written
	switch known, had := b.Pages[url]; {
	case had && row.Error == nil:
		page := observe(row)
		page.Edition = known.Edition
		b.Pages[url] = page
	case !had && row.Error != nil && !gone(row):
		b.Pages[url] = Observation{Unread: true}
	}
}
