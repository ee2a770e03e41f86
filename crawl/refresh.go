package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
)

// The values of Row.Change.
const (
	New     = "new"
	Changed = "changed"
	Same    = "same"
	Removed = "removed"
)

// Changes counts a refresh's pages by their change, whether or not they are rows.
type Changes struct {
	New     int `json:"new"`
	Changed int `json:"changed"`
	Same    int `json:"same"`
	Removed int `json:"removed"`
}

// comparison is what a refresh makes of one page.
type comparison struct {
	// change is empty for a page that failed, and unsure is as in Head.
	change string
	unsure bool
	// redrawn marks a changed page that no longer resembles any template of the earlier job.
	redrawn bool
	// missing has an Absence for a page that had a row and that the site now says is gone. Its row comes after the others.
	missing frontier.Entry
}

func (c comparison) isMissing() bool { return c.missing.Absence != frontier.Present }

// Earlier is what a changed page was before.
type Earlier struct {
	// URL is the earlier job's, which may be another spelling, or have redirected to the page.
	URL string
	// Row is what the kept page gives today, or nil if it was not kept.
	Row *Row
}

func absenceOf(status int) frontier.Absence {
	switch status {
	case http.StatusNotFound:
		return frontier.NotFound
	case http.StatusGone:
		return frontier.Gone
	}
	return frontier.Present
}

// An earlierVisit is a page as the earlier job kept it, which may be nil, and how this job reads the page.
type earlierVisit struct {
	before  *kept.Page
	request load.Request
	now     looks
	by      light
}

// pastOf never returns nil.
func (j *job) pastOf(out *outcome) *PastPage {
	if !j.refreshes() {
		return &PastPage{}
	}
	return cmp.Or(j.past[j.pageKey(out.URL)], j.past[out.finalKey], &PastPage{})
}

// compare decides the change of a page that has a row or has failed, and takes away a row that is not to be given here.
func (j *job) compare(ctx context.Context, out *outcome, v earlierVisit) {
	past := j.pastOf(out)
	gone, onlyChanges := absenceOf(out.status), j.spec.Past.OnlyChanges
	switch {
	case gone != frontier.Present && past.Had:
		out.missing, out.skip, out.row.json = out.Entry, frontier.Unknown, nil
		if out.missing.Absence = gone; j.explores() { // the row names the page as its last row did
			out.missing.URL, out.missing.Key = past.URL, j.pageKey(past.URL)
		}
		return
	case gone != frontier.Present && absenceOf(past.Status) != frontier.Present && onlyChanges:
		out.row.json = nil // a link that was broken before too
		return
	case out.row.failed, out.skip == frontier.UnkeptFailed:
		return
	case !past.Had:
		out.change = New
	case out.row.hash == past.Hash:
		out.change = Same
	default:
		out.change, out.unsure = j.compareWithKept(ctx, out, past, v)
		out.redrawn = out.change == Changed && j.templates.inherited > 0 && v.now.layout != nil && past.Reading == 0 && (v.by.template == 0 || v.by.template > j.templates.inherited)
	}
	if out.row = out.row.withChange(out.change); out.change == Same && onlyChanges {
		out.row.json = nil
	}
}

// compareWithKept reads the earlier page again, since its row may have come from another edition of the reader.
func (j *job) compareWithKept(ctx context.Context, out *outcome, past *PastPage, v earlierVisit) (change string, unsure bool) {
	var was encodedRow
	if p, err := j.loader.Replay(ctx, v.before, v.request); p != nil {
		defer p.Release()
		if then := j.looksOf(p); v.now.layout != nil && !then.resembles(v.now) {
			if v.by, _ = lightAmong(j.templates.all()[:j.templates.inherited], then); v.by.reader == nil {
				v.by.reader = j.reader
			}
		}
		was = j.rowOf(out.task, p, err, v.by)
	}
	if was.hash == out.row.hash {
		return Same, false
	}
	if j.env.OnChange != nil {
		var row *Row
		if was.hash != "" {
			_ = json.Unmarshal(was.json, &row) // it was just encoded
		}
		j.env.OnChange(j.shownURL(out.Entry), Earlier{past.URL, row})
	}
	return Changed, was.hash == "" && past.Edition != schema.Edition()
}

func (l *loop) accountForChange(out *outcome) {
	counts := &l.head.Changes
	switch out.change {
	case New:
		counts.New++
	case Changed:
		counts.Changed++
	case Same:
		counts.Same++
	case Removed:
		counts.Removed++
	}
	if out.unsure {
		l.head.Unsure++
	}
	if out.damaged {
		l.head.Damaged++
	}
	if out.redrawn {
		l.head.Redrawn++
	}
	if !l.preamble.HidLinks && out.mayHideLinks() {
		l.preamble.HidLinks = true
		l.logPreamble()
	}
}

// mayHideLinks is false for a page that is gone, since it has no links, unless the crawl starts there.
func (o *outcome) mayHideLinks() bool {
	if o.skip != frontier.Unknown && !o.skip.Charged() {
		return false
	}
	failed := o.failure != nil || o.trouble != nil || o.row.failed
	return failed && (absenceOf(o.status) == frontier.Present || o.position == 0)
}

// closeList ends a refresh's list with the earlier pages that it has not come to. If it saw the whole site, nothing
// links to them any more. Otherwise each is asked for, and is removed only if the site says so.
func (l *loop) closeList() {
	defer l.frontier.Close()
	j := l.job
	if !j.explores() {
		return
	}
	absence := frontier.Unlinked
	if l.preamble.HidLinks || l.preamble.Note != "" || l.finalStop() == StopLimit {
		absence = frontier.Unreached
	}
	var absent []frontier.Entry
	for _, page := range j.spec.Past.Pages {
		key := j.pageKey(page.URL)
		seen := l.frontier.Sighting(key)
		if page.Final != 0 {
			seen = max(seen, l.frontier.Sighting(page.Final))
		}
		if seen == frontier.OutOfReach || seen == frontier.Refused {
			absence = frontier.Unreached // its links were not seen
		}
		if page.Had && seen < frontier.Refused && !page.mayAct(j.login, j.spec) {
			absent = append(absent, frontier.Entry{URL: page.URL, Key: key, Depth: page.Depth})
		}
	}
	for _, entry := range absent {
		entry.Absence = absence
		l.frontier.AddAbsent(entry)
	}
}

// visitAbsent gives the row of a removed page, or no row if the page may still be there.
func (j *job) visitAbsent(ctx context.Context, t task) *outcome {
	row := Row{URL: j.shownURL(t.Entry), Depth: t.Depth, Format: j.format, Change: Removed}
	switch t.Absence {
	case frontier.NotFound:
		row.Status = http.StatusNotFound
	case frontier.Gone:
		row.Status = http.StatusGone
	case frontier.Unreached:
		asked, _ := scope.Split(t.URL)
		allow := func(ctx context.Context, u scope.URL) error { return j.allow(ctx, u, false, u != asked) }
		page, _ := j.loader.Download(ctx, load.Request{URL: asked, Allow: allow, Wants: load.NoBody}) // the status alone decides
		if row.Status = page.Status; absenceOf(page.Status) == frontier.Present {
			return &outcome{task: t}
		}
	}
	return &outcome{task: t, row: encodedRow{json: marshal(row)}, comparison: comparison{change: Removed}}
}
