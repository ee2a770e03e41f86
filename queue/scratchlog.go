package queue

import (
	"context"
	"encoding/json"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/archive"
)

// scratchLog is the crawl.Log of work that is never resumed.
type scratchLog struct {
	head     crawl.Head
	rows     []json.RawMessage
	segments [][]byte
	room     int64
	// keep is given the pages of work that keeps them, and gap is why it takes no more.
	keep func(context.Context, kept.Batch) error
	gap  archive.Gap
}

func (l *scratchLog) Restore(context.Context) (crawl.Head, [][]byte, error) {
	return l.head, nil, nil
}

func (l *scratchLog) Append(ctx context.Context, checkpoint crawl.Checkpoint) error {
	l.head, l.segments = checkpoint.Head, append(l.segments, checkpoint.URLs)
	for _, row := range checkpoint.Rows {
		l.rows = append(l.rows, row)
		l.room -= int64(len(row))
	}
	if checkpoint.Pages.Empty() {
		return nil
	}
	return l.keep(ctx, checkpoint.Pages)
}

func (l *scratchLog) Room(context.Context) (int64, error) { return l.room, nil }
