package pack

import (
	"bytes"
	"errors"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/text/encoding/unicode"
)

// Tree parses a part and returns its root, or nil if the part is missing or has failed.
func (p *Package) Tree(name string) *Element { return p.Stream(name, "", nil) }

// Stream is Tree for a long part. Each element of the given name goes to take when it ends, with its ancestors so far
// from the root down, and is left out of the tree. If take returns false, the reading stops there.
func (p *Package) Stream(name, streamed string, take func(e *Element, ancestors []*Element) bool) *Element {
	content := p.Bytes(name)
	if content == nil {
		return nil
	}
	ps := parser{Package: p, streamed: streamed, take: take}
	if !ps.run(newLexer(content)) {
		p.Fail(Damaged(shortName(name) + " is not well-formed XML"))
	}
	if p.err != nil {
		return nil
	}
	return ps.root
}

// RootName returns the name of a part's root element, or "". It unpacks only the part's start.
func (p *Package) RootName(name string) string {
	const startBytes = 64 << 10
	part := p.parts[key(name)]
	if part == nil {
		return ""
	}
	start, err := unpack(part, startBytes)
	lexer := newLexer(start)
	for token, _ := lexer.Next(); token != xml.ErrorToken && err == nil; token, _ = lexer.Next() {
		if token == xml.StartTagToken {
			return string(local(lexer.Text()))
		}
	}
	p.Fail(unreadable(part))
	return ""
}

func newLexer(content []byte) *xml.Lexer {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		content, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(content)
	}
	return xml.NewLexer(parse.NewInputBytes(content))
}

// Release says that a tree is no longer held, so that its elements stop counting against MaxElements.
func (p *Package) Release(e *Element) {
	if e != nil {
		p.elements -= weight(len(e.attrs))
		for _, child := range e.Children {
			p.Release(child)
		}
	}
}

// weight is what an element counts for. Eight attributes take the memory of one element.
func weight(attributes int) int { return 1 + attributes/8 }

// parser builds a tree with a lexer that is several times as fast as encoding/xml, which long sheets need.
// It expands no entities but the predefined ones.
type parser struct {
	*Package
	streamed string
	take     func(*Element, []*Element) bool

	root     *Element
	open     []*Element
	attrs    []attribute // of the tag being read
	prefixes [][]byte    // of those attributes, which the same tag may declare after them
	text     []byte      // since the last tag
	inTag    bool
	related  string // the prefix of the relationships namespace
	stopped  bool
}

// run reports whether the XML was well formed.
func (ps *parser) run(lexer *xml.Lexer) bool {
	const tokensPerCheck = 1 << 14
	ps.related = "r"
	for n := 1; !ps.stopped && ps.err == nil; n++ {
		if n%tokensPerCheck == 0 {
			ps.Fail(ps.ctx.Err())
		}
		switch token, _ := lexer.Next(); token {
		case xml.ErrorToken:
			return errors.Is(lexer.Err(), io.EOF) && ps.root != nil && len(ps.open) == 0
		case xml.StartTagToken:
			ps.start(lexer.Text())
		case xml.AttributeToken:
			ps.attribute(lexer.Text(), lexer.AttrVal())
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			if !ps.inTag {
				return false
			}
			ps.endAttributes()
			if token == xml.StartTagCloseVoidToken {
				ps.end()
			}
		case xml.EndTagToken:
			if len(ps.open) == 0 || ps.open[len(ps.open)-1].Name != string(local(lexer.Text())) {
				return false
			}
			ps.end()
		case xml.TextToken:
			if text := lexer.Text(); bytes.IndexByte(text, '&') < 0 {
				ps.text = append(ps.text, text...)
			} else {
				ps.text = append(ps.text, html.UnescapeString(string(text))...)
			}
		case xml.CDATAToken:
			ps.text = append(ps.text, lexer.Text()...)
		}
	}
	return true
}

func local(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

func (ps *parser) intern(name []byte) string {
	const mostNames = 4096
	known, ok := ps.names[string(name)]
	if !ok {
		if known = string(name); len(ps.names) < mostNames {
			ps.names[known] = known
		}
	}
	return known
}

func (ps *parser) start(name []byte) {
	ps.placeText()
	e := &Element{Name: ps.intern(local(name))}
	if ps.root == nil {
		ps.root = e
	}
	if ps.open = append(ps.open, e); len(ps.open) > MaxDepth {
		ps.Fail(tooLarge("nests more than %d XML elements deep", MaxDepth))
	}
	ps.attrs, ps.prefixes, ps.inTag = ps.attrs[:0], ps.prefixes[:0], true
}

func (ps *parser) attribute(name, value []byte) {
	const mostAttributes = 256 // a style, which has the most, has under 100
	if !ps.inTag || len(value) < 2 {
		return
	}
	value = value[1 : len(value)-1]
	short := local(name)
	prefix := name[:max(len(name)-len(short)-1, 0)]
	switch {
	case string(prefix) == "xmlns":
		if bytes.HasSuffix(value, []byte("/relationships")) {
			ps.related = string(short)
		}
	case bytes.HasPrefix(short, []byte("rsid")): // Word's editing sessions are on every run, and say nothing
	case len(ps.attrs) == mostAttributes:
		ps.Fail(tooLarge("has an XML element with more than %d attributes", mostAttributes))
	default:
		ps.attrs = append(ps.attrs, attribute{ps.intern(short), html.UnescapeString(string(value))})
		ps.prefixes = append(ps.prefixes, prefix)
	}
}

func (ps *parser) endAttributes() {
	for i, prefix := range ps.prefixes {
		if string(prefix) == ps.related {
			ps.attrs[i].name = "r:" + ps.attrs[i].name
		}
	}
	if ps.inTag = false; len(ps.attrs) > 0 {
		ps.open[len(ps.open)-1].attrs = slices.Clone(ps.attrs)
	}
	if ps.elements += weight(len(ps.attrs)); ps.elements > MaxElements {
		ps.Fail(tooLarge("has more than %d XML elements", MaxElements))
	}
}

func (ps *parser) placeText() {
	if len(ps.text) > 0 && len(ps.open) > 0 {
		if e := ps.open[len(ps.open)-1]; len(e.Children) > 0 {
			e.Children[len(e.Children)-1].Tail = string(ps.text)
		} else {
			e.Text = string(ps.text)
		}
	}
	ps.text = ps.text[:0]
}

func (ps *parser) end() {
	ps.placeText()
	e := ps.open[len(ps.open)-1]
	if ps.open = ps.open[:len(ps.open)-1]; len(ps.open) == 0 || ps.err != nil {
		return
	}
	switch parent := ps.open[len(ps.open)-1]; {
	case ps.take != nil && e.Name == ps.streamed:
		ps.stopped = !ps.take(e, ps.open)
		ps.Release(e)
	case e.Name == "AlternateContent":
		parent.Children = append(parent.Children, choose(e).All()...)
	default:
		parent.Children = append(parent.Children, e)
	}
}

// choose picks one of the forms in which OOXML gives the same content: the preferred one, unless only the fallback
// has text, as for an emoji.
func choose(alternatives *Element) *Element {
	choice, fallback := alternatives.Child("Choice"), alternatives.Child("Fallback")
	if choice == nil || choice.Find("t") == nil && strings.TrimSpace(fallback.Find("t").Content()) != "" {
		return fallback
	}
	return choice
}
