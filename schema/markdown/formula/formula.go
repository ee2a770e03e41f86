// Package formula finds the formulas of a page, however they are marked up or typeset, and gives each as TeX.
package formula

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// Of reports whether the element n is a formula, and returns its TeX on one line, without delimiters.
// The TeX is empty for a rendering that repeats a formula beside it.
func Of(n *html.Node) (tex string, ok bool) {
	switch n.DataAtom {
	case atom.Math:
		tex, ok = fromMathML(n), true
	case atom.Script:
		tex, ok = fromScript(n)
	case atom.Img:
		tex, ok = fromImage(n)
	case atom.Span, atom.Div, atom.P:
		tex, ok = fromWrapper(n)
	case atom.Svg:
		tex = fromDrawing(n)
		ok = tex != ""
	case 0:
		tex, ok = fromCustomElement(n)
	}
	if !ok {
		return "", false
	}
	return oneLine(tex), true
}

// IsScript reports whether n is a script that holds a formula's source, as MathJax 2 has it.
func IsScript(n *html.Node) bool {
	return n != nil && n.DataAtom == atom.Script && strings.HasPrefix(strings.ToLower(dom.Attr(n, "type")), "math/")
}

func fromScript(n *html.Node) (string, bool) {
	if !IsScript(n) {
		return "", false
	}
	source := dom.RawText(n)
	if _, inner, wrapped := strings.Cut(source, "<![CDATA["); wrapped {
		source = strings.TrimSuffix(strings.TrimSpace(inner), "]]>")
		source = strings.TrimSuffix(strings.TrimSpace(source), "%")
	}
	if strings.Contains(strings.ToLower(dom.Attr(n, "type")), "mml") {
		return fromMarkup(source), true
	}
	return source, true
}

// fromMarkup reads MathML that is given as text.
func fromMarkup(source string) string {
	if doc, err := dom.ParseString(source, ""); err == nil {
		if math := dom.FindFunc(doc.Root, isMath); math != nil {
			return fromMathML(math)
		}
	}
	return ""
}

func isMath(n *html.Node) bool { return localName(n) == "math" }

func fromCustomElement(n *html.Node) (string, bool) {
	switch {
	case isMath(n):
		return fromMathML(n), true
	case n.Data == "mjx-container":
		tex := cmp.Or(fromInnerMath(n), fromDrawing(n))
		if root := dom.FindFunc(n, isDrawnRoot); dom.Attr(root, "data-latex") != "" {
			tex = dom.Attr(root, "data-latex")
		}
		return tex, tex != ""
	case n.Data == "math-renderer", n.Data == "d-math", n.Data == "math-field":
		if tex := fromInnerMath(n); tex != "" {
			return tex, true
		}
		tex, _ := unwrap(dom.RawText(n))
		return tex, holdsOnlyText(n)
	}
	return "", false
}

func fromInnerMath(n *html.Node) string {
	if math := dom.FindFunc(n, isMath); math != nil {
		return fromMathML(math)
	}
	return ""
}

// fromWrapper reads an ordinary element whose attributes say that it holds a formula.
func fromWrapper(n *html.Node) (tex string, ok bool) {
	class := ""
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			class = a.Val
		case "data-latex", "data-tex":
			tex, _ = unwrap(a.Val)
		}
	}
	switch {
	case tex != "":
	case !mayNameMath(class):
	case isFrame(n):
		if isFollowedBySource(n) {
			return "", true
		}
		if tex = fromInnerMath(n); tex == "" && dom.HasAttr(n, "data-mathml") {
			tex = fromMarkup(dom.Attr(n, "data-mathml"))
		}
	case dom.HasToken(n, "class", "mwe-math-element"):
		tex = cmp.Or(fromInnerMath(n), dom.Attr(dom.Find(n, atom.Img), "alt"))
	case dom.HasToken(n, "class", "katex"), dom.HasToken(n, "class", "katex-html"):
		if class == "katex-html" && dom.PrevElement(n) != nil {
			return "", true
		}
		if tex = fromInnerMath(n); tex == "" && dom.FindFunc(n, isKaTeXPart) != nil {
			return fromKaTeX(n), true
		}
	}
	if tex == "" && holdsOnlyText(n) && namesMath(n) {
		if inner, delimited := unwrap(n.FirstChild.Data); delimited || isTeX(inner) && !strings.Contains(inner, "$") && !hasOpener(inner) {
			tex = inner
		}
	}
	return tex, tex != ""
}

// mayNameMath is a quick test that most classes fail.
func mayNameMath(class string) bool {
	return strings.Contains(class, "ath") || strings.Contains(class, "katex") || strings.Contains(class, "mjx-")
}

// namesMath reports whether n's class says that it holds mathematics.
func namesMath(n *html.Node) bool {
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		switch class {
		case "math", "tex", "latex", "katex", "mathjax", "arithmatex", "equation", "math-container", "math-tex", "math-inline",
			"math-display", "inline-math", "display-math", "tex2jax_process", "mathjax_process", "katex-eq", "wp-katex-eq":
			return true
		}
	}
	return false
}

func holdsOnlyText(n *html.Node) bool {
	return n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
}

// isFrame recognises what MathJax 2 puts before a formula's script: a preview, and the typeset formula.
func isFrame(n *html.Node) bool {
	class := dom.Attr(n, "class")
	return n != nil && n.DataAtom != 0 && (strings.HasPrefix(class, "MathJax") || strings.HasPrefix(class, "mjx-chtml"))
}

// isFollowedBySource reports whether a better form of a frame's formula comes right after it.
func isFollowedBySource(frame *html.Node) bool {
	next := frame.NextSibling
	for next != nil && next.Type != html.ElementNode && (next.Type != html.TextNode || strings.TrimSpace(next.Data) == "") {
		next = next.NextSibling
	}
	isPreview := func(n *html.Node) bool { return dom.HasToken(n, "class", "MathJax_Preview") }
	return IsScript(next) || isPreview(frame) && isFrame(next) && !isPreview(next)
}

// fromImage reads a picture of a formula, whose alt text is its source.
func fromImage(img *html.Node) (string, bool) {
	tex, delimited := unwrap(dom.Attr(img, "alt"))
	switch {
	case tex == "":
		return "", false
	case hasCommand(tex) && (delimited || hasArgument(tex)):
		return tex, true
	case hasWord(tex) && !hasCommand(tex) && !strings.Contains(tex, "^"):
		return "", false
	}
	return tex, delimited || isRendered(img)
}

// isRendered reports whether an image's class, wrapper or address says that it was made from TeX.
func isRendered(img *html.Node) bool {
	if namesMath(img) || namesMath(img.Parent) || img.Parent != nil && namesMath(img.Parent.Parent) {
		return true
	}
	class, src := strings.ToLower(dom.Attr(img, "class")), dom.Attr(img, "src")
	return strings.Contains(class, "formula") || strings.Contains(class, "math") || strings.Contains(class, "equation") ||
		strings.Contains(src, "latex") && strings.Contains(src, "?") || strings.Contains(src, "/math/")
}

// oneLine joins the lines of TeX. Comments go, since each would otherwise take in all the lines after it.
func oneLine(tex string) string {
	var joined strings.Builder
	for line := range strings.Lines(strings.TrimSpace(tex)) {
		for i := 0; i < len(line) && strings.HasSuffix(line, "\n"); i++ {
			switch line[i] {
			case '\\':
				i++
			case '%':
				line = line[:i] + " "
			}
		}
		joined.WriteString(line)
	}
	return dom.Collapse(joined.String())
}
