package formula

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// fromMathML returns the TeX that a math element gives as its source, or else writes its structure as TeX.
func fromMathML(math *html.Node) string {
	if source := dom.FindFunc(math, isTeXAnnotation); source != nil && strings.TrimSpace(dom.RawText(source)) != "" {
		tex, _ := unwrap(dom.RawText(source))
		return tex
	}
	// Some publishers fill alttext with words to be spoken, or with a placeholder.
	alt, _ := unwrap(cmp.Or(dom.Attr(math, "data-latex"), dom.Attr(math, "alttext")))
	if alt != "" && (isTeX(alt) || !hasWord(alt)) {
		return alt
	}
	return cmp.Or(row(math), alt)
}

func isTeXAnnotation(n *html.Node) bool {
	encoding := strings.ToLower(dom.Attr(n, "encoding"))
	return localName(n) == "annotation" && (encoding == "" || strings.HasSuffix(encoding, "tex"))
}

// localName is an element's name without a prefix such as "mml:".
func localName(n *html.Node) string { return n.Data[strings.IndexByte(n.Data, ':')+1:] }

func row(n *html.Node) string {
	var parts []string
	for c := range n.ChildNodes() {
		switch c.Type {
		case html.TextNode:
			parts = append(parts, symbols(c.Data))
		case html.ElementNode:
			parts = append(parts, element(c))
		}
	}
	return join(parts)
}

// join keeps a command or a script from running into what follows.
func join(parts []string) string {
	var tex strings.Builder
	last := ""
	for _, part := range parts {
		if part == "" {
			continue
		}
		if first, _ := utf8.DecodeRuneInString(part); endsOpen(last) && (unicode.IsLetter(first) || unicode.IsDigit(first)) {
			tex.WriteByte(' ')
		}
		tex.WriteString(part)
		last = part
	}
	return tex.String()
}

// endsOpen reports whether tex ends with a command's name, or with a script that has no braces.
func endsOpen(tex string) bool {
	i := len(tex)
	for i > 0 && (isLetter(tex[i-1]) || isDigit(tex[i-1])) {
		i--
	}
	return 0 < i && i < len(tex) && strings.IndexByte(`\^_`, tex[i-1]) >= 0
}

func element(n *html.Node) string {
	switch name := localName(n); name {
	case "mi", "mn", "mo", "ci", "cn":
		return token(n)
	case "mtext", "ms":
		return words(dom.RawText(n))
	case "mspace":
		return " "
	case "annotation", "annotation-xml", "mphantom", "none":
		return ""
	case "msqrt":
		return `\sqrt{` + row(n) + "}"
	case "menclose":
		notation, _, _ := strings.Cut(dom.Attr(n, "notation"), " ")
		return cmp.Or(enclosures[notation], `\boxed`) + "{" + row(n) + "}"
	case "mtable":
		return matrix(arguments(n))
	case "mtr":
		return strings.Join(arguments(n), " & ")
	case "mlabeledtr":
		cells := arguments(n)
		label := min(len(cells), 1)
		return strings.Join(slices.Concat(cells[label:], cells[:label]), " & ")
	case "mfenced":
		return fenced(n)
	case "mmultiscripts":
		return multiscripts(n)
	case "apply":
		if operator := dom.FindFunc(n, func(*html.Node) bool { return true }); operator != nil {
			args := arguments(n)
			return cmp.Or(args[0], `\operatorname{`+symbols(localName(operator))+"}") + "(" + strings.Join(args[1:], ", ") + ")"
		}
	case "mfrac", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "maction":
		return layout(n, append(arguments(n), "", "", ""))
	}
	return row(n)
}

func arguments(n *html.Node) (args []string) {
	for c := range dom.Children(n) {
		args = append(args, element(c))
	}
	return args
}

// layout writes an element whose children have fixed roles. args has at least three entries.
func layout(n *html.Node, args []string) string {
	switch localName(n) {
	case "mfrac":
		if thickness := dom.Attr(n, "linethickness"); strings.HasPrefix(thickness, "0") && !strings.ContainsAny(thickness, "123456789") {
			return "{" + args[0] + ` \atop ` + args[1] + "}"
		}
		return fraction(args[0], args[1])
	case "mroot":
		return `\sqrt[` + args[1] + "]{" + args[0] + "}"
	case "msub", "msubsup":
		return scripts(args[0], args[1], args[2])
	case "msup":
		return scripts(args[0], "", args[1])
	case "munder", "munderover":
		return limits(args[0], args[1], args[2])
	case "mover":
		return limits(args[0], "", args[1])
	}
	return args[0]
}

func fraction(above, below string) string { return `\frac{` + above + "}{" + below + "}" }

func matrix(rows []string) string {
	return `\begin{matrix}` + strings.Join(rows, ` \\ `) + `\end{matrix}`
}

func scripts(base, sub, sup string) string {
	if !isUnit(base) {
		base = "{" + base + "}"
	}
	return base + script("_", sub) + script("^", sup)
}

// isUnit reports whether a script after tex plainly belongs to all of it.
func isUnit(tex string) bool {
	if _, isFunction := functions[strings.TrimPrefix(tex, `\`)]; isFunction || utf8.RuneCountInString(tex) == 1 {
		return true
	}
	if inner, ok := strings.CutPrefix(tex, "("); ok {
		return strings.IndexByte(inner, ')') == len(inner)-1 && inner != ""
	}
	return tex != "" && strings.Trim(tex, "0123456789.") == ""
}

func script(sign, tex string) string {
	switch {
	case tex == "":
		return ""
	case sign == "^" && strings.Trim(tex, "'") == "":
		return tex
	case len(tex) == 1:
		return sign + tex
	}
	return sign + "{" + tex + "}"
}

// limits writes what stands under and over a base: the bounds of an operator, accents, or anything else.
func limits(base, under, over string) string {
	if functions[strings.TrimPrefix(base, `\`)] || utf8.RuneCountInString(base) == 1 && strings.Contains(largeOperators, base) {
		return scripts(base, under, over)
	}
	if under != "" {
		base = cmp.Or(underAccents[under], `\underset{`+under+"}") + "{" + base + "}"
	}
	if over != "" {
		base = cmp.Or(overAccents[over], `\overset{`+over+"}") + "{" + base + "}"
	}
	return base
}

func fenced(n *html.Node) string {
	attr := func(name, fallback string) string {
		if value, ok := dom.LookupAttr(n, name); ok {
			return strings.Join(strings.Fields(value), "")
		}
		return fallback
	}
	parts, separators := []string{symbols(attr("open", "("))}, []rune(attr("separators", ","))
	for i, arg := range arguments(n) {
		if i > 0 && len(separators) > 0 {
			parts = append(parts, symbols(string(separators[min(i, len(separators))-1])))
		}
		parts = append(parts, arg)
	}
	return join(append(parts, symbols(attr("close", ")"))))
}

// multiscripts writes a base that is followed by pairs of scripts. Those after mprescripts stand before it.
func multiscripts(n *html.Node) string {
	var before, after []string
	side := &after
	for c := range dom.Children(n) {
		if localName(c) == "mprescripts" {
			side = &before
		} else {
			*side = append(*side, element(c))
		}
	}
	pairs := func(base string, args []string) (tex []string) {
		for pair := range slices.Chunk(args, 2) {
			tex, base = append(tex, scripts(base, pair[0], strings.Join(pair[1:], ""))), ""
		}
		return append(tex, base)
	}
	if len(after) == 0 {
		after = []string{""}
	}
	return join(append(pairs("", before), pairs(after[0], after[1:])...))
}
