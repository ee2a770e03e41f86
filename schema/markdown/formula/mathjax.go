package formula

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// fromDrawing reads what MathJax 3 or 4 has drawn in n, as HTML or as SVG. Both name the MathML element that each part stands for.
func fromDrawing(n *html.Node) string {
	if n.DataAtom == atom.Svg && !strings.HasSuffix(dom.Attr(n, "height"), "ex") { // MathJax sizes by the font; icons do not
		return ""
	}
	root := dom.FindFunc(n, isDrawnRoot)
	if root == nil {
		return ""
	}
	if tex := dom.Attr(root, "data-latex"); tex != "" {
		return tex
	}
	return row(rebuild(root))
}

func isDrawnRoot(n *html.Node) bool { return drawnName(n) == "math" }

// drawnName returns the MathML element that n stands for, or "" if n is only there for layout.
func drawnName(n *html.Node) string {
	name, ok := strings.CutPrefix(n.Data, "mjx-")
	if !ok {
		return dom.Attr(n, "data-mml-node")
	}
	if name == "texatom" || name == "semantics" || strings.HasPrefix(name, "m") && name != "mid" && name != "mark" {
		return name
	}
	return ""
}

// rebuild returns the MathML for a drawn element.
func rebuild(n *html.Node) *html.Node {
	built := &html.Node{Type: html.ElementNode, Data: drawnName(n)}
	switch built.Data {
	case "mi", "mn", "mo", "mtext", "ms":
		built.AppendChild(&html.Node{Type: html.TextNode, Data: glyphs(n)})
		return built
	case "mfrac":
		if !hasBar(n) {
			built.Attr = []html.Attribute{{Key: "linethickness", Val: "0"}}
		}
	}
	for _, part := range inSourceOrder(built.Data, drawnParts(nil, n), n.Namespace == "svg") {
		built.AppendChild(rebuild(part))
	}
	return built
}

// hasBar tells a fraction from a binomial coefficient.
func hasBar(fraction *html.Node) bool {
	for c := range dom.Children(fraction) {
		if c.Data == "rect" || c.Data == "mjx-frac" && !dom.HasAttr(c, "atop") {
			return true
		}
	}
	return false
}

// drawnParts appends the outermost elements below n that stand for MathML.
func drawnParts(parts []*html.Node, n *html.Node) []*html.Node {
	for c := range dom.Children(n) {
		switch {
		case c.Data == "mjx-surd":
		case drawnName(c) != "" && (c.Data != "mjx-munder" || n.Data != "mjx-box" || n.Parent.Data != "mjx-munderover"):
			parts = append(parts, c)
		default:
			parts = drawnParts(parts, c)
		}
	}
	return parts
}

// inSourceOrder puts an element's parts in MathML's order, from that in which they are drawn.
func inSourceOrder(name string, parts []*html.Node, svg bool) []*html.Node {
	switch {
	case len(parts) < 2:
	case svg && (name == "msqrt" || name == "mroot"):
		return parts[:len(parts)-1] // the root's sign comes last
	case svg && (name == "msubsup" || name == "munderover"):
		slices.SortStableFunc(parts[1:], func(a, b *html.Node) int { return cmp.Compare(rise(a), rise(b)) })
	case svg:
	case name == "mroot", name == "mover" && parts[0].Parent.Data == "mjx-over", name == "munderover" && parts[0].Parent.Data == "mjx-over":
		return append(parts[1:], parts[0])
	case name == "msubsup", name == "munderover": // with its limits beside it
		slices.Reverse(parts[1:])
	}
	return parts
}

// rise returns how far above its parent's line a part of an SVG formula is.
func rise(n *html.Node) float64 {
	_, y, _ := strings.Cut(dom.Attr(n, "transform"), ",")
	y, _, _ = strings.Cut(y, ")")
	units, _ := strconv.ParseFloat(strings.TrimSpace(y), 64)
	return units
}

// stretched holds the tall signs that are drawn in pieces, by their first piece.
var stretched = map[rune]string{'⎛': "(", '⎞': ")", '⎡': "[", '⎤': "]", '⎧': "{", '⎫': "}", '∣': "|", '∥': "∥"}

// glyphs reads a token's characters, which may be given only as code points in a class or an attribute.
func glyphs(token *html.Node) string {
	var text strings.Builder
	for n := token; n != nil; {
		code := dom.Attr(n, "data-c")
		for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
			if hex, ok := strings.CutPrefix(class, "mjx-c"); ok {
				code = hex
			}
		}
		if point, err := strconv.ParseInt(code, 16, 32); err == nil {
			text.WriteRune(rune(point))
			n = dom.After(n, token)
			continue
		}
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
		n = dom.Next(n, token)
	}
	if pieces := []rune(text.String()); len(pieces) > 1 && stretched[pieces[0]] != "" {
		return stretched[pieces[0]]
	}
	return text.String()
}
