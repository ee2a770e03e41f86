package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/swarmtab/swarmtab/render/chrome"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

const (
	pythonDocs    = "/usr/share/doc/python3.11/html"
	largePage     = "/library/functions.html"
	buttonPage    = `<!doctype html><title>Button</title><button onclick="document.title = 'Clicked'">Count</button>`
	browserRounds = 15
)

// browser compares the interactive tools with Playwright MCP's, on the same Chromium.
func (b *bench) browser() error {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(pythonDocs)))
	routes.HandleFunc("/button", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, buttonPage) })
	site := httptest.NewServer(routes)
	defer site.Close()
	peer, err := b.startPlaywright(site.URL)
	if err != nil {
		return err
	}
	defer peer.close()

	return b.withServer(func(s *server) error {
		open := func(path string) error {
			_, err := sample(1, s.call("open", swarmtab.Args{"url": site.URL + path}, path), peer.call("browser_navigate", swarmtab.Args{"url": site.URL + path}, path))
			return err
		}
		if err := open("/button"); err != nil {
			return err
		}
		if _, err := peer.call("browser_snapshot", nil, "Count")(); err != nil {
			return err
		}
		ref := regexp.MustCompile(`button "Count".*\[ref=(\w+)\]`).FindStringSubmatch(peer.lastText)
		if ref == nil {
			return fmt.Errorf("no button in %q", peer.lastText)
		}
		clicks, err := medians(browserRounds, s.call("click", swarmtab.Args{"ref": 0}, "Count"), peer.call("browser_click", swarmtab.Args{"target": ref[1]}, "Count"))
		if err != nil {
			return err
		}
		reportRatio("A click that starts nothing", clicks[0], "Playwright MCP", clicks[1], 0.2)

		if err := open(largePage); err != nil {
			return err
		}
		reads, err := medians(browserRounds, s.call("read", nil, "abs()"), peer.call("browser_snapshot", nil, "abs()"))
		if err == nil {
			reportRatio("A control read of Python's `functions.html`", reads[0], "Playwright MCP", reads[1], 0.5)
		}
		return err
	})
}

// playwright is a session of Playwright MCP.
type playwright struct {
	*bench
	client   *client.Client
	scratch  string
	lastText string
}

func (b *bench) startPlaywright(origin string) (_ *playwright, err error) {
	p := &playwright{bench: b}
	browser, err := chrome.Find("")
	if err != nil {
		return nil, err
	}
	if p.scratch, err = os.MkdirTemp("", "swarmbench-"); err != nil {
		return nil, err
	}
	args := []string{"--headless", "--isolated", "--executable-path", browser, "--allowed-origins", origin, "--output-dir", p.scratch}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if p.client, err = client.NewStdioMCPClient(filepath.Join(b.peers, "node_modules", ".bin", "playwright-mcp"), nil, args...); err != nil {
		return nil, err
	}
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo = "2025-11-25", mcp.Implementation{Name: "swarmbench", Version: "1"}
	if _, err := p.client.Initialize(b.ctx, hello); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *playwright) close() {
	p.client.Close()
	_ = os.RemoveAll(p.scratch)
}

func (p *playwright) call(tool string, args swarmtab.Args, want string) timed {
	return func() (time.Duration, error) {
		var request mcp.CallToolRequest
		request.Params.Name = tool
		if args != nil {
			request.Params.Arguments = args
		}
		began := time.Now()
		result, err := p.client.CallTool(p.ctx, request)
		took := time.Since(began)
		if err != nil {
			return 0, err
		}
		if p.lastText = mcp.GetTextFromContent(result.Content[0]); result.IsError || !strings.Contains(p.lastText, want) {
			return 0, fmt.Errorf("%s did not answer %q: %.500s", tool, want, p.lastText)
		}
		return took, nil
	}
}
