package main

import (
	"fmt"
	"regexp"
	"strings"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func firstGroup(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// session is Swarmtab's side of tools.
type session struct {
	*bench
	client *swarmtab.Client
}

func (s *server) newSession() (tools, func(), error) {
	client, err := s.newClient()
	return session{s.bench, client}, func() { _ = client.Close() }, err
}

func (s session) send(c call) (string, error) {
	result, err := s.client.Call(s.ctx, c.tool, c.args)
	if err != nil {
		return "", err
	}
	return result.Text(), nil
}

func (session) ref(text, control string) string { return firstGroup(`(?m)^\[(\d+)\] `+control, text) }
func (session) isNewPage(text string) bool      { return strings.Contains(text, "Navigated to") }
func (session) open(url string) call            { return call{"open", swarmtab.Args{"url": url}} }
func (session) click(ref string) call           { return call{"click", swarmtab.Args{"ref": ref}} }

func (session) look(name string, known bool) call {
	if known {
		return call{"read", swarmtab.Args{"find": name}}
	}
	return call{"read", nil}
}

func (session) fill(ref, text string, submit bool) call {
	return call{"type", swarmtab.Args{"ref": ref, "text": text, "submit": submit}}
}

func (session) upload(ref, path string) []call {
	return []call{{"files", swarmtab.Args{"action": "upload", "ref": ref, "path": path}}}
}

func (session) switchTab(index int) call {
	return call{"tabs", swarmtab.Args{"action": "switch", "id": fmt.Sprint("t", index+1)}}
}

func (*playwright) ref(text, control string) string {
	return firstGroup(control+`.*\[ref=(\w+)\]`, text)
}

// isNewPage goes by the page's address, since a reply does not say that it navigated.
func (p *playwright) isNewPage(text string) bool {
	url := firstGroup(`Page URL: (\S+)`, text)
	if url == "" || url == p.pageURL {
		return false
	}
	p.pageURL = url
	return true
}

func (*playwright) open(url string) call  { return call{"browser_navigate", swarmtab.Args{"url": url}} }
func (*playwright) click(ref string) call { return call{"browser_click", swarmtab.Args{"target": ref}} }

func (*playwright) look(name string, known bool) call {
	if known {
		return call{"browser_find", swarmtab.Args{"text": name}}
	}
	return call{"browser_snapshot", nil}
}

func (*playwright) fill(ref, text string, submit bool) call {
	return call{"browser_type", swarmtab.Args{"target": ref, "text": text, "submit": submit}}
}

func (p *playwright) upload(ref, path string) []call {
	return []call{p.click(ref), {"browser_file_upload", swarmtab.Args{"paths": []string{path}}}}
}

func (*playwright) switchTab(index int) call {
	return call{"browser_tabs", swarmtab.Args{"action": "select", "index": index}}
}
