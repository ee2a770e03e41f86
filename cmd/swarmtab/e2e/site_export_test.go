package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestAnExportAccountsForEveryRow(t *testing.T) {
	t.Parallel()
	site := rig.Site(t, pages{"/a": "<h1>Lamp</h1>", "/b": "<h1>Lamp</h1>", "/blank": "<p>Nothing"})
	server := rig.Serve(t, "--allow-local")
	agent := server.Agent().UseSpace("lamps")
	job := agent.Site("batch", args{"urls": []string{site + "/a", site + "/gone", site + "/blank", site + "/b"}, "fields": args{"name": "h1"}}).Data("job").Str
	agent.Wait(job)
	exported := func(more args) (rig.Reply, string) {
		more["job"], more["format"] = job, "csv"
		reply := agent.Site("export", more)
		content := readFile(t, reply.Data("path").Str)
		require.EqualValues(t, len(content), reply.Data("bytes").Int())
		return reply, strings.ReplaceAll(content, site, "")
	}

	whole, table := exported(args{})
	require.Equal(t, "\ufeffname,_url,_error,_incomplete\nLamp,/a,,\n,/gone,the site answered 404 Not Found,\n,/blank,,true\nLamp,/b,,\n", table)
	require.JSONEq(t, `["`+job+`.csv", 4, 1, 1, 0]`, whole.Data("[name,records,failed_pages,incomplete_pages,released]").Raw)
	require.Contains(t, agent.Call("files", args{"action": "read", "name": job + ".csv"}).Data("text").Str, "Lamp,")

	records := agent.Site("rows", args{"job": job, "incomplete": true})
	require.JSONEq(t, `[2, 1, 1]`, records.Data("[total,failed_pages,empty_pages]").Raw)
	lines := agent.Site("rows", args{"job": job, "incomplete": true, "format": "csv"}).Data("csv").Str
	require.Equal(t, "name,_url\nLamp,/a\n,/blank\nLamp,/b\n", strings.ReplaceAll(lines, site, ""))

	narrowed, table := exported(args{"incomplete": false, "sort": []string{"-_url"}, "distinct": []string{"name"}})
	require.Equal(t, "\ufeffname,_url\nLamp,/b\n", table)
	require.Equal(t, job+" (2).csv", narrowed.Data("name").Str)

	requireRefused(t, agent.TrySite("export", args{"job": job, "format": "markdown"}), "invalid_arguments", "format")
	requireRefused(t, agent.TrySite("export", args{"job": job, "format": "warc", "limit": 1}), "invalid_arguments", "format")
	require.Equal(t, http.StatusBadRequest, server.Owner(http.MethodGet, "/owner/jobs/"+job+"/download?format=markdown", nil).Status)
	require.EqualValues(t, 2, agent.Call("files", args{"action": "downloads"}).Data("files.#").Int())
	require.EqualValues(t, 4, agent.Site("export", args{"job": job, "format": "warc"}).Data("records").Int())

	agent.Site("release", args{"job": job, "offset": 3})
	require.JSONEq(t, `[1, 3]`, agent.Site("rows", args{"job": job}).Data("[total,released]").Raw)
	rest, _ := exported(args{})
	require.JSONEq(t, `["`+job+`-last-1-of-4-rows.csv", 1, 3]`, rest.Data("[name,records,released]").Raw)
	download := server.Owner(http.MethodGet, "/owner/jobs/"+job+"/download?format=csv", nil)
	require.Equal(t, "\ufeffname,_url\nLamp,"+site+"/b\n", download.Body)
	require.Equal(t, "3", download.Header.Get("Swarmtab-Released-Rows"))
	require.Contains(t, download.Header.Get("Content-Disposition"), rest.Data("name").Str)
}
