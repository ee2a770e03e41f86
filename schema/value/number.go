package value

import (
	"encoding/json"
	"math/big"
	"strconv"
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
	f := fold(text)
	found := numeralsIn(f.text, l)
	for i, n := range found {
		found[i].Start, found[i].End = f.origin(n.Start), f.origin(n.End)
	}
	return found
}

// numeralsIn is Numerals for a folded text.
func numeralsIn(text string, l Locale) []Numeral {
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
	if len(groups) == 1 && start > 0 && opensFraction(text[:start-1], text[start-1], groups[0]) {
		groups, marks, n.Start = []string{"0", groups[0]}, []byte{'.'}, start-1
		if r, size := utf8.DecodeLastRuneInString(text[:n.Start]); r == '–' || r == '-' && text[n.Start] == ',' { // the dash of "-,75" is a zero
			n.Start -= size
		}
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

// opensFraction reports whether a mark with no digit before it is a decimal one, as in ".5" and ",75".
func opensFraction(before string, mark byte, digits string) bool {
	if mark == ',' {
		last := lastRune(before)
		return len(digits) == 2 && (before == "" || strings.ContainsRune(" -–", last) || unicode.Is(unicode.Sc, last) && !HasDigit(before[max(0, len(before)-5):])) && standsAlone(before)
	}
	return mark == '.' && standsAlone(before)
}

// splitGroups decides whether the last mark is the decimal one, and checks the grouping.
func splitGroups(groups []string, marks []byte, l Locale) (whole, fraction string, ok bool) {
	if n := len(marks); n > 0 && marks[n-1] != ' ' {
		last := marks[n-1]
		isDecimal := len(groups[n]) != 3 || n > 1 && marks[n-2] != last
		if n == 1 && !isDecimal {
			// "1.299" is settled by the locale. A comma groups unless the locale says otherwise.
			isDecimal = len(groups[0]) > 3 || groups[0] == "0" || l.Decimal == last || l.Decimal == 0 && last == '.'
		}
		if isDecimal {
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
	case ' ', '\'', '’':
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

// shifted returns n times ten to the power, exactly.
func shifted(n json.Number, power int) json.Number {
	if n == "" || power == 0 {
		return n
	}
	return decimal(exact(n + json.Number("e"+strconv.Itoa(power))))
}

func sum(a, b json.Number) json.Number { return decimal(new(big.Rat).Add(exact(a), exact(b))) }

func exact(n json.Number) *big.Rat {
	r, _ := new(big.Rat).SetString(string(n)) // a canonical value always parses
	return r
}

func decimal(r *big.Rat) json.Number {
	places, _ := r.FloatPrec()
	return json.Number(r.FloatString(places))
}

func floatOf(n json.Number) float64 { return Numeral{Value: n}.Float() }

// wordAt returns the letters at the start of text.
func wordAt(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		return text[:end]
	}
	return text
}
