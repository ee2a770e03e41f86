package monitor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// changesBetween compares two envelopes' data, with the first stored in between.
func changesBetween(t *testing.T, old, fresh string) []Change {
	row := func(data string) []crawl.Row {
		return []crawl.Row{{URL: "u", Status: 200, Format: "json", Text: `{"data":` + data + `}`}}
	}
	pages, _, _ := Compare(nil, row(old), nil, time.Time{})
	stored, err := json.Marshal(pages)
	require.NoError(t, err)
	pages = nil
	require.NoError(t, json.Unmarshal(stored, &pages))
	_, changes, _ := Compare(pages, row(fresh), nil, time.Time{})
	return changes
}

func TestFieldChanges(t *testing.T) {
	for _, c := range []struct{ name, old, fresh, want string }{
		{"a value", `{"a":1,"b":2}`, `{"a":1,"b":3}`, `{"b":{"old":2,"new":3}}`},
		{"lost and found", `{"a":1}`, `{"b":true}`, `{"a":{"old":1,"new":null},"b":{"old":null,"new":true}}`},
		{"nested", `{"offer":{"price":1}}`, `{"offer":{"price":2}}`, `{"offer.price":{"old":1,"new":2}}`},
		{"a list of records", `[{"a":1},{"a":2}]`, `[{"a":1},{"a":5}]`, `{"1.a":{"old":2,"new":5}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			changes := changesBetween(t, c.old, c.fresh)
			require.Len(t, changes, 1)
			got, _ := json.Marshal(changes[0].Fields)
			assert.JSONEq(t, c.want, string(got))
		})
	}
}

func TestStoringAValueIsNoChange(t *testing.T) {
	for _, data := range []string{`{"a":"R&D <b> é","tags":["x", "y"]}`, `[{"a":"<"},{"a":">"}]`, `{}`} {
		assert.Empty(t, changesBetween(t, data, data), data)
	}
}

func TestAnInsertedRecordIsOneLineOfDiff(t *testing.T) {
	changes := changesBetween(t, `[{"a":1},{"a":2}]`, `[{"a":0},{"a":1},{"a":2}]`)
	require.Len(t, changes, 1)
	assert.Empty(t, changes[0].Fields)
	assert.Contains(t, changes[0].Diff, "+{\"a\":0}\n {\"a\":1}\n")
}

func TestALongValueIsDiffedAndMarkedAsCut(t *testing.T) {
	body := strings.Repeat(`line\n`, 5000)
	changes := changesBetween(t, `{"body":"`+body+`end"}`, `{"body":"`+body+`finish"}`)
	require.Len(t, changes, 1)
	assert.True(t, changes[0].Truncated)
	assert.Contains(t, changes[0].Diff, "-end\n+finish\n")
}

func TestAPageThatFailedAtFirstIsNotNewLater(t *testing.T) {
	good, failed := crawl.Row{URL: "a", Text: "A"}, crawl.Row{URL: "b", Status: 503, Error: &errcode.Error{}}
	pages, _, _ := Compare(nil, []crawl.Row{failed}, nil, time.Time{})
	require.Nil(t, pages, "a check that read nothing is no baseline")
	pages, _, _ = Compare(nil, []crawl.Row{good, failed}, nil, time.Time{})
	_, changes, _ := Compare(pages, []crawl.Row{good, {URL: "b", Text: "B"}}, nil, time.Time{})
	assert.Empty(t, changes)
}

func TestABaselineFromAnotherEditionIsRenewedPageByPage(t *testing.T) {
	check := func(before Snapshot, rows ...string) (outcome Outcome, changes []string) {
		outcome, err := Check(t.Context(), crawl.Spec{Kind: crawl.KindCrawl, Limit: 9}, before, func(context.Context, crawl.Spec, load.ReplyStore) (Collection, error) {
			found := Collection{Stop: crawl.StopExhausted}
			for _, row := range rows {
				found.Rows = append(found.Rows, []byte(row))
			}
			return found, nil
		})
		require.NoError(t, err)
		for _, change := range outcome.Changes {
			changes = append(changes, change.Change+" "+change.URL)
		}
		return outcome, changes
	}
	var stored Snapshot
	require.NoError(t, json.Unmarshal([]byte(`{"pages": {"/a": {"text": "old"}, "/down": {"text": "old", "edition": "0123"}, "/gone": {"text": "old"}}}`), &stored))

	outcome, changes := check(stored, `{"url": "/a", "text": "new"}`, `{"url": "/down", "status": 503, "error": {}}`, `{"url": "/gone", "status": 404}`, `{"url": "/b", "text": "new"}`)
	assert.Equal(t, []string{"new /b", "removed /gone"}, changes)
	assert.Contains(t, outcome.Note, "so it was renewed. Not reported as changed are the pages that differed from it: 1.")

	outcome, changes = check(outcome.Snapshot, `{"url": "/a", "text": "newer"}`, `{"url": "/down", "text": "new"}`, `{"url": "/b", "text": "new"}`)
	assert.Equal(t, []string{"changed /a"}, changes)

	outcome, changes = check(outcome.Snapshot, `{"url": "/a", "text": "newer"}`, `{"url": "/down", "text": "newer"}`, `{"url": "/b", "text": "new"}`)
	assert.Equal(t, []string{"changed /down"}, changes)
	assert.Empty(t, outcome.Note)
}

func TestAListingThatKeepsMovingDoesNotGrowTheSnapshot(t *testing.T) {
	const limit = 60
	var outcome Outcome
	for check := range 5 {
		var err error
		spec := crawl.Spec{Kind: crawl.KindCrawl, Limit: limit}
		outcome, err = Check(t.Context(), spec, outcome.Snapshot, func(_ context.Context, spec crawl.Spec, _ load.ReplyStore) (Collection, error) {
			found := Collection{Stop: crawl.StopLimit}
			for i := range spec.Limit + len(spec.URLs) {
				found.Rows = append(found.Rows, fmt.Appendf(nil, `{"index": %d, "url": "%d/%[1]d", "status": 200}`, i, check))
			}
			return found, nil
		})
		require.NoError(t, err)
		assert.False(t, slices.ContainsFunc(outcome.Changes, func(c Change) bool { return c.Change != New }))
	}
	assert.Len(t, outcome.Snapshot.Pages, 2*limit+spareUnseen)
	assert.Contains(t, outcome.Note, "no longer watched")
}

func TestPagesWatchedBeforeALoginAreNeitherAskedForNorRemoved(t *testing.T) {
	before := Snapshot{Pages: map[string]Observation{"/": {}, "/files/1/delete": {}}}
	for _, stop := range []crawl.Stop{crawl.StopExhausted, crawl.StopLimit} {
		outcome, err := Check(t.Context(), crawl.Spec{Kind: crawl.KindCrawl, Limit: 5}, before, func(_ context.Context, spec crawl.Spec, _ load.ReplyStore) (Collection, error) {
			require.Equal(t, crawl.KindCrawl, spec.Kind)
			found := Collection{Stop: stop, Head: crawl.Head{Login: true, Skipped: map[string]int{"unsafe": 1}}}
			found.Rows = append(found.Rows, []byte(`{"url": "/", "status": 200}`))
			return found, nil
		})
		require.NoError(t, err)
		assert.Empty(t, outcome.Changes)
		assert.Len(t, outcome.Snapshot.Pages, 1)
		assert.Contains(t, outcome.Note, "skipped 1 links that may act")
	}
}

func TestAFailedFirstCheckWithALoginKeepsTheBaseline(t *testing.T) {
	before := Snapshot{Pages: map[string]Observation{"/": {}, "/lamp": {Text: "41.50"}}}
	outcome, err := Check(t.Context(), crawl.Spec{Kind: crawl.KindCrawl, Limit: 5}, before, func(_ context.Context, spec crawl.Spec, _ load.ReplyStore) (Collection, error) {
		require.Equal(t, crawl.KindCrawl, spec.Kind)
		found := Collection{Stop: crawl.StopExhausted, Head: crawl.Head{Login: true}}
		found.Rows = append(found.Rows, []byte(`{"url": "/", "status": 502, "error": {}}`))
		return found, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []any{before.Pages, false}, []any{outcome.Snapshot.Pages, outcome.Snapshot.Guarded})
}

func TestTheHistoryIsBoundedFencedAndSealed(t *testing.T) {
	ctx, pool := t.Context(), queuetest.Pool(t)
	queuetest.Exec(t, pool, `INSERT INTO spaces (name) VALUES ('work')`)
	store := NewStore(pool, queuetest.Key(t, 1))
	first, err := store.Create(ctx, ledger.NewID('m'), "work", Terms{EverySeconds: 600})
	require.NoError(t, err)
	m := first
	for check := range 2 {
		var outcome Outcome
		for i := range KeepChanges/2 + 5 {
			outcome.Changes = append(outcome.Changes, Change{URL: fmt.Sprint(check, "/", i)})
		}
		m, err = store.Commit(ctx, m, outcome)
		require.NoError(t, err)
	}
	assert.Equal(t, first.DueAt.Add(20*time.Minute), *m.DueAt, "checks keep to the beat")
	_, err = store.Commit(ctx, first, Outcome{Changes: []Change{{}}})
	require.ErrorIs(t, err, ErrNotFound)
	assert.Equal(t, KeepChanges, queuetest.Value[int](t, pool, `SELECT count(*) FROM monitor_changes`))

	changes, err := store.Changes(ctx, m, m.FirstChange(), 20, 1)
	require.NoError(t, err)
	assert.Equal(t, []Change{{URL: "0/10"}}, changes)
	queuetest.Exec(t, pool, `UPDATE monitor_changes SET sealed = (SELECT sealed FROM monitor_changes WHERE number = 12) WHERE number = 11`)
	_, err = store.Changes(ctx, m, 10, 20, 1<<20)
	queuetest.RequireCode(t, errcode.CheckpointInvalid, err)
}
