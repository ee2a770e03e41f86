package listing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// Lengths, in bytes, of a value that is a few words, and of one that is a line.
const (
	shortBytes = 40
	lineBytes  = 250
)

// when returns v if the condition holds, and otherwise nothing.
func when[T any](condition bool, v T) (nothing T) {
	if condition {
		return v
	}
	return nothing
}

// looks describes how a column looks like the want's values, whatever it is called. It is nil if it does not.
func (p *Page) looks(w want, c *column) weigh.Features {
	var none weigh.Features
	isText, isShort := c.Kind == records.Text, c.Kind == records.Text && c.bytes < shortBytes
	if looks := unmistakable(w, c); looks != nil {
		return looks
	}
	switch w.kind {
	case vocab.Link:
		return p.linkLooks(w, c).And(c.repetition())
	case vocab.Title:
		return p.titleLooks(c)
	case vocab.Prose, vocab.Body:
		return p.proseLooks(c)
	case vocab.Image:
		return c.repetition().With("looks.image")
	case vocab.Money:
		return when(isText && p.isMoney(w, c), c.length().With("looks.money"))
	case vocab.Date:
		return when(c.bytes < lineBytes && c.mostly(func(text string) bool { _, ok := value.FindDate(text, p.values.Locale); return ok }), c.length().With("looks.date"))
	case vocab.Email, vocab.Currency:
		return weigh.Of("looks.readable")
	case vocab.Phone:
		return none.If(w.term.Concept.ID == "phone" && c.bytes < shortBytes && !c.mostly(p.isDate) &&
			(isText || c.mostly(func(ref string) bool { return strings.HasPrefix(ref, "tel:") })), "looks.possible")
	case vocab.Availability:
		return none.If(isShort && c.mostly(func(text string) bool { _, known := value.InStock(text); return known }), "looks.possible")
	case vocab.Person:
		if isShort && (vocab.Words("profile").In(c.address) || c.mostly(func(text string) bool { return withoutByline(text) != text })) {
			return weigh.Of("looks.byline")
		}
		return none.If(isShort && (w.signsPost && c.Bold || c.share(followsPortrait) > half || c.share(p.precedesTime) > half) && c.variety > half && c.mostly(isPersonalName), "looks.possible")
	case vocab.Code:
		if isText && c.variety > half && c.mostly(func(text string) bool { return p.codeIn(w, text) != "" }) {
			return c.length().With("looks.code").By("looks.marked-code", c.share(func(cell records.Cell) bool { return markedCode(w, cell.Value) != "" }), weigh.Whole)
		}
	}
	return none.If(w.leads && c.Role == records.Term && c.Header == "" && c.cut == uncut, "looks.possible")
}

// unmistakable describes values that need no name: a bulleted list, an address, "Full-time", a version, a person's role.
func unmistakable(w want, c *column) (looks weigh.Features) {
	isText := c.Kind == records.Text
	hasForm := func(cell records.Cell) bool { return w.formIn(cell) != "" }
	switch concept := w.term.Concept.ID; {
	case len(w.Enum) > 0 && isText && c.bytes < shortBytes:
		return weigh.Of("looks.possible")
	case w.Type == shape.Array && (w.kind == vocab.List || concept == "" && w.kind == vocab.Text):
		return looks.If(isText && c.share(isBulleted) > half && c.share(isLinkList) < half, "looks.possible")
	case w.isSignature:
		return looks.If(isText && c.cut == uncut && (c.share(isPreformatted) > half || (!c.Mixed || c.Role == records.Term) && c.mostly(isCall)), "looks.signature")
	case c.cut == sort:
		return looks.If(vocab.Words("sort")[lastWord(w.term.Key)], "looks.type")
	case c.cut == typed:
		return looks.If(lastWord(w.term.Key) == "type" || w.term.Key == "return", "looks.type")
	case isText && w.isInSetPhrase() && c.share(hasForm) > 0:
		return weigh.Of("looks.set-phrase")
	case c.bytes > lineBytes/2:
		return nil
	case isText && c.share(hasForm) > half:
		return c.length().With("looks.form").If(c.Heading, "looks.form-in-heading")
	case c.Parted && c.Split:
		return nil
	case concept == "job-title":
		return looks.If(isText && !c.mostly(endsSentence) && c.mostly(func(text string) bool { return vocab.Words("occupation").In(vocab.Key(text)) }), "looks.occupation")
	}
	return looks.If(w.recognises != nil && (isText || w.kind == vocab.Quantity) && c.mostly(w.recognises), "looks.known")
}

func (c *column) length() weigh.Features {
	return weigh.Of().By("looks.length", min(c.bytes, lineBytes), lineBytes)
}

// mostOf is the share of a sample that should be distinct, or readable.
const mostOf = 600

func (c *column) repetition() weigh.Features {
	return weigh.Of().By("looks.repeated", max(0, mostOf-c.variety), weigh.Whole)
}

func (p *Page) titleLooks(c *column) weigh.Features {
	isTerm := c.Role == records.Term && !c.Whole && !c.mostly(p.isDate)
	if !isTerm && !c.mostly(p.isName) || c.Mixed && !c.Heading || c.Kind == records.Attribute && !c.Linked || c.cut == typed || c.cut == gloss || c.cut == sort {
		return nil
	}
	var mark weigh.Feature
	switch {
	case c.Kind == records.Attribute:
		mark = "title.attribute"
	case c.Heading:
		mark = "title.heading"
	case c.Linked:
		mark = "title.linked"
	case c.Bold:
		mark = "title.bold"
	}
	const early = 6 // columns
	return c.repetition().With("title.name", mark).By("title.length", min(c.bytes, shortBytes/2), shortBytes/2).By("title.late", c.place, c.place+early).
		If(c.Role == records.Term && (!c.Split || dom.HeadingLevel(c.sample[0].Box.Node) == 0), "title.term").
		If(c.cut == callee, "title.callee").If(c.cut == term && c.stands, "title.before-gloss").If(c.cut == term && !c.stands, "title.cut").
		If(!isTerm && c.mostly(p.isCode), "title.code").If(c.bytes > lineBytes || c.label != "" || c.bytes > lineBytes/2 && !c.Linked && !c.Heading && c.mostly(endsSentence), "title.unlikely").If(c.Parted, "title.parted").If(c.Split, "title.split")
}

func (p *Page) proseLooks(c *column) weigh.Features {
	const longBytes = 1000
	length := weigh.Of().By("prose.length", min(c.bytes, longBytes), longBytes)
	switch {
	case c.Kind != records.Text || c.Heading || c.Role == records.Term || c.cut != uncut && c.cut != gloss || c.share(p.isLinksOnly) > half || c.share(isPreformatted) > half:
		return nil
	case c.cut == gloss:
		return when(c.stands || c.mostly(func(text string) bool { return strings.Contains(text, " ") }), length.If(c.stands, "prose.gloss").With("prose.text"))
	case c.Role == records.Definition && c.label == "" && !c.mostly(p.isDate) && (!c.Whole || c.mostly(func(text string) bool { return strings.Count(text, " ") > 1 })):
		return length.With("prose.text").If(c.Whole, "prose.last-cell").If(!c.Whole, "prose.definition")
	case c.variety <= half:
		return nil
	case c.Role == records.Flow:
		return length.With("prose.text", "prose.flow")
	}
	return when(!c.Split && (c.Parent != nil || !c.Parted || c.Follows) && !c.isFragment() &&
		(c.bytes > shortBytes || !c.Bold && !c.Linked && c.mostly(endsSentence) || c.share(isItalicLine) > half), length.With("prose.text"))
}

// isLinksOnly recognises several links with little but marks between them.
func (p *Page) isLinksOnly(cell records.Cell) bool {
	return cell.To-cell.From > 1 && !slices.ContainsFunc(p.Runs[cell.From:cell.To], func(r outline.Run) bool {
		return len(r.Text) > 2 && r.Box.Within(2, atom.A) == nil
	})
}

func (p *Page) isMoney(w want, c *column) bool {
	if !c.mostly(func(text string) bool { return len(value.Prices(text, p.values.Locale)) == 1 }) ||
		c.mostly(func(text string) bool { return vocab.Words("not-price").In(vocab.Key(text)) }) {
		return false
	}
	id := w.term.Concept.ID
	return id == "price" || id != "" && p.holdsRanges(w, c) || id == "list-price" && c.isFormer() || id == "" && !c.isFormer() && c.bytes < shortBytes && c.mostly(w.isPricedAsAsked)
}

// linkLooks favours a record's own link: one that stands on its name, and is spoken of as the want is.
func (p *Page) linkLooks(w want, c *column) weigh.Features {
	wantsFile, id := w.wantsFile(), w.term.Concept.ID
	files := c.share(func(cell records.Cell) bool { return wantsFile && records.IsFile(cell.Value) })
	inAddress := c.share(func(cell records.Cell) bool { return w.speaksOf(cell.Value) })
	inText := c.share(func(cell records.Cell) bool {
		return w.speaksOf(p.shortText(cell) + " " + c.Names + " " + cell.Box.Attr("title"))
	})
	onName := c.share(func(cell records.Cell) bool {
		text := p.Text(cell.From, cell.To)
		return p.isName(text) && (!wantsFile || strings.Contains(text, " ")) // one word is a language or a format
	})
	isErrand := func(cell records.Cell) bool {
		first, _, _ := strings.Cut(vocab.Key(p.shortText(cell)), " ")
		return vocab.Words("errand")[first]
	}
	const lastPlace = 20
	unspoken := inText+inAddress <= half
	return weigh.Of("link.any").By("link.in-address", inAddress, weigh.Whole).By("link.in-text", inText, weigh.Whole).By("link.on-name", onName, weigh.Whole).
		By("link.file", files, weigh.Whole).By("link.file-spoken", when(wantsFile, inText+inAddress), 2*weigh.Whole).By("link.late", min(c.place, lastPlace), lastPlace).
		If(c.Heading, "link.heading").If(wantsFile && files+inText+inAddress == 0, "link.no-file").
		If(wantsFile && c.mostly(func(ref string) bool { return strings.HasSuffix(ref, ".zip") }), "link.archive").
		If(id == "url" && unspoken && c.share(isErrand) > half, "link.errand").
		If(id == "website" && unspoken && !wantsFile || c.mostly(func(ref string) bool { return vocab.Words("map-link").In(vocab.Key(ref)) }), "link.other")
}

// shortText returns the text of a link, or "" if that is more than a few words.
func (p *Page) shortText(cell records.Cell) string {
	if p.Size(cell.From, cell.To) > shortBytes {
		return ""
	}
	return p.Text(cell.From, cell.To)
}

// isBulleted recognises a list, or the item of a list that has no other.
func isBulleted(cell records.Cell) bool {
	b := cell.Box
	if b.Tag() == atom.Li && b.Parent.Span == b.Span {
		b = b.Parent
	}
	return b.Tag() == atom.Ul || b.Tag() == atom.Ol
}

func isPreformatted(cell records.Cell) bool { return cell.Box.Within(1, atom.Pre) != nil }

func isLinkList(cell records.Cell) bool {
	link := dom.Find(cell.Box.Node, atom.A)
	return link != nil && dom.Text(link) == dom.Text(link.Parent)
}

func isItalicLine(cell records.Cell) bool {
	before := dom.PrevElement(cell.Box.Node)
	return cell.Box.Within(0, atom.I, atom.Em) != nil && before != nil && before.DataAtom == atom.Br && !value.HasDigit(cell.Value)
}

// followsPortrait recognises the text beside a small picture, as in a byline.
func followsPortrait(cell records.Cell) bool {
	before := dom.PrevElement(cell.Box.Node)
	return before != nil && before.DataAtom == atom.Img && !dom.IsBlock(cell.Box.Node) && strings.Contains(cell.Value, " ")
}

// precedesTime recognises a full name with a date after it on its line, as in a byline.
func (p *Page) precedesTime(cell records.Cell) bool {
	if cell.To == len(p.Runs) || p.Runs[cell.To].NewLine || !strings.Contains(cell.Value, " ") {
		return false
	}
	return p.isDate(p.Runs[cell.To].Text) || strings.HasSuffix(p.Runs[cell.To].Text, " ago")
}

// explainsLink reports whether a link has a name for its text, which its title attribute repeats or explains but does not complete.
func (p *Page) explainsLink(cell records.Cell) bool {
	text := p.Text(cell.Box.From, cell.Box.To)
	return p.isName(text) && (cell.Value == text || !strings.HasPrefix(cell.Value, text[:min(len(text), shortBytes/4)]))
}
