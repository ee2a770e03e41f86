package listing

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

func (c *column) hasClassIn(set string) bool {
	return vocab.Words(set).In(strings.Join(c.classes, " "))
}

// likelihood says how much a column looks like the want's values, whatever it is called.
// Below minFit, looks alone are not enough.
func (p *Page) likelihood(w want, c *column) float64 {
	if len(w.Enum) > 0 && c.Kind == records.Text && c.bytes < shortBytes {
		return 0.55
	}
	if looks := unmistakable(w, c); looks > 0 {
		return looks
	}
	switch w.kind {
	case vocab.Link:
		return p.linkLikelihood(w, c)
	case vocab.Title:
		return p.titleLikelihood(c)
	case vocab.Money:
		return p.moneyLikelihood(w, c)
	case vocab.Image:
		return 0.4 + 0.3*c.variety
	case vocab.Date:
		if c.mostly(func(text string) bool { _, ok := value.FindDate(text, p.values.Locale); return ok }) && c.bytes < lineBytes {
			return 0.65 - 0.15*c.bytes/lineBytes
		}
	case vocab.Email, vocab.Currency:
		return 0.6
	case vocab.Phone:
		return when(w.term.Concept.ID == "phone" && c.bytes < shortBytes && !c.mostly(p.isDate) &&
			(c.Kind == records.Text || c.mostly(func(ref string) bool { return strings.HasPrefix(ref, "tel:") })), 0.55)
	case vocab.Availability:
		return when(c.Kind == records.Text && c.bytes < shortBytes && c.mostly(func(text string) bool { _, known := value.InStock(text); return known }), 0.55)
	case vocab.Prose, vocab.Body:
		return when(c.Kind == records.Text && !c.Heading && !c.Split && (c.Parent != nil || !c.Parted || c.Follows) && !c.isFragment() && c.variety > 0.5 &&
			(c.bytes > shortBytes || !c.Bold && !c.Linked && c.mostly(endsSentence) || c.share(isItalicLine) > 0.5), 0.5+min(c.bytes, 1000)/5000)
	case vocab.Person:
		if c.Kind == records.Text && c.bytes < shortBytes {
			return max(when(c.mostly(func(text string) bool { return withoutByline(text) != text }), 0.6),
				when((w.signsPost && c.Bold || c.share(followsPortrait) > 0.5) && c.variety > 0.5 && c.mostly(isPersonalName), 0.56))
		}
	case vocab.Code:
		if c.Kind == records.Text && c.variety > 0.5 && c.mostly(func(text string) bool { return p.codeIn(w, text) != "" }) {
			return 0.54 + 0.3*c.share(func(cell records.Cell) bool { return markedCode(w, cell.Value) != "" }) - 0.04*min(c.bytes, lineBytes)/lineBytes
		}
	}
	return 0
}

// Lengths, in bytes, of a value that is a few words, and of one that is a line.
const (
	shortBytes = 40
	lineBytes  = 250
)

// when returns v if the condition holds, and otherwise nothing.
func when[T float64 | string](condition bool, v T) (nothing T) {
	if condition {
		return v
	}
	return nothing
}

func (p *Page) titleLikelihood(c *column) float64 {
	if !c.mostly(p.isName) || c.Mixed && !c.Heading || c.Kind == records.Attribute && !c.Linked {
		return 0
	}
	score := 0.52 + 0.12*min(c.bytes, shortBytes/2)/(shortBytes/2) - 0.06*float64(c.place)/float64(c.place+6)
	switch {
	case c.Kind == records.Attribute:
		score -= 0.05
	case c.Heading:
		score += 0.3
	case c.Linked:
		score += 0.14
	case c.Bold:
		score += 0.12
	}
	score += when(!c.Parted && c.bytes < lineBytes && c.mostly(namesParties), 0.15)
	score -= when(c.mostly(p.isCode), 0.3) + when(c.bytes > lineBytes, 0.1) + when(c.Split, 0.03) + when(c.Parted, 0.03) + when(c.label != "", 0.1) +
		when(c.mostly(func(text string) bool { return markedCode(want{}, text) != "" }), 0.02)
	return score * min(1, 0.4+c.variety)
}

func (p *Page) moneyLikelihood(w want, c *column) float64 {
	if c.Kind != records.Text || !c.mostly(func(text string) bool { return len(value.Prices(text, p.values.Locale)) == 1 }) ||
		c.mostly(func(text string) bool { return vocab.Words("not-price").In(vocab.Key(text)) }) {
		return 0
	}
	switch w.term.Concept.ID {
	case "price":
		return 0.7 - 0.2*min(c.bytes, lineBytes)/lineBytes
	case "list-price":
		return when(c.isFormer(), 0.7)
	case "":
		return when(!c.isFormer() && c.bytes < shortBytes && c.mostly(w.isPricedAsAsked), 0.65)
	}
	return 0
}

// isFormer reports whether a column holds prices that no longer apply.
func (c *column) isFormer() bool { return c.Struck || c.hasClassIn("former") }

// linkLikelihood favours a record's own link: one that differs from record to
// record, stands on its name, and is spoken of as the want is.
func (p *Page) linkLikelihood(w want, c *column) float64 {
	files := c.share(func(cell records.Cell) bool { return records.IsFile(cell.Value) })
	spoken := 0.4*c.share(func(cell records.Cell) bool { return w.speaksOf(cell.Value) }) + 0.6*c.share(func(cell records.Cell) bool {
		text, _ := dom.ShortText(cell.Node, shortBytes)
		return w.speaksOf(text + " " + c.Names + " " + dom.Attr(cell.Node, "title"))
	})
	onName := c.share(func(cell records.Cell) bool {
		text := dom.Text(cell.Node)
		return p.isName(text) && (!w.wantsFile() || strings.Contains(text, " ")) // one word is a language or a format
	})
	score := 0.55 + when(w.wantsFile(), 0.1*spoken) + 0.1*spoken + 0.05*onName + when(c.Heading, 0.04) - 0.002*float64(min(c.place, 20))
	switch {
	case w.wantsFile(): // the document itself before an archive of it
		score += 0.35*files -
			when(c.mostly(func(ref string) bool { return strings.HasSuffix(ref, ".zip") }), 0.15) - when(spoken+files == 0, 0.03)
	case w.term.Concept.ID != "url" && spoken < 0.3:
		score -= when(w.term.Concept.ID == "website", 0.3)
	}
	if w.term.Concept.ID == "url" && spoken < 0.3 && c.share(isActionLink) > 0.5 {
		score -= 0.1
	}
	if c.mostly(func(ref string) bool { return vocab.Words("map-link").In(vocab.Key(ref)) }) {
		score -= 0.3
	}
	return score * min(1, 0.3+c.variety)
}

// isActionLink reports whether a link performs an action on its record, rather than showing it.
func isActionLink(cell records.Cell) bool {
	text, _ := dom.ShortText(cell.Node, shortBytes)
	first, _, _ := strings.Cut(vocab.Key(text), " ")
	return vocab.Words("errand")[first]
}
