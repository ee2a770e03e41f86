// Package chaos holds the built binary to the promises in docs/reliability.md,
// by breaking things under it and comparing its rows with an undisturbed run's.
//
// A seed fixes which faults are chosen, and the pauses between them. Where they
// land also depends on the machine's timing.
package chaos

import (
	"flag"
	"hash/fnv"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

var (
	long = flag.Bool("long", false, "run at full length, and hold the promised times")
	seed = flag.Uint64("seed", 1, "seed of the faults")
)

func TestMain(m *testing.M) { rig.Main(m) }

type args = rig.Args

// byLength chooses between the short run's value and the long one's.
func byLength[T any](inShort, inLong T) T {
	if *long {
		return inLong
	}
	return inShort
}

// dice are a test's own random numbers. Each goroutine needs another stream.
type dice struct{ *rand.Rand }

func newDice(t *testing.T, stream int) dice {
	name := fnv.New64a()
	name.Write([]byte(t.Name()))
	return dice{rand.New(rand.NewPCG(*seed, name.Sum64()+uint64(stream)))}
}

// dawdle lets the next fault land at a random moment.
func (d dice) dawdle(atMost time.Duration) { time.Sleep(time.Duration(d.Int64N(int64(atMost)))) }

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * rig.Patience); !happened(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited in vain until %s", what)
	}
}

// connect starts a session that the cap on REST starts does not count.
func connect(server *rig.Server) *rig.Agent { return server.MCPAgent(rig.OldRevision) }

func stateOf(status rig.Reply) string {
	if reason := status.Data("reason").Str; reason != "" {
		return status.Data("state").Str + " " + reason
	}
	return status.Data("state").Str
}

// requireCleanStop reads only what the stop itself logs: a busy machine may cause a warning before it.
func requireCleanStop(t *testing.T, process *rig.Process) {
	t.Helper()
	before := len(process.Log())
	require.Zero(t, process.Stop())
	require.NotRegexp(t, `"level":"(WARN|ERROR)"`, process.Log()[before:])
}

// database looks behind a server, for what no route shows.
type database struct {
	t    *testing.T
	pool *pgxpool.Pool
}

func openDatabase(t *testing.T, url string) database {
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return database{t, pool}
}

func (d database) exec(sql string) {
	d.t.Helper()
	_, err := d.pool.Exec(d.t.Context(), sql)
	require.NoError(d.t, err)
}

func (d database) count(from string) (count int) {
	d.t.Helper()
	require.NoError(d.t, d.pool.QueryRow(d.t.Context(), `SELECT count(*) FROM `+from).Scan(&count))
	return count
}
