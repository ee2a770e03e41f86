package evidence

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/state"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// subjectName is what state must call the page's subject, squashed.
func (p *Page) subjectName() string {
	return cmp.Or(squash(p.headline().text), squash(p.withoutSiteName(p.doc.Title())))
}

// readState returns the objects in the page's state that bear the headline as their name or, on a page with no
// headline, the only one under a key such as "product". The rest of an application's state is about other things.
func (p *Page) readState() []*Thing {
	name := p.subjectName()
	var named, mentioning, keyed []*statePlace
	isMentioned := false
	for _, at := range p.statePlaces() {
		if !at.Is(state.Object) {
			continue
		}
		bears := name != "" && slices.ContainsFunc(at.Members, func(m state.Member) bool { return isName(m) && isSame(m.Text, name) })
		switch isMentioned = isMentioned || bears; {
		case at.aside:
		case bears && ownName(at.Node) != "" && !isSame(ownName(at.Node), name): // as by "parentName"
			mentioning = append(mentioning, at)
		case bears:
			named = append(named, at)
		}
		if !at.aside && p.headline().box == nil && len(keyed) < 2 && (ownName(at.Node) != "" || at.Get("headline") != nil) && vocab.Words("subject")[at.key()] {
			keyed = append(keyed, at)
		}
	}
	if named == nil {
		named = mentioning
	}
	if len(keyed) == 1 {
		named = append(keyed, named...)
	}
	if things := p.ownThings(named[:min(len(named), maxOptions)]); things != nil || isMentioned {
		return things
	}
	return p.literalsAround()
}

// key is that of the place, or of the array that holds it.
func (at *statePlace) key() string {
	if at.parent != nil && at.parent.Is(state.Array) {
		at = at.parent
	}
	if at.parent == nil {
		return ""
	}
	return stateKey(at.name)
}

// ownThings converts objects of one name, those first that have the page's address or stand alone. It leaves out the
// namesakes, such as the same shirt in another colour.
func (p *Page) ownThings(places []*statePlace) (things []*Thing) {
	converter, address := newConverter(), p.address()
	ranks := map[*Thing]int{}
	for _, at := range places {
		t := converter.thing(at.Node)
		things = append(things, t)
		for _, sign := range []bool{at.apart == "", address.isOf(t), !t.loose, at.parent == nil || !at.parent.Is(state.Array) || len(at.parent.Members) == 1} {
			if ranks[t] *= 2; sign {
				ranks[t]++
			}
		}
	}
	slices.SortStableFunc(things, func(a, b *Thing) int { return ranks[b] - ranks[a] })
	identity := map[string]string{}
	things = slices.DeleteFunc(things, func(t *Thing) bool {
		keys := []string{"sku", "slug", "handle"}
		if slices.ContainsFunc(keys, func(key string) bool {
			return identity[key] != "" && t.first(key) != "" && t.first(key) != identity[key]
		}) {
			return true
		}
		for _, key := range keys {
			identity[key] = cmp.Or(identity[key], t.first(key))
		}
		return false
	})
	for i, t := range things {
		things[i] = p.asChosenVariant(t)
	}
	if slices.ContainsFunc(things, func(t *Thing) bool { return t.chosen }) {
		for i, t := range things {
			if !t.chosen {
				things[i] = t.without(isOfVariant)
			}
		}
	}
	return things
}

// literalsAround reads the scripts that were not parsed, such as those that are mostly code.
func (p *Page) literalsAround() (things []*Thing) {
	for _, script := range p.scripts {
		if !strings.Contains(dom.Attr(script, "type"), "json") && len(things) < maxOptions {
			if t := literalAround(dom.RawText(script), p.headline().text); t != nil &&
				slices.ContainsFunc(t.props, func(m prop) bool { return isNameKey(m.name) && isSame(m.text, p.subjectName()) }) {
				things = append(things, t.inWholeUnits(false))
			}
		}
	}
	return things
}

func isName(m state.Member) bool { return m.Is(state.Text) && isNameKey(m.Key) }

func isNameKey(key string) bool {
	key = strings.ToLower(key[max(0, len(key)-len("headline")):])
	return strings.HasSuffix(key, "name") || strings.HasSuffix(key, "title") || key == "headline"
}

func isSame(text, squashed string) bool {
	return len(text) <= maxHeadlineBytes && len(text) >= len(squashed) && squash(html.UnescapeString(text)) == squashed
}

// fromState is in reserve, since state is costly to read and its numbers may be in cents.
func fromState(s *search) {
	for _, t := range s.state() {
		if s.offerThing(t, "script", weigh.Of("source.state").If(t.loose, "thing.literal")) {
			return
		}
	}
}

// offerChosenInState offers the values of the variant that the address names, if only state tells the variants apart.
// The page's other sources then mostly describe the first variant.
func (s *search) offerChosenInState() {
	if !isOfVariant(prop{name: s.term.Concept.ID}) && s.term.Kind != vocab.Image || !s.address().mayChoose() ||
		slices.ContainsFunc(s.linkedData().subjects, func(sub subject) bool { return sub.chosen }) {
		return
	}
	for _, t := range s.state() {
		if t.chosen && (s.term.Kind != vocab.Money || s.isInWholeUnits(t)) && s.offerThing(t.variant, "script", weigh.Of("source.state", "thing.chosen")) {
			return
		}
	}
}

// isInWholeUnits reports whether the prices of t's variants cannot be in cents: one has decimals, or the page shows it.
func (s *search) isInWholeUnits(t *Thing) bool {
	tried := 0
	for _, p := range t.props {
		if p.thing == nil || !isVariantList(p.name) {
			continue
		}
		for _, props := range p.thing.fitting(s.term) {
			texts := textsOf(props, vocab.Money)
			if tried++; len(texts) > 0 && tried <= maxOptions && (strings.Contains(texts[0], ".") || s.showsAmount(texts[0])) {
				return true
			}
		}
	}
	return false
}

func (s *search) showsAmount(text string) bool {
	amount, ok := s.values.Machine().ReadAs(s.scalar(), s.term, text)
	return ok && slices.ContainsFunc(s.prices(), func(price shownPrice) bool {
		shown, _ := s.values.ReadAs(s.scalar(), s.term, price.text)
		return shown == amount
	})
}
