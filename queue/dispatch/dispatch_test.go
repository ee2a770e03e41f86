package dispatch

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	living = "aaaaaaaaaaaaaaaa"
	dead   = "dddddddddddddddd"
)

// bench is one living process's dispatcher, not yet started.
type bench struct {
	*Dispatcher
	t      *testing.T
	saved  *Lane
	worked chan Ticket
}

func newBench(t *testing.T) *bench {
	pool, err := pgxpool.New(t.Context(), pgtest.URL(t))
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	b := &bench{t: t, worked: make(chan Ticket, 8)}
	b.saved = &Lane{Name: "saved", Slots: 1, Work: func(_ context.Context, ticket Ticket) { b.worked <- ticket }}
	b.Dispatcher, err = New(t.Context(), pool, living, slog.New(slog.DiscardHandler), b.saved, &Lane{Name: "calls", Local: true})
	require.NoError(t, err)
	t.Cleanup(b.Close)
	b.exec(`INSERT INTO processes VALUES ('` + living + `', true, '{}', now() + '1h')`)
	return b
}

func (b *bench) start() {
	require.NoError(b.t, b.Start(b.t.Context()))
	b.t.Cleanup(func() { require.NoError(b.t, b.Stop(context.Background())) })
}

func (b *bench) exec(sql string, args ...any) {
	_, err := b.pool.Exec(b.t.Context(), sql, args...)
	require.NoError(b.t, err)
}

func value[T any](b *bench, sql string) (value T) {
	require.NoError(b.t, b.pool.QueryRow(b.t.Context(), sql).Scan(&value))
	return value
}

func (b *bench) nextWorked() Ticket {
	select {
	case ticket := <-b.worked:
		return ticket
	case <-time.After(time.Minute):
		require.FailNow(b.t, "no ticket was worked")
		return Ticket{}
	}
}

// addLeftovers inserts a job of that kind in each state that recovery or upkeep acts on.
func (b *bench) addLeftovers(kind string) {
	b.exec(`
		INSERT INTO river_job (kind, args, max_attempts, queue, state, attempted_by, attempted_at, scheduled_at, finalized_at)
		SELECT $1, '{"id": "late"}', 1, queue, state::river_job_state, attempted_by, now() - interval '2h', now() - interval '2h', finalized_at
		FROM (VALUES
			('saved', 'running', ARRAY[$2::text], NULL), ('calls-' || $2, 'available', NULL, NULL),
			('saved', 'completed', NULL, now() - interval '1h'), ('saved', 'scheduled', NULL, NULL)
		) AS leftovers (queue, state, attempted_by, finalized_at)`, kind, dead)
}

func TestAnotherApplicationsJobsQueuesAndLeaderAreLeftAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.addLeftovers("send_mail")
	b.addLeftovers(Ticket{}.Kind())
	b.exec(`INSERT INTO river_job (kind, args, max_attempts, queue, scheduled_at) VALUES ('send_mail', '{}', 1, 'saved', now() - interval '3h')`)
	b.exec(`INSERT INTO river_leader (leader_id, elected_at, expires_at) VALUES ('mailer', now(), now() + '1h')`)
	b.exec(`INSERT INTO river_queue (name, updated_at) SELECT unnest(ARRAY['calls-urgent', 'mail', 'calls-` + dead + `']), now() - interval '2 days'`)
	const theirs = `SELECT (SELECT json_agg(j ORDER BY id) FROM river_job j WHERE kind = 'send_mail')::text || (SELECT json_agg(l) FROM river_leader l)::text`
	before := value[string](b, theirs)

	require.NoError(t, b.ForgetDead(t.Context()))
	require.NoError(t, b.advance(t.Context()))
	require.Equal(t, "available", value[string](b, `SELECT string_agg(state::text, ' ') FROM river_job WHERE kind = 'swarmtab'`))
	require.Equal(t, "calls-urgent mail", value[string](b, `SELECT string_agg(name, ' ' ORDER BY name) FROM river_queue`))
	b.start()
	require.Equal(t, "late", b.nextWorked().ID)
	require.Equal(t, before, value[string](b, theirs))
}

func TestAScheduledTicketIsWorkedAtItsTimeWithNoLeader(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	at := time.Now().Add(time.Second)
	require.NoError(t, b.Schedule(t.Context(), b.saved, Ticket{ID: "tomorrow"}, at.Add(24*time.Hour)))
	require.NoError(t, b.Schedule(t.Context(), b.saved, Ticket{ID: "soon"}, at))
	b.start()
	require.Equal(t, "soon", b.nextWorked().ID)
	require.False(t, time.Now().Before(at))
	require.Zero(t, value[int](b, `SELECT count(*) FROM river_leader`))
	require.Equal(t, "scheduled", value[string](b, `SELECT state::text FROM river_job WHERE args->>'id' = 'tomorrow'`))
}

func TestIndexesThatDeletedTicketsFilledAreRebuilt(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.exec(`INSERT INTO river_job (kind, args, max_attempts) SELECT 'swarmtab', jsonb_build_object('id', md5(n::text)), 1 FROM generate_series(1, 10000) n`)
	b.exec(`DELETE FROM river_job`)
	b.exec(`VACUUM river_job`)
	const size = `SELECT pg_indexes_size('river_job')`
	filled := value[int64](b, size)
	require.NoError(t, b.rebuildIndexes(t.Context(), wastedIndexBytes))
	require.Equal(t, filled, value[int64](b, size))
	require.NoError(t, b.rebuildIndexes(t.Context(), filled/4))
	require.Less(t, value[int64](b, size), filled/4)
}
