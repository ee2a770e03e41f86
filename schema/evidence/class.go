package evidence

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromClasses offers elements whose class, id or ARIA label names the field, and data attributes that do.
func fromClasses(s *search) {
	if kind := s.term.Kind; kind == vocab.Title || kind == vocab.Body || s.term.Concept.ID == "price" || s.term.Concept.ID == "url" {
		return // each has a source that weighs class names with more
	}
	o := s.Outline()
	first := len(s.options)
	defer func() {
		if s.doubtSerialCodes(first); s.field.IsScalar() && s.term.Concept.ID == "description" {
			s.doubtRepeated(s.options[first:])
		}
	}()
	fits, grouped := map[string]vocab.Fit{}, map[string]bool{}
	for i, b := range o.Boxes {
		if s.isSpent() {
			return
		}
		if len(b.Node.Attr) == 0 || b.Parent == nil || len(o.Runs) == 0 {
			continue
		}
		s.offerAttributes(b)
		fit := vocab.NoFit
		for _, key := range s.namesOf(b).keys {
			known, ok := fits[key]
			if !ok {
				known = s.term.MatchClass(key)
				fits[key] = known
			}
			fit = max(fit, known)
		}
		if name := cmp.Or(b.Attr("aria-label"), b.Attr("alt")); name != "" && len(name) <= maxLabelBytes && b.Within(0, atom.A, atom.Button) == nil {
			fit = max(fit, s.term.Is(vocab.Key(name)))
		}
		if fit == 0 || s.isNamedAfterHeading(b) {
			continue
		}
		s.effort += tryEffort
		s.offerNamed(b, fit)
		if class := groupingName(b); s.field.Type == shape.Array && class != "" && !grouped[class] && len(grouped) < maxOptions {
			grouped[class] = true
			s.offerGroup(o.Boxes[i:], fit)
		}
	}
}

// doubtSerialCodes weakens the options from first on that are one of many different codes in attributes: each is some card's.
func (s *search) doubtSerialCodes(first int) {
	codes := map[string]bool{}
	for _, o := range s.options[first:] {
		if o.kind == "attribute" && s.term.Kind == vocab.Code {
			codes[o.texts[0]] = true
		}
	}
	for i := first; i < len(s.options) && len(codes) >= minListedPrices; i++ {
		if s.options[i].kind == "attribute" {
			s.options[i].features = s.options[i].features.With("doubt.serial-code")
		}
	}
}

func groupingName(b *outline.Box) string {
	return cmp.Or(b.Attr("class"), b.Attr("rel"), b.Attr("itemprop"))
}

// offerGroup offers, as the items of an array, everything with the same markup as the first of the boxes.
func (s *search) offerGroup(boxes []*outline.Box, fit vocab.Fit) {
	o, first := s.Outline(), boxes[0]
	var items []string
	for _, b := range boxes {
		if b.Tag() != first.Tag() || groupingName(b) != groupingName(first) || b.Hidden != first.Hidden || s.zonesOf(b)&^firstCard != s.zonesOf(first)&^firstCard {
			continue
		}
		if s.term.Kind == vocab.Image || s.wantsLink() {
			items = append(items, addressOf(b.Node, s.term.Kind))
		} else if !b.Empty() && o.Size(b.From, b.To) < maxTeaserBytes {
			texts, _ := s.itemsIn(b.From, b.To)
			items = append(items, texts...)
		}
	}
	if len(items) > 1 {
		s.offerFrom(first.From, candidate{texts: items, features: weigh.Of("source.class-group"), fit: fit, kind: "class", node: first.Node})
	}
}

func (s *search) offerAttributes(b *outline.Box) {
	for _, a := range b.Node.Attr {
		name, ok := strings.CutPrefix(a.Key, "data-")
		if b.Tag() == atom.Input && a.Key == "value" && s.term.Kind == vocab.Code {
			name, ok = b.Attr("name"), b.Attr("type") == "hidden"
		}
		if !ok || a.Val == "" || len(a.Val) > maxLabelBytes || s.term.Kind == vocab.Text || s.wantsPassage() {
			continue
		}
		if key := vocab.Key(name); s.term.Match(key) >= vocab.Hinted && key != "id" && a.Val != "true" && a.Val != "false" {
			features := weigh.Of("source.attribute").If(strings.HasSuffix(key, "id"), "doubt.attribute-key")
			s.offerFrom(b.From, candidate{texts: []string{a.Val}, features: features, kind: "attribute", node: b.Node, machine: true})
		}
	}
}

func (s *search) offerNamed(b *outline.Box, fit vocab.Fit) {
	distance := b.From - s.headline().at
	c := candidate{features: weigh.Of("source.class").If(s.isMention(b), "class.mention").If(distance > 0 && distance < maxCaptionRuns/2, "class.near"), fit: fit, kind: "class", node: b.Node}
	offer := func(text string, more ...weigh.Feature) {
		c.texts, c.features = []string{text}, c.features.With(more...)
		s.offerFrom(b.From, c)
	}
	switch stated := statedValue(b.Node); {
	case s.term.Kind == vocab.Image || s.term.Kind == vocab.Link:
		if address := addressOf(b.Node, s.term.Kind); b.To-b.From < 3 && address != dom.Text(b.Node) {
			offer(address)
		}
	case b.Empty() && stated != "" && b.Tag() == atom.Meta:
		c.machine = true
		offer(stated)
	case s.term.Kind == vocab.Quantity && value.HasDigit(spokenName(b)):
		offer(spokenName(b))
	case b.Empty() && s.term.Concept.ID == "rating" && value.RatingInClass(b.Attr("class")) != "" && b.Tag() != atom.I:
		offer(value.RatingInClass(b.Attr("class")), "class.picture")
	case b.Empty() && s.term.Kind == vocab.Organization && b.Tag() != atom.Img && dom.Attr(dom.Find(b.Node, atom.Img), "alt") != "":
		if name := strings.TrimSuffix(strings.TrimSuffix(dom.Attr(dom.Find(b.Node, atom.Img), "alt"), " logo"), " Logo"); distance >= -2 && !s.isSiteName(name) {
			offer(name, "class.picture")
		}
	case b.Empty():
		s.offerBesideIcon(b, c)
	case b == s.headline().box && fit >= vocab.Qualified && s.term.Kind == vocab.Text:
		offer(s.headline().text)
	case b.Holds(s.headline().at):
	case stated != "" && !s.term.Verbatim:
		c.machine = true
		offer(stated)
	case s.wantsPassage():
		from, to := s.afterOwnLabel(b), b.To
		for next := b.Next; next != nil && dom.IsBlock(b.Node) && next.Tag() == b.Tag() && next.Attr("class") == b.Attr("class"); next = next.Next {
			to = next.To
		}
		if from < to {
			s.offerPassage(from, from, to, c)
		}
	case s.Outline().Size(b.From, b.To) <= maxValueBytes/2:
		s.offerNamedText(b, c)
	}
}

func (s *search) offerNamedText(b *outline.Box, c candidate) {
	from := s.afterOwnLabel(b)
	if from == b.To {
		return
	}
	to := s.untilLabel(label{from: from, to: from, rest: "-"}, from+1, b.To)
	if c.texts = s.valueTexts(from, to); len(c.texts) == 0 {
		return
	}
	if at := labelColon(c.texts[0]); at >= 0 && at <= maxLabelBytes {
		if s.term.Match(vocab.Key(c.texts[0][:at])) == 0 {
			return // it is labelled as something else
		}
		c.texts[0] = c.texts[0][at+1:]
	}
	// Of nested boxes with fitting names, the innermost holds the value alone.
	c.features, c.node = c.features.By("class.more-texts", min(b.To-from-1, 6), 1), s.Outline().Around(from, to).Node
	s.offerFrom(from, c)
}

// offerBesideIcon offers the short text for which an icon stands as the label.
func (s *search) offerBesideIcon(icon *outline.Box, c candidate) {
	beside := icon.Parent
	for beside.Empty() && beside.Parent != nil {
		beside = beside.Parent
	}
	if icon.Within(0, atom.Input, atom.Meta) != nil || s.wantsPassage() || s.term.Kind == vocab.Person || !beside.Holds(icon.From) {
		return
	}
	if beside.To-beside.From <= 2 && s.Outline().Size(beside.From, beside.To) <= 2*maxLabelBytes && !s.isLabel(icon.From) && s.afterOwnLabel(beside) == beside.From {
		c.texts, c.features, c.node = s.valueTexts(icon.From, beside.To), c.features.With("class.icon"), beside.Node
		s.offerFrom(icon.From, c)
	}
}

// afterOwnLabel returns the first run of b that is not a label for the field.
func (s *search) afterOwnLabel(b *outline.Box) int {
	o := s.Outline()
	from := b.From
	for from < b.To && len(o.Runs[from].Text) <= maxLabelBytes {
		text := o.Runs[from].Text
		if text != ":" && s.term.Is(vocab.Key(text)) == 0 && (!strings.HasSuffix(text, ":") || s.term.Match(vocab.Key(text)) == 0) {
			break
		}
		from++
	}
	return from
}

// spokenName returns what a picture of stars tells a screen reader.
func spokenName(b *outline.Box) string {
	return cmp.Or(b.Attr("aria-label"), b.Attr("title"))
}

// isMention reports whether b is a word within a sentence, whose class tells its sort and not that it is the subject's.
func (s *search) isMention(b *outline.Box) bool {
	o := s.Outline()
	return s.takesAnyText() && !b.Empty() && !dom.IsBlock(b.Node) && o.Size(o.LineStart(b.From), o.LineEnd(b.From)) > o.Size(b.From, b.To)+maxLabelBytes
}

// isNamedAfterHeading reports whether b's id only repeats the heading that opens it, which is read as a label.
func (p *Page) isNamedAfterHeading(b *outline.Box) bool {
	if b.Empty() || b.Attr("id") == "" {
		return false
	}
	heading := p.Outline().Runs[b.From].Box.Within(2, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
	return heading != nil && vocab.Key(p.Outline().Title(heading)) == vocab.Key(b.Attr("id"))
}
