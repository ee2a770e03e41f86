// Package script tells what a superscript or subscript means from the text around it, and spells it on the line.
package script

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Script is raised or lowered text in its place.
type Script struct {
	Text          string
	Before, After string // the nearest text on its line
	Lowered       bool
	Spaced        bool          // white space comes before it
	OverSubscript bool          // a slash and a subscript follow it
	Language      func() string // the page's language tag
}

// Kind says how a spelling joins the text before it.
type Kind int

// The kinds.
const (
	Plain    Kind = iota // the text reads rightly as it is: "1st", "H2O"
	Apart                // it needs a space before it: "1 1/2"
	Attached             // a power, an index or cents: "10^-4", "x_i", "$24.99"
	Note                 // a note's marker: "1990[2]"
)

// shortestWord is the number of letters from which a base is a word, and not variables or a unit.
const shortestWord = 4

// Spell returns the text to write in the script's place.
func (s Script) Spell() (string, Kind) {
	last, _ := utf8.DecodeLastRuneInString(s.Before)
	switch {
	case s.Before == "" || !strings.ContainsFunc(s.Text, isOperand) && s.Text != "∞":
		return s.Text, Plain
	case s.Lowered:
		return s.index(last)
	case s.OverSubscript && unicode.IsDigit(last):
		return s.Text, Apart
	case s.OverSubscript, marks[s.Text], s.Text[0] == '[':
		return s.Text, Plain
	case unicode.IsDigit(last):
		return s.afterNumber()
	case s.Spaced:
		return s.Text, Plain
	case unicode.IsLetter(last):
		return s.afterLetters()
	case strings.ContainsRune(")]}|'′", last) && (!isNoteLabel(s.Text) || !endsWithWords(s.Before)):
		return marked("^", s.Text), Attached
	case isDigits(s.Text) && (isCurrency(last) || len(s.Text) == len("99") && s.isInPrice()): // "24€99", "$24.99"
		return s.Text, Plain
	case isNoteLabel(s.Text) && !strings.ContainsRune("([{/-–+=", last):
		return s.note()
	}
	return s.Text, Plain
}

func (s Script) note() (string, Kind) { return "[" + s.Text + "]", Note }

func (s Script) afterNumber() (string, Kind) {
	number := suffix(s.Before, isNumeral)
	word := strings.ToLower(strings.TrimSuffix(s.Text, "."))
	isSigned := len(s.Text) > 1 && strings.HasPrefix(minus.Replace(s.Text), "-")
	hasDecimals := strings.ContainsAny(number[max(len(number)-len(".99"), 0):], ".,")
	switch {
	case isSigned:
	case isDigits(s.Text) && len(s.Text) == len("99") && s.isInPrice() && !hasDecimals:
		if strings.Contains(number, ".") {
			return "," + s.Text, Attached
		}
		return "." + s.Text, Attached
	case s.Spaced, strings.ContainsAny(s.Text[:1], ".,/%"), strings.ContainsFunc(s.Text, isCurrency), ordinals[word],
		word == "a" && feminineInA[language(s.Language())], s.Text[0] == '(' && isNoteLabel(strings.Trim(s.Text, "()")) && len(number) > 2:
		return s.Text, Plain
	case len(s.Text) == 1 && strings.Contains("kKmMB", s.Text) && s.isInPrice(): // a multiplier
		return s.Text, Plain
	case isNoteLabel(s.Text) && (s.isInPrice() || isYear(number) || endsWithYears(s.Before) || isThousands(number) || strings.Contains(s.Text, ",") && len(number) > 2 || hasDecimals && strings.Contains("abcd", s.Text)):
		return s.note()
	case isWord(s.Text, len("new")):
		return s.Text, Apart
	}
	return marked("^", s.Text), Attached
}

// isInPrice reports whether the number before the script has a currency, before it or after the script.
func (s Script) isInPrice() bool {
	number := suffix(s.Before, isNumeral)
	before := strings.TrimSpace(strings.TrimSuffix(s.Before, number))
	after := strings.TrimSpace(s.After)
	leads := suffix(before, isCurrency) != "" || currencies[suffix(before, unicode.IsLetter)]
	follows := strings.TrimLeftFunc(after, isCurrency) != after || currencies[strings.TrimSuffix(after, strings.TrimLeftFunc(after, unicode.IsLetter))]
	return strings.ContainsFunc(number, unicode.IsDigit) && (leads || follows && !isUsualPower(number, s.Text))
}

// isUsualPower reports whether two raised digits after a number are more often an exponent than a price's cents.
func isUsualPower(number, digits string) bool {
	return digits >= "10" && (number == "10" && digits < "40" || number == "2" && digits <= "64" && digits != "49" && digits != "50")
}

func (s Script) afterLetters() (string, Kind) {
	base := suffix(s.Before, unicode.IsLetter)
	word := strings.ToLower(strings.TrimSuffix(s.Text, "."))
	isVariable := utf8.RuneCountInString(base) == 1
	last, _ := utf8.DecodeLastRuneInString(base)
	isProse := isWord(base, shortestWord) && !measures[strings.ToLower(base)] || !unicode.IsUpper(last) && !unicode.IsLower(last)
	switch {
	case word == "th", abbreviations[base+word], ordinals[word] && strings.Trim(base, "IVXLC") == "" && word != "o":
		return s.Text, Plain
	case isNoteLabel(s.Text) && (isProse || !isVariable && (s.Text == "1" || s.isShortWord(base))):
		return s.note()
	case isProse && s.Text[0] == '(', !isVariable && isWord(s.Text, len("me")) && isProse && word == s.Text && len(word) < shortestWord:
		return s.Text, Plain
	case !isVariable && isWord(s.Text, len("new")):
		return s.Text, Apart
	}
	return marked("^", s.Text), Attached
}

// isShortWord reports whether two or three letters before a number are a word in a sentence, and not a unit or variables.
// Squares and cubes are so common that the letters must then look like a word too.
func (s Script) isShortWord(base string) bool {
	before, after := strings.TrimSuffix(s.Before, base), strings.TrimSpace(s.After)
	previous := strings.TrimRight(before, " ,;:.")
	next, _ := utf8.DecodeRuneInString(after)
	inSentence := previous == "" || previous != before && (suffix(previous, unicode.IsLetter) != "" || strings.HasSuffix(previous, "]"))
	if !inSentence || measures[strings.ToLower(base)] || strings.ContainsRune("+-−=/×·<>", next) || isOperand(next) && after == s.After || !isDigits(s.Text[:1]) {
		return false
	}
	isSpoken := utf8.RuneCountInString(base) > 2 && strings.ContainsAny(base, "aeiouAEIOU") || shortWords[base]
	return isSpoken || strings.Contains(s.Text, ",") || len(s.Text) > 1
}

func (s Script) index(last rune) (string, Kind) {
	switch {
	case s.Spaced, !isOperand(last) && last != ')' && last != ']', strings.ContainsAny(s.Text[:1], "/.,("), isChemical(s.Before) && isDigits(s.Text):
		return s.Text, Plain
	case unicode.IsDigit(last) && s.isInPrice():
		return s.afterNumber()
	}
	return marked("_", s.Text), Attached
}

// isChemical reports whether text ends with what may be an element's symbol or a group, whose count needs no sign.
func isChemical(text string) bool {
	if strings.HasSuffix(text, ")") {
		return strings.ContainsFunc(text[strings.LastIndexByte(text, '(')+1:], unicode.IsUpper)
	}
	lower := suffix(text, unicode.IsLower)
	return len(lower) <= 1 && suffix(strings.TrimSuffix(text, lower), unicode.IsUpper) != ""
}

var minus = strings.NewReplacer("−", "-", "–", "-", "‐", "-", "‑", "-", "‒", "-", "—", "-", "－", "-")

// marked puts a sign before text, and parentheses around it unless it is one number or name.
func marked(sign, text string) string {
	text = minus.Replace(text)
	if rest, ok := strings.CutPrefix(text, "- "); ok {
		text = "-" + rest
	}
	bare := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "+")
	isNumber := bare != "" && suffix(bare, isNumeral) == bare
	isName := utf8.RuneCountInString(bare) == 1 || sign == "_" && isWord(text, 1)
	isEnclosed := text[0] == '(' && strings.IndexByte(text, ')') == len(text)-1
	if isNumber || isName || isEnclosed {
		return sign + text
	}
	return sign + "(" + text + ")"
}

// isNoteLabel recognises "2", "b", "3,4" and "5–7".
func isNoteLabel(text string) bool {
	if len(text) == 1 && 'a' <= text[0] && text[0] <= 'z' {
		return true
	}
	return text != "" && isDigits(text[:1]) && isDigits(text[len(text)-1:]) && strings.Trim(text, "0123456789,-– ") == ""
}

// endsWithWords reports whether the brackets at the end of text hold prose, and not an expression.
func endsWithWords(text string) bool {
	inner := strings.TrimRight(text[strings.LastIndexAny(text, "([")+1:], ")]'")
	return !strings.ContainsAny(inner, "+/=×*") && (isWord(suffix(inner, unicode.IsLetter), shortestWord) || isYear(suffix(inner, isNumeral)))
}

func isYear(number string) bool {
	return len(number) == len("2000") && isDigits(number) && "1000" < number && number < "2200" && number != "1024" && number != "2048"
}

// endsWithYears recognises "2019–20" and "2019/20".
func endsWithYears(text string) bool {
	last := suffix(text, unicode.IsDigit)
	rest := minus.Replace(strings.TrimSuffix(text, last))
	return len(last) == 2 && rest != "" && strings.ContainsAny(rest[len(rest)-1:], "-/") && isYear(suffix(rest[:len(rest)-1], isNumeral))
}

// isThousands recognises "1,200". A round "1,000" may be the base of a power.
func isThousands(number string) bool {
	at := len(number) - len(",200")
	return at > 0 && number[at] == ',' && number[0] != '0' && strings.Trim(number, "0,") != "1"
}

func isWord(text string, shortest int) bool {
	return utf8.RuneCountInString(text) >= shortest && suffix(text, unicode.IsLetter) == text
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
func isOperand(r rune) bool     { return unicode.IsLetter(r) || unicode.IsDigit(r) }
func isNumeral(r rune) bool     { return unicode.IsDigit(r) || r == '.' || r == ',' }
func isCurrency(r rune) bool    { return unicode.Is(unicode.Sc, r) }

// suffix returns the characters at the end of text that accept takes.
func suffix(text string, accept func(rune) bool) string {
	return text[len(strings.TrimRightFunc(text, accept)):]
}

func language(tag string) string {
	code, _, _ := strings.Cut(strings.ToLower(tag), "-")
	return code
}
