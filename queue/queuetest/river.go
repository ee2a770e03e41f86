package queuetest

import (
	"encoding/json"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/queue/dispatch"
)

// River looks at and changes a database's tickets, and works none.
type River struct {
	t      testing.TB
	client *river.Client[pgx.Tx]
}

// RiverOf returns the River of a migrated database.
func RiverOf(t testing.TB, pool *pgxpool.Pool) River {
	t.Helper()
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{MaxAttempts: 1})
	require.NoError(t, err)
	return River{t, client}
}

// Jobs returns the first hundred of River's jobs, in any state.
func (r River) Jobs() []*rivertype.JobRow {
	r.t.Helper()
	found, err := r.client.JobList(r.t.Context(), river.NewJobListParams())
	require.NoError(r.t, err)
	return found.Jobs
}

// Delete removes a job that is not running.
func (r River) Delete(job *rivertype.JobRow) {
	r.t.Helper()
	_, err := r.client.JobDelete(r.t.Context(), job.ID)
	require.NoError(r.t, err)
}

// RunScheduled makes the tickets of that epoch, which wait for a later time, ready now.
// It inserts them again, since that wakes the workers and JobRetry does not.
func (r River) RunScheduled(epoch int64) {
	r.t.Helper()
	for _, job := range r.Jobs() {
		var ticket dispatch.Ticket
		require.NoError(r.t, json.Unmarshal(job.EncodedArgs, &ticket))
		if job.State == rivertype.JobStateScheduled && ticket.Epoch == epoch {
			r.Delete(job)
			_, err := r.client.Insert(r.t.Context(), ticket, &river.InsertOpts{Queue: job.Queue})
			require.NoError(r.t, err)
		}
	}
}
