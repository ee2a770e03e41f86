package dom

import (
	"strings"

	"golang.org/x/net/html"
)

// maxFormulaDepth bounds the elements around a token of MathML that give it signs.
const maxFormulaDepth = 16

// Spelling returns the text of a text node. In MathML it has the signs that the layout stands for, as in "1/2" and "10^3".
func Spelling(n *html.Node) string {
	if n.Parent == nil || n.Parent.Namespace != "math" {
		return n.Data
	}
	return mathSpelling(n)
}

func mathSpelling(n *html.Node) string {
	text := n.Data
	if n.Parent.Data != "mtext" {
		text = strings.TrimSpace(text)
	}
	if text == "" || n.Parent.Data == "annotation" {
		return ""
	}
	opens, closes := n.PrevSibling == nil, n.NextSibling == nil
	for e, depth := n.Parent, 0; (opens || closes) && depth < maxFormulaDepth && e.Data != "math" && e.Parent != nil; e, depth = e.Parent, depth+1 {
		before, after := mathSigns(e)
		if opens {
			text = before + text
		}
		if closes {
			text += after
		}
		opens, closes = opens && PrevElement(e) == nil, closes && NextElement(e) == nil
	}
	return text
}

// mathSigns returns what stands before and after an element of MathML when it is written on a line.
func mathSigns(e *html.Node) (before, after string) {
	previous := PrevElement(e)
	switch {
	case e.Data == "msqrt":
		before, after = "√(", ")"
	case e.Data == "mfenced":
		before, after = "(", ")"
	case previous == nil:
	case e.Data == "mtr":
		before = "; "
	case e.Data == "mtd", e.Parent.Data == "mfenced":
		before = ", "
	}
	sign := ""
	switch layout := e.Parent.Data; {
	case layout == "mroot" && previous != nil:
		return "^(1/" + before, after + ")"
	case layout != "mfrac" && layout != "mroot" && layout != "msup" && layout != "msub" && layout != "msubsup" && layout != "munderover":
		if previous != nil && previous.Data == "mn" && before == "" && e.Data != "mo" && e.Data != "mi" && e.Data != "mn" { // "1 1/2"
			before = " "
		}
		return before, after
	case previous == nil:
	case layout == "mfrac":
		sign = "/"
	case layout == "msup" || PrevElement(previous) != nil:
		sign = "^"
	default:
		sign = "_"
	}
	if before == "" && isCompound(e) {
		before, after = "(", ")"
	}
	return sign + before, after
}

// isCompound reports whether an element of MathML is more than a token, with or without a sign before it.
func isCompound(e *html.Node) bool {
	for range maxFormulaDepth {
		first := e.FirstChild
		if first != nil && first.Type != html.ElementNode {
			first = NextElement(first)
		}
		if first == nil {
			return false
		}
		if second := NextElement(first); second != nil {
			return first.Data != "mo" || second.Data != "mn" && second.Data != "mi" || NextElement(second) != nil
		}
		e = first
	}
	return true
}

// isDrawnFormula recognises the shapes that KaTeX draws after its MathML. Their text is out of order.
func isDrawnFormula(n *html.Node) bool {
	return n.PrevSibling != nil && Attr(n, "class") == "katex-html" && Attr(n.PrevSibling, "class") == "katex-mathml"
}
