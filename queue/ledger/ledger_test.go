package ledger

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var roomy = Bounds{Job: 1 << 40, Agent: 1 << 40}

func newSaved(t testing.TB) *Postgres {
	pool := queuetest.Pool(t)
	queuetest.Exec(t, pool, `INSERT INTO spaces (name) VALUES ('ada'), ('bob')`)
	key := queuetest.Key(t, 1)
	return NewPostgres(pool, key, archive.NewPostgres(pool, key, archive.Room{Bytes: func() int64 { return roomy.Job }}), unannounced)
}

func newPrivate(quota *Quota) *Memory {
	return NewMemory(quota, archive.NewMemory(archive.DefaultMemoryBounds), unannounced, func(Change) {})
}

func inBoth(t *testing.T, test func(*testing.T, Ledger)) {
	t.Run("memory", func(t *testing.T) { test(t, newPrivate(nil)) })
	t.Run("postgres", func(t *testing.T) { test(t, newSaved(t)) })
}

func create(t testing.TB, l Ledger, owner string) Job {
	job := Job{ID: NewID('j'), Owner: owner, CreatedAt: time.Now(), Control: Control{Kind: "crawl", State: Running, Epoch: 1}}
	require.NoError(t, l.Create(t.Context(), job, crawl.Spec{Limit: 7}))
	return job
}

func rowsOf(rows ...string) (checkpoint crawl.Checkpoint) {
	for _, row := range rows {
		checkpoint.Rows = append(checkpoint.Rows, []byte(row))
	}
	return checkpoint
}

func read(t testing.TB, l Ledger, id string, offset, limit int) (rows []string, err error) {
	_, err = l.Rows(t.Context(), id, offset, limit, func(row []byte) bool {
		rows = append(rows, string(row))
		return true
	})
	return rows, err
}

func TestALedgerBehavesAsAListOfRows(t *testing.T) {
	inBoth(t, func(t *testing.T, l Ledger) {
		ctx := t.Context()
		rapid.Check(t, func(r *rapid.T) {
			job := create(t, l, "ada")
			defer func() { require.NoError(r, l.Delete(ctx, job.ID)) }()
			var rows []string
			var urls [][]byte
			first := 0
			for range rapid.IntRange(1, 5).Draw(r, "steps") {
				added := len(rows)
				for _, length := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 100, segmentBytes / 2}), 0, 6).Draw(r, "lengths") {
					rows = append(rows, fmt.Sprint(len(rows), strings.Repeat("x", length)))
				}
				checkpoint := rowsOf(rows[added:]...)
				if checkpoint.URLs = rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(r, "urls"); len(checkpoint.URLs) > 0 {
					urls = append(urls, checkpoint.URLs)
				}
				var err error
				job, err = l.Append(ctx, job, checkpoint, roomy)
				require.NoError(r, err)

				release := rapid.IntRange(0, len(rows)).Draw(r, "release")
				first = max(first, release)
				_, err = l.Release(ctx, job.ID, release)
				require.NoError(r, err)

				offset, limit := rapid.IntRange(0, len(rows)+1).Draw(r, "offset"), rapid.IntRange(1, 9).Draw(r, "limit")
				got, err := read(t, l, job.ID, offset, limit)
				if offset < first {
					require.Equal(r, &ReleasedError{Offset: offset, First: first}, err)
				} else {
					require.NoError(r, err)
					require.Equal(r, append([]string(nil), rows[min(offset, len(rows)):min(offset+limit, len(rows))]...), got)
				}
			}
			used, err := l.Usage(ctx, job.ID)
			require.NoError(r, err)
			retained := int64(len(strings.Join(rows[first:], "")))
			require.Equal(r, Bounds{retained, retained}, used)
			restored, err := l.Restore(ctx, job.ID)
			require.NoError(r, err)
			require.Equal(r, urls, restored)
			require.NoError(r, l.Verify(ctx, job.ID))
		})
	})
}

func TestOnlyTheCurrentEpochAppendsAndOnlyOnce(t *testing.T) {
	inBoth(t, func(t *testing.T, l Ledger) {
		ctx, job := t.Context(), create(t, l, "ada")
		for range 2 { // as after a reply that was lost
			after, err := l.Append(ctx, job, rowsOf("a"), roomy)
			require.NoError(t, err)
			require.Equal(t, 1, after.Rows)
		}
		job, err := l.Get(ctx, job.ID)
		require.NoError(t, err)
		_, err = l.Update(ctx, job.ID, func(j *Job) error { j.Epoch++; return nil })
		require.NoError(t, err)
		_, err = l.Append(ctx, job, rowsOf("b"), roomy)
		require.ErrorIs(t, err, ErrFenced)
		rows, err := read(t, l, job.ID, 0, math.MaxInt)
		require.NoError(t, err)
		assert.Equal(t, []string{"a"}, rows)
	})
}

// fill appends rows of 10 bytes to every job at once, until none has room.
func fill(t *testing.T, bounds Bounds, jobs map[*Job]Ledger) (bytes int64) {
	var racers sync.WaitGroup
	for job, l := range jobs {
		racers.Go(func() {
			var err error
			for err == nil {
				*job, err = l.Append(t.Context(), *job, rowsOf("0123456789"), bounds)
			}
			assert.ErrorIs(t, err, ErrFull)
		})
	}
	racers.Wait()
	for job := range jobs {
		assert.LessOrEqual(t, job.Bytes(), bounds.Job)
		bytes += job.Bytes()
	}
	return bytes
}

func TestBoundsAreExactUnderRacingJobs(t *testing.T) {
	inBoth(t, func(t *testing.T, l Ledger) {
		jobs := map[*Job]Ledger{}
		for range 8 {
			jobs[new(create(t, l, "ada"))] = l
		}
		assert.EqualValues(t, 1000, fill(t, Bounds{Job: 300, Agent: 1009}, jobs))
		assert.EqualValues(t, 300, fill(t, Bounds{Job: 300, Agent: 1000}, map[*Job]Ledger{new(create(t, l, "bob")): l}))
	})
}

func TestAHolderSharesOneBoundWithItsSpace(t *testing.T) {
	saved := newSaved(t)
	private := newPrivate(NewQuota(saved.pool))
	require.NoError(t, private.Hold(t.Context(), "agent", "ada"))
	inSpace, own := new(create(t, saved, "ada")), new(create(t, private, "agent"))
	bounds := Bounds{Job: 1000, Agent: 1000}
	assert.EqualValues(t, 1000, fill(t, bounds, map[*Job]Ledger{inSpace: saved, own: private}))
	require.NoError(t, private.Hold(t.Context(), "agent", ""))
	assert.EqualValues(t, 2000, fill(t, bounds, map[*Job]Ledger{inSpace: saved, own: private}))
}

func TestAnyDamageIsRefused(t *testing.T) {
	const flip = `set_byte(%[1]s, 14, get_byte(%[1]s, 14) # 1)`
	l := newSaved(t)
	other := filled(t, l)
	for name, sql := range map[string]string{
		"altered head":        `UPDATE jobs SET head = ` + fmt.Sprintf(flip, "head") + ` WHERE id = $1`,
		"altered control":     `UPDATE jobs SET control = ` + fmt.Sprintf(flip, "control") + ` WHERE id = $1`,
		"altered spec":        `UPDATE jobs SET spec = ` + fmt.Sprintf(flip, "spec") + ` WHERE id = $1`,
		"empty head":          `UPDATE jobs SET head = '' WHERE id = $1`,
		"another job's head":  `UPDATE jobs SET head = (SELECT head FROM jobs WHERE id = '` + other.ID + `') WHERE id = $1`,
		"moved to a space":    `UPDATE jobs SET space = 'bob' WHERE id = $1`,
		"altered byte count":  `UPDATE jobs SET bytes = 0 WHERE id = $1`,
		"altered rows":        `UPDATE segments SET sealed = ` + fmt.Sprintf(flip, "sealed") + ` WHERE job = $1 AND stream = 'rows' AND number = 2`,
		"truncated rows":      `UPDATE segments SET sealed = substr(sealed, 1, length(sealed) - 1) WHERE job = $1 AND stream = 'rows' AND number = 4`,
		"missing first rows":  `DELETE FROM segments WHERE job = $1 AND stream = 'rows' AND number = 0`,
		"missing middle rows": `DELETE FROM segments WHERE job = $1 AND stream = 'rows' AND number = 2`,
		"missing last rows":   `DELETE FROM segments WHERE job = $1 AND stream = 'rows' AND number = 4`,
		"swapped rows":        `UPDATE segments a SET sealed = b.sealed FROM segments b WHERE a.job = $1 AND b.job = $1 AND a.stream = 'rows' AND b.stream = 'rows' AND a.number + b.number = 2`,
		"another job's rows":  `UPDATE segments a SET sealed = b.sealed FROM segments b WHERE a.job = $1 AND b.job = '` + other.ID + `' AND a.stream = 'rows' AND (a.stream, a.number) = (b.stream, b.number)`,
		"surplus segment":     `INSERT INTO segments VALUES ($1, 'rows', 6, 'x')`,
		"altered URLs":        `UPDATE segments SET sealed = ` + fmt.Sprintf(flip, "sealed") + ` WHERE job = $1 AND stream = 'urls' AND number = 1`,
		"missing last URLs":   `DELETE FROM segments WHERE job = $1 AND stream = 'urls' AND number = 2`,
	} {
		t.Run(name, func(t *testing.T) {
			job := filled(t, l)
			queuetest.Exec(t, l.pool, sql, job.ID)
			queuetest.RequireCode(t, errcode.CheckpointInvalid, l.Verify(t.Context(), job.ID))
			if strings.HasSuffix(name, "rows") || strings.HasSuffix(name, "head") {
				_, err := read(t, l, job.ID, 0, 10)
				queuetest.RequireCode(t, errcode.CheckpointInvalid, err)
			}
			jobs, err := l.List(t.Context(), Filter{})
			require.NoError(t, err)
			assert.Len(t, jobs, 2)
			require.NoError(t, l.Delete(t.Context(), job.ID))
		})
	}
}

// filled has three checkpoints, of a URL segment and two rows each.
func filled(t *testing.T, l Ledger) Job {
	job := create(t, l, "ada")
	for range 3 {
		checkpoint := rowsOf("one", "two")
		checkpoint.URLs = []byte("urls")
		var err error
		job, err = l.Append(t.Context(), job, checkpoint, roomy)
		require.NoError(t, err)
	}
	return job
}

// BenchmarkPage reads 100 rows at either end of 50,000.
func BenchmarkPage(b *testing.B) {
	l := newSaved(b)
	job := create(b, l, "ada")
	for job.Rows < 50_000 {
		var checkpoint crawl.Checkpoint
		for i := range 250 {
			checkpoint.Rows = append(checkpoint.Rows, fmt.Appendf(nil, "%0600d", job.Rows+i))
		}
		var err error
		job, err = l.Append(b.Context(), job, checkpoint, roomy)
		require.NoError(b, err)
	}
	for name, offset := range map[string]int{"first": 0, "last": job.Rows - 100} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := read(b, l, job.ID, offset, 100)
				require.NoError(b, err)
			}
		})
	}
}

func TestTheLogsOfAnAgentsEndedJobsAreBounded(t *testing.T) {
	l := newPrivate(nil)
	var jobs []Job
	for range 3 {
		job, err := l.Append(t.Context(), create(t, l, "ada"), crawl.Checkpoint{URLs: make([]byte, endedLogBytes/3)}, roomy)
		require.NoError(t, err)
		_, err = l.Update(t.Context(), job.ID, func(job *Job) error {
			job.State = Done
			return nil
		})
		require.NoError(t, err)
		jobs = append(jobs, job)
	}
	_, err := l.Spec(t.Context(), jobs[0].ID)
	require.ErrorIs(t, err, ErrForgotten)
	spec, err := l.Spec(t.Context(), jobs[1].ID)
	require.NoError(t, err)
	assert.Equal(t, 7, spec.Limit)
}

func unannounced(_, _ Job, _ [][]byte) []webhook.Event { return nil }
