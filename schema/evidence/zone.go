package evidence

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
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
func (p *Page) zonesOf(b *outline.Box) zone {
	if b == nil || b.Parent == nil || b.Holds(p.headline().at) {
		return zoned
	}
	z := &p.zones()[b.Index]
	if *z == 0 {
		if *z = p.zonesOf(b.Parent) | p.ownZones(b) | p.cardZones(b); p.followsRelatedHeading(b) {
			*z |= related
		}
	}
	return *z
}

// findRelatedBlocks returns the runs of the like blocks that follow a heading
// such as "You may also like".
func (p *Page) findRelatedBlocks() [][2]int {
	o := p.Outline()
	var blocks [][2]int
	for _, b := range o.Boxes {
		if dom.HeadingLevel(b.Node) < 2 || b.Empty() || b.From <= p.headline().at || o.Size(b.From, b.To) > maxPriceBytes || len(blocks) == maxOptions ||
			!vocab.Words("aside").In(vocab.Key(o.Text(b.From, b.To))) {
			continue
		}
		heading := o.Holder(b.From, b.To)
		if heading == nil || heading.NextFilled() == nil {
			continue
		}
		first, end := heading.NextFilled(), heading.To
		for next := first; next != nil && next.Tag() == first.Tag() && next.Attr("class") == first.Attr("class"); next = next.NextFilled() {
			end = next.To
		}
		blocks = append(blocks, [2]int{heading.To, end})
	}
	return blocks
}

func (p *Page) followsRelatedHeading(b *outline.Box) bool {
	return slices.ContainsFunc(p.relatedBlocks(), func(block [2]int) bool { return block[0] <= b.From && b.From < block[1] && b.To <= block[1] })
}

func (p *Page) ownZones(b *outline.Box) (z zone) {
	names := p.namesOf(b)
	switch b.Tag() {
	case atom.Nav, atom.Dialog:
		z = chrome
	case atom.Header, atom.Footer:
		if b.Within(dom.MaxDepth, atom.Article, atom.Main, atom.Section) == nil {
			z = chrome
		} else if b.Within(2, atom.Article) != nil {
			names.zones &^= chrome // its class only repeats its tag
		}
	case atom.Aside:
		z = sidebar
	case atom.Del, atom.S, atom.Strike:
		z = former
	}
	if strings.Contains(b.Attr("style"), "line-through") {
		z |= former
	}
	o := p.Outline()
	if o.Size(b.From, b.To) > o.Size(0, len(o.Runs))*2/3 {
		return z &^ former // a wrapper of the whole page, such as "has-menu"
	}
	if o.Size(b.From, b.To) > maxPriceBytes {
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

func (p *Page) namesOf(b *outline.Box) classNames {
	var all classNames
	for _, a := range b.Node.Attr {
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

var zoneWords = sync.OnceValue(func() map[string]zone {
	words := map[string]zone{}
	for name, z := range map[string]zone{"chrome": chrome, "aside": related, "sidebar": sidebar, "comments": comments, "former": former} {
		for phrase := range vocab.Words(name) {
			words[phrase] |= z
		}
	}
	return words
})

func zonesNamed(key string) (z zone) {
	for phrase := range vocab.Phrases(key) {
		z |= zoneWords()[phrase]
	}
	if strings.HasSuffix(key, "footer") || strings.HasSuffix(key, "nav") || strings.HasPrefix(key, "navh") {
		z |= chrome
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

// findFooter returns the first run of the chrome that ends the page.
func (p *Page) findFooter() int {
	runs := p.Outline().Runs
	start := len(runs)
	for start > 0 && p.zonesOf(runs[start-1].Box)&chrome != 0 && runs[start-1].Box.Within(dom.MaxDepth, atom.Article) == nil {
		start--
	}
	return start
}
