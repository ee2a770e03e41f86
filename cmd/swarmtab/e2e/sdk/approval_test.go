package sdk

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestAScriptHearsOfAWaitingApproval(t *testing.T) {
	t.Parallel()
	onEachSDK(t, func(t *testing.T, words []string) {
		server := rig.Serve(t)
		cmd := command(server, words...)
		stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
		require.NoError(t, err)
		defer stderr.Close()
		cmd.Stderr = stderr
		w := world{t, server, samplePages(t), startDriver(t, cmd)}
		said := func() string {
			text, _ := os.ReadFile(stderr.Name())
			return string(text)
		}
		waiting := func() (id string) {
			rig.Await(t, "an approval", func() bool {
				id = server.Owner(http.MethodGet, "/owner/approvals", nil).Get("approvals.0.id").Str
				return id != ""
			})
			return id
		}
		decide := func(id, words string, approve bool) {
			rig.Await(t, words, func() bool { return strings.Contains(said(), words) })
			server.Owner(http.MethodPost, "/owner/approvals/"+id, args{"approve": approve})
		}
		page := args{"url": w.pages + "/lamp.html"}

		// A session's first call, through a proxy, waits twice.
		c := w.client(options{"baseUrl": w.relay(nil).URL})
		call := c.start("site", "batch", args{"urls": []string{w.pages, samplePages(t)}, "render": "never"})
		for range 2 {
			id := waiting()
			decide(id, "`swarmtab approvals approve "+id+"`.\n", true)
		}
		job := call().value().Get("structuredContent.data.job").Str
		require.EqualValues(t, 2, c.data("waitJob", job).Get("row_count").Int())
		require.Equal(t, 2, strings.Count(said(), "\n"), said())

		call = w.client(options{"onApproval": "handle"}).start("fetch", page)
		id := waiting()
		decide(id, "handled "+id+" allow_local", false)
		call().fails("denied", http.StatusOK, "refused")

		// A client that gives up keeps its session, and so its approval.
		before := said()
		hasty := w.client(options{"onApproval": "silence", "timeout": 1500})
		hasty.try("fetch", page).fails("timeout", 0, "may still take effect")
		decide(waiting(), "", true)
		hasty.do("fetch", page)

		// A server of an earlier release ignores the header.
		earlier := w.relay(func(reply http.ResponseWriter, r *http.Request, server http.Handler) {
			r.Header.Del(wire.NoticesHeader)
			server.ServeHTTP(reply, r)
		})
		call = w.client(options{"baseUrl": earlier.URL}).start("fetch", page)
		decide(waiting(), "", true)
		call().value()
		require.Equal(t, before, said())
	})
}
