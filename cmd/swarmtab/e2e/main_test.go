// Package e2e tests the built binary from outside, through its commands, REST and MCP.
package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

func TestMain(m *testing.M) { rig.Main(m) }

type args = rig.Args

var shopSchema = json.RawMessage(sitetest.Schema)

// onEachTransport runs test once for each way of connecting, on a server of its own.
func onEachTransport(t *testing.T, test func(t *testing.T, server *rig.Server, connect func() *rig.Agent)) {
	for name, connect := range map[string]func(*rig.Server) *rig.Agent{
		"REST":          (*rig.Server).Agent,
		"MCP":           func(s *rig.Server) *rig.Agent { return s.MCPAgent(rig.OldRevision) },
		"stateless MCP": func(s *rig.Server) *rig.Agent { return s.MCPAgent(rig.NewRevision) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, "--allow-local")
			test(t, server, func() *rig.Agent { return connect(server) })
		})
	}
}

// pages serves HTML by path, and 404 for the rest.
type pages map[string]string

func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page, found := p[r.URL.Path]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, page)
}

// requireEveryProduct checks that rows hold each of the shop's products once, with its right values.
func requireEveryProduct(t *testing.T, shop *sitetest.Shop, rows []string) {
	t.Helper()
	seen := map[string]bool{}
	for i, row := range rows {
		require.EqualValues(t, i, gjson.Get(row, "index").Int())
		url := gjson.Get(row, "url").Str
		require.False(t, seen[url], "%s has two rows", url)
		seen[url] = true
		if want, isProduct := shop.ProductAt(url); isProduct {
			envelope := row // on the command line it is unpacked
			if text := gjson.Get(row, "text"); text.Exists() {
				envelope = text.Str
			}
			var got sitetest.Product
			require.NoError(t, json.Unmarshal([]byte(gjson.Get(envelope, "data").Raw), &got), row)
			got.Path = want.Path
			require.Equal(t, want, got)
			require.True(t, gjson.Get(envelope, "complete").Bool(), row)
		} else {
			delete(seen, url)
		}
	}
	require.Equal(t, shop.Products(), len(seen))
}

func requireRefused(t *testing.T, reply rig.Reply, code, naming string) {
	t.Helper()
	require.Equal(t, code, reply.Code(), reply.Text())
	require.Contains(t, reply.Text(), naming)
}
