package evidence

import (
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// placeOf returns what the place of a run says about its being of the page's subject. Of two equal candidates, the
// nearer to the headline wins.
func (s *search) placeOf(i int) weigh.Features {
	runs, at := s.Outline().Runs, s.headline().at
	b := runs[min(i, len(runs)-1)].Box // an empty box may follow the last run
	place := weigh.Of(s.zoneFeature(i, s.foreignZones(b))).If(b.Hidden, "place.hidden").If(s.to == 0 && s.isInEntry(i), "place.entry")
	if distance := at - i; distance > 0 {
		return place.With("place.before").By("place.far-before", distance, distance+40)
	}
	distance := i - max(at, 0)
	return place.By("place.far-after", distance, distance+300)
}

// foreignZones returns the zones of b, but for those that the field asks for, as "see_also" does for related pages.
func (s *search) foreignZones(b *outline.Box) zone {
	z := s.zonesOf(b)
	if z&related != 0 && zonesNamed(s.term.Key)&related != 0 {
		z &^= related | card | firstCard
	}
	return z
}

func (s *search) zoneFeature(i int, z zone) weigh.Feature {
	o, h, kind := s.Outline(), s.headline(), s.term.Kind
	switch {
	case z&related != 0:
		return "place.related"
	case z&chrome != 0 && (describesOwner(s.term) || s.term.Concept.ID == "modified" || h.box != nil && i > h.at && i < min(h.at+2*maxCaptionRuns, s.footer())):
		return "place.own-chrome"
	case z&chrome != 0:
		return "place.chrome"
	case describesPost(s.term) && i > h.at && (z&firstCard != 0 || z&comments != 0 && z&card == 0) && o.Size(h.at+1, min(i, len(o.Runs))) < maxLeadInBytes:
		return "place.first-post"
	case z&card != 0:
		return "place.card"
	case z&comments != 0 && kind != vocab.Code && kind != vocab.ISBN && kind != vocab.Organization:
		return "place.comments"
	case z&(sidebar|comments) != 0:
		return "place.sidebar"
	}
	return ""
}

// isAside reports whether features place a candidate among what is about other things than the subject.
func isAside(features weigh.Features) bool {
	return features.Has("place.related", "place.chrome", "place.card", "place.comments", "place.entry")
}

func (s *search) standsAside(i int) bool { return isAside(s.placeOf(i)) }

// maxLeadInBytes bounds the text between a headline and a first post. Past it, there is an article, and these are its comments.
const maxLeadInBytes = 400

// describesPost reports whether a thread's first post answers for the page.
func describesPost(t *vocab.Term) bool {
	return t.Concept.ID == "author" || t.Concept.ID == "published" || t.Kind == vocab.Body
}

// offerFrom offers c with the features of its place at a run. A struck-out amount is never the price.
func (s *search) offerFrom(i int, c candidate) bool {
	runs := s.Outline().Runs
	if s.to > 0 && (i < s.from || i >= s.to) || s.term.Concept.ID == "price" && s.zonesOf(runs[min(i, len(runs)-1)].Box)&former != 0 {
		return false
	}
	c.run, c.features = i, c.features.And(s.placeOf(i))
	return s.offer(c)
}

// offerAt offers the text that stands at a run.
func (s *search) offerAt(i int, kind string, features weigh.Features, texts ...string) bool {
	return s.offerFrom(i, candidate{texts: texts, features: features, kind: kind, node: s.Outline().Runs[i].Box.Node})
}
