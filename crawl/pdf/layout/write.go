package layout

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The markup is cut at the first block or row past these limits, which stay under those of a web page.
const (
	maxMarkupBytes = 12 << 20
	maxTags        = 1_500_000
)

type writer struct {
	out     strings.Builder
	tags    int
	hyphens hyphens
	// lists holds the latest item of each list that is open.
	lists []item
}

func (w *writer) tag(markup string) {
	w.tags += strings.Count(markup, "<")
	w.out.WriteString(markup)
}

func (w *writer) text(text string) {
	w.out.WriteString(html.EscapeString(strings.ReplaceAll(text, softHyphen, "-")))
}

func (w *writer) full() bool { return w.out.Len() > maxMarkupBytes || w.tags > maxTags }

func write(blocks []block, body body, known hyphens) (markup string, truncated bool) {
	w := writer{hyphens: known}
	levels := levelsOf(blocks, body)
	items := itemsOf(blocks, levels)
	for i, b := range blocks {
		if w.full() {
			break
		}
		if items[i].marker != noMarker {
			w.startItem(items[i], b.lines[0].size)
			w.inline(w.unwrapped(b.lines, b.breaks)[1:])
			continue
		}
		// A paragraph that is indented like an item's text belongs to the item.
		if b.kind == paragraph && levels[i] == 0 && !b.aside {
			w.closeLists(b.indent - b.lines[0].size/2)
		} else {
			w.closeLists(math.Inf(-1))
		}
		switch {
		case b.kind == tabular:
			w.table(b.table)
		case b.kind == code:
			w.listing(b.lines)
		case levels[i] > 0:
			w.tag(fmt.Sprintf("<h%d>", levels[i]))
			w.inline(w.unwrapped(b.lines, nil))
			w.tag(fmt.Sprintf("</h%d>\n", levels[i]))
		default:
			w.tag("<p>")
			w.inline(w.unwrapped(b.lines, b.breaks))
			w.tag("</p>\n")
		}
	}
	w.closeLists(math.Inf(-1))
	return w.out.String(), w.full()
}

func (w *writer) table(t *table) {
	w.tag("<table>\n")
	// coveredTo has, for each column, the first row that is free of a cell from above.
	coveredTo := make([]int, len(t.columns))
	for y, r := range t.rows {
		if w.full() {
			break
		}
		w.tag("<tr>")
		for x := 0; x < len(r); x += r.width(x) {
			if y < coveredTo[x] {
				continue
			}
			name, spans := "td", ""
			if t.header && (y == 0 || y == 1 && r.bold() && t.rows[0].bold()) || t.labelled && x == 0 {
				name = "th"
			}
			if width := r.width(x); width > 1 {
				spans = fmt.Sprintf(` colspan="%d"`, width)
			}
			if height := t.height(x, y); height > 1 {
				spans, coveredTo[x] = spans+fmt.Sprintf(` rowspan="%d"`, height), y+height
			}
			w.tag("<" + name + spans + ">")
			w.inline(w.unwrapped(r[x].lines, nil))
			w.tag("</" + name + ">")
		}
		w.tag("</tr>\n")
	}
	w.tag("</table>\n")
}
