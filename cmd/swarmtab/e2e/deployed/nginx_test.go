package deployed

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

const (
	publicURL    = "https://swarmtab.example.com"
	pollInterval = 20 * time.Millisecond
)

// behindNginx puts deploy/nginx.conf in front of the server, changing only its
// addresses and certificate paths. The client takes every name to that nginx.
func behindNginx(t *testing.T, server *rig.Server) *http.Client {
	dir, err := os.MkdirTemp("", "nginx-") // short enough for a socket
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket, issuer := filepath.Join(dir, "socket"), secureSite(t, nil)
	certificate, key := pemFiles(t, issuer)
	site := strings.NewReplacer(
		"listen 443", "listen unix:"+socket, "http://127.0.0.1:7464", server.URL,
		"/etc/ssl/swarmtab/fullchain.pem", certificate, "/etc/ssl/swarmtab/privkey.pem", key,
	).Replace(shipped(t, "deploy/nginx.conf"))
	require.NotContains(t, site, "listen 443")
	for _, module := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		site += fmt.Sprintf("%s_temp_path %s;\n", module, dir)
	}
	config := filepath.Join(dir, "nginx.conf")
	whole := "daemon off; master_process off; pid nginx.pid; events {}\nhttp {\naccess_log off;\n" + site + "}"
	require.NoError(t, os.WriteFile(config, []byte(whole), 0o600))

	onPath, _ := exec.LookPath("nginx") // Debian leaves sbin off an ordinary user's PATH
	nginx := exec.CommandContext(t.Context(), cmp.Or(onPath, "/usr/sbin/nginx"), "-p", dir, "-c", config, "-e", "stderr")
	nginx.Stderr = os.Stderr
	require.NoError(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() })

	wire := issuer.Client().Transport.(*http.Transport).Clone()
	wire.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	proxied := &http.Client{Transport: wire}
	require.Eventually(t, func() bool {
		response, err := proxied.Get(publicURL + "/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, rig.Patience, pollInterval)
	return proxied
}

func TestBehindNginx(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local", "--public-url", publicURL+"/", "--allow-host", "alias.example.com")
	proxied := behindNginx(t, server)

	t.Run("the live view streams frames", func(t *testing.T) { requireLiveFrame(t, server, proxied) })

	t.Run("the commands print the public URL", func(t *testing.T) {
		require.Contains(t, server.Home.MustRun("connect"), "SWARMTAB_URL="+publicURL+"\n")
		require.Contains(t, server.Home.MustRun("console"), publicURL+"/console/#")
	})

	t.Run("the admitted names pass, and so does a large body", func(t *testing.T) {
		for _, c := range []struct {
			url, origin string
			padding     int
			status      int
			naming      string
		}{
			{publicURL, publicURL, 3 << 20, http.StatusOK, "jobs"},
			{"https://alias.example.com:8443", "https://alias.example.com:8443", 0, http.StatusOK, "jobs"},
			{"https://other.example.com", "", 0, http.StatusForbidden, "--allow-host"},
			{publicURL, "https://other.example.com", 0, http.StatusForbidden, "may not call"},
		} {
			request, err := http.NewRequest(http.MethodPost, c.url+"/v1/site", strings.NewReader(`{"action": "jobs"}`+strings.Repeat(" ", c.padding)))
			require.NoError(t, err)
			request.Header = http.Header{"Authorization": {"Bearer " + server.Tokens.Agent}, "Origin": {c.origin}}
			response, err := proxied.Do(request)
			require.NoError(t, err)
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.Equal(t, c.status, response.StatusCode, "%s", body)
			require.Contains(t, string(body), c.naming)
		}
	})

	for _, revision := range []string{rig.OldRevision, rig.NewRevision} {
		t.Run("MCP "+revision+" streams progress", func(t *testing.T) { requireStreamedProgress(t, server, proxied, revision) })
	}
}

// requireLiveFrame reads a picture from a stream that has not ended, as the console's page asks for it.
func requireLiveFrame(t *testing.T, server *rig.Server, proxied *http.Client) {
	agent := server.Agent()
	agent.Call("open", args{"url": rig.Site(t, &sitetest.Shop{Pages: 3})})
	defer agent.Close()
	name := server.Owner(http.MethodGet, "/owner/agents", nil).Get("agents.0.agent").Str
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, publicURL+"/owner/agents/"+name+"/live", nil)
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + server.Tokens.Window}, "Origin": {publicURL}}
	response, err := proxied.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)

	var frame struct{ JPEG []byte }
	for events := bufio.NewReader(response.Body); frame.JPEG == nil; {
		line, err := events.ReadString('\n')
		require.NoError(t, err)
		if data, found := strings.CutPrefix(line, "data:"); found {
			require.NoError(t, json.Unmarshal([]byte(data), &frame))
		}
	}
	_, err = jpeg.Decode(bytes.NewReader(frame.JPEG))
	require.NoError(t, err)
}

// requireStreamedProgress fetches a page that is held back until the client has heard of progress.
func requireStreamedProgress(t *testing.T, server *rig.Server, proxied *http.Client, revision string) {
	progressed := make(chan struct{})
	site := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-progressed:
			fmt.Fprint(w, "<p>At last</p>")
		case <-r.Context().Done():
		}
	}))
	wire, err := transport.NewStreamableHTTP(publicURL+"/mcp", transport.WithHTTPBasicClient(proxied),
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + server.Tokens.Agent}))
	require.NoError(t, err)
	agent := client.NewClient(wire)
	require.NoError(t, agent.Start(t.Context()))
	defer agent.Close()
	release := sync.OnceFunc(func() { close(progressed) })
	agent.OnNotification(func(mcp.JSONRPCNotification) { release() })
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo = revision, mcp.Implementation{Name: "test", Version: "1"}
	_, err = agent.Initialize(t.Context(), hello)
	require.NoError(t, err)

	var call mcp.CallToolRequest
	call.Params.Name, call.Params.Arguments, call.Params.Meta = "fetch", args{"url": site}, &mcp.Meta{ProgressToken: "p"}
	result, err := agent.CallTool(t.Context(), call)
	require.NoError(t, err)
	require.Contains(t, mcp.GetTextFromContent(result.Content[0]), "At last")
}

func TestAPublicURLIsOnlyAnOrigin(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	for _, url := range []string{"swarmtab.example.com", "ftp://example.com", "https://example.com/swarmtab", "https://me:secret@example.com", "https://example.com?a=1"} {
		out := home.Run("serve", "--public-url", url, "--idle-exit", "1s")
		require.Equal(t, 1, out.Status, url)
		require.Contains(t, out.Stderr, "--public-url")
		require.NotContains(t, out.Stderr, "secret")
	}
}
