// Package vocab maps the names of fields, labels and properties to concepts, whatever their case style or language. Its
// data is in concepts.txt and words.txt.
package vocab

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Key reduces a name to lower-case singular words without accents or articles,
// so that "datePublished", "date_published" and "Date Published:" are equal.
func Key(name string) string {
	var buf [96]byte
	return string(AppendKey(buf[:0], name))
}

// AppendKey appends Key(name) to dst, which must be empty.
func AppendKey(dst []byte, name string) []byte {
	name = decompose(name)
	start := 0 // of the word being written
	var prev rune
	for i, r := range name {
		switch {
		case r >= 0x300 && r <= 0x36f: // an accent
			continue
		case r == '#' || r == '№':
			dst, start = endWord(dst, start)
			dst, start = endWord(append(dst, "number"...), start)
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			dst, start = endWord(dst, start)
		default:
			if startsWord(prev, r, name[i+1:]) {
				dst, start = endWord(dst, start)
			}
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
		prev = r
	}
	dst, _ = endWord(dst, start)
	return bytes.TrimSuffix(dst, []byte(" "))
}

func decompose(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return norm.NFD.String(s)
		}
	}
	return s
}

// startsWord finds the word boundaries in "isbn13", "jobTitle" and "MPAARating".
func startsWord(prev, r rune, rest string) bool {
	if unicode.IsDigit(prev) != unicode.IsDigit(r) {
		return true
	}
	if !unicode.IsUpper(r) {
		return false
	}
	return unicode.IsLower(prev) || unicode.IsUpper(prev) && len(rest) > 1 && isLower(rest[0]) && isLower(rest[1])
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// endWord normalises the word at dst[start:] and returns where the next begins.
func endWord(dst []byte, start int) ([]byte, int) {
	word := dst[start:]
	switch string(word) {
	case "", "s", "a", "an", "the", "of", "on", "in", "for", "this", "its":
		return dst[:start], start
	case "no", "nr", "num", "nbr":
		dst = append(dst[:start], "number"...)
	case "series", "species", "news":
	default:
		dst = append(dst[:start], singular(word)...)
	}
	dst = append(dst, ' ')
	return dst, len(dst)
}

func singular(word []byte) []byte {
	n := len(word)
	switch {
	case n < 4 || word[n-1] != 's' || word[n-2] == 's' || word[n-2] == 'u':
		return word
	case n > 4 && string(word[n-3:]) == "ies" && string(word) != "movies":
		return append(word[:n-3], 'y')
	}
	return word[:n-1]
}

// A Set holds phrases by their keys.
type Set map[string]bool

// In reports whether any phrase of the set occurs in key as whole words.
func (s Set) In(key string) bool {
	for phrase := range spans(key) {
		if s[phrase.text] {
			return true
		}
	}
	return false
}

// Covers reports whether every word of key is in the set.
func (s Set) Covers(key string) bool {
	for word := range strings.FieldsSeq(key) {
		if !s[word] {
			return false
		}
	}
	return true
}

// Phrases yields each run of words in key that could be a phrase of a set.
func Phrases(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		spans(key)(func(s span) bool { return yield(s.text) })
	}
}

// maxPhraseWords is the length of the longest phrase that the tables hold.
const maxPhraseWords = 4

// A span is a run of words in a key, with the words on either side.
type span struct{ before, text, after string }

func spans(key string) func(yield func(span) bool) {
	return func(yield func(span) bool) {
		for from := 0; from < len(key); from = wordEnd(key, from) + 1 {
			to := from - 1
			for range maxPhraseWords {
				if to >= len(key) {
					break
				}
				to = wordEnd(key, to+1)
				if !yield(span{key[:from], key[from:to], key[to:]}) {
					return
				}
			}
		}
	}
}

func wordEnd(key string, from int) int {
	if i := strings.IndexByte(key[from:], ' '); i >= 0 {
		return from + i
	}
	return len(key)
}
