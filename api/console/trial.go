package console

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/point"
)

const (
	// A trial reads up to trialPages other pages, and begins none after trialTime.
	trialPages = 30
	trialTime  = 2 * time.Second
	// changesShown bounds the changes that are listed of one page.
	changesShown = 6
)

// A trial says what a reextract would give, for the corrected pages and a sample of the others.
type trial struct {
	// The marking and the values are those of the row in the address.
	marking
	Values json.RawMessage `json:"values,omitempty"`
	Learnt json.RawMessage `json:"learnt,omitempty"`
	Pages  []triedPage     `json:"pages"`
}

type triedPage struct {
	Index int    `json:"index"`
	URL   string `json:"url"`
	// Unmet has the page's corrections that would not come true.
	Unmet []string `json:"unmet,omitempty"`
	// Found has the corrected fields that the page would have a value for.
	Found []string `json:"found"`
	// Changes are the first of ChangeCount. Lost counts the values that the page would no longer have.
	Changes     []point.Change `json:"changes"`
	ChangeCount int            `json:"change_count"`
	Lost        int            `json:"lost"`
}

func (o *Console) tryLesson(c *gin.Context, body lessonBody) (any, error) {
	ctx, job := c.Request.Context(), c.Param("job")
	shown, err := o.askedRow(c)
	if err != nil {
		return nil, err
	}
	pages, err := o.teachable(c)
	if err != nil {
		return nil, err
	}
	examples, lesson, err := o.examplesOf(ctx, job, pages, body)
	if err != nil {
		return nil, err
	}
	result := trial{Pages: []triedPage{}}
	if result.Learnt, err = pages.Teach(ctx, examples); err != nil {
		return nil, err
	}
	status, err := o.Queue.Jobs.Status(ctx, queue.Owner(), job)
	if err != nil {
		return nil, err
	}
	own, deadline := append([]int{shown.Index}, slices.Sorted(maps.Keys(body.Corrections))...), time.Now().Add(trialTime)
	tried := map[int]bool{}
	for i, index := range append(own, spread(status.FirstOffset, status.RowCount, trialPages)...) {
		if tried[index] || i >= len(own) && time.Now().After(deadline) {
			continue
		}
		tried[index] = true
		err := o.tryPage(ctx, job, pages, index, func(row keptRow, doc *dom.Document, reader *schema.Reader, now *schema.Envelope) (err error) {
			page := compare(row, reader, now)
			page.Unmet, page.Found = lesson.Unmet(body.Corrections[index], now.Data), lesson.Found(now.Data)
			if result.Pages = append(result.Pages, page); index == shown.Index {
				result.Values = now.Data
				_, result.marking, err = markPage(doc, reader, now)
			}
			return err
		})
		if err != nil && (i < len(own) || ctx.Err() != nil) { // another page that cannot be read is left out of the count
			return nil, err
		}
	}
	return result, nil
}

// tryPage reads a row's page again, unless the row has no values.
func (o *Console) tryPage(ctx context.Context, job string, pages *crawl.Rereader, index int, use func(keptRow, *dom.Document, *schema.Reader, *schema.Envelope) error) error {
	row, err := o.rowAt(ctx, job, index)
	if err != nil || row.envelope == nil {
		return err
	}
	return pages.Open(ctx, row.URL, func(doc *dom.Document, reader *schema.Reader) error {
		now, err := reader.Read(doc, 0)
		if err != nil {
			return err
		}
		return use(row, doc, reader, now.Envelope)
	})
}

func compare(row keptRow, reader *schema.Reader, now *schema.Envelope) triedPage {
	changes := point.Changes(reader.Shape(), row.envelope.Data, now.Data)
	page := triedPage{Index: row.Index, URL: row.URL, ChangeCount: len(changes), Changes: append([]point.Change{}, changes[:min(len(changes), changesShown)]...)}
	for _, change := range changes {
		if change.New == nil {
			page.Lost++
		}
	}
	return page
}

// spread chooses up to count numbers of a range, evenly and in an order whose every beginning is spread out too.
func spread(from, to, count int) (chosen []int) {
	const goldenRatio = 0.6180339887
	for step := 0; len(chosen) < min(count, to-from); step++ {
		turns := float64(step) * goldenRatio
		if i := from + int((turns-float64(int(turns)))*float64(to-from)); !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}
