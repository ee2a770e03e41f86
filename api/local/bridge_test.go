package local

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/deploy/datadir"
)

// standIn is a server whose end the bridge cannot see coming: its session stays open.
type standIn struct {
	*httptest.Server
	calls atomic.Int32
	// hangsUp makes it close the connection of each call in place of an answer.
	hangsUp atomic.Bool
}

func newStandIn(t *testing.T) *standIn {
	s := new(standIn)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch r.URL.Path {
		case "/owner/local/session":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		case "/owner/local/call":
			s.calls.Add(1)
			if s.hangsUp.Load() {
				panic(http.ErrAbortHandler)
			}
		}
		_, _ = io.WriteString(w, `{"content": [{"type": "text", "text": "Done."}]}`)
	}))
	t.Cleanup(s.Close)
	return s
}

// bridgeTo returns a bridge that reaches each of the servers in turn.
func bridgeTo(t *testing.T, servers ...*standIn) *Bridge {
	dir := datadir.Dir(t.TempDir())
	_, err := token.Open(dir.Tokens())
	require.NoError(t, err)
	bridge := &Bridge{Reach: func(context.Context) (*Client, error) {
		next := servers[0]
		servers = servers[1:]
		return newClient(datadir.Server{URL: next.URL}, dir), nil
	}}
	t.Cleanup(bridge.Close)
	return bridge
}

func callText(t *testing.T, bridge *Bridge) (text string) {
	for _, block := range bridge.Call(t.Context(), tool.Request{Tool: "fetch"}).Content {
		text += block.Text
	}
	return text
}

func TestACallAfterAStopThatWentUnnoticedRunsOnTheNextServer(t *testing.T) {
	stopped, next := newStandIn(t), newStandIn(t)
	bridge := bridgeTo(t, stopped, next)
	require.Equal(t, "Done.", callText(t, bridge))

	require.NoError(t, stopped.Listener.Close())
	stopped.hangsUp.Store(true)
	text := callText(t, bridge)
	require.Contains(t, text, "Done.")
	require.Contains(t, text, lostSession)
	require.EqualValues(t, 1, stopped.calls.Load())
	require.EqualValues(t, 1, next.calls.Load())
}

func TestACallThatMayHaveRunIsNotRepeated(t *testing.T) {
	dying, next := newStandIn(t), newStandIn(t)
	dying.hangsUp.Store(true)
	require.Contains(t, callText(t, bridgeTo(t, dying, next)), "its outcome is unknown")
	require.EqualValues(t, 1, dying.calls.Load())
	require.Zero(t, next.calls.Load())
}
