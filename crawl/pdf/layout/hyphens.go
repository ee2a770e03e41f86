package layout

import (
	"strings"
	"unicode"
)

const (
	softHyphen  = "\u00ad"
	hyphenSigns = "-\u2010" + softHyphen
	// leastBreaks is how many more known words than known compounds must be broken to show a habit.
	leastBreaks = 3
)

// hyphens knows a file's words, to tell a hyphen that breaks a word from one that belongs to it.
type hyphens struct {
	known map[string]bool
	// breaksWords says that the file's known words show it to break words at the ends of lines.
	breaksWords bool
}

func hyphensOf(pages []page) hyphens {
	h := hyphens{known: map[string]bool{}}
	var broken [][2]string
	for s := range sheetsOf(pages) {
		rests := map[int]bool{}
		for i, sp := range s.spans {
			if len(sp.words) == 0 {
				continue
			}
			words := sp.words
			if rests[i] {
				words = words[1:]
			}
			if sp.endsWith(hyphenSigns) {
				for j := i + 1; j < min(i+8, len(s.spans)); j++ {
					if next := s.spans[j]; next.overlapsAcross(sp.Box) && len(next.words) > 0 {
						broken, rests[j] = append(broken, [2]string{bare(last(sp.words).text), bare(next.words[0].text)}), true
						break
					}
				}
				words = words[:max(0, len(words)-1)]
			}
			for _, w := range words {
				h.known[bare(w.text)] = true
			}
		}
	}
	balance := 0
	for _, halves := range broken {
		if h.known[halves[0]+"-"+halves[1]] {
			balance--
		} else if h.known[halves[0]+halves[1]] {
			balance++
		}
	}
	h.breaksWords = balance >= leastBreaks
	return h
}

// bare gives a word in lower case without the punctuation around it.
func bare(text string) string {
	text = strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.ReplaceAll(text, "\u2010", "-"))
}

// removable says that the hyphen which ends one word only joins it to the next.
func (h hyphens) removable(end, start word) bool {
	if strings.HasSuffix(end.text, softHyphen) {
		return true
	}
	first, second := bare(end.text), bare(start.text)
	switch {
	case !unicode.IsLetter(lastRune(first)) || !unicode.IsLetter(firstRune(start.text)) || h.known[first+"-"+second]:
		return false
	case h.known[first+second]:
		return true
	}
	compound := h.known[first] && h.known[second] && len(first) > 2 && len(second) > 2 || strings.ContainsAny(first+second, "-/.@_")
	return h.breaksWords && !compound && !end.mono && unicode.IsLower(firstRune(start.text))
}
