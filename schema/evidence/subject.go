package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A graph is the structured data of one syntax.
type graph struct {
	things   []*Thing
	subjects []subject // what the page is about, likeliest first
}

// A subject is a thing that the page may be about.
type subject struct {
	*Thing
	role
	title     string
	likeness  int // of its title to the page's
	namesPage bool
	standing  standing
	fit       int // how many of the wanted fields it has
}

// role is what a type of thing usually is to the page that describes it.
type role int

const (
	furniture role = iota // menus, images, lists of other things
	owner                 // the organisation or person behind the site
	wrapper               // the web page itself
	topic
)

// maxSubjects bounds the things that are weighed. A page with more is a listing.
const maxSubjects = 200

func roleOf(t *Thing) role {
	switch name := t.typeName(); {
	case len(t.types) == 0:
		return furniture
	case t.is("WebSite", "Website", "BreadcrumbList", "Breadcrumb", "ItemList", "ListItem", "SiteNavigationElement", "WPHeader", "WPFooter", "WPSideBar",
		"ImageObject", "Image", "ImageGallery", "SearchAction", "Comment", "UserComments", "Rating", "AggregateRating", "Brand", "OfferCatalog"):
		return furniture
	case strings.HasSuffix(name, "Page") || name == "Blog" || name == "VideoObject" || name == "CreativeWork":
		return wrapper
	case t.first("telephone") != "" || len(t.get("address")) > 0 && len(t.get("offers")) == 0:
		return owner
	case strings.HasSuffix(name, "Organization") || strings.HasSuffix(name, "Store") || t.is("Person", "Corporation", "LocalBusiness", "PostalAddress", "ContactPoint"):
		return owner
	}
	return topic
}

// graphOf tells the page's subjects from its related items and its site's furniture.
func (p *Page) graphOf(things []*Thing) graph {
	g := graph{things: things}
	var all []*Thing
	things = p.withGroupsJoined(things)
	for _, t := range things[:min(len(things), maxSubjects)] {
		all = append(all, t)
		for _, inner := range t.props {
			// Templates often put the whole body inside a WebPage scope, under any property.
			nested := inner.name == "mainEntity" || inner.name == "itemReviewed" || inner.name == "mainEntityOfPage" || inner.name == "blogPost" || inner.name == "mainContentOfPage"
			if nested && inner.thing != nil && len(all) < maxSubjects && !slices.Contains(all, inner.thing) && !slices.Contains(things, inner.thing) {
				all = append(all, inner.thing)
			}
		}
	}
	var weighed []subject
	for _, t := range all {
		if s := (subject{Thing: t, role: roleOf(t)}); s.role != furniture {
			s.title = t.name()
			s.likeness, s.namesPage = p.likeness(s.title), s.role == owner && p.namesPage(s.title)
			weighed = append(weighed, s)
		}
	}
	for _, s := range weighed {
		if s.standing = s.standingAmong(weighed); s.namesPage {
			s.role = topic
		}
		if s.standing != unrelated {
			setListPricesApart(s.Thing, 0)
			s.Thing = p.asChosenVariant(s.Thing)
			g.subjects = append(g.subjects, s)
		}
	}
	if len(g.subjects) > 1 {
		for i := range g.subjects {
			g.subjects[i].fit = p.fitOf(g.subjects[i].Thing)
		}
	}
	slices.SortStableFunc(g.subjects, func(a, b subject) int {
		return cmp.Or(cmp.Compare(b.standing, a.standing), cmp.Compare(b.fit, a.fit))
	})
	return g
}

// alike is the likeness above which a name is taken for the page's own.
const alike = 600

// A standing says how far a thing can be believed to be the page's subject. A greater one is more.
type standing int

const (
	unrelated standing = iota
	ownsSite
	unconfirmed
	namedAsPage
	likePage
)

func (s standing) feature() weigh.Feature {
	return [...]weigh.Feature{"", "thing.owner", "thing.unconfirmed", "thing.alike", "thing.alike"}[s]
}

func (s subject) standingAmong(all []subject) standing {
	rivals := slices.DeleteFunc(slices.Clone(all), func(other subject) bool { return !other.is(s.types[0]) || other.title == s.title })
	switch {
	case s.role == wrapper:
		return unconfirmed
	case s.namesPage:
		return namedAsPage
	case s.role == owner && slices.ContainsFunc(rivals, func(r subject) bool { return r.namesPage }):
		return unrelated
	case s.role == owner:
		return ownsSite
	case s.title != "" && slices.ContainsFunc(rivals, func(r subject) bool { return r.likeness > max(s.likeness, alike) }):
		return unrelated
	case s.likeness > alike && (s.likeness == identical || len(rivals) < 2 || !slices.ContainsFunc(rivals, func(r subject) bool { return r.likeness == s.likeness })):
		return likePage
	case len(rivals) > 1 || len(rivals) == 1 && s.title != "" && rivals[0].title != "":
		return unrelated // one card among several
	}
	return unconfirmed
}

func (p *Page) fitOf(t *Thing) (fit int) {
	for _, f := range p.wanted {
		if slices.ContainsFunc(f.PageTerm.Concept.Props, func(path []string) bool { return len(t.get(path...)) > 0 }) {
			fit++
		}
	}
	return fit
}

// maxHeadlines bounds the h1 elements that are compared with a name.
const maxHeadlines = 4

func (p *Page) isHeadline(name string) bool {
	if len(p.h1s) == 0 {
		return false
	}
	text, _ := dom.ShortText(p.h1s[len(p.h1s)-1], maxNameBytes)
	return name != "" && squash(text) == squash(name)
}

// namesPage reports whether an organisation or person is what the page is
// about, and not just part of its headline or title, as a site's owner often is.
func (p *Page) namesPage(name string) bool {
	if name == "" {
		return false
	}
	heading := titleParts(p.title())[0]
	if len(p.h1s) > 0 {
		heading, _ = dom.ShortText(p.h1s[len(p.h1s)-1], maxNameBytes)
	}
	return min(overlap(name, heading), overlap(heading, name)) > alike
}

// identical is a likeness above any overlap.
const identical = weigh.Whole + 1

// likeness says how far name is what the page calls itself: identical, or else its overlap with the title or a headline.
func (p *Page) likeness(name string) int {
	title := p.title()
	if name == title && name != "" {
		return identical
	}
	best := 0
	if len(p.h1s) <= maxHeadlines {
		for _, h1 := range p.h1s {
			text, _ := dom.ShortText(h1, maxNameBytes)
			if text == name && name != "" {
				return identical
			}
			best = max(best, overlap(name, text))
		}
	}
	return max(best, overlap(name, title))
}

// maxNameBytes bounds the texts whose words are compared.
const maxNameBytes = 400

// overlap returns the share of a's words that are in b, in thousandths.
func overlap(a, b string) int {
	if len(a) > maxNameBytes || len(b) > maxNameBytes {
		return 0
	}
	words, others := strings.Fields(vocab.Key(a)), strings.Fields(vocab.Key(b))
	shared := 0
	for _, word := range words {
		if slices.Contains(others, word) {
			shared++
		}
	}
	return weigh.Whole * shared / max(len(words), 1)
}
