package crawl

import (
	"context"
	"fmt"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// commitReady commits outcomes in list order until it reaches one that is not finished. Every decision that involves
// more than one page is made here.
func (l *loop) commitReady(ctx context.Context) (Stop, error) {
	for {
		out := l.waiting[l.frontier.Position()]
		if out == nil {
			return "", nil
		}
		state := l.verdict(out)
		if out.halt != nil && state != frontier.Duplicate {
			return "", out.halt
		}
		if state == frontier.Visited && out.row.json != nil {
			row := out.row.numbered(l.head.Rows)
			if fits, err := l.awaitRoom(ctx, len(row)); err != nil {
				return "", err
			} else if !fits {
				l.head.Note = fmt.Sprintf("The next row needs %d bytes and %d are free.", len(row), max(0, l.room))
				return StopRetention, nil
			}
			l.addRow(row, out.row)
		}
		l.commit(out, state)
	}
}

func (l *loop) verdict(out *outcome) frontier.State {
	switch {
	case out.Absence != frontier.Present && out.row.json == nil:
		return frontier.Unknown
	case out.Absence != frontier.Present:
		return frontier.Visited
	case l.frontier.Seen(out.Key), out.moved() && l.frontier.Seen(out.finalKey) && !out.isMissing(): // many pages may lead to one 404
		return frontier.Duplicate
	case out.skip != frontier.Unknown:
		return out.skip
	}
	return frontier.Visited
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
}

func (l *loop) commit(out *outcome, state frontier.State) {
	l.drop(out)
	l.halted = l.halted && out.halt == nil
	if state != frontier.Duplicate {
		l.account(out, state)
	}
	l.frontier.Commit(state)
	defer l.frontier.Refill()
	if state == frontier.Duplicate || out.Absence != frontier.Present {
		return
	}
	if state == frontier.UnkeptFailed && len(l.head.KeepFailures) < frontier.MaxListed {
		l.head.KeepFailures = append(l.head.KeepFailures, Failure{URL: abridged(out.URL), Status: out.status, Error: errcode.Describe(out.failure)})
	}
	if out.moved() {
		l.frontier.Mark(out.finalKey, frontier.Visited)
	}
	for _, link := range out.next {
		l.frontier.Offer(link, out.Depth, out.URL)
	}
	for _, link := range out.links {
		l.frontier.Offer(link, out.Depth+1, out.URL)
	}
	l.cutShort = l.cutShort || out.cutShort
	if l.job.isStart(out.task) {
		l.head.Note, l.preamble.Note, l.preamble.Home = out.note, out.note, l.job.home.String()
		l.head.Login, l.head.StartWorked, l.job.pastStart = l.job.login, l.job.startWorked, true
		l.logPreamble()
	}
}

// account records what a later job needs of a visit, and how it compares with an earlier one.
func (l *loop) account(out *outcome, state frontier.State) {
	if l.job.refreshes() {
		l.accountForChange(out)
	}
	if !state.Charged() || out.Absence != frontier.Present {
		return
	}
	result := frontier.Result{Status: out.status, Hash: out.row.hash}
	if out.moved() {
		result.Final = out.finalKey
	}
	l.frontier.Note(result)
	if out.record != nil {
		l.records = append(l.records, out.record)
	}
	if out.refetched {
		l.head.Refetched++
	}
}
