package value

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

var (
	//go:embed amounts.txt
	amountsFile string
	//go:embed times.txt
	timesFile string
	//go:embed cldr.txt
	cldrFile string
)

// amountWords and timeWords hold the lexicons of the files above, by their headings.
var (
	amountWords = sync.OnceValue(func() map[string]lexicon { return readLexicons(amountsFile) })
	timeWords   = sync.OnceValue(func() map[string]lexicon { return readLexicons(timesFile, cldrFile) })
)

// A lexicon maps words and phrases to their senses. The start of a longer phrase is a key with no sense.
type lexicon map[string][]sense

// A sense is what a word means in some languages, regions or currencies, or everywhere else if it names none.
type sense struct {
	meaning string
	places  []string
	exact   bool // the word is written in this case only
}

// unknown is the meaning of a word that is known to have several.
const unknown = "?"

func readLexicons(files ...string) map[string]lexicon {
	all := map[string]lexicon{}
	for _, file := range files {
		for heading, lists := range vocab.Entries(file) {
			name, option, _ := strings.Cut(heading, " ")
			if all[name] == nil {
				all[name] = lexicon{}
			}
			for head, words := range lists {
				fields := strings.Fields(head)
				for _, word := range words {
					all[name].add(word, sense{fields[0], fields[1:], option == "exact"})
				}
			}
		}
	}
	return all
}

func (x lexicon) add(word string, s sense) {
	for end := pieceEnd(word, 0); end < len(word); end = pieceEnd(word, end) {
		if _, ok := x[word[:end]]; !ok {
			x[word[:end]] = nil
		}
	}
	x[word] = append(x[word], s)
}

// at returns the meaning and length of the longest entry that opens text. The length is 0 if there is none, and the
// meaning is unknown if the entry has no sense in l.
func (x lexicon) at(text string, l Locale) (meaning string, size int) {
	if text == "" || text[0] == ' ' {
		return "", 0
	}
	var buf [64]byte
	for end := 0; end < len(text); {
		end = pieceEnd(text, end)
		senses, known := x[text[:end]]
		if small, differs := appendLower(buf[:0], text[:end]); senses == nil && differs {
			lower, ok := x[string(small)]
			if known = known || ok; len(lower) > 0 && !lower[0].exact {
				senses = lower
			}
		}
		if !known {
			break
		}
		if senses != nil {
			meaning, size = l.choose(senses), end
		}
	}
	return meaning, size
}

func appendLower(dst []byte, text string) (lower []byte, differs bool) {
	for _, r := range text {
		small := unicode.ToLower(r)
		dst, differs = utf8.AppendRune(dst, small), differs || small != r
	}
	return dst, differs
}

// size returns the length of the longest entry that opens text, or 0.
func (x lexicon) size(text string) int {
	_, size := x.at(text, Locale{})
	return size
}

// maxEndingBytes is the length of the longest entry that is looked for at the end of a text.
const maxEndingBytes = 20

// ending is at for the end of text.
func (x lexicon) ending(text string, l Locale) (meaning string, size int) {
	for start := max(0, len(text)-maxEndingBytes); start < len(text); start++ {
		if !utf8.RuneStart(text[start]) || isInWord(lastRune(text[:start])) && isInWord(firstRune(text[start:])) {
			continue
		}
		if meaning, size := x.at(text[start:], l); start+size == len(text) {
			return meaning, size
		}
	}
	return "", 0
}

// choose returns the sense for the locale's currency, language or region, in that order.
func (l Locale) choose(senses []sense) string {
	for _, place := range [...]string{l.currency, l.Language, l.Region} {
		for _, s := range senses {
			if slices.Contains(s.places, place) {
				return s.meaning
			}
		}
	}
	for _, s := range senses {
		if len(s.places) == 0 {
			return s.meaning
		}
	}
	return unknown
}

// pieceEnd returns the end of the word at text[i:], or else of the one character there.
func pieceEnd(text string, i int) int {
	r, size := utf8.DecodeRuneInString(text[i:])
	for i += size; isInWord(r) && i < len(text); i += size {
		if r, size = utf8.DecodeRuneInString(text[i:]); !isInWord(r) {
			break
		}
	}
	return i
}

// isInWord reports whether r is a letter of a script that sets its words apart from what follows a number. Thai,
// Chinese, Japanese and Korean do not.
func isInWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return r < 0x2e80 && !unicode.Is(unicode.Thai, r) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// skipAny returns the index of the first character from text[i] on that is not one of chars.
func skipAny(text string, i int, chars string) int {
	return len(text) - len(strings.TrimLeft(text[i:], chars))
}

func skipSpaces(text string, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

func digitAt(text string, i int) bool { return i >= 0 && i < len(text) && isDigit(text[i]) }
