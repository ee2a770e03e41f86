package crawl

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/pace"
)

const (
	checkpointEvery = 200 * time.Millisecond
	// appendTimeout bounds one Append. It does not end with the job's context,
	// since an interrupted job still saves what it has.
	appendTimeout = 30 * time.Second
	// A job with no room for its next row polls every releasePoll, for up to releaseWait, for rows to be released.
	releasePoll, releaseWait = 25 * time.Millisecond, 500 * time.Millisecond
	// maxRefused bounds Head.Refused.
	maxRefused = 20
	// maxListedURLBytes bounds each URL that a head names, since every checkpoint rewrites the head.
	maxListedURLBytes = 500
)

// checkpoints is the part of a loop that writes the log. One Append at a time
// runs beside the loop, so that a slow disk does not hold up the requests.
type checkpoints struct {
	rows         [][]byte       // committed, and not yet handed to Append
	records      []*kept.Record // the same for kept pages
	journal      []byte         // the same for the frontier's records
	newPreamble  bool           // the loop's has changed since the last checkpoint
	unsavedBytes int            // of rows and of those being appended
	saved        int            // the position that the log has
	room         int64          // bytes of rows that may still be committed
	appending    chan appended
	logErr       error
}

type appended struct {
	position, bytes int
	room            int64
	err             error
}

// checkpointDue reports that waiting for the next tick would stall the window.
func (l *loop) checkpointDue() bool {
	return l.logged()-l.saved > l.window/4 || l.unsavedBytes > windowBytes/8 || l.busy == 0
}

func (l *loop) startCheckpoint(ctx context.Context) {
	if l.appending != nil || l.logged() == l.saved && !l.job.packerIsBacklogged() {
		return
	}
	done := make(chan appended, 1)
	l.appending = done
	checkpoint, bytes := l.takeCheckpoint(), l.unsavedBytes
	go func() {
		result := appended{position: checkpoint.Head.Position, bytes: bytes}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), appendTimeout)
		defer cancel()
		if result.err = l.log.Append(ctx, checkpoint); result.err == nil {
			result.room, result.err = l.log.Room(ctx)
		}
		done <- result
	}()
}

func (l *loop) finishCheckpoint(result appended) error {
	l.appending, l.logErr = nil, result.err
	l.saved = result.position
	l.unsavedBytes -= result.bytes
	l.room = result.room - int64(l.unsavedBytes)
	return l.logErr
}

// checkpointNow saves everything that is committed. After a failed Append it
// writes nothing, as the log would have a gap.
func (l *loop) checkpointNow(ctx context.Context) error {
	if l.appending != nil {
		_ = l.finishCheckpoint(<-l.appending)
	}
	if l.logErr != nil {
		return l.logErr
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), appendTimeout)
	defer cancel()
	l.logErr = l.log.Append(ctx, l.takeCheckpoint())
	l.saved, l.unsavedBytes = l.logged(), 0
	return l.logErr
}

func (l *loop) takeCheckpoint() Checkpoint {
	l.logCookies()
	l.collectJournal()
	if l.newPreamble {
		l.journal, l.newPreamble = frontier.AppendPreamble(l.journal, marshal(l.preamble)), false
	}
	h, at := &l.head, progressOf(l.frontier)
	if len(l.backlog) > 0 {
		at = l.backlog[0].before
	}
	h.Position, h.Visited, h.Pending, h.Skipped, h.SkippedURLs = at.position, at.visited, at.pending, at.skipped, at.skippedURLs
	h.Refused = append(h.Refused, l.job.env.Route.TakeRefused()...)
	slices.Sort(h.Refused)
	h.Refused = slices.Compact(h.Refused)
	h.Refused = h.Refused[:min(len(h.Refused), maxRefused)]
	checkpoint := Checkpoint{Head: h.clone(), URLs: l.journal, Rows: l.rows, Pages: l.job.takePages(l.records)}
	l.journal, l.rows, l.records = nil, nil, nil
	return checkpoint
}

func abridged(url string) string {
	if len(url) > maxListedURLBytes {
		return cutBytes(url, maxListedURLBytes) + "…"
	}
	return url
}

// awaitRoom reports whether a row fits, waiting up to releaseWait for rows to be released.
func (l *loop) awaitRoom(ctx context.Context, size int) (fits bool, err error) {
	if int64(size) <= l.room {
		return true, nil
	}
	if err := l.checkpointNow(ctx); err != nil {
		return false, err
	}
	for deadline := time.Now().Add(releaseWait); ; {
		if l.room, err = l.log.Room(ctx); err != nil || int64(size) <= l.room || time.Now().After(deadline) {
			return int64(size) <= l.room, err
		}
		if err := pace.Sleep(ctx, releasePoll); err != nil {
			return false, err
		}
	}
}

// clone returns a copy that shares nothing that the loop changes. Its Filled and Warned are never nil.
func (h Head) clone() Head {
	filled, warned := map[string]int{}, map[string]int{}
	maps.Copy(filled, h.Filled)
	maps.Copy(warned, h.Warned)
	h.Filled, h.Warned, h.Refused, h.KeepFailures = filled, warned, slices.Clone(h.Refused), slices.Clone(h.KeepFailures)
	h.Review = h.Review.Clone()
	return h
}
