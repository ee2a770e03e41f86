package formula

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// fromKaTeX reads KaTeX's HTML, for pages that leave its MathML out. It draws all that is above or below the line as a
// stack of layers, from the bottom up.
func fromKaTeX(n *html.Node) string {
	if n.Type == html.TextNode {
		return symbols(n.Data)
	}
	has := func(class string) bool {
		return dom.HasToken(n, "class", class) || dom.HasToken(n, "class", "katex-"+class)
	}
	switch {
	case has("text"):
		return words(dom.RawText(n))
	case has("mop") && holdsOnlyText(n):
		return name(symbols(n.FirstChild.Data))
	case has("mathbb") && holdsOnlyText(n):
		return `\mathbb{` + symbols(n.FirstChild.Data) + "}"
	case has("delimsizing") && has("mult"):
		return tallFence(n)
	case has("mtable"):
		return katexMatrix(n)
	case has("msupsub"):
		below, _, above := split(layers(n))
		return script("_", below) + script("^", above)
	case has("op-limits"):
		below, base, above := split(layers(n))
		return limits(base, below, above)
	case has("mfrac"):
		if stack := layers(n); len(stack) == 2 {
			return "{" + stack[1].tex + ` \atop ` + stack[0].tex + "}"
		} else if len(stack) > 2 {
			return fraction(stack[len(stack)-1].tex, stack[0].tex)
		}
		return ""
	case has("sqrt"):
		_, radicand, _ := split(layers(n))
		for c := range dom.Children(n) {
			if strings.HasSuffix(dom.Attr(c, "class"), "root") {
				return `\sqrt[` + fromKaTeX(c) + "]{" + radicand + "}"
			}
		}
		return `\sqrt{` + radicand + "}"
	case has("accent"):
		stack := append(layers(n), layer{}, layer{})
		return limits(stack[0].tex, "", cmp.Or(stack[1].tex, "→")) // the arrow is a drawing
	}
	var parts []string
	if has("overline") {
		parts = append(parts, `\overline{`)
	}
	for c := range n.ChildNodes() {
		parts = append(parts, fromKaTeX(c))
	}
	if has("overline") {
		parts = append(parts, "}")
	}
	return join(parts)
}

// isKaTeXPart tells KaTeX's output from a page's own use of its class, around a source or prose.
func isKaTeXPart(n *html.Node) bool {
	return dom.HasToken(n, "class", "katex-html") || dom.HasToken(n, "class", "mord")
}

// tallFence reads a fence that is made of pieces, or is drawn. Of the drawn ones only bars can be told, by their width.
func tallFence(n *html.Node) string {
	width := dom.Attr(dom.FindFunc(n, func(c *html.Node) bool { return c.Data == "svg" }), "width")
	open, end := "(", ")"
	switch {
	case strings.ContainsAny(dom.RawText(n), "⎧⎫"):
		open, end = `\{`, `\}`
	case width == "0.333em":
		return "|"
	case width == "0.556em":
		return "‖"
	}
	if dom.HasToken(n.Parent, "class", "mclose") {
		return end
	}
	return open
}

// A layer is one level of a stack.
type layer struct {
	tex  string
	rise float64 // above the line, in em
}

// layers reads the stack that is directly in n. Each layer starts with a strut, from whose height its place is measured.
func layers(n *html.Node) (stack []layer) {
	for _, class := range []string{"vlist-t", "vlist-r", "vlist"} {
		children := slices.Collect(dom.Children(n))
		i := slices.IndexFunc(children, func(c *html.Node) bool { return dom.HasToken(c, "class", class) })
		if i < 0 {
			return nil
		}
		n = children[i]
	}
	for c := range dom.Children(n) {
		stack = append(stack, layer{fromKaTeX(c), -length(c, "top:") - length(c.FirstChild, "height:")})
	}
	return stack
}

func length(n *html.Node, property string) float64 {
	_, value, _ := strings.Cut(dom.Attr(n, "style"), property)
	value, _, _ = strings.Cut(value, "em")
	em, _ := strconv.ParseFloat(strings.TrimSpace(value), 64)
	return em
}

func split(stack []layer) (below, on, above string) {
	const slack = 0.1 // em; a large operator is moved a little, to centre it
	var levels [3][]string
	for _, l := range stack {
		level := 1
		if l.rise < -slack {
			level = 0
		} else if l.rise > slack {
			level = 2
		}
		levels[level] = append(levels[level], l.tex)
	}
	return join(levels[0]), join(levels[1]), join(levels[2])
}

// katexMatrix reads a table, which is drawn as a stack for each column, from the top down.
func katexMatrix(n *html.Node) string {
	var rows [][]string
	for column := range dom.Children(n) {
		for y, cell := range layers(column) {
			if y == len(rows) {
				rows = append(rows, nil)
			}
			rows[y] = append(rows[y], cell.tex)
		}
	}
	lines := make([]string, len(rows))
	for y, cells := range rows {
		lines[y] = strings.Join(cells, " & ")
	}
	return matrix(lines)
}
