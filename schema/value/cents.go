package value

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// raisedDigits are the superscripts from zero to nine, as package dom writes a raised number.
const raisedDigits = "⁰¹²³⁴⁵⁶⁷⁸⁹"

// raisedCents reads two raised digits at text[i]. One is a footnote's mark.
func raisedCents(text string, i int) (cents string, end int) {
	end = skipAny(text, i, raisedDigits)
	if utf8.RuneCountInString(text[i:end]) != 2 {
		return "", i
	}
	for _, r := range text[i:end] {
		cents += string(rune('0' + utf8.RuneCountInString(raisedDigits[:strings.IndexRune(raisedDigits, r)])))
	}
	return cents, end
}

// centsAt reads two digits at text[i] that begin no other number, word or price.
func centsAt(text string, i int) (cents string, end int) {
	end = skipDigits(text, i)
	if next := firstRune(text[end:]); end-i != 2 || unicode.IsLetter(next) || strings.ContainsRune(".,:/", next) && digitAt(text, end+1) || strings.HasPrefix(text[skipSpaces(text, end):], "%") {
		return "", i
	}
	return text[i:end], end
}

// addCents adds the cents that follow a whole number apart from it: "24⁹⁹", "249 ,75" and "249,-".
func (f *figure) addCents(text string) {
	cents, end := raisedCents(text, skipSpaces(text, f.end))
	if at := skipSpaces(text, f.end); cents == "" && at < len(text) && strings.IndexByte(".,:", text[at]) >= 0 {
		if dashed := skipAny(text, at+1, "-–—"); dashed > at+1 && !digitAt(text, dashed) {
			f.end = dashed
		} else if at > f.end && text[at] != ':' {
			cents, end = centsAt(text, skipSpaces(text, at+1))
		}
	}
	f.setCents(cents, end)
}

// addCentsAfterMark reads a currency's sign that stands for the decimal mark, as in "249€99". Languages that put the sign
// first have "2 €15" for two things at €15, so spaces are allowed only in French and in a price that stands alone.
func (f *figure) addCentsAfterMark(text string, l Locale) bool {
	start := skipSpaces(text, f.end)
	spacedBefore := start > f.end
	if strings.HasPrefix(text[f.end:], ",€") && l.Language == "fr" {
		start++
	}
	sign, size := utf8.DecodeRuneInString(text[start:])
	if sign != '€' && (sign != '$' || l.Language != "fr") {
		return false
	}
	at := skipSpaces(text, start+size)
	spacedAfter := at > start+size
	if strings.HasPrefix(text[at:], ",") {
		at++
	}
	cents, end := raisedCents(text, at)
	if !spacedBefore && !spacedAfter && digitAt(text, at) && at+1 == len(text) { // "12€5" has five or fifty cents, or a note
		f.amount, f.mark, f.end = "", string(sign), at+1
		return true
	}
	if cents == "" {
		cents, end = centsAt(text, at)
		rest := strings.TrimLeft(text[end:], " ")
		if mark, markEnd := markAfter(text, end); mark != "" && !digitAt(text, markEnd) || spacedAfter && (!endsAmount(rest) || digitAt(rest, 0) || amountWords()["range"].size(rest) > 0) ||
			spacedBefore && l.Language != "fr" && (!spacedAfter || f.start > 0) {
			return false
		}
	}
	if !f.setCents(cents, end) {
		return false
	}
	f.mark = string(sign)
	return true
}

func (f *figure) setCents(cents string, end int) bool {
	if cents == "" || f.power > 0 || f.amount == "" || strings.Contains(string(f.amount), ".") || f.amount[0] == '-' {
		return false
	}
	f.amount, f.end = json.Number(canonical(string(f.amount), cents)), end
	f.written = f.amount
	return true
}

// addMinorUnit reads an amount in hundredths. Only "79¢", and "85p" where pounds are in use, are sure to be money: "24 ct"
// may be a count or a weight.
func (f *figure) addMinorUnit(text string, l Locale, isMoney bool) {
	words, start := amountWords(), skipSpaces(text, f.end)
	mark, size := words["minor"].at(text[start:], l)
	unit := text[start : start+size]
	isPence := unit == "p" && start == f.end && (l.Region == "GB" || strings.Contains(text, "£"))
	if size == 0 || f.power > 0 || digitAt(text, start+size) || strings.HasPrefix(text[start+size:], ".m") || words["not-pence"].size(text[f.start:]) > 0 ||
		!isMoney && !isPence && !unicode.Is(unicode.Sc, firstRune(unit)) {
		return
	}
	f.amount, f.power, f.mark, f.end = shifted(f.amount, -2), -2, mark, start+size
}

// lowered writes raised cents after a decimal point.
func lowered(price string) string {
	at := strings.IndexAny(price, raisedDigits)
	if at <= 0 {
		return price
	}
	cents, end := raisedCents(price, at)
	switch whole := strings.TrimRight(price[:at], " "); {
	case cents == "":
		return price
	case !HasDigit(whole[max(0, len(whole)-1):]):
		return whole + cents + price[end:]
	case strings.Contains(whole, "."):
		return whole + "," + cents + price[end:]
	default:
		return whole + "." + cents + price[end:]
	}
}
