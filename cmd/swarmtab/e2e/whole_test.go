package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

var movedList = pages{
	"/old":  `<meta http-equiv="refresh" content="0; url=/list">`,
	"/list": `<h1>Lamps</h1><ul><li>Iron</ul><button onclick="document.querySelector('ul').innerHTML += '<li>Oak'; this.remove()">Load more</button>`,
}

func TestEveryOutputSaysThatAPageWasRedirectedOrNotAllRead(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, movedList)
	agent := rig.Serve(t, "--allow-local").Agent()
	for _, reply := range []rig.Reply{agent.Site("scrape", args{"url": site + "/old"}), agent.Call("fetch", args{"url": site + "/old"})} {
		require.JSONEq(t, `["`+site+`/list", "load_more"]`, reply.Data("[final_url,warnings.0.code]").Raw)
		require.Contains(t, reply.Text(), site+"/old -> "+site+"/list\nWarning: The page shows \"Load more\"")
	}

	job := agent.Site("batch", args{"urls": []string{site + "/old"}, "items": "li", "fields": args{"name": "li"}}).Data("job").Str
	require.JSONEq(t, `{"load_more": 1}`, agent.Site("status", args{"job": job, "wait": 50}).Data("warned").Raw)
	table := "name,_url,_final_url,_warnings\nIron," + site + "/old," + site + "/list,load_more\n"
	require.Equal(t, table, agent.Site("rows", args{"job": job, "select": []string{"name"}, "format": "csv"}).Data("csv").Str)

	expanded := agent.Site("reextract", args{"job": job, "expand": true, "actions": []args{{"type": "click", "selector": "#agree", "optional": true}}}).Data("job").Str
	require.False(t, agent.Site("status", args{"job": expanded, "wait": 50}).Data("warned").Exists())
	require.JSONEq(t, `["Iron", "Oak"]`, agent.Site("rows", args{"job": expanded}).Data("rows.#.name").Raw)

	home, file := rig.NewHome(t), filepath.Join(t.TempDir(), "lamps.csv")
	require.Contains(t, home.Run("scrape", site+"/old").Stderr, "Redirected to "+site+"/list\nwarning: The page shows")
	out := home.Run("batch", site+"/old", "--items", "li", "--fields", writeFile(t, "fields.json", `{"name": "li"}`), "-o", file)
	require.Contains(t, out.Stderr, "unread content: load_more 1")
	require.Contains(t, readFile(t, file), table)
}
