package regular

import a "golang.org/x/net/html/atom"

// traits are the categories into which the HTML standard's tree construction sorts elements.
type traits uint32

const (
	special    traits = 1 << iota // an unrelated end tag cannot close it
	block                         // its start closes a paragraph
	scope                         // an end tag cannot close elements outside it
	button                        // like scope, but only for a paragraph's end tag
	list                          // like scope, but only for a list item's end tag
	formatting                    // reopened if it is closed by another's end tag
	heading
	void       // has no content
	raw        // its content is text
	metadata   // may stand in the head
	tableFrame // holds only other parts of a table
	tablePart
	omissible // its end tag may be left out
	breakout  // its start tag ends an svg element
	irregular // left to the library
)

func traitsOf(tag a.Atom) traits {
	switch tag {
	case a.Address, a.Article, a.Aside, a.Details, a.Dir, a.Fieldset, a.Figcaption, a.Figure, a.Footer,
		a.Header, a.Hgroup, a.Main, a.Nav, a.Section, a.Summary, a.Form:
		return special | block
	case a.Blockquote, a.Center, a.Div, a.Dl, a.Menu, a.Pre:
		return special | block | breakout
	case a.Dialog, a.Search:
		return block
	case a.P, a.Li, a.Dd, a.Dt:
		return special | block | breakout | omissible
	case a.Ol, a.Ul:
		return special | block | breakout | list
	case a.H1, a.H2, a.H3, a.H4, a.H5, a.H6:
		return special | block | breakout | heading
	case a.A:
		return formatting
	case a.B, a.Big, a.Code, a.Em, a.Font, a.I, a.S, a.Small, a.Strike, a.Strong, a.Tt, a.U:
		return formatting | breakout
	case a.Span, a.Sub, a.Sup, a.Var:
		return breakout
	case a.Option, a.Optgroup:
		return omissible
	case a.Button:
		return special | button
	case a.Select:
		return special | scope
	case a.Area, a.Input, a.Param, a.Source, a.Track, a.Wbr:
		return special | void
	case a.Br, a.Embed, a.Img:
		return special | void | breakout
	case a.Hr:
		return special | void | breakout | block
	case a.Base, a.Link:
		return special | void | metadata
	case a.Meta:
		return special | void | metadata | breakout
	case a.Script, a.Style, a.Title, a.Noframes:
		return special | raw | metadata
	case a.Iframe, a.Noembed, a.Noscript, a.Textarea:
		return special | raw
	case a.Template:
		return special | scope | metadata
	case a.Table:
		return special | scope | tableFrame | breakout
	case a.Tbody, a.Thead, a.Tfoot, a.Tr, a.Colgroup:
		return special | tableFrame | tablePart
	case a.Td, a.Th, a.Caption:
		return special | scope | tablePart
	case a.Col:
		return special | tablePart
	case a.Html:
		return special | scope | irregular
	case a.Body, a.Head, a.Frameset, a.Frame, a.Applet, a.Marquee, a.Object, a.Basefont, a.Bgsound, a.Keygen,
		a.Image, a.Listing, a.Plaintext, a.Xmp, a.Nobr, a.Math, a.Ruby, a.Rb, a.Rp, a.Rt, a.Rtc:
		return special | irregular
	}
	return 0
}
