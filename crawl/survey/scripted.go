package survey

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// literal captures a string with its quotes. One with an escape other than \/ is not read.
	literal = `('(?:[^'\\\n]|\\/)*'|"(?:[^"\\\n]|\\/)*"|` + "`[^`$\\\\]*`" + `)`
	// navigation is a statement that leaves for a literal address, up to the end of the address.
	navigation = `(?:(?:window|document|self|top|parent)\.)*location(?:(?:\.href)?\s*=|\.(?:assign|replace)\s*\()\s*` + literal
)

var (
	// handlerTarget does not match an address of which the literal is only the start.
	handlerTarget = regexp.MustCompile(`(?:^|[^\w.])(?:` + navigation + `|(?:window\.)?open\(\s*` + literal + `)\s*(?:$|[;,)}\n])`)
	// pageCall is a call of the site's own function with the name of a static page.
	pageCall = regexp.MustCompile(`\w\(\s*['"]([\w./-]+\.s?html?(?:\?[\w=&%-]*)?)['"]\s*[,)]`)
	// pageAddress tells an option's or an attribute's address from a code, a number or the address of a picture.
	pageAddress = regexp.MustCompile(`(?i)^(?:https?://|\.{0,2}/[^/\s]|\?\w+=)\S*$|^[\w./-]+\.(?:s?html?|php|aspx?|jsp)(?:[?#]\S*)?$`)
	anchorTag   = regexp.MustCompile(`(?i)<a\s[^>]*href\s*=[\s\\"'+]*([^\s\\"'+>]*)`)
	pagerID     = regexp.MustCompile(`(?i)pag(?:er|in|es|e[_-]?(?:nav|list|bar|links))`)
)

func unquote(literal string) string {
	return strings.ReplaceAll(literal[1:len(literal)-1], `\/`, "/")
}

// scriptedRef returns the address to which a click on n, or choosing it, leads by a script, or "".
func scriptedRef(n *html.Node) string {
	if n.DataAtom == atom.Option {
		return optionRef(n)
	}
	for _, attr := range n.Attr {
		switch attr.Key {
		case "data-href":
			if pageAddress.MatchString(attr.Val) && n.DataAtom != atom.Link {
				return attr.Val
			}
		case "href":
			if len(attr.Val) > 0 && attr.Val[0]|0x20 == 'j' {
				if ref := handlerRef(attr.Val); ref != "" {
					return ref
				}
			}
		case "onclick", "ondblclick", "onload":
			if ref := handlerRef(attr.Val); ref != "" {
				return ref
			}
		}
	}
	return ""
}

func handlerRef(source string) string {
	if !containsAny(source, "location", "open(", "htm") {
		return ""
	}
	if match := pageCall.FindStringSubmatch(source); match != nil {
		return match[1]
	}
	if match := handlerTarget.FindStringSubmatch(source); match != nil {
		return unquote(match[1] + match[2])
	}
	return ""
}

// optionRef leaves out a field of a form, whose value is data even if it looks like an address, unless a handler goes there.
func optionRef(option *html.Node) string {
	list, value := option.Parent, strings.TrimSpace(dom.Attr(option, "value"))
	if list.DataAtom == atom.Optgroup {
		list = list.Parent
	}
	jumps := dom.HasAttr(list, "onchange") && !strings.Contains(dom.Attr(list, "onchange"), "submit")
	if list.DataAtom != atom.Select || !jumps && dom.HasAttr(list, "name") || !strings.ContainsAny(value, "/.?") || !pageAddress.MatchString(value) {
		return ""
	}
	return value
}

// WritesLinks reports whether an inline script adds links to the site's own pages while the page loads: where it
// stands, or to an empty pager.
func WritesLinks(doc *dom.Document) bool {
	var writers []string
	for n := range dom.Elements(doc.Root) {
		if !isScript(n) || dom.HasAttr(n, "src") {
			continue
		}
		source := dom.RawText(n)
		switch {
		case !writesContent(source) || !makesOwnLink(source):
		case strings.Contains(source, "document.write"):
			return true
		default:
			writers = append(writers, source)
		}
	}
	return writers != nil && dom.FindFunc(doc.Body(), func(n *html.Node) bool {
		id := dom.Attr(n, "id")
		return id != "" && dom.Child(n, atom.A) == nil && pagerID.MatchString(id) && dom.Text(n) == "" &&
			slices.ContainsFunc(writers, func(source string) bool { return strings.Contains(source, id) })
	}) != nil
}

func makesOwnLink(source string) bool {
	if containsAny(source, "createElement('a')", `createElement("a")`) {
		return true
	}
	return slices.ContainsFunc(anchorTag.FindAllStringSubmatch(source, -1), func(match []string) bool {
		start := strings.ToLower(match[1])
		return !strings.Contains(start, ":") && !strings.HasPrefix(start, "#") && !strings.HasPrefix(start, "//") && !strings.HasPrefix(start, "mail")
	})
}
