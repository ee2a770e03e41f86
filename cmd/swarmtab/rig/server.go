package rig

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/token"
	"github.com/swarmtab/swarmtab/deploy/datadir"
)

// Server is a running `swarmtab serve`.
type Server struct {
	*Process
	Home   *Home
	URL    string
	Tokens token.Pair
}

// Serve starts a server on a fresh database, with the given flags.
func Serve(t testing.TB, flags ...string) *Server {
	home, _ := NewSharedHome(t)
	return home.Serve(flags...)
}

// Serve starts a server on the folder, and waits until it is ready.
func (h *Home) Serve(flags ...string) *Server {
	h.t.Helper()
	process := h.Start(append([]string{"serve"}, flags...)...)
	process.AwaitLog("server ready")
	running, _ := datadir.Dir(h.Dir).Running()
	tokens, err := token.Read(datadir.Dir(h.Dir).Tokens())
	require.NoError(h.t, err)
	return &Server{process, h, running.URL, tokens}
}

// Site serves handler on loopback until the test ends, and returns its origin.
func Site(t testing.TB, handler http.Handler) string {
	site := httptest.NewServer(handler)
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site.URL
}

// Response is an HTTP reply.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Get reads a value from the body, by a gjson path.
func (r Response) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Request sends body as it is if it is a string, and otherwise as JSON. headers are names and values in turn.
func (s *Server) Request(method, path string, body any, headers ...string) Response {
	t := s.Home.t
	t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		require.NoError(t, err)
		text = string(encoded)
	}
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(text))
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := (&http.Client{Timeout: Patience}).Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return Response{response.StatusCode, response.Header, string(content)}
}

// Owner sends a request with the window token.
func (s *Server) Owner(method, path string, body any) Response {
	return s.Request(method, path, body, "Authorization", "Bearer "+s.Tokens.Window)
}

// Configure patches the owner's settings.
func (s *Server) Configure(patch any) {
	s.Home.t.Helper()
	response := s.Owner(http.MethodPatch, "/owner/settings", patch)
	require.Equal(s.Home.t, http.StatusOK, response.Status, response.Body)
}
