package evidence

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A zone is a part of the page that is not about its subject. Zones are bits.
type zone uint8

const (
	chrome    zone = 1 << iota // menus, footers, dialogs, adverts
	related                    // other products or stories
	sidebar                    // beside the content, and sometimes about it
	comments                   // what others wrote
	card                       // one of several like items that each link elsewhere
	firstCard                  // the first of those
	former                     // a struck-out or earlier price
	zoned                      // the other bits have been worked out
)

// zonesOf returns the zones in which b lies. A box that holds the headline is
// in none, whatever it is called.
func (p *Page) zonesOf(b *box) zone {
	if b == nil || b.parent == nil || b.holds(p.headline().at) {
		return zoned
	}
	if b.zones == 0 {
		b.zones = p.zonesOf(b.parent) | p.ownZones(b)
		if p.followsRelatedHeading(b) {
			b.zones |= related
		}
		if p.isCard(b) {
			b.zones |= card
			if b.firstTeaser {
				b.zones |= firstCard
			}
		}
	}
	return b.zones
}

// findRelatedBlocks returns the runs of the like blocks that follow a heading
// such as "You may also like".
func (p *Page) findRelatedBlocks() [][2]int {
	o := p.outline()
	var blocks [][2]int
	for _, b := range o.boxes {
		if dom.HeadingLevel(b.node) < 2 || b.empty() || b.from <= p.headline().at || o.size(b.from, b.to) > maxPriceBytes || len(blocks) == maxOptions ||
			!vocab.Words("aside").In(vocab.Key(o.text(b.from, b.to))) {
			continue
		}
		heading := o.holder(b.from, b.to)
		if heading == nil || heading.nextFilled() == nil {
			continue
		}
		first, end := heading.nextFilled(), heading.to
		for next := first; next != nil && next.tag() == first.tag() && dom.Attr(next.node, "class") == dom.Attr(first.node, "class"); next = next.nextFilled() {
			end = next.to
		}
		blocks = append(blocks, [2]int{heading.to, end})
	}
	return blocks
}

func (p *Page) followsRelatedHeading(b *box) bool {
	return slices.ContainsFunc(p.relatedBlocks(), func(block [2]int) bool { return block[0] <= b.from && b.from < block[1] && b.to <= block[1] })
}

func (p *Page) ownZones(b *box) (z zone) {
	switch b.tag() {
	case atom.Nav, atom.Dialog:
		z = chrome
	case atom.Header, atom.Footer:
		if b.within(dom.MaxDepth, atom.Article, atom.Main, atom.Section) == nil {
			z = chrome
		}
	case atom.Aside:
		z = sidebar
	case atom.Del, atom.S, atom.Strike:
		z = former
	}
	if strings.Contains(dom.Attr(b.node, "style"), "line-through") {
		z |= former
	}
	o := p.outline()
	names := p.namesOf(b)
	if o.size(b.from, b.to) > o.size(0, len(o.runs))*2/3 {
		return z &^ former // a wrapper of the whole page, such as "has-menu"
	}
	if o.size(b.from, b.to) > maxPriceBytes {
		return z | names.zones&^former
	}
	return z | names.zones
}

// classNames is what an element's class, id and like attributes say.
type classNames struct {
	keys  []string // one for each name
	zones zone
}

func (c classNames) has(words vocab.Set) bool {
	for _, key := range c.keys {
		if words.In(key) {
			return true
		}
	}
	return false
}

func (p *Page) namesOf(b *box) classNames {
	var all classNames
	for _, a := range b.node.Attr {
		switch a.Key {
		case "class", "id", "role", "rel", "itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-automation-id", "data-field", "data-role", "data-cy":
			names := p.classNames(a.Val)
			if all.zones |= names.zones; all.keys == nil {
				all.keys = names.keys
			} else {
				all.keys = append(all.keys[:len(all.keys):len(all.keys)], names.keys...)
			}
		}
	}
	return all
}

// maxClassBytes bounds one class name. Longer ones are generated.
const maxClassBytes = 80

func (p *Page) classNames(attribute string) classNames {
	names, ok := p.classes[attribute]
	if ok {
		return names
	}
	for name := range strings.FieldsSeq(attribute) {
		// Utility classes such as "has-sidebar" and "md:flex" say nothing about the element itself.
		if len(name) > maxClassBytes || strings.ContainsAny(name, ":[.(") || hasAnyPrefix(name, "has-", "no-", "with-", "tag-", "category-") {
			continue
		}
		key := vocab.Key(name)
		names.keys = append(names.keys, key)
		names.zones |= zonesNamed(key)
	}
	p.classes[attribute] = names
	return names
}

func zonesNamed(key string) (z zone) {
	for _, set := range []struct {
		name string
		zone
	}{{"chrome", chrome}, {"aside", related}, {"sidebar", sidebar}, {"comments", comments}, {"former", former}} {
		if vocab.Words(set.name).In(key) {
			z |= set.zone
		}
	}
	return z
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// weight says how likely the text at a run is to be about the page's subject.
func (s *search) weight(i int) float64 {
	if s.to > 0 && (i < s.from || i >= s.to) {
		return 0
	}
	runs := s.outline().runs
	b := runs[min(i, len(runs)-1)].box // an empty box may follow the last run
	z := s.zonesOf(b)
	w := 1.0
	switch {
	case z&former != 0 && s.term.Concept.ID == "price":
		return 0
	case z&related != 0:
		w = 0.4
	case z&chrome != 0 && (describesOwner(s.term) || s.headline().box != nil && i > s.headline().at && i < s.headline().at+2*maxCaptionRuns):
		w = 0.74 // a "footer" or "nav" just under the headline is the subject's own
	case z&chrome != 0:
		w = 0.45
	case describesPost(s.term) && i > s.headline().at && (z&firstCard != 0 || z&comments != 0 && z&card == 0) && s.outline().size(s.headline().at+1, min(i, len(runs))) < maxLeadInBytes:
		w = 0.9
	case z&card != 0 || z&comments != 0 && s.term.Kind != vocab.Code && s.term.Kind != vocab.ISBN && s.term.Kind != vocab.Organization:
		w = 0.45
	case z&(sidebar|comments) != 0:
		w = 0.88
	}
	if b.hidden {
		w *= 0.85
	}
	return w * s.nearness(i)
}

// maxLeadInBytes bounds the text between a headline and a first post. Past it, there is an article, and these are its comments.
const maxLeadInBytes = 400

// describesPost reports whether a thread's first post answers for the page.
func describesPost(t *vocab.Term) bool {
	return t.Concept.ID == "author" || t.Concept.ID == "published" || t.Kind == vocab.Body
}

// nearness falls slowly after the headline and quickly before it. Of two equal
// candidates, the nearer wins.
func (p *Page) nearness(i int) float64 {
	at := p.headline().at
	if distance := float64(at - i); distance > 0 {
		return 0.98 - 0.3*distance/(distance+40)
	}
	distance := float64(i - max(at, 0))
	return 1 - 0.2*distance/(distance+300)
}

// offerAt offers text that stands at a run, weighed by its place.
func (s *search) offerAt(i int, kind string, score float64, texts ...string) bool {
	return s.offer(candidate{texts: texts, score: score * s.weight(i), kind: kind, run: i, node: s.outline().runs[i].box.node})
}
