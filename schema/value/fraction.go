package value

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

const vulgarFractions = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

// fractionPattern matches a whole number, if there is one, and a fraction.
var fractionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(\d+)(?: *|-))??(?:([` + vulgarFractions + `])|\b(\d{1,2})([/⁄])(\d{1,2}))`)
})

// withDecimalFractions rewrites "1 1/2", "1½" and "3/8 in" with decimals. "4/5" and "3/8" may be a score or a date, and stay.
func withDecimalFractions(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '/' || r > '~' && strings.ContainsRune("⁄"+vulgarFractions, r) }) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, m := range fractionPattern().FindAllStringSubmatchIndex(text, -1) {
		whole, written := "0", text[max(m[4], m[6]):m[1]]
		if m[2] >= 0 {
			whole = text[m[2]:m[3]]
		}
		above, below, isSure := strings.Cut(norm.NFKD.String(written), "⁄")
		if !isSure {
			above, below, _ = strings.Cut(written, "/")
			rest := strings.TrimLeft(text[m[1]:], " ")
			isMeasure := m[2] >= 0 || strings.ContainsRune(`"″”`, firstRune(rest)) || IsUnit(wordAt(rest))
			isSure = listed(written, "1/2 1/4 3/4") || isMeasure && listed(below, "3 8 16 32 64")
		}
		numerator, _ := strconv.Atoi(above)
		denominator, _ := strconv.Atoi(below)
		before := lastRune(text[:m[0]])
		inNumber := digitAt(text, m[1]) || strings.HasPrefix(text[m[1]:], "/") && digitAt(text, m[1]+1) || m[2] < 0 && m[4] < 0 && m[0] > 0 && before != ' '
		if !isSure || inNumber || numerator == 0 || numerator >= denominator {
			continue
		}
		// Three decimals would read as thousands in some languages.
		decimals := strconv.FormatFloat(float64(numerator)/float64(denominator), 'f', 6, 64)
		out.WriteString(text[done:m[0]] + whole + decimals[1:])
		done = m[1]
	}
	return out.String() + text[done:]
}
