package value

import (
	"regexp"
	"strings"
	"sync"
)

// Lengths of a phone number in digits: a local one, and the most that E.164 allows.
const minPhoneDigits, maxPhoneDigits = 7, 15

var (
	phonePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\+ ?)?\(?\d(?:[\d()]|[ ./‑–-]{1,3}[\d(])+\d`)
	})
	emailPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\w.+%-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}`)
	})
	isbnPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:97[89][ -]?)?(?:\d[ -]?){9}[\dXx]\b`)
	})
)

// FindPhone returns the first phone number in text, as written.
func FindPhone(text string) (string, bool) {
	for _, match := range phonePattern().FindAllString(text, 4) {
		if d, ok := FindDate(match, Locale{}); ok && d.End-d.Start == len(match) {
			continue
		}
		if n := countDigits(match); n >= minPhoneDigits && n <= maxPhoneDigits {
			if !strings.Contains(match, ")") {
				match = strings.TrimPrefix(match, "(")
			}
			return match, true
		}
	}
	return "", false
}

// FindEmail returns the first e-mail address in text.
func FindEmail(text string) (string, bool) {
	match := emailPattern().FindString(text)
	return match, match != ""
}

// FindISBN returns the first ISBN in text that has the given number of digits, 10 or 13, or either for 0.
func FindISBN(text string, digits int) (string, bool) {
	for _, match := range isbnPattern().FindAllString(text, 4) {
		if long := countDigits(match) > 10; digits == 0 || long == (digits == 13) {
			return match, true
		}
	}
	return "", false
}

func countDigits(text string) (n int) {
	for i := range len(text) {
		if isDigit(text[i]) {
			n++
		}
	}
	return n
}
