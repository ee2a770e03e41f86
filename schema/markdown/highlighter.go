package markdown

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// wrapperDepth is how far above a pre element highlighters put the name of its language.
const wrapperDepth = 7

// longestLanguage is the length, in bytes, beyond which a name is not a language's.
const longestLanguage = 24

// language returns the language that a highlighter's markup names for the code in n, or "".
func language(n *html.Node) string {
	if inner := dom.Find(n, atom.Code); inner != nil {
		n = inner
	}
	for i := 0; i <= wrapperDepth && n != nil && n.DataAtom != atom.Body; i, n = i+1, n.Parent {
		name := declaredLanguage(n)
		name = strings.ToLower(name[:min(len(name), longestLanguage+1)])
		switch {
		case name == "none", name == "default", name == "plain", name == "plaintext", name == "undefined":
			return ""
		case isLanguageName(name):
			return name
		case n.Parent != nil && !isCodeWrapper(n.Parent):
			return ""
		}
	}
	return ""
}

// isCodeWrapper reports whether n may be part of a code block, as opposed to the prose around one,
// where "lang-en" names a human language.
func isCodeWrapper(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Pre, atom.Td, atom.Tr, atom.Tbody, atom.Table:
		return true
	case atom.Div, atom.Figure:
		const mostParts = 10 // a title, a copy button, a label, the code and the spaces between them
		parts := 0
		for c := range n.ChildNodes() {
			if parts++; parts > mostParts || c.DataAtom == atom.P || dom.HeadingLevel(c) > 0 {
				return false
			}
		}
		return true
	}
	return false
}

func declaredLanguage(n *html.Node) string {
	for _, name := range []string{"data-language", "data-lang", "data-code-language"} {
		if value := dom.Attr(n, name); value != "" {
			return value
		}
	}
	const longestClass = 500 // bytes; bounds the cost, since each code block in a wrapper reads its class
	all := dom.Attr(n, "class")
	classes := strings.Fields(all[:min(len(all), longestClass)])
	for _, class := range classes {
		for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-", "brush:"} {
			if name, ok := strings.CutPrefix(class, prefix); ok && name != "" && !isCodePart(name) {
				return strings.TrimSuffix(name, ";")
			}
		}
	}
	if len(classes) >= 2 && !isCodePart(classes[1]) {
		switch classes[0] {
		case "brush:", "sourceCode", "hljs", "highlight", "syntaxhighlighter":
			return strings.TrimSuffix(classes[1], ";")
		}
	}
	if n.DataAtom == atom.Pre {
		return dom.Attr(n, "lang")
	}
	return ""
}

// isCodePart reports whether a class that looks like a language's names a part of the block instead.
func isCodePart(name string) bool {
	switch name {
	case "wrapper", "container", "block", "code", "rouge", "notranslate", "numberSource", "nogutter":
		return true
	}
	return strings.Contains(name, "-") && name != "objective-c" && name != "shell-session"
}

func isLanguageName(s string) bool {
	return s != "" && len(s) <= longestLanguage && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789+#-_.") == ""
}

// isGutter reports whether n holds line numbers: its markup says so, and it has no other text.
func isGutter(n *html.Node) bool {
	if n.DataAtom == atom.Code || dom.HasToken(n, "class", "line-numbers") && dom.Child(n, atom.Code) != nil {
		return false // here the class turns numbering on for the code itself
	}
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if namesGutter(strings.ToLower(class)) {
			return holdsOnlyNumbers(n)
		}
	}
	return dom.HasAttr(n, "data-line-number") && n.FirstChild == nil ||
		strings.Contains(dom.Attr(n, "style"), "user-select:") && holdsOnlyNumbers(n) && n.FirstChild != nil
}

// isGutterBlock reports whether a pre element holds the line numbers of the one after it.
func isGutterBlock(pre *html.Node) bool {
	return pre.NextSibling != nil && isGutter(pre) || pre.PrevSibling == nil && pre.Parent.NextSibling != nil && isGutter(pre.Parent)
}

func namesGutter(class string) bool {
	switch class {
	case "ln", "lnt", "lno", "gl":
		return true
	}
	for _, word := range []string{"lineno", "line-no", "linenum", "line-num", "line_num", "ln-num", "blob-num", "gutter"} {
		if strings.Contains(class, word) {
			return !strings.Contains(class, "gutters") // "gutters" is a page layout class
		}
	}
	return false
}

func holdsOnlyNumbers(n *html.Node) bool {
	for c := n; c != nil; c = dom.Next(c, n) {
		if c.Type == html.TextNode && strings.ContainsFunc(c.Data, isCode) {
			return false
		}
	}
	return true
}

func isCode(r rune) bool {
	return !unicode.IsDigit(r) && !unicode.IsSpace(r) && r != '.' && r != ':' && r != '|'
}

// codeTable writes a table that only sets line numbers beside code, and reports whether g is one.
func (w *writer) codeTable(g grid) bool {
	for _, row := range g.rows {
		if len(row) != 2 || row[0].DataAtom != atom.Td || !isGutterCell(row[0], row[1]) {
			return false
		}
	}
	lines := make([]string, len(g.rows))
	source := g.rows[0][1]
	for i, row := range g.rows {
		cell := row[1]
		if pre := dom.Find(cell, atom.Pre); pre != nil {
			cell, source = pre, pre
		}
		lines[i] = strings.TrimSuffix(w.codeText(cell), "\n")
	}
	w.codeBlock(source, strings.Join(lines, "\n"))
	return true
}

func isGutterCell(cell, code *html.Node) bool {
	return isGutter(cell) || holdsOnlyNumbers(cell) && dom.Find(cell, atom.Pre) != nil && dom.Find(code, atom.Pre) != nil
}
