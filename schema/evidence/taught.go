package evidence

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/site"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// fromTaughtPlace offers the text at the place where the template's sure pages show the field.
func fromTaughtPlace(s *search) {
	if s.habit == nil || s.habit.Taught == nil {
		return
	}
	place := s.habit.Taught
	if c, ok := s.atPlace(*place); ok && wordsIn(c.texts[0]) <= 2*place.Words {
		if figures := value.HasDigit(c.texts[0]); figures && place.Figures || !figures && place.NoFigures {
			s.offer(c)
		}
	}
}

func wordsIn(text string) int { return strings.Count(text, " ") + 1 }

func (s *search) atPlace(place site.Place) (candidate, bool) {
	o := s.Outline()
	from, found := s.anchors()[place.Anchor]
	if !found || from < 0 {
		return candidate{}, false
	}
	to := from + 1
	if place.Line {
		to = o.LineEnd(from)
	}
	text, opened := strings.CutPrefix(o.Text(from, to), place.Before)
	text, closed := strings.CutSuffix(text, place.After)
	return candidate{texts: []string{text}, features: weigh.Of("source.taught-place"), kind: "template", node: o.Around(from, to).Node, run: from, whole: true},
		opened && closed && !s.saysNone(from)
}

// findAnchors returns, for each anchor, the one run that has it, or -1 if several do.
func (p *Page) findAnchors() map[site.Hash]int {
	runs := p.Outline().Runs
	anchors := make(map[site.Hash]int, len(runs)/4)
	for i := range runs {
		anchor := p.anchorOf(i)
		if _, taken := anchors[anchor]; taken {
			anchors[anchor] = -1
		} else {
			anchors[anchor] = i
		}
	}
	return anchors
}

// anchorOf digests where a run stands, together with any fixed text just before it.
func (p *Page) anchorOf(i int) site.Hash {
	runs := p.Outline().Runs
	if i > 0 && p.isFixed(i-1, i) {
		return site.PlaceOf(runs[i].Node).And(runs[i-1].Text)
	}
	return site.PlaceOf(runs[i].Node)
}

// A teacher is a page with the value that it is sure of.
type teacher struct {
	*search
	value    any
	labelled bool // a label announces the value, so that a page without one lacks it
}

// placeTaughtBy returns the first place that gives each teacher its value, or nil.
func placeTaughtBy(teachers []teacher) *site.Place {
	varies, labelled := false, false
	for _, t := range teachers {
		varies, labelled = varies || t.value != teachers[0].value, labelled || t.labelled
	}
	if len(teachers) < site.MinSamples || !varies {
		return nil
	}
	first := teachers[0]
	o := first.Outline()
next:
	for i := range 2 * len(o.Runs) {
		place := site.Place{Anchor: first.anchorOf(i / 2), Line: i%2 == 0}
		if first.anchors()[place.Anchor] != i/2 || labelled && place.Anchor == site.PlaceOf(o.Runs[i/2].Node) {
			continue
		}
		if text, isText := first.value.(string); isText && !first.gives(place) {
			c, _ := first.atPlace(place)
			if place.Before, place.After, _ = strings.Cut(c.texts[0], text); len(place.Before)+len(place.After) > maxTrimBytes {
				continue
			}
		}
		for _, t := range teachers {
			if !t.gives(place) {
				continue next
			}
			c, _ := t.atPlace(place)
			figures := value.HasDigit(c.texts[0])
			place.Words, place.Figures, place.NoFigures = max(place.Words, wordsIn(c.texts[0])), place.Figures || figures, place.NoFigures || !figures
		}
		return &place
	}
	return nil
}

func (t teacher) gives(place site.Place) bool {
	c, found := t.atPlace(place)
	if !found || len(c.texts[0]) > maxTaughtBytes {
		return false
	}
	v, _ := t.read(c)
	return v == t.value
}

// maxTaughtBytes bounds a value that pages teach each other.
const maxTaughtBytes = 2000
