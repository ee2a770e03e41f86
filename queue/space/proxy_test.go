package space

import (
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/stale"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestAProxysURLIsReadAsItWasMeant(t *testing.T) {
	stored := Config{Proxy: "http://ada:kept@old.example:1"}
	for typed, want := range map[string]string{
		"12#cd": "12#cd", "12/cd": "12/cd", "?cd": "?cd", "ab#cd": "ab#cd", "100%": "100%", "a@b#c": "a@b#c", "a@b": "a@b", "a b": "a b",
		"a%23b": "a#b", "a/%23": "a/%23", hiddenPassword: "kept",
	} {
		config, err := Config{Proxy: "http://ada:" + typed + "@proxy.example:3128"}.withSecretsOf(stored)
		require.NoError(t, err)
		assert.Equal(t, Proxy{Kind: "http", Host: "proxy.example", Port: 3128, User: "ada", Password: want}, proxyOf(config.Proxy))
		assert.Equal(t, "http://ada:xxxxx@proxy.example:3128", config.Public().Proxy)
	}
	_, err := stored.Public().withSecretsOf(Config{})
	queuetest.RequireCode(t, errcode.InvalidArguments, err)
}

func TestAProxysPasswordMayHoldAnyCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Proxy{Kind: "socks5", Host: rapid.SampledFrom([]string{"proxy.example", "::1", "bücher.example"}).Draw(t, "host"), Port: rapid.IntRange(0, maxPort).Draw(t, "port"),
			User: rapid.StringN(0, 20, -1).Draw(t, "user"), Password: rapid.StringN(0, 20, -1).Draw(t, "password")}
		edit, _ := json.Marshal(want)
		address, err := editProxy("", edit)
		require.NoError(t, err)
		require.Equal(t, want, proxyOf(escapeCredentials(address)))
	})
}

func TestABadProxyIsRefusedAndNotEchoed(t *testing.T) {
	for _, edit := range []string{
		`{"host": "http://ada:s3cr3t@proxy.example"}`, `{"host": "s3cr3t:80"}`, `{"host": "a s3cr3t"}`, `{"host": ""}`, `{"kind": "s3cr3t"}`,
		`{"port": 65536}`, `{"port": "s3cr3t"}`, `{"user": "ada:s3cr3t"}`, `"s3cr3t"`,
	} {
		_, err := editProxy("http://proxy.example:1", []byte(edit))
		queuetest.RequireCode(t, errcode.InvalidArguments, err)
		assert.NotContains(t, err.Error(), "s3cr3t")
	}
}

func TestOneOfManyEditsOfAVersionIsSaved(t *testing.T) {
	ctx, store := t.Context(), NewStore(queuetest.Pool(t), queuetest.Key(t, 1))
	sealed, err := store.key.SealJSON(label("work", "config"), Config{Proxy: "http://ada:12#s3cr3t@proxy.example:1"}) // as an earlier release stored it
	require.NoError(t, err)
	_, err = store.ensure(ctx, "work", sealed)
	require.NoError(t, err)
	loaded, err := store.Form(ctx, "work")
	require.NoError(t, err)
	assert.Equal(t, &Proxy{Kind: "http", Host: "proxy.example", Port: 1, User: "ada", HasPassword: true}, loaded.Proxy)

	var refused atomic.Int32
	var edits sync.WaitGroup
	for port := range 8 {
		edits.Go(func() {
			if _, err := store.Edit(ctx, "work", Edit{Proxy: fmt.Appendf(nil, `{"port": %d}`, 10+port), IfVersions: loaded.Versions}); errcode.Of(err) == stale.Code {
				refused.Add(1)
			}
		})
	}
	edits.Wait()
	assert.EqualValues(t, 7, refused.Load())
	saved, err := store.Get(ctx, "work")
	require.NoError(t, err)
	assert.Equal(t, "12#s3cr3t", proxyOf(saved.Proxy).Password)
}
