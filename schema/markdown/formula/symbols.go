package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"github.com/swarmtab/swarmtab/schema/dom"
)

const largeOperators = "∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂"

// functions holds the names that TeX has a command for, and whether each takes limits.
var functions = map[string]bool{
	"lim": true, "max": true, "min": true, "sup": true, "inf": true, "det": true, "gcd": true,
	"sin": false, "cos": false, "tan": false, "cot": false, "sec": false, "csc": false, "sinh": false, "cosh": false, "tanh": false,
	"arcsin": false, "arccos": false, "arctan": false, "log": false, "ln": false, "exp": false, "arg": false, "dim": false, "ker": false,
}

var variants = map[string]string{
	"bold": `\mathbf`, "bold-italic": `\boldsymbol`, "double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`,
}

var enclosures = map[string]string{
	"radical": `\sqrt`, "top": `\overline`, "bottom": `\underline`,
	"updiagonalstrike": `\cancel`, "downdiagonalstrike": `\bcancel`, "horizontalstrike": `\cancel`,
}

// The accents are keyed by their sign, as symbols writes it.
var (
	overAccents = map[string]string{
		`\hat{}`: `\hat`, "ˆ": `\hat`, "\u0302": `\hat`, `\sim`: `\tilde`, "˜": `\tilde`, "\u0303": `\tilde`, "→": `\vec`, "\u20d7": `\vec`,
		"¯": `\overline`, "‾": `\overline`, "―": `\overline`, "–": `\overline`, "ˉ": `\overline`, "˙": `\dot`, "¨": `\ddot`, "ˇ": `\check`, "⏞": `\overbrace`,
	}
	underAccents = map[string]string{`\_`: `\underline`, "–": `\underline`, "―": `\underline`, "¯": `\underline`, "\u0332": `\underline`, "⏟": `\underbrace`}
)

// spellings holds the characters that TeX reserves or spells in ASCII. It reads the others as they are.
var spellings = map[rune]string{
	'{': `\{`, '}': `\}`, '%': `\%`, '#': `\#`, '&': `\&`, '$': `\$`, '_': `\_`, '\\': `\backslash`, '^': `\hat{}`, '~': `\sim`,
	'−': "-", '′': "'", '″': "''", '\u2061': "", '\u2062': "", '\u2063': "", '\u2064': "",
	'\ue020': `\not`, // KaTeX's stroke through a relation
}

// token writes an identifier, a number or an operator.
func token(n *html.Node) string {
	if n.FirstChild != nil && n.FirstChild.Type == html.ElementNode {
		return row(n)
	}
	tex := symbols(dom.RawText(n))
	if variant := variants[dom.Attr(n, "mathvariant")]; variant != "" && tex != "" {
		return variant + "{" + tex + "}"
	}
	return name(tex)
}

// name keeps a name of several letters from reading as a product.
func name(tex string) string {
	if _, isFunction := functions[tex]; isFunction {
		return `\` + tex
	}
	if len(tex) > 1 && !strings.ContainsFunc(tex, func(r rune) bool { return r >= utf8.RuneSelf || !isLetter(byte(r)) }) {
		return `\mathrm{` + tex + "}"
	}
	return tex
}

func symbols(text string) string {
	var tex strings.Builder
	afterCommand := false
	for _, r := range dom.Collapse(text) {
		spelling, special := spellings[r]
		switch {
		case isItalic(r):
			spelling = norm.NFKC.String(string(r))
		case !special:
			spelling = string(r)
		}
		if afterCommand && unicode.IsLetter(r) {
			tex.WriteByte(' ')
		}
		tex.WriteString(spelling)
		afterCommand = endsOpen(spelling)
	}
	return tex.String()
}

// isItalic recognises the Latin and Greek letters in which typesetters draw plain variables.
func isItalic(r rune) bool {
	return '𝐴' <= r && r <= '𝑧' || '𝛢' <= r && r <= '𝜔' || r == 'ℎ'
}

// words writes text within a formula. Spaces at its ends are kept.
func words(text string) string {
	tex := symbols(text)
	if tex == "" {
		return " "
	}
	if strings.TrimLeftFunc(text, unicode.IsSpace) != text {
		tex = " " + tex
	}
	if strings.TrimRightFunc(text, unicode.IsSpace) != text {
		tex += " "
	}
	return `\text{` + tex + "}"
}
