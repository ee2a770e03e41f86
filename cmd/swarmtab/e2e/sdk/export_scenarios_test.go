package sdk

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func exported(w world) {
	// Three pages of 1.6 MB, so that the file is larger than any reply.
	site := rig.Site(w.t, http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(reply, "<!doctype html><h1>Lämp</h1><p>")
		for range 60_000 {
			fmt.Fprint(reply, rand.Text(), " ")
		}
	}))
	front := w.relay(func(reply http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.URL.Path != "/v1/files/cut" {
			server.ServeHTTP(reply, r)
			return
		}
		reply.Header().Set("Content-Type", "application/octet-stream")
		reply.Header().Set("Content-Length", "100")
		fmt.Fprint(reply, "a part")
	})
	c := w.client(options{"baseUrl": front.URL})
	job := c.data("site", "batch", args{"urls": []string{site + "/1", site + "/2", site + "/3"}, "fields": args{"name": "h1", "words": "p"}, "render": "never"}).Get("job").Str
	c.do("waitJob", job)
	records := c.data("rows", job, args{"select": []string{"name"}, "distinct": []string{"name"}})
	require.JSONEq(w.t, `[1, "Lämp", 0]`, records.Get("[total,rows.0.name,released]").Raw)

	path := filepath.Join(w.t.TempDir(), "saved")
	var saved []byte
	for _, format := range []string{"xlsx", "csv"} {
		file := c.data("export", job, args{"format": format})
		require.JSONEq(w.t, `[3, 0]`, file.Get("[records,released]").Raw)
		c.do("download", file.Get("name").Str, path)
		written, err := os.ReadFile(file.Get("path").Str)
		require.NoError(w.t, err)
		saved, _ = os.ReadFile(path)
		require.EqualValues(w.t, file.Get("bytes").Int(), len(saved))
		require.True(w.t, string(written) == string(saved), format)
	}
	require.Greater(w.t, len(saved), 4<<20)
	require.True(w.t, strings.HasPrefix(string(saved), "\ufeff"))

	c.try("download", "no such é.csv", path).fails("not_found", http.StatusNotFound, "no such é.csv")
	c.try("download", "cut", path).fails("connection", 0, "")
	after, _ := os.ReadFile(path)
	require.Len(w.t, after, len(saved), "a failure leaves the file as it was")
	require.NoFileExists(w.t, path+".part")
}
