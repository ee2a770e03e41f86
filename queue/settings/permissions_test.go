package settings

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/queuetest"
)

const siteA, siteB = "http://127.0.0.1:81", "http://127.0.0.1:82"

func TestAGrantEndsAtALaterDenyOrRevokeOnly(t *testing.T) {
	pool := queuetest.Pool(t)
	store := open(t, pool)
	own := egress.Grants{Origins: []string{siteA, siteB}, AsOf: store.Permissions().Revision}
	for _, step := range []struct {
		patch string
		left  []string
	}{
		{`{"gates": {"allow_local": "allow", "har": "deny"}}`, own.Origins},
		{`{"gates": {"allow_local": "ask"}, "local_origins": ["http://localhost:81/"]}`, own.Origins},
		{`{"local_origins": []}`, []string{siteB}},
		{`{"gates": {"allow_local": "deny"}}`, nil},
		{`{"gates": {"allow_local": "ask"}}`, nil},
	} {
		patch(t, store, step.patch)
		assert.Equal(t, step.left, open(t, pool).Permissions().Remaining(own).Origins, step.patch)
	}

	patch(t, store, `{"gates": {"allow_local": "deny"}}`)
	own.AsOf = store.Permissions().Revision
	patch(t, store, `{"gates": {"allow_local": "deny"}, "replay": true}`)
	assert.True(t, store.Permissions().Reach(own).Allows(siteA), "the owner typed it after denying the gate")
}

func TestWhatAnEarlierReleaseStoredOpensNothingThatWasTakenAway(t *testing.T) {
	pool := queuetest.Pool(t)
	stored := func(settings string) *Store {
		open(t, pool)
		queuetest.Exec(t, pool, `UPDATE settings SET sealed = $1, revision = 7`, queuetest.Key(t, 1).Seal(label, []byte(settings)))
		return open(t, pool)
	}
	job := egress.Grants{AllLocal: true, Origins: []string{siteA, "http://localhost:82"}}
	store := stored(`{}`)
	assert.True(t, store.Permissions().Reach(job).AllLocal, "it may have been serve --allow-local")
	patch(t, store, `{"gates": {"allow_local": "ask"}}`)
	reach := store.Permissions().Reach(job)
	assert.True(t, reach.Allows(siteA), "it may have been an approval")
	assert.False(t, reach.Allows(siteB), "copies of the gate and of local_origins")

	denied := stored(`{"gates": {"allow_local": "deny", "saved_login": "deny"}}`).Permissions()
	assert.False(t, denied.Reach(job).Allows(siteA))
	assert.False(t, denied.MayUseLogin(job, "work"))

	job.AllLocal = false
	store = stored(`{"local_origins": ["http://localhost:82/docs", "http://localhost:81"]}`)
	assert.False(t, store.Permissions().Reach(job).Allows(siteB), "a path does not open its origin")
	patch(t, store, `{"local_origins": ["http://localhost:82/docs"]}`)
	assert.False(t, store.Permissions().Reach(job).Allows(siteA))
}

func TestWorkBegunUnderTheFlagEndsWithARestartOnlyIfTheGateIsDenied(t *testing.T) {
	for mode, lasts := range map[string]bool{"ask": true, "deny": false} {
		store := open(t, queuetest.Pool(t))
		patch(t, store, `{"gates": {"allow_local": "`+mode+`"}}`)
		require.NoError(t, store.BeginRun(t.Context(), true))
		job := store.Permissions().Initial()
		require.NoError(t, store.BeginRun(t.Context(), false))
		assert.Equal(t, lasts, store.Permissions().Reach(job).Allows(siteA), mode)
		assert.False(t, store.Permissions().Initial().AllLocal)
	}
}

func TestTheRecordOfRevokesIsBoundedAndForgetsNone(t *testing.T) {
	now := Permissions{withdrawn: withdrawals{}}
	for n := range maxGrants + 5 {
		now.withdrawn.revoke("har", strconv.Itoa(n), int64(n+1))
	}
	assert.Len(t, now.withdrawn["har"].Targets, maxGrants)
	for n := range maxGrants + 5 {
		require.False(t, now.Stands("har", strconv.Itoa(n), int64(n)))
	}
}
