package firecrawl

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sort"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// indexLife is how long an index is kept after its last use. It can be made again from the rows.
const indexLife = 10 * time.Minute

// gap is a row that is no document.
type gap struct {
	row int
	pageError
}

type pageError struct {
	ID    string       `json:"id"`
	URL   string       `json:"url"`
	Error string       `json:"error"`
	Code  errcode.Code `json:"code"`
}

// index finds a job's gaps, which turn a count of documents into an offset of rows. It reads each row at most once, and
// none after the last that failed.
type index struct {
	mu sync.Mutex
	// read is how many rows are accounted for, and failed how many of those have an error.
	read, failed int
	gaps         []gap

	usedAt time.Time // guarded by indexes.mu
}

type indexes struct {
	mu    sync.Mutex
	byJob map[string]*index
}

func (all *indexes) of(job string) *index {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byJob == nil {
		all.byJob = map[string]*index{}
	}
	if all.byJob[job] == nil {
		all.byJob[job] = &index{}
	}
	all.byJob[job].usedAt = time.Now()
	return all.byJob[job]
}

func (all *indexes) forgetIdle(now time.Time) {
	all.mu.Lock()
	defer all.mu.Unlock()
	maps.DeleteFunc(all.byJob, func(_ string, x *index) bool { return now.Sub(x.usedAt) > indexLife })
}

// gapsOf returns the gaps among the rows that the status counts, in order. The caller must not change them.
func (x *index) gapsOf(ctx context.Context, jobs *queue.Jobs, status queue.Status) ([]gap, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for x.failed < status.Failed && x.read < status.RowCount {
		page, err := jobs.Rows(ctx, queue.Owner(), status.Job, x.read, status.RowCount-x.read, pageBytes)
		if err != nil {
			return nil, err
		}
		for _, row := range page.Rows {
			if err := x.add(status.Job, row); err != nil {
				return nil, err
			}
		}
	}
	x.read = max(x.read, status.RowCount)
	return x.gaps[:sort.Search(len(x.gaps), func(i int) bool { return x.gaps[i].row >= status.RowCount })], nil
}

func (x *index) add(job string, encoded json.RawMessage) error {
	if gjson.GetBytes(encoded, "error").Exists() {
		var row crawl.Row
		if err := json.Unmarshal(encoded, &row); err != nil {
			return err
		}
		if x.failed++; !isDocument(row) {
			x.gaps = append(x.gaps, gap{x.read, pageError{fmt.Sprintf("%s-%d", uuidOf(job), x.read), row.URL, row.Error.Message, row.Error.Code}})
		}
	}
	x.read++
	return nil
}

// rowOfDocument is the offset of the row that holds the document with so many before it.
func rowOfDocument(gaps []gap, before int) int {
	return before + sort.Search(len(gaps), func(i int) bool { return gaps[i].row-i > before })
}
