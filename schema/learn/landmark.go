package learn

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	// landmarkLevels is how many of a value's ancestors give landmarks.
	landmarkLevels = 3
	// maxLandmarks keeps stored rules small. This many distinguish kinds of page as well as the full set would.
	maxLandmarks = 64
)

// landmarkOf names an element together with its parent's tag.
func landmarkOf(n *html.Node) string { return n.Parent.Data + " > " + classStep(n) }

// landmarksNear adds to marks the elements at and beside a value and its nearest ancestors. It skips site-wide parts,
// such as headers and menus, which do not distinguish kinds of page.
func (p *page) landmarksNear(n *html.Node, marks map[string]bool) {
	for range landmarkLevels {
		if n == nil || n.Parent == nil || n.DataAtom == atom.Body || n.DataAtom == atom.Main || n.Parent.DataAtom == atom.Head {
			return
		}
		for sibling := range dom.Children(n.Parent) {
			if e := p.extents[sibling].texts; sibling == n || e.to > e.from && sibling.DataAtom != atom.Header && !p.aside(sibling) {
				marks[landmarkOf(sibling)] = true
			}
		}
		n = n.Parent
	}
}

// sharedLandmarks returns those of the marks that every page has.
func sharedLandmarks(marks map[string]bool, pages []*page) []string {
	shared := slices.Sorted(maps.Keys(marks))
	for _, p := range pages {
		has := p.landmarks(shared)
		shared = slices.DeleteFunc(shared, func(mark string) bool { return !has[mark] })
	}
	return shared[:min(len(shared), maxLandmarks)]
}

// landmarks returns those of the wanted marks that the page has.
func (p *page) landmarks(wanted []string) map[string]bool {
	has, tags := map[string]bool{}, map[[2]string]bool{}
	for _, mark := range wanted {
		parent, step, _ := strings.Cut(mark, " > ")
		tag, _, _ := strings.Cut(step, ".")
		tags[[2]string{parent, tag}] = true
	}
	for _, n := range p.elements {
		if tags[[2]string{n.Parent.Data, tagStep(n)}] {
			has[landmarkOf(n)] = true
		}
	}
	return has
}

func (p *page) hasMost(marks []string) bool {
	has, count := p.landmarks(marks), 0
	for _, mark := range marks {
		if has[mark] {
			count++
		}
	}
	return len(marks) == 0 || 2*count > len(marks)
}
