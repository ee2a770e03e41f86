package space

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestNormalize(t *testing.T) {
	for typed, want := range map[string]string{"  My\tShop \r\n": "my shop", "CAFE\u0301": "café", "a\u00a0 b": "a b", "../x": "../x"} {
		got, err := Normalize(typed)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, typed := range []string{"", " \n", "a\x00b", "\xff", strings.Repeat("x", maxNameChars+1)} {
		_, err := Normalize(typed)
		queuetest.RequireCode(t, errcode.InvalidArguments, err)
	}
	rapid.Check(t, func(t *rapid.T) {
		if once, err := Normalize(rapid.String().Draw(t, "name")); err == nil {
			twice, _ := Normalize(once)
			require.Equal(t, once, twice)
		}
	})
}

func TestASpaceKeepsItsOwnIdentity(t *testing.T) {
	ctx, pool := t.Context(), queuetest.Pool(t)
	store := NewStore(pool, queuetest.Key(t, 1))
	for _, name := range []string{"Work", "work ", "home"} {
		_, err := store.Ensure(ctx, name)
		require.NoError(t, err)
	}
	want := identity.Identity{
		Login:   identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: "1"}}},
		Proxy:   "http://proxy.example:3128",
		Headers: []identity.Header{{Name: "X-Team", Value: "blue", Hosts: []string{"*.example.com"}}},
	}
	require.NoError(t, store.SaveLogin(ctx, "work", want.Login))
	require.NoError(t, store.Configure(ctx, "work", Config{Proxy: want.Proxy, Headers: want.Headers}))
	got, err := store.Get(ctx, "work")
	require.NoError(t, err)
	assert.Equal(t, want, got)
	spaces, err := store.List(ctx)
	require.NoError(t, err)
	require.Len(t, spaces, 2)
	assert.Equal(t, []bool{false, true}, []bool{spaces[0].Login, spaces[1].Login})

	queuetest.Exec(t, pool, `UPDATE spaces SET login = (SELECT login FROM spaces WHERE name = 'work')`)
	_, err = store.Get(ctx, "home")
	queuetest.RequireCode(t, errcode.CheckpointInvalid, err)
	require.NoError(t, store.Delete(ctx, "home"))
	queuetest.RequireCode(t, errcode.NotFound, store.SaveLogin(ctx, "home", want.Login))
}

func TestABadConfigIsRefused(t *testing.T) {
	header := func(name, value string, hosts ...string) Config {
		return Config{Headers: []identity.Header{{Name: name, Value: value, Hosts: hosts}}}
	}
	for _, config := range []Config{
		{Proxy: "proxy.example:3128"}, {Extensions: []string{"relative"}}, {Extensions: []string{"/a,/b"}}, {Extensions: []string{t.TempDir()}},
		header("X", "v"), header("X", "v\r\nY: w", "a.example"), header("host", "v", "a.example"),
		header("X", "v", "https://a.example"), header("X", "v", "a.example:80"), header("X", "v", "*"),
	} {
		queuetest.RequireCode(t, errcode.InvalidArguments, config.check())
	}
}
