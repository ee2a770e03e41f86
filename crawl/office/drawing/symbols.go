package drawing

import "strings"

// symbolLow and symbolHigh are the characters of the Symbol font from codes 0x20 and 0xA1.
const (
	symbolLow  = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolHigh = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
)

// dingbats are the characters of the Wingdings fonts that carry meaning in forms and tables.
var dingbats = map[string]map[rune]rune{
	"wingdings": {
		0x20: ' ', 0x28: '☎', 0x2A: '✉', 0x4A: '☺', 0x4C: '☹', 0x6C: '●', 0x6E: '■', 0x6F: '☐', 0x70: '☐', 0x71: '☐', 0x72: '☐',
		0x78: '☒', 0x9F: '•', 0xA1: '○', 0xA7: '▪', 0xA8: '☐', 0xAB: '★', 0xD8: '➢', 0xDF: '←', 0xE0: '→', 0xE1: '↑', 0xE2: '↓',
		0xE7: '←', 0xE8: '→', 0xF0: '⇨', 0xFB: '✗', 0xFC: '✓', 0xFD: '☒', 0xFE: '☑',
	},
	"wingdings 2": {0x20: ' ', 0x4F: '✗', 0x50: '✓', 0x51: '☒', 0x52: '☑', 0x53: '☒', 0x54: '☒', 0xA3: '☐'},
}

// Symbols returns what text shows in a font that puts symbols in the places of letters: "m" in Symbol is "μ".
// A symbol that the tables lack is U+FFFD. Text in any other font is returned as it is.
func Symbols(font, text string) string {
	font = strings.ToLower(font)
	if font != "symbol" && font != "webdings" && !strings.HasPrefix(font, "wingdings") {
		return text
	}
	low, high := []rune(symbolLow), []rune(symbolHigh)
	return strings.Map(func(r rune) rune {
		if isPrivate(r) {
			r &= 0xFF
		}
		switch {
		case r <= ' ' || r > 0xFF:
			return r
		case font == "symbol" && int(r-' ') < len(low):
			return low[r-' ']
		case font == "symbol" && r >= 0xA1 && int(r-0xA1) < len(high):
			return high[r-0xA1]
		case dingbats[font][r] != 0:
			return dingbats[font][r]
		}
		return '\uFFFD'
	}, text)
}

// isPrivate reports whether r is in the private range to which Office moves the codes of a symbol font.
func isPrivate(r rune) bool { return r >= 0xF020 && r <= 0xF0FF }

// PrivateSymbols is Symbols for text that mixes letters with symbols from the private range.
func PrivateSymbols(font, text string) string {
	if !strings.ContainsFunc(text, isPrivate) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if isPrivate(r) {
			return []rune(Symbols(font, string(r)))[0]
		}
		return r
	}, text)
}
