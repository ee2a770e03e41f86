package learn

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// In a long list, each of thousands of labels may begin a stretch that runs to the list's end. So the end and the text
// of a long stretch come from tables, which a page builds when it first meets one.

// shortTexts is the most texts of a stretch that are gone through one by one.
const shortTexts = 8

// A joined is all of a page's texts as one string, with the offsets of each.
type joined struct {
	all          string
	starts, ends []int
}

// join joins a range of texts with the page's spacing.
func (p *page) join(s stretch, lines bool) string {
	if s.to-s.from == 1 {
		return p.texts[s.from].shown(lines)
	}
	if s.to-s.from <= shortTexts {
		var out strings.Builder
		for i := s.from; i < s.to; i++ {
			p.write(&out, i, i == s.from, lines)
		}
		return out.String()
	}
	j := p.joined(lines)
	return j.all[j.starts[s.from]:j.ends[s.to-1]]
}

func (p *page) joined(lines bool) joined {
	j, known := p.joins[lines]
	if !known {
		var out strings.Builder
		j.starts, j.ends = make([]int, len(p.texts)), make([]int, len(p.texts))
		for i := range p.texts {
			size := p.write(&out, i, i == 0, lines)
			j.starts[i], j.ends[i] = out.Len()-size, out.Len()
		}
		j.all = out.String()
		p.joins[lines] = j
	}
	return j
}

// write appends text i with the spacing before it, and returns its size without that.
func (p *page) write(out *strings.Builder, i int, first, lines bool) int {
	t := p.texts[i]
	if !first && !t.pre {
		if raised, ok := dom.Raised(out.String(), t.node, t.spaced || t.line != p.texts[i-1].line); ok {
			out.WriteString(raised)
			return len(raised)
		}
	}
	switch {
	case first:
	case lines && t.pre && t.line == p.texts[i-1].line:
		out.WriteString(t.gap)
	case t.line != p.texts[i-1].line && lines:
		out.WriteByte('\n')
	case t.line != p.texts[i-1].line || t.spaced:
		out.WriteByte(' ')
	}
	out.WriteString(t.shown(lines))
	return len(t.shown(lines))
}

// shown is the text's value, or with lines its layout too if it is preformatted.
func (t *text) shown(lines bool) string {
	if lines && t.pre {
		return strings.TrimSpace(t.node.Data)
	}
	return t.value
}

// extend returns the texts from first on that make up an extent, short of limit.
func (p *page) extend(first, limit int, extent string) stretch {
	end := first + 1
	for ; end < limit && extent != "" && extent != oneText && !p.opensNext(end, extent); end++ {
		if end-first == shortTexts {
			return stretch{first, min(limit, p.openings(extent)[end])}
		}
	}
	return stretch{first, end}
}

// openings gives, for each text, the first one after it that opens another extent.
func (p *page) openings(extent string) []int {
	next, known := p.opens[extent]
	if !known {
		next = make([]int, len(p.texts))
		for i, opening := len(next)-1, len(next); i > 0; i-- {
			if next[i] = opening; p.opensNext(i, extent) {
				opening = i
			}
		}
		p.opens[extent] = next
	}
	return next
}

func (p *page) opensNext(i int, extent string) bool {
	t := p.texts[i]
	n := t.node.Parent
	switch extent {
	case oneBlock:
		return t.line != p.texts[i-1].line
	case onePassage:
		return t.heading
	}
	return strings.HasSuffix(t.value, ":") && len(t.value) <= maxLabelBytes ||
		extent == oneLine && t.line != p.texts[i-1].line ||
		extent == oneRun && (n.DataAtom == atom.Dt || n.DataAtom == atom.Th || isHeading(n))
}
