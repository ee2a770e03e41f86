package evidence

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// fromClasses offers elements whose class, id or ARIA label names the field, and data attributes that do.
func fromClasses(s *search) {
	if kind := s.term.Kind; kind == vocab.Title || kind == vocab.Body || s.term.Concept.ID == "price" || s.term.Concept.ID == "url" {
		return // each has a source that weighs class names with more
	}
	o := s.outline()
	defer s.doubtSerialCodes(len(s.options))
	fits, grouped := map[string]float64{}, map[string]bool{}
	for i, b := range o.boxes {
		if s.isSpent() {
			return
		}
		if len(b.node.Attr) == 0 || b.parent == nil || len(o.runs) == 0 {
			continue
		}
		s.offerAttributes(b)
		fit := 0.0
		for _, key := range s.namesOf(b).keys {
			known, ok := fits[key]
			if !ok {
				known = s.term.MatchClass(key).Share()
				fits[key] = known
			}
			fit = max(fit, known)
		}
		if name := cmp.Or(dom.Attr(b.node, "aria-label"), dom.Attr(b.node, "alt")); name != "" && len(name) <= maxLabelBytes && b.within(0, atom.A, atom.Button) == nil {
			fit = max(fit, s.term.Is(vocab.Key(name)).Share())
		}
		if fit == 0 {
			continue
		}
		s.effort += tryEffort
		s.offerNamed(b, fit)
		if class := groupingName(b); s.field.Type == shape.Array && class != "" && !grouped[class] && len(grouped) < maxOptions {
			grouped[class] = true
			s.offerGroup(o.boxes[i:], fit)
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
			s.options[i].score *= 0.8
		}
	}
}

func groupingName(b *box) string {
	return cmp.Or(dom.Attr(b.node, "class"), dom.Attr(b.node, "rel"), dom.Attr(b.node, "itemprop"))
}

// offerGroup offers, as the items of an array, everything with the same markup as the first of the boxes.
func (s *search) offerGroup(boxes []*box, fit float64) {
	o, first := s.outline(), boxes[0]
	var items []string
	for _, b := range boxes {
		if b.tag() != first.tag() || groupingName(b) != groupingName(first) || b.hidden != first.hidden || s.zonesOf(b)&^firstCard != s.zonesOf(first)&^firstCard {
			continue
		}
		if s.term.Kind == vocab.Image || s.wantsLink() {
			items = append(items, addressOf(b.node, s.term.Kind))
		} else if !b.empty() && o.size(b.from, b.to) < maxTeaserBytes {
			texts, _ := s.itemsIn(b.from, b.to)
			items = append(items, texts...)
		}
	}
	if len(items) > 1 {
		s.offer(candidate{texts: items, score: 0.84 * fit * s.weight(first.from), kind: "class", node: first.node})
	}
}

func (s *search) offerAttributes(b *box) {
	for _, a := range b.node.Attr {
		name, ok := strings.CutPrefix(a.Key, "data-")
		if b.tag() == atom.Input && a.Key == "value" && s.term.Kind == vocab.Code {
			name, ok = dom.Attr(b.node, "name"), dom.Attr(b.node, "type") == "hidden"
		}
		if !ok || a.Val == "" || len(a.Val) > maxLabelBytes || s.term.Kind == vocab.Text || s.wantsPassage() {
			continue
		}
		key, score := vocab.Key(name), 0.6
		if strings.HasSuffix(key, "id") {
			score = 0.47 // a database's key, unless the page or its address has it too
		}
		if s.term.Match(key).Share() > 0.8 && key != "id" && a.Val != "true" && a.Val != "false" {
			s.offer(candidate{texts: []string{a.Val}, score: score * s.weight(b.from), kind: "attribute", node: b.node, machine: true})
		}
	}
}

func (s *search) offerNamed(b *box, fit float64) {
	o := s.outline()
	score := 0.76 * fit
	if distance := b.from - s.headline().at; distance > 0 && distance < maxCaptionRuns/2 {
		score *= 1.08
	}
	switch {
	case s.term.Kind == vocab.Image || s.term.Kind == vocab.Link:
		if address := addressOf(b.node, s.term.Kind); b.to-b.from < 3 && address != dom.Text(b.node) {
			s.offer(candidate{texts: []string{address}, score: score * s.weight(b.from), kind: "class", node: b.node})
		}
	case b.empty() && statedValue(b.node) != "" && b.tag() == atom.Meta:
		s.offer(candidate{texts: []string{statedValue(b.node)}, score: score * s.weight(b.from), kind: "class", node: b.node, machine: true})
	case s.term.Kind == vocab.Quantity && value.HasDigit(spokenName(b)):
		s.offer(candidate{texts: []string{spokenName(b)}, score: score * s.weight(b.from), kind: "class", node: b.node})
	case b.empty() && s.term.Concept.ID == "rating" && value.RatingInClass(dom.Attr(b.node, "class")) != "" && b.tag() != atom.I:
		s.offer(candidate{texts: []string{value.RatingInClass(dom.Attr(b.node, "class"))}, score: 0.85 * score * s.weight(b.from), kind: "class", node: b.node})
	case b.empty() && s.term.Kind == vocab.Organization && b.tag() != atom.Img && dom.Attr(dom.Find(b.node, atom.Img), "alt") != "":
		if name := strings.TrimSuffix(strings.TrimSuffix(dom.Attr(dom.Find(b.node, atom.Img), "alt"), " logo"), " Logo"); b.from >= s.headline().at-2 && !s.isSiteName(name) {
			s.offer(candidate{texts: []string{name}, score: 0.85 * score * s.weight(b.from), kind: "class", node: b.node})
		}
	case b.empty():
		s.offerBesideIcon(b, 0.95*score)
	case b.holds(s.headline().at):
	case statedValue(b.node) != "" && !s.term.Verbatim:
		s.offer(candidate{texts: []string{statedValue(b.node)}, score: score * s.weight(b.from), kind: "class", node: b.node, machine: true})
	case s.wantsPassage():
		from, to := s.afterOwnLabel(b), b.to
		for next := b.next; next != nil && dom.IsBlock(b.node) && next.tag() == b.tag() && dom.Attr(next.node, "class") == dom.Attr(b.node, "class"); next = next.next {
			to = next.to
		}
		if from < to {
			s.offerPassage(from, from, to, score)
		}
	case o.size(b.from, b.to) <= maxValueBytes/2:
		from := s.afterOwnLabel(b)
		if from == b.to {
			return
		}
		texts := s.valueTexts(from, s.untilLabel(label{from: from, to: from, rest: "-"}, from+1, b.to))
		if len(texts) == 0 {
			return
		}
		if at := labelColon(texts[0]); at >= 0 && at <= maxLabelBytes {
			if s.term.Match(vocab.Key(texts[0][:at])).Share() == 0 {
				return // it is labelled as something else
			}
			texts[0] = texts[0][at+1:]
		}
		// Of nested boxes with fitting names, the innermost holds the value alone.
		s.offerAt(from, "class", score-0.02*float64(min(b.to-from-1, 6)), texts...)
	}
}

// offerBesideIcon offers the short text for which an icon stands as the label.
func (s *search) offerBesideIcon(icon *box, score float64) {
	beside := icon.parent
	for beside.empty() && beside.parent != nil {
		beside = beside.parent
	}
	if icon.within(0, atom.Input, atom.Meta) != nil || s.wantsPassage() || s.term.Kind == vocab.Person || !beside.holds(icon.from) {
		return
	}
	if beside.to-beside.from <= 2 && s.outline().size(beside.from, beside.to) <= 2*maxLabelBytes && !s.isLabel(icon.from) && s.afterOwnLabel(beside) == beside.from {
		s.offerAt(icon.from, "class", score, s.valueTexts(icon.from, beside.to)...)
	}
}

// afterOwnLabel returns the first run of b that is not a label for the field.
func (s *search) afterOwnLabel(b *box) int {
	o := s.outline()
	from := b.from
	for from < b.to && len(o.runs[from].text) <= maxLabelBytes {
		text := o.runs[from].text
		if text != ":" && s.term.Is(vocab.Key(text)).Share() == 0 && (!strings.HasSuffix(text, ":") || s.term.Match(vocab.Key(text)).Share() == 0) {
			break
		}
		from++
	}
	return from
}

// spokenName returns what a picture of stars tells a screen reader.
func spokenName(b *box) string {
	return cmp.Or(dom.Attr(b.node, "aria-label"), dom.Attr(b.node, "title"))
}
