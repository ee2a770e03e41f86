package value

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxPower bounds a power of ten that is written out.
const maxPower = 40

var (
	timesTen = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ ?[×x*·⋅] ?10`) })
	lowering = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9", "⁺", "+", "⁻", "-", "−", "-", "^", "")
	})
)

// addPower reads a power of ten, as in "3 × 10⁻⁴" and "10^6". Any other power, and a number in another base, has no amount.
// Raised digits after other numbers than 2 and 10 are the marker of a note.
func (f *figure) addPower(text string) {
	rest := text[f.end:]
	if !strings.ContainsFunc(rest[:min(len(rest), len(" ⋅ 10⁻"))], isOfPower) {
		return
	}
	if end := skipAny(text, f.end, loweredDigits); end > f.end {
		f.amount, f.end = "", end
		return
	}
	factor := timesTen().FindString(rest)
	start := f.end + len(factor)
	end := skipAny(text, start, "⁺⁻"+raisedDigits)
	if strings.HasPrefix(text[start:], "^") {
		end = skipAny(text, skipAny(text, start+1, "+-−"), "0123456789")
	}
	written := text[start:end]
	power, err := strconv.Atoi(lowering().Replace(written))
	isNote := factor == "" && strings.Trim(written, raisedDigits) == "" && (power == 1 || f.amount != "10" && (f.amount != "2" || power < 8))
	switch {
	case written == "" || isNote || written == "⁺" || written == "^" && !strings.ContainsAny(text[end:min(len(text), end+1)], "(ijknqtxyzN"):
		return
	case err != nil || max(power, -power) > maxPower || factor == "" && f.amount != "10" || strings.HasPrefix(text[end:], ".") && digitAt(text, end+1):
		f.amount = ""
	case factor == "":
		f.amount, f.power = shifted("1", power), power
	default:
		f.amount, f.power = shifted(f.amount, power), power
	}
	f.end = end
}

func isOfPower(r rune) bool {
	return r == '^' || r > '~' && strings.ContainsRune("⁺⁻"+raisedDigits+loweredDigits, r)
}

// loweredDigits are the subscripts from zero to nine.
const loweredDigits = "₀₁₂₃₄₅₆₇₈₉"
