package settings

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/queuetest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(t *testing.T, pool *pgxpool.Pool) *Store {
	store, err := Open(t.Context(), pool, queuetest.Key(t, 1))
	require.NoError(t, err)
	t.Cleanup(store.Close)
	return store
}

func patch(t *testing.T, store *Store, text string) Settings {
	next, err := store.Patch(t.Context(), []byte(text))
	require.NoError(t, err)
	return next
}

func TestAPatchMergesAndNullRestores(t *testing.T) {
	store := open(t, queuetest.Pool(t))
	patch(t, store, `{"max_agents": 50, "page_seconds": 5.0, "gates": {"har": "deny"}, "search": {"provider": "Brave", "key": " secret\n"}}`)
	got := patch(t, store, `{"max_agents": null, "gates": {"script": "allow"}, "search": {"base_url": "http://localhost:1"}, "standing_grants": {"har": ["x"]}}`)
	want := Defaults()
	want.PageSeconds, want.Gates["har"], want.Gates["script"], want.StandingGrants["har"] = 5, Deny, Allow, []string{"x"}
	want.Search = Search{Provider: "brave", Key: "secret", BaseURL: "http://localhost:1"}
	assert.Equal(t, want, got)

	public, err := json.Marshal(got.Public())
	require.NoError(t, err)
	assert.NotContains(t, string(public), "secret")
	assert.Equal(t, want, patch(t, store, string(public)), "what was read can be sent back, and keeps the key")
}

func TestABadPatchNamesTheSettingAndChangesNothing(t *testing.T) {
	store := open(t, queuetest.Pool(t))
	for text, name := range map[string]string{
		`[]`: "settings", `null`: "settings", `{"max_agent": 3}`: "max_agent",
		`{"headed": true, "max_agents": 51}`: "max_agents", `{"grace_seconds": 0}`: "grace_seconds",
		`{"page_seconds": 1.5}`: "page_seconds", `{"page_seconds": "5"}`: "page_seconds", `{"max_body_mib": 1e30}`: "max_body_mib",
		`{"gates": {"cookies": "allow", "nope": "ask"}}`: "gates.nope", `{"gates": {"har": "yes"}}`: "gates.har",
		`{"local_origins": "http://localhost"}`: "local_origins", `{"local_origins": ["localhost:3000"]}`: "local_origins",
		`{"local_origins": ["http://localhost/docs"]}`: "local_origins", `{"local_origins": ["http://localhost/?a=1"]}`: "local_origins",
		`{"search": {"provider": "bing"}}`: "search.provider", `{"search": {"token": "x"}}`: "search.token",
		`{"search": {"base_url": "ftp://x"}}`: "search.base_url", `{"user_agent": "a\r\nX: y"}`: "user_agent", `{"replay": 1}`: "replay",
	} {
		_, err := store.Patch(t.Context(), []byte(text))
		var invalid *InvalidError
		require.ErrorAs(t, err, &invalid, text)
		assert.Equal(t, name, invalid.Setting)
	}
	assert.Equal(t, Defaults(), patch(t, store, `{}`))
}

func TestAChangeReachesOtherProcesses(t *testing.T) {
	pool := queuetest.Pool(t)
	here, there := open(t, pool), open(t, pool)
	changed := there.Changed()
	patch(t, here, `{"max_agents": 20}`)
	<-changed
	assert.Equal(t, 20, there.Get().MaxAgents)

	queuetest.Exec(t, pool, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'`)
	require.NoError(t, here.Update(t.Context(), func(s *Settings) { s.MaxAgents++ }))
	assert.Eventually(t, func() bool { return there.Get().MaxAgents == 21 }, time.Minute, 10*time.Millisecond, "even while it was not listening")
}

func TestTheAllowLocalFlagLastsUntilAPatchOrTheNextRun(t *testing.T) {
	pool := queuetest.Pool(t)
	store := open(t, pool)
	require.NoError(t, store.BeginRun(t.Context(), true))
	assert.Equal(t, Allow, patch(t, store, `{"gates": {"har": "deny"}}`).Gate(GateAllowLocal))
	assert.Equal(t, Allow, open(t, pool).Get().Gate(GateAllowLocal), "a worker follows it")
	assert.Equal(t, Ask, patch(t, store, `{"gates": {"allow_local": "ask"}}`).Gate(GateAllowLocal))

	require.NoError(t, store.BeginRun(t.Context(), true))
	next := open(t, pool)
	require.NoError(t, next.BeginRun(t.Context(), false))
	assert.Equal(t, Ask, next.Get().Gate(GateAllowLocal))
}

func TestASearchKeyStaysWithItsProvider(t *testing.T) {
	store := open(t, queuetest.Pool(t))
	for _, step := range [][2]string{
		{`{"key": "first"}`, "first"}, {`{"provider": "brave"}`, "first"}, {`{"provider": "BRAVE"}`, "first"},
		{`{"provider": "tavily"}`, ""}, {`{"provider": "brave", "key": "second"}`, "second"},
		{`{"provider": null}`, ""}, {`{"provider": "tavily"}`, ""},
	} {
		assert.Equal(t, step[1], patch(t, store, `{"search": `+step[0]+`}`).Search.Key, step[0])
	}
}

func TestASearxngAddressStaysWithSearxng(t *testing.T) {
	store := open(t, queuetest.Pool(t))
	const address = "http://localhost:8080/find"
	for _, step := range []struct {
		patch string
		want  Search
	}{
		{`{"provider": "brave", "key": "k"}`, Search{Provider: "brave", Configured: true}},
		{`{"provider": "SearXNG"}`, Search{Provider: "searxng"}},
		{`{"base_url": "` + address + `"}`, Search{Provider: "searxng", BaseURL: address, Configured: true}},
		{`{"provider": "tavily", "key": "k"}`, Search{Provider: "tavily", Configured: true}},
	} {
		assert.Equal(t, step.want, patch(t, store, `{"search": `+step.patch+`}`).Public().Search, step.patch)
	}
}

func TestAWrongKeyIsRefused(t *testing.T) {
	pool := queuetest.Pool(t)
	open(t, pool)
	_, err := Open(t.Context(), pool, queuetest.Key(t, 2))
	require.ErrorIs(t, err, ErrWrongKey)
}

func TestAlteredSettingsAreRefused(t *testing.T) {
	pool := queuetest.Pool(t)
	patch(t, open(t, pool), `{"headed": true}`)
	queuetest.Exec(t, pool, `UPDATE settings SET sealed = sealed || 'x'`)
	_, err := Open(t.Context(), pool, queuetest.Key(t, 1))
	require.ErrorIs(t, err, ErrAltered)
}
