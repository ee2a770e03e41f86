package evidence

import (
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/schema/vocab"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// maxTrailRuns bounds a breadcrumb trail, separators included.
const maxTrailRuns = 24

// fromTrail offers the breadcrumb trail, or its last step above the page as the category.
func fromTrail(s *search) {
	concept := s.term.Concept.ID
	if concept != "breadcrumbs" && concept != "category" {
		return
	}
	c := s.trail()
	if concept == "category" {
		name := s.headline().text
		above := slices.DeleteFunc(slices.Clone(c.texts), func(step string) bool {
			return overlap(step, name) > alike && overlap(name, step) > alike || vocab.Words("home")[vocab.Key(step)] || s.isSiteName(step)
		})
		c.texts, c.features = above[max(0, len(above)-1):], weigh.Of("source.trail-step")
	}
	s.offer(c)
}

func (s *search) trail() candidate {
	for _, t := range s.linkedData().things {
		if !t.is("BreadcrumbList") {
			continue
		}
		if steps := slices.DeleteFunc(t.texts(vocab.List), func(step string) bool { return step == "" }); len(steps) > 0 {
			return candidate{texts: steps, features: weigh.Of("source.trail"), kind: t.syntax, at: "BreadcrumbList"}
		}
	}
	o := s.Outline()
	for _, b := range o.Boxes {
		if b.To-b.From < 2 || b.To-b.From > maxTrailRuns {
			continue
		}
		if s.namesOf(b).has(vocab.Words("trail")) || vocab.Words("trail").In(vocab.Key(b.Attr("aria-label"))) {
			var steps []string
			for _, r := range o.Runs[b.From:b.To] {
				if step := strings.Trim(r.Text, " /|>›»→·\\"); step != "" && !strings.HasSuffix(step, ":") {
					steps = append(steps, step)
				}
			}
			return candidate{texts: steps, features: weigh.Of("source.trail"), kind: "class", node: b.Node}
		}
	}
	return candidate{}
}
