package sdk

import (
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func keptPages(w world) {
	var price, requests atomic.Int64
	site := rig.Site(w.t, http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprintf(reply, "<!doctype html><h1>Lamp</h1><p>It costs <b>%d</b>.", price.Load())
	}))
	c := w.client(options{})
	onlyRow := func(started gjson.Result) gjson.Result {
		rows := c.do("iterResults", started.Get("job").Str).Get("rows").Array()
		require.Len(w.t, rows, 1)
		return rows[0]
	}
	c.do("space", args{"action": "use", "name": "kept"})
	price.Store(10)
	first := c.data("site", "batch", args{"urls": []string{site}, "fields": args{"name": "h1"}, "render": "never"})
	onlyRow(first)

	before := requests.Load()
	second := c.data("reextract", first.Get("job").Str, args{"fields": args{"price": "b"}})
	job, row := second.Get("job").Str, onlyRow(second)
	require.JSONEq(w.t, `{"price": "10"}`, gjson.Get(row.Get("text").Str, "data").Raw)
	require.Equal(w.t, before, requests.Load())
	require.JSONEq(w.t, fmt.Sprintf(`[%s, 1]`, first.Get("job").Raw), c.data("waitJob", job).Get("[from,archived]").Raw)
	monitor := c.data("monitor", args{"job": job, "every": 3600}).Get("monitor").Str

	price.Store(12)
	third := c.data("refresh", job, args{"only_changes": true})
	changed := onlyRow(third)
	require.Equal(w.t, "changed", changed.Get("change").Str)
	require.NotContains(w.t, []string{"", row.Get("hash").Str}, changed.Get("hash").Str)
	require.JSONEq(w.t, `{"new": 0, "changed": 1, "same": 0, "removed": 0}`, c.data("waitJob", third.Get("job").Str).Get("changes").Raw)

	check := c.data("checkMonitor", monitor, args{"wait": 50})
	require.JSONEq(w.t, `[true, 1, {"price": {"old": "10", "new": "12"}}]`, check.Get("[finished,changes.#,changes.0.fields]").Raw)
	require.Equal(w.t, changed.Get("hash").Str, check.Get("changes.0.row.hash").Str)
	require.JSONEq(w.t, check.Get("changes").Raw, c.data("monitorChanges", monitor, args{"offset": 0}).Get("changes").Raw)
	require.JSONEq(w.t, fmt.Sprintf(`[[%q, "active", 1]]`, monitor), c.data("monitors", args{}).Get("monitors.#.[monitor,state,change_count]").Raw)
	c.try("checkMonitor", "m_unknown", args{}).fails("not_found", 200, "m_unknown")
}
