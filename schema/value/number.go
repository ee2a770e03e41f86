package value

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDigits bounds a number's length: a longer run of digits is a code.
const maxDigits = 24

// A Numeral is a number found at text[Start:End].
type Numeral struct {
	Value      json.Number // canonical: no grouping, no trailing zeros
	Start, End int
}

// Float returns the value, rounded to the nearest float64.
func (n Numeral) Float() float64 {
	f, _ := n.Value.Float64() // a canonical value of at most maxDigits always parses
	return f
}

// Numerals finds the numbers in text, in order. Digits that form no number,
// such as "1.2.3", are passed over.
func Numerals(text string, l Locale) []Numeral {
	var found []Numeral
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		n, ok := scanNumeral(text, i, l)
		if ok {
			found = append(found, n)
		}
		i = n.End
	}
	return found
}

func scanNumeral(text string, start int, l Locale) (Numeral, bool) {
	var groups []string
	var marks []byte // marks[i] stands between groups i and i+1; ' ' can only group
	end := start
	for {
		from := end
		end = skipDigits(text, from)
		groups = append(groups, text[from:end])
		mark, size := separatorAt(text, end)
		next := skipDigits(text, end+size) - end - size
		if size == 0 || next == 0 || mark == ' ' && (next != 3 || len(groups[0]) > 3 || len(marks) > 0 && marks[len(marks)-1] != ' ') {
			break
		}
		marks = append(marks, mark)
		end += size
	}
	n := Numeral{Start: start, End: end}
	if len(groups) == 1 && start > 0 && text[start-1] == '.' && standsAlone(text[:start-1]) { // ".5"
		groups, marks, n.Start = []string{"0", groups[0]}, []byte{'.'}, start-1
	}
	whole, fraction, ok := splitGroups(groups, marks, l)
	if !ok || len(whole)+len(fraction) > maxDigits {
		return n, false
	}
	digits := canonical(whole, fraction)
	if r, size := utf8.DecodeLastRuneInString(text[:n.Start]); (r == '-' || r == '−') && standsAlone(text[:n.Start-size]) && digits != "0" {
		digits, n.Start = "-"+digits, n.Start-size
	}
	n.Value = json.Number(digits)
	return n, true
}

// splitGroups decides whether the last mark is the decimal one, and checks the grouping.
func splitGroups(groups []string, marks []byte, l Locale) (whole, fraction string, ok bool) {
	if n := len(marks); n > 0 && marks[n-1] != ' ' {
		last := marks[n-1]
		decimal := len(groups[n]) != 3 || n > 1 && marks[n-2] != last
		if n == 1 && !decimal {
			// "1.299" is settled by the locale. A comma groups unless the locale says otherwise.
			decimal = len(groups[0]) > 3 || groups[0] == "0" || l.Decimal == last || l.Decimal == 0 && last == '.'
		}
		if decimal {
			if strings.IndexByte(string(marks[:n-1]), last) >= 0 {
				return "", "", false
			}
			fraction, groups = groups[n], groups[:n]
		}
	}
	for i, group := range groups[1:] {
		lakh := len(group) == 2 && i < len(groups)-2 && marks[i] == ','
		if len(group) != 3 && !lakh {
			return "", "", false
		}
	}
	return strings.Join(groups, ""), fraction, true
}

func canonical(whole, fraction string) string {
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		return whole + "." + fraction
	}
	return whole
}

func separatorAt(text string, i int) (mark byte, size int) {
	switch r, size := utf8.DecodeRuneInString(text[i:]); r {
	case '.', ',':
		return byte(r), size
	case ' ', '\u00a0', '\u202f', '\u2009', '\'', '’':
		return ' ', size
	}
	return 0, 0
}

// standsAlone reports whether a sign or point that follows the text in before can begin a number. It cannot
// in "4-6", "4 -6" or "No.5".
func standsAlone(before string) bool {
	if r, _ := utf8.DecodeLastRuneInString(before); unicode.IsLetter(r) || r == '.' {
		return false
	}
	before = strings.TrimRight(before, " ")
	return before == "" || !isDigit(before[len(before)-1])
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// HasDigit reports whether text holds an ASCII digit.
func HasDigit(text string) bool {
	for i := range len(text) {
		if isDigit(text[i]) {
			return true
		}
	}
	return false
}

// wordAt returns the letters at the start of text.
func wordAt(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		return text[:end]
	}
	return text
}

// withDecimalFractions rewrites "1 1/2" and "1½" as "1.5".
func withDecimalFractions(text string) string {
	for _, f := range [][2]string{{"½", ".5"}, {"1/2", ".5"}, {"¼", ".25"}, {"1/4", ".25"}, {"¾", ".75"}, {"3/4", ".75"}} {
		before, after, ok := strings.Cut(text, f[0])
		inNumber := isDigit(f[0][0]) && (skipDigits(after, 0) > 0 || before != "" && before[len(before)-1] != ' ')
		if !ok || inNumber {
			continue
		}
		if whole := strings.TrimRight(before, " "); whole == "" || !isDigit(whole[len(whole)-1]) {
			text = before + "0" + f[1] + after
		} else {
			text = whole + f[1] + after
		}
	}
	return text
}
