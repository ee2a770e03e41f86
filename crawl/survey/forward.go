package survey

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// A page forwards if it leaves within instantSeconds, or within noticeSeconds when it has scant text. Any other
	// is content that a timer ends, as when a session expires.
	instantSeconds, noticeSeconds = 1, 30
	// maxRedirectBytes is the longest script that is read as a redirect.
	maxRedirectBytes = 1000
)

var (
	scriptComments = regexp.MustCompile(`(?m)/\*(?s:.*?)\*/|(?:^|[\s;])//.*$|<!--|-->`)
	// The wrappers in which a redirect is still unconditional. Each holds its body in its first group.
	onLoad  = regexp.MustCompile(`(?s)^(?:(?:window\.)?onload\s*=|(?:window|document)\.addEventListener\(\s*["'](?:load|DOMContentLoaded)["']\s*,|\$\(|\()\s*` + anonymous + `\{(.*)\}[\s()]*$`)
	onTimer = regexp.MustCompile(`(?s)^(?:window\.)?setTimeout\(\s*(?:` + anonymous + `\{?|["'])(.*?)["'}]?\s*,\s*(\d+)\s*\)$`)
	// leaving may pass on the page's own query and fragment.
	leaving = regexp.MustCompile(`^` + navigation + `((?:\s*\+\s*(?:\w+\.)?location\.(?:search|hash))*)\s*\)?$`)
)

const anonymous = `(?:function\s*\(\s*\)|\(\s*\)\s*=>)\s*`

// Refresh returns the reference to which a page's header or meta element forwards its reader, or "".
func Refresh(doc *dom.Document, header http.Header) string {
	content := header.Get("Refresh")
	if content == "" {
		content = dom.Attr(dom.FindFunc(doc.Root, isRefresh), "content")
	}
	if seconds, ref := parseRefresh(content); ref != "" && forwardsAfter(doc, seconds) {
		return ref
	}
	return ""
}

// ScriptRedirect returns the reference to which a script forwards the reader, if that is all that the script does, or
// "". query is the page's own, with its question mark. A page that also stores something is left to a browser.
func ScriptRedirect(doc *dom.Document, query string) (ref string) {
	sources := []string{dom.Attr(doc.Body(), "onload")}
	for n := range dom.Elements(doc.Root) {
		if isScript(n) && !dom.HasAttr(n, "src") {
			sources = append(sources, dom.RawText(n))
		}
	}
	for _, source := range sources {
		if len(source) <= maxRedirectBytes && strings.Contains(source, "location") {
			if seconds, target := parseRedirect(source, query); target != "" && forwardsAfter(doc, seconds) {
				ref = cmp.Or(ref, target)
			}
		}
	}
	if ref != "" && containsAny(strings.Join(sources, "\n"), "document.cookie", "localStorage", "sessionStorage") {
		return ""
	}
	return ref
}

func parseRedirect(source, query string) (seconds float64, ref string) {
	trim := func(code string) string {
		return strings.Trim(strings.TrimPrefix(strings.TrimSpace(code), "javascript:"), "; \t\r\n")
	}
	source = trim(scriptComments.ReplaceAllString(source, " "))
	if wrapped := onLoad.FindStringSubmatch(source); wrapped != nil {
		source = trim(wrapped[1])
	}
	if wrapped := onTimer.FindStringSubmatch(source); wrapped != nil {
		milliseconds, _ := strconv.ParseFloat(wrapped[2], 64) // digits always parse
		source, seconds = trim(wrapped[1]), milliseconds/1000
	}
	match := leaving.FindStringSubmatch(source)
	if match == nil {
		return 0, ""
	}
	if ref = unquote(match[1]); strings.Contains(match[2], "search") {
		ref += query
	}
	return seconds, ref
}

func forwardsAfter(doc *dom.Document, seconds float64) bool {
	return seconds <= instantSeconds || seconds <= noticeSeconds && textOf(doc) < scantText
}

func isRefresh(n *html.Node) bool {
	return n.DataAtom == atom.Meta && strings.EqualFold(strings.TrimSpace(dom.Attr(n, "http-equiv")), "refresh")
}

// parseRefresh reads "5; url='/next'", in which all but the number and the URL is optional.
func parseRefresh(content string) (seconds float64, target string) {
	content = strings.TrimSpace(content)
	rest := strings.TrimLeft(content, "0123456789.")
	whole, _, _ := strings.Cut(content[:len(content)-len(rest)], ".")
	seconds, _ = strconv.ParseFloat(whole, 64) // with no digits it is zero
	target = strings.TrimLeft(rest, " \t\r\n;,")
	if name, value, found := strings.Cut(target, "="); found && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = strings.TrimSpace(value)
	}
	if target != "" && (target[0] == '\'' || target[0] == '"') {
		target, _, _ = strings.Cut(target[1:], target[:1])
	}
	return seconds, target
}
