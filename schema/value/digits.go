package value

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A folded text has ASCII digits, separators and spaces in place of those of other scripts.
type folded struct {
	text    string
	origins []int // for each byte and for the end, the offset in the text as written; nil if nothing has changed
}

// origin returns the offset in the text as written.
func (f folded) origin(i int) int {
	if f.origins == nil {
		return i
	}
	return f.origins[i]
}

func fold(text string) folded { return foldWith(text, foldAt) }

func foldWith(text string, foldAt func(text string, i int) (string, int)) folded {
	var out []byte
	var origins []int
	for i, size := 0, 0; i < len(text); i += size {
		plain := text[i : i+1]
		if size = 1; text[i] >= utf8.RuneSelf {
			plain, size = foldAt(text, i)
		}
		if origins == nil {
			if plain == text[i:i+size] {
				continue
			}
			out, origins = []byte(text[:i]), make([]int, i, len(text)+1)
			for j := range i {
				origins[j] = j
			}
		}
		out = append(out, plain...)
		for range len(plain) {
			origins = append(origins, i)
		}
	}
	if origins == nil {
		return folded{text: text}
	}
	return folded{string(out), append(origins, len(text))}
}

// foldAt returns the plain form of what stands at text[i:i+size].
func foldAt(text string, i int) (plain string, size int) {
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r < 0x600 && r != '\u00a0':
	case unicode.IsDigit(r):
		return strconv.Itoa(digitValue(r)), size
	case unicode.IsSpace(r):
		return " ", size
	case unicode.Is(unicode.Bidi_Control, r):
		return "", size
	case r == '٫':
		return ".", size
	case r == '٬':
		return "'", size
	case r == '،':
		return ",", size
	case r == '，' && isDigit(text[max(0, i-1)]): // between ASCII digits it parts two numbers
	case '！' <= r && r <= '～':
		return string(r - '！' + '!'), size
	}
	return text[i : i+size], size
}

// foldDateAt is foldAt for a date, whose numbers may be in Chinese characters.
func foldDateAt(text string, i int) (plain string, size int) {
	if number, size := hanNumber(text[i:]); size > 0 {
		return number, size
	}
	return foldAt(text, i)
}

// digitValue relies on Unicode's promise that decimal digits come in runs of ten, from zero to nine.
func digitValue(r rune) int {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return int(r-first) % 10
}

// hanNumber reads a number in Chinese characters that is part of a date, as in "二〇二五年三月十九日" and "元年".
func hanNumber(text string) (number string, size int) {
	const digits, width, maxLength = "〇一二三四五六七八九", len("〇"), 4
	if strings.HasPrefix(text, "元年") {
		return "1", width
	}
	total, last := 0, 0
	for i, r := range text {
		switch digit := strings.IndexRune(digits, r); {
		case i > 0 && strings.ContainsRune("年月日", r):
			return strconv.Itoa(total + last), i
		case i == maxLength*width:
			return "", 0
		case digit >= 0 || r == '零':
			last = 10*last + max(digit, 0)/width
		case r == '十':
			total, last = total+10*max(last, 1), 0
		case r == '百':
			total, last = total+100*max(last, 1), 0
		default:
			return "", 0
		}
	}
	return "", 0
}

// HasDigit reports whether text holds a decimal digit of any script.
func HasDigit(text string) bool {
	for i := range len(text) {
		if isDigit(text[i]) || text[i] >= 0xd9 && unicode.IsDigit(firstRune(text[i:])) { // no other digit is below U+0660
			return true
		}
	}
	return false
}
