package layout

import (
	"html"
	"math"
	"strings"
)

// maxIndent bounds the spaces that stand for one gap in a listing.
const maxIndent = 120

// unwrapped joins lines into one run of words. A word without text stands for a line break.
func (w *writer) unwrapped(lines []span, breaks []int) []word {
	var words []word
	for i, l := range lines {
		next := inReadingOrder(l)
		if len(breaks) > 0 && breaks[0] == i {
			words, breaks = append(words, word{}), breaks[1:]
		} else if i > 0 {
			end := last(words)
			sign := lastRune(end.text)
			attached := len(end.text) > len(string(sign)) || !end.spaced && len(lines[i-1].words) > 1
			switch {
			case attached && strings.ContainsRune(hyphenSigns, sign):
				whole := *end
				if len(end.text) == len(string(sign)) {
					whole.text = words[len(words)-2].text + end.text
				}
				if w.hyphens.removable(whole, next[0]) {
					if end.text = strings.TrimSuffix(end.text, string(sign)); end.text == "" {
						words = words[:len(words)-1]
					}
				}
			case attached && strings.ContainsRune("–—", sign), unspaced(sign) && unspaced(firstRune(next[0].text)):
			case oneAddress(*end, next[0]):
			default:
				next[0].spaced = true
			}
		}
		words = append(words, next...)
	}
	return words
}

// oneAddress says that a line ends in the middle of a web address.
func oneAddress(end, start word) bool {
	if end.link != "" && end.link == start.link {
		return strings.Contains(end.link, strings.TrimLeft(end.text, "(<")+strings.TrimRight(start.text, ".,;)>"))
	}
	return strings.Contains(end.text+start.text, "://") && strings.ContainsRune("/:", lastRune(end.text)) &&
		strings.Contains(end.text, "http") && !strings.Contains(start.text, "http") && strings.Contains(start.text, "/")
}

// inline writes words with their links, exponents and indexes.
func (w *writer) inline(words []word) {
	for i, linked := range runsOf(words, func(run []word, next word) bool { return next.link == run[0].link }) {
		w.space(i > 0 && linked[0].spaced)
		if linked[0].link != "" {
			w.tag(`<a href="` + html.EscapeString(linked[0].link) + `">`)
		}
		for j, run := range runsOf(linked, func(run []word, next word) bool { return next.script == run[0].script }) {
			w.space(j > 0 && run[0].spaced)
			w.script(run)
		}
		if linked[0].link != "" {
			w.tag("</a>")
		}
	}
}

func (w *writer) script(run []word) {
	name := [...]string{"sub", "", "sup"}[run[0].script+1]
	if name != "" {
		w.tag("<" + name + ">")
		defer w.tag("</" + name + ">")
	}
	for i, word := range run {
		if w.space(i > 0 && word.spaced); word.text == "" {
			w.tag("<br>")
		}
		w.text(word.text)
	}
}

func (w *writer) space(wanted bool) {
	if wanted {
		w.text(" ")
	}
}

// listing writes monospaced lines with the spaces and blank lines that put each word in its place.
func (w *writer) listing(lines []span) {
	var widths []float64
	pitch := 1.5 * lines[0].size
	for i, l := range lines {
		for _, word := range l.words {
			widths = append(widths, (word.right-word.left)/float64(len([]rune(word.text))))
		}
		if i > 0 {
			pitch = min(pitch, max(l.base-lines[i-1].base, l.size))
		}
	}
	width, left := max(median(widths), 0.01), boxOf(lines).Left
	w.tag("<pre>")
	for i, l := range lines {
		if i > 0 {
			w.text(strings.Repeat("\n", 1+int(min(2, max(0, (l.base-lines[i-1].base)/pitch-0.6)))))
		}
		x := left
		for j, word := range l.words {
			spaces := int(min(max(math.Round((word.left-x)/width), 0), maxIndent))
			if j > 0 && spaceBetween(l.words[j-1], word) {
				spaces = max(spaces, 1)
			}
			w.text(strings.Repeat(" ", spaces))
			w.script(l.words[j : j+1])
			x = word.right
		}
	}
	w.tag("</pre>\n")
}
