package monitor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// changesBetween compares two envelopes' data, with the first stored in between.
func changesBetween(t *testing.T, old, fresh string) []Change {
	row := func(data string) crawl.Row {
		return crawl.Row{URL: "u", Status: 200, Format: "json", Text: `{"data":` + data + `}`, Change: crawl.Changed}
	}
	stored, err := json.Marshal(map[string]Observation{"u": observe(row(old))})
	require.NoError(t, err)
	c := comparison{after: map[string]Observation{}}
	require.NoError(t, json.Unmarshal(stored, &c.changed))
	c.add(row(fresh), nil)
	return c.changes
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

func newMonitor(t *testing.T) (*Store, Monitor) {
	pool, key := queuetest.Pool(t), queuetest.Key(t, 1)
	queuetest.Exec(t, pool, `INSERT INTO spaces (name) VALUES ('work')`)
	store := NewStore(pool, key, archive.NewPostgres(pool, key, archive.Room{}))
	m, err := store.Create(t.Context(), ledger.NewID('m'), "work", Terms{EverySeconds: 600}, Baseline{})
	require.NoError(t, err)
	return store, m
}

func TestAHistoryOfLargeRowsIsBoundedInBytes(t *testing.T) {
	store, m := newMonitor(t)
	noise := make([]byte, keepChangeBytes/8)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	row, err := json.Marshal(noise)
	require.NoError(t, err)
	for range 2 {
		m, err = store.Commit(t.Context(), m, Outcome{Changes: slices.Repeat([]Change{{Row: row}}, 5)})
		require.NoError(t, err)
	}
	assert.LessOrEqual(t, queuetest.Value[int](t, store.pool, `SELECT sum(octet_length(sealed)) FROM monitor_changes`), keepChangeBytes)
	m, err = store.Get(t.Context(), m.ID)
	require.NoError(t, err)
	assert.Positive(t, m.FirstChange())
	assert.Equal(t, m.FirstChange(), queuetest.Value[int](t, store.pool, `SELECT min(number) FROM monitor_changes`))
}

func TestTheHistoryIsBoundedFencedAndSealed(t *testing.T) {
	store, first := newMonitor(t)
	ctx, pool, m := t.Context(), store.pool, first
	var err error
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
