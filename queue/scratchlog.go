package queue

import (
	"context"
	"encoding/json"

	"github.com/swarmtab/swarmtab/crawl"
)

// scratchLog is the crawl.Log of work that is never resumed.
type scratchLog struct {
	head crawl.Head
	rows []json.RawMessage
	room int64
}

func (l *scratchLog) Restore(context.Context) (crawl.Head, [][]byte, error) {
	return l.head, nil, nil
}

func (l *scratchLog) Append(_ context.Context, checkpoint crawl.Checkpoint) error {
	l.head = checkpoint.Head
	for _, row := range checkpoint.Rows {
		l.rows = append(l.rows, row)
		l.room -= int64(len(row))
	}
	return nil
}

func (l *scratchLog) Room(context.Context) (int64, error) { return l.room, nil }
