package crawl

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/review"
	"github.com/swarmtab/swarmtab/schema/site"
)

// maxBacklog bounds the pages that are committed and not yet logged.
const maxBacklog = 512

// backlogging is the part of a loop between the frontier and the log. A page's links join the frontier as soon as it
// commits, but its row may have to wait for the pages after it, which show what its template is. The log takes a page
// whole, with its row, so a resume knows nothing of this wait.
type backlogging struct {
	backlog []*committed

	// unsettled says that settle may have something to do.
	unsettled bool
	// lookingAhead says that the backlog cannot move until more pages commit, and studying that a template is being learnt.
	lookingAhead, studying bool
	// helping counts the work that is under way beside the loop, and helped brings what is then left to do.
	helping int
	helped  chan func()
}

// committed is a page of the backlog.
type committed struct {
	*outcome
	state frontier.State
	// before is the frontier as it was before the page, and journal what the frontier has recorded from then on.
	before  progress
	journal []byte

	// light is set once an unread page's template is decided. compared counts the templates that it does not resemble.
	light    light
	compared int
	reading  bool
	// learnt are the templates that the page was the first of.
	learnt []*site.Template
}

// progress is what a head says of the frontier.
type progress struct {
	position, visited, pending int
	skipped                    map[string]int
	skippedURLs                map[string][]string
}

func progressOf(f *frontier.Frontier) progress {
	p := progress{f.Position(), f.Visited(), f.Pending(), f.Skipped(), f.SkippedURLs()}
	for _, urls := range p.skippedURLs {
		for i, url := range urls {
			urls[i] = abridged(url)
		}
	}
	return p
}

// logged is the position up to which pages are ready for a checkpoint.
func (l *loop) logged() int { return l.frontier.Position() - len(l.backlog) }

// collectJournal moves the frontier's new records to the last page that committed.
func (l *loop) collectJournal() {
	journal := &l.journal
	if len(l.backlog) > 0 {
		journal = &l.backlog[len(l.backlog)-1].journal
	}
	if segment := l.frontier.TakeSegment(); *journal == nil {
		*journal = segment
	} else {
		*journal = append(*journal, segment...)
	}
}

// logReady hands the pages at the front of the backlog to the next checkpoint, as far as they are read and have room.
func (l *loop) logReady(ctx context.Context) (Stop, error) {
	for len(l.backlog) > 0 && l.backlog[0].unread == nil {
		c := l.backlog[0]
		if c.state == frontier.Visited && c.row.json != nil {
			row := c.row.numbered(l.head.Rows)
			if fits, err := l.awaitRoom(ctx, len(row)); err != nil {
				return "", err
			} else if !fits {
				l.head.Note = fmt.Sprintf("The next row needs %d bytes and %d are free.", len(row), max(0, l.room))
				return StopRetention, nil
			}
			l.addRow(row, c.row)
		}
		if c.state != frontier.Duplicate {
			l.account(c)
		}
		l.journal = append(l.journal, c.journal...)
		l.weigh(c.outcome, -1)
		l.backlog[0], l.backlog = nil, l.backlog[1:]
	}
	return "", nil
}

func (l *loop) addRow(row []byte, about encodedRow) {
	l.rows = append(l.rows, row)
	l.unsavedBytes += len(row)
	l.room -= int64(len(row))
	l.head.Rows++
	if about.failed {
		l.head.Failed++
	}
	if about.complete {
		l.head.Complete++
	}
	for _, field := range about.filled {
		l.head.Filled[field]++
	}
	for _, warning := range about.warnings {
		l.head.Warned[warning.Code]++
	}
}

// account records what a status, a resume or a later job needs of a visit.
func (l *loop) account(c *committed) {
	if l.job.refreshes() {
		l.accountForChange(c.outcome)
	}
	if c.Absence != frontier.Present {
		return
	}
	if c.state == frontier.UnkeptFailed && len(l.head.KeepFailures) < frontier.MaxListed {
		l.head.KeepFailures = append(l.head.KeepFailures, Failure{URL: abridged(c.URL), Status: c.status, Error: errcode.Describe(c.failure)})
	}
	if c.start {
		l.head.Note, l.preamble.Note, l.preamble.Home = c.note, c.note, l.job.home.String()
		l.head.Login, l.head.StartWorked = l.job.login, l.job.startWorked
		l.logPreamble()
	}
	for _, template := range c.learnt {
		l.journal = frontier.AppendLesson(l.journal, marshal(template))
	}
	if c.row.review != nil {
		if l.head.Review == nil {
			l.head.Review = &review.Tally{Before: l.job.baseline()}
		}
		l.head.Review.Add(c.row.review)
	}
	if !c.state.Charged() {
		return
	}
	result := frontier.Result{Status: c.status, Hash: c.row.hash, Reading: c.readAs}
	if c.moved() {
		result.Final = c.finalKey
	}
	l.journal = frontier.AppendResult(l.journal, result)
	if c.record != nil {
		l.records = append(l.records, c.record)
	}
	if c.refetched {
		l.head.Refetched++
	}
}
