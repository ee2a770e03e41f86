package value

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
)

// lettering says how readily a letter after a number is taken for a multiplier.
type lettering int

const (
	inMeasure lettering = iota // never: "3000K", "10M"
	inNumber                   // the usual ones, written close: "1.2k", "3M"
	inCount                    // also "1.2m" and "12,4 k"
	inMoney
)

// A multiplier is a power of ten that is written up to text[end].
type multiplier struct {
	power, end int
	letter     bool
	unsure     bool // it means different powers in different languages
}

// multiplierAt reads the multiplier, if any, of the number that ends at text[i].
func multiplierAt(text string, i int, l Locale, letters lettering) (m multiplier, ok bool) {
	start, isHyphened := skipSpaces(text, i), strings.HasPrefix(text[i:], "-") // "$1.35-million"
	if isHyphened {
		start++
	}
	rest, words := text[start:], amountWords()
	if start > i+1 || !unicode.IsLetter(firstRune(rest)) || words["no-multiplier"].size(rest) > 0 {
		return m, false
	}
	meaning, size := words["multiplier"].at(rest, l)
	if size == 0 {
		meaning, size = words["letter"].at(rest, l)
		m.letter = true
	}
	m.power, _ = strconv.Atoi(meaning)
	m.end, m.unsure = start+size, meaning == unknown
	switch after := text[m.end:]; {
	case size == 0, isHyphened && (m.letter || size < len("lakh") || !isInWord(firstRune(rest))), m.letter && words["scaled-currency"].size(rest) > 0:
		return m, false
	case m.letter:
		return m, !m.unsure && letterMultiplies(rest[:size], after, start > i, letters)
	case !isInWord(firstRune(rest)) && start > i && !unicode.Is(unicode.Thai, firstRune(rest)): // "5 万円", but not "5 千代田区"
		return m, endsAmount(after) || words["multiplier"].size(after) > 0
	case strings.HasPrefix(after, ".") && !digitAt(after, 1) && strings.TrimSpace(after) != ".": // "Mio. €"
		m.end++
	}
	return m, !m.unsure || letters >= inCount
}

// letterMultiplies tells "$5m" and "12.4K followers" from "$5 m²", "€5 M size" and "4K TV".
func letterMultiplies(letter, after string, spaced bool, letters lettering) bool {
	next := firstRune(after)
	switch single := len(letter) == 1; {
	case letters == inMeasure || unicode.IsNumber(next) && isInWord(firstRune(letter)) || next == '&' || next == '-' && unicode.IsLetter(firstRune(after[1:])) && !endsAmount(after[1:]):
		return false
	case single && (continuesInitials(after) || spaced && continuesSizes(after)):
		return false
	case letters != inMoney && amountWords()["lettered"].size(strings.TrimLeft(after, " ")) > 0:
		return false
	case letters == inNumber:
		return !spaced && listed(letter, "k K M") || letter == "bn"
	case !spaced || !single:
		return true
	case letter == "m" || letter == "l" || letter == "b":
		mark, _ := markAfter(after, 0)
		return mark != ""
	}
	return letters == inCount || endsAmount(after)
}

// continuesInitials recognises what follows the first letter of "k.k." and "M.S.R.P.".
func continuesInitials(after string) bool {
	rest, ok := strings.CutPrefix(after, ".")
	return ok && len(wordAt(rest)) == 1
}

// continuesSizes recognises what follows the first letter of "M/L" and "M, L, XL".
func continuesSizes(after string) bool {
	rest := strings.TrimLeft(after, " /,-–|")
	return rest != after && amountWords()["size"].size(rest) > 0
}

// endsAmount reports whether what follows an amount is no word of which that could be the count or the name.
func endsAmount(after string) bool {
	after = strings.TrimLeft(after, " ")
	words := amountWords()
	return !unicode.IsLetter(firstRune(after)) || words["currency"].size(after) > 0 || words["terms"].size(after) > 0 || words["range"].size(after) > 0
}

// maxMultipliers bounds those of one number. "1兆2千3百億4千5百万" has seven.
const maxMultipliers = 12

// A term is a part of a number such as "1億2,000万", with the power of its last multiplier.
type term struct {
	value json.Number
	power int
}

// multiply applies the multipliers after f's number, which is numerals[0], and adds the lesser parts that follow, as in
// "1億2,000万" and "1 crore 20 lakh". It returns how many numerals it has used.
func (f *figure) multiply(text string, numerals []Numeral, l Locale, letters lettering) (used int) {
	terms, used := []term{{value: f.amount}}, 1
	for range maxMultipliers {
		m, ok := multiplierAt(text, f.end, l, letters)
		if !ok || m.letter && f.power > 0 {
			break
		}
		if m.letter && letters != inMoney && len(f.amount) > 3 && skipDigits(text, f.start) == f.end { // "3000K" is a temperature
			break
		}
		if letter := text[f.end:m.end]; (letter == " M" || letter == " L") && f.power == 0 && isShopPrice(text[f.start:f.end]) { // a size
			break
		}
		if f.end, f.lettered = m.end, m.letter && isInWord(lastRune(text[:m.end])); m.unsure {
			f.amount = ""
			return used
		}
		last := len(terms) - 1
		for ; last > 0 && terms[last-1].power < m.power; last-- {
			terms[last-1].value = sum(terms[last-1].value, terms[last].value)
		}
		terms = append(terms[:last], term{shifted(terms[last].value, m.power), m.power})
		if used == 1 {
			f.power += m.power
		}
		if used < len(numerals) && !f.lettered && continuesAmount(text, f.end, numerals[used], m.power, l) {
			terms, f.end = append(terms, term{value: numerals[used].Value}), numerals[used].End
			used++
		}
	}
	f.amount = terms[0].value
	for _, t := range terms[1:] {
		f.amount = sum(f.amount, t.value)
	}
	// In speech, "1万5" is 15,000 and "3억 5천" is 350 million.
	if last := len(terms) - 1; last > 0 && (len(terms[last].value) == 1 || terms[last-1].power > 4 && terms[last].power < 4 && !isInWord(lastRune(text[:f.end]))) {
		f.amount = ""
	}
	return used
}

// isShopPrice recognises "12.99", "25,00" and "499", unlike "1.99", which may well be millions.
func isShopPrice(number string) bool {
	cents := strings.LastIndexAny(number, ".,") + 1
	return cents > len("1.") && listed(number[cents:], "00 90 95 99") || len(number[cents:]) >= len("499") && listed(number[len(number)-2:], "49 99")
}

// continuesAmount reports whether n is a lesser part of the number whose multiplier ends at text[end].
func continuesAmount(text string, end int, n Numeral, power int, l Locale) bool {
	gap := strings.TrimSpace(text[end:max(end, n.Start)])
	if gap != "" && gap != "و" || n.Value[0] == '-' {
		return false
	}
	if m, ok := multiplierAt(text, n.End, l, inMeasure); ok {
		return floatOf(shifted(n.Value, m.power-power)) < 1
	}
	before := lastRune(text[:end])
	mark, _ := markAfter(text, n.End)
	isEastern := unicode.In(before, unicode.Han, unicode.Hangul)
	return floatOf(shifted(n.Value, -power)) < 1 && (isEastern && (n.Start == end || mark != "") || n.End == len(text) && (isEastern || l.Language == "vi"))
}
