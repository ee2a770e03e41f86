// Package regular is a fast path for the HTML parser. Most pages need none of the standard's costly repairs (misnested
// formatting, stray text in a table). For those it builds the same tree as golang.org/x/net/html, several times faster:
// its strings are slices of the source, and its nodes are allocated in blocks. At the first irregularity it gives up,
// and the library parses the page.
package regular

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// phase is how far through the document's fixed skeleton the parser is.
type phase int

const (
	beforeDoctype phase = iota
	beforeHTML
	beforeHead
	inHead
	afterHead
	inBody
	afterBody
	afterHTML
)

// parser builds the tree. Its methods that return a bool return false to decline the page.
type parser struct {
	scanner
	tree
	phase  phase
	quirks bool       // the doctype asks for old browsers' rules
	form   *html.Node // the form that is open, if any
}

// Parse returns source's tree, or false if the page needs the full parser.
func Parse(source string) (*html.Node, bool) {
	if strings.Contains(source, "\x00") {
		return nil, false
	}
	if strings.Contains(source, "\r") {
		source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	}
	p := parser{scanner: scanner{rest: source}, tree: newTree(len(source)), quirks: true}
	for p.rest != "" {
		if !p.scan() || !p.process() || p.overgrown() {
			return nil, false
		}
	}
	return p.document, p.phase >= inBody && p.templates == 0
}

func (p *parser) process() bool {
	switch {
	case p.kind == html.CommentToken:
		return p.comment()
	case p.kind == html.DoctypeToken:
		return p.doctype()
	case p.phase < inBody && p.templates == 0:
		return p.beforeBody()
	case p.phase > inBody && p.tag == atom.Html && p.kind == html.EndTagToken:
		p.phase = afterHTML
		return true
	case p.phase > inBody && (p.kind != html.TextToken || !isBlank(p.data)):
		p.phase = inBody
	}
	switch top := p.top(); {
	case top.Namespace != "":
		return p.inSVG()
	case traitsOf(top.DataAtom)&tableFrame != 0:
		return p.inTable()
	}
	return p.inFlow()
}

func (p *parser) comment() bool {
	parent := p.top()
	switch {
	case parent.Namespace != "" && strings.HasPrefix(p.data, "[CDATA["):
		return false
	case p.phase == afterBody:
		parent = p.open[1]
	case p.phase == afterHTML:
		parent = p.document
	}
	p.add(parent, html.CommentNode, p.data)
	return true
}

// doctype handles a doctype. For a legacy one it asks the library whether quirks mode applies, by parsing a sample and
// checking whether a table nests inside a paragraph.
func (p *parser) doctype() bool {
	if p.phase != beforeDoctype {
		return false
	}
	p.phase = beforeHTML
	if p.data[len("<!doctype"):] == " html>" {
		p.add(p.document, html.DoctypeNode, "html")
		p.quirks = false
		return true
	}
	probe, err := html.Parse(strings.NewReader(p.data + "<p><table>"))
	if err != nil || probe.FirstChild.Type != html.DoctypeNode {
		return false
	}
	p.add(p.document, html.DoctypeNode, probe.FirstChild.Data).Attr = probe.FirstChild.Attr
	body := probe.LastChild.LastChild
	p.quirks = body.LastChild.DataAtom == atom.P
	return true
}

// beforeBody handles a token that comes before the body, supplying the tags that the page leaves out.
func (p *parser) beforeBody() bool {
	switch p.kind {
	case html.EndTagToken:
		return p.phase == inHead && p.tag == atom.Head && p.advance(nil)
	case html.TextToken:
		text := strings.TrimLeft(p.data, whitespace)
		if p.phase >= inHead {
			p.addText(p.data[:len(p.data)-len(text)])
		}
		if p.data = text; text == "" {
			return true
		}
	}
	p.phase = max(p.phase, beforeHTML)
	for p.phase < inBody {
		switch {
		case p.phase == beforeHTML && p.tag == atom.Html, p.phase == beforeHead && p.tag == atom.Head,
			p.phase == afterHead && p.tag == atom.Body:
			return p.advance(p.attrs)
		case p.phase == inHead && (traitsOf(p.tag)&metadata != 0 || p.tag == atom.Noscript):
			return p.inFlow()
		case p.tag == atom.Html, p.phase == afterHead && traitsOf(p.tag)&metadata != 0:
			return false
		}
		p.advance(nil)
	}
	return p.inFlow()
}

// advance enters the next phase, opening its element with the given attributes.
func (p *parser) advance(attrs []html.Attribute) bool {
	switch p.phase++; p.phase {
	case beforeHead:
		p.push(atom.Html, "html", attrs)
	case inHead:
		p.push(atom.Head, "head", attrs)
	case afterHead:
		p.pop()
	case inBody:
		p.push(atom.Body, "body", attrs)
	}
	return true
}
