package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/swarmtab/swarmtab/render/chrome"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// playwright is a session of Playwright MCP.
type playwright struct {
	*bench
	client   *client.Client
	scratch  string
	lastText string
	pageURL  string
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
	args := []string{"--headless", "--isolated", "--executable-path", browser, "--allowed-origins", origin, "--output-dir", p.scratch, "--allow-unrestricted-file-access"}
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

func (p *playwright) send(c call) (string, error) {
	var request mcp.CallToolRequest
	request.Params.Name = c.tool
	if c.args != nil {
		request.Params.Arguments = c.args
	}
	result, err := p.client.CallTool(p.ctx, request)
	if err != nil {
		return "", err
	}
	if p.lastText = mcp.GetTextFromContent(result.Content[0]); result.IsError {
		return "", errors.New(p.lastText)
	}
	return p.lastText, nil
}

// call times one tool call, whose text must hold want.
func (p *playwright) call(tool string, args swarmtab.Args, want string) timed {
	return func() (time.Duration, error) {
		began := time.Now()
		text, err := p.send(call{tool, args})
		took := time.Since(began)
		if err == nil && !strings.Contains(text, want) {
			err = fmt.Errorf("%s did not answer %q: %.500s", tool, want, text)
		}
		return took, err
	}
}
