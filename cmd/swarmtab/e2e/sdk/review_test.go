package sdk

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestEachSDKGivesAllOfAReviewAndOfWarnings(t *testing.T) {
	t.Parallel()
	for name, words := range map[string][]string{
		"Go":     {os.Args[0], goDriverFlag},
		"Node":   {"node", "testdata/driver.mjs"},
		"Python": {"python3", "-W", "error", "testdata/driver.py"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, "--allow-local")
			reviewed(world{t: t, server: server, driver: startDriver(t, command(server, words...))})
		})
	}
}

func reviewed(w world) {
	var redesigned atomic.Bool
	site := rig.Site(w.t, http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if fmt.Fprintf(reply, "<!doctype html><h1>Lamp %s</h1>", r.URL.Path[1:]); !redesigned.Load() {
			fmt.Fprint(reply, "<dl><dt>Price<dd>$10</dl><p>Price: $12")
		}
	}))
	schema := args{"type": "object", "properties": args{"name": args{"type": "string"}, "price": args{"type": "number"}}}
	c := w.client(options{})
	c.do("space", args{"action": "use", "name": "reviewed"})
	job := c.data("site", "batch", args{"urls": []string{site + "/1", site + "/2", site + "/3"}, "schema": schema, "render": "never"}).Get("job").Str

	warnings := c.data("waitJob", job).Get("warnings")
	require.Equal(w.t, "/price", warnings.Get(`#(code=="constant").field`).Str)
	require.JSONEq(w.t, c.data("site", "status", args{"job": job}).Get("warnings").Raw, warnings.Raw)

	review := c.data("review", job)
	require.JSONEq(w.t, c.data("site", "review", args{"job": job}).Raw, review.Raw)
	require.JSONEq(w.t, `[3, 3, 1]`, review.Get("[pages,fields./price.filled,fields./price.distinct]").Raw)
	require.NotEmpty(w.t, review.Get("check.0.alternatives./price").Array())
	taught := c.data("reextract", job, args{"examples": review.Get("check").Value()}).Get("job").Str
	require.Equal(w.t, "done", c.data("waitJob", taught).Get("state").Str)
	c.try("review", "j_unknown").fails("not_found", http.StatusOK, "j_unknown")

	c.do("open", site+"/1")
	require.Positive(w.t, c.do("extractSchema", schema).Get("envelope.sources./name.confidence").Num)

	monitor := c.data("monitor", args{"job": job, "every": 3600}).Get("monitor").Str
	redesigned.Store(true)
	check := c.data("checkMonitor", monitor, args{"wait": 50})
	require.JSONEq(w.t, `["drift", 1, "/price"]`, check.Get("[warnings.0.code,changes.#,changes.0.warnings.0.field]").Raw)
	require.Contains(w.t, check.Get("changes.0.note").Str, "redesigned")
}
