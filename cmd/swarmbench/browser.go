package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"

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
