package learn

import (
	"regexp"
	"strconv"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// A matcher is a compiled selector. It checks the positions of a path's steps itself, because cascadia counts an
// element's siblings on every test, which takes quadratic time on a long list.
type matcher struct {
	uncounted cascadia.Sel
	// positions holds each step's :nth-of-type, from the last step up, or zero.
	positions []int
}

// lastStep splits a selector around the position of its last step, as selectorsFor and divisionsAt write steps.
var lastStep = regexp.MustCompile(`^(?s)(.*)( > [\w.*-]+)(?::nth-of-type\(([1-9]\d{0,8})\))?((?::has\([\w.*-]+\))*)$`)

func parseCSS(css string) (*matcher, error) {
	if css == "" {
		return nil, nil
	}
	m, steps := &matcher{}, ""
	for parts := lastStep.FindStringSubmatch(css); parts != nil; parts = lastStep.FindStringSubmatch(css) {
		position, _ := strconv.Atoi(parts[3])
		m.positions = append(m.positions, position)
		css, steps = parts[1], parts[2]+parts[4]+steps
	}
	var err error
	m.uncounted, err = cascadia.Parse(css + steps)
	return m, err
}

func (p *page) matches(m *matcher, n *html.Node) bool {
	if !m.uncounted.Match(n) {
		return false
	}
	for _, position := range m.positions {
		if position > 0 && p.positionOf(n) != position {
			return false
		}
		n = n.Parent
	}
	return true
}

// positionOf counts n among its siblings of the same tag, from 1.
func (p *page) positionOf(n *html.Node) int {
	if p.positions[n] == 0 {
		counts := map[string]int{}
		for sibling := range dom.Children(n.Parent) {
			counts[sibling.Data]++
			p.positions[sibling] = counts[sibling.Data]
		}
	}
	return p.positions[n]
}
