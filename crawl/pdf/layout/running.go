package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// marginShare is the part of a page's height, at each end, where running text may stand.
	marginShare = 0.13
	// maxPageOffset is how far the printed number of a page may be beyond its place in the file.
	maxPageOffset = 60
)

var (
	digits       = regexp.MustCompile(`\d+`)
	onlyANumeral = regexp.MustCompile(`^[-–— ]*(\d+|[ivxl]+)[-–— ]*$`)
)

// pageWords come before a page's number. Another word, as in "Invoice 2", may make the number a value.
var pageWords = strings.Fields("page p pg seite s página pagina pág pag blad sida side sivu strona strana oldal sayfa стр страница σελίδα 第 페이지")

func numbersPage(before string) bool {
	words := strings.Fields(before[strings.LastIndexAny(before, "\t|·•")+1:])
	return len(words) == 0 || !hasLetter(*last(words)) || slices.Contains(pageWords, bare(*last(words)))
}

// margin is a line at the top or bottom of a page.
type margin struct {
	sheet *sheet
	line  line
	// apart says that white space and its place show it to be no part of the text.
	top, apart bool
	// keys are the line's place and text, as it is and with each number counted from the page's own.
	keys []string
	// counters are its place with each such number alone.
	counters []string
}

// liftRunningText keeps a header or footer that pages repeat only where it first occurs, and drops bare page numbers.
func liftRunningText(pages []page, body body) {
	var margins []margin
	counts := map[string]int{}
	for i, p := range pages {
		if len(p.sheets) > 0 {
			for _, m := range marginsOf(&p.sheets[0], i+1, body) {
				margins = append(margins, m)
				for _, key := range slices.Concat(m.keys, m.counters) {
					counts[key]++
				}
			}
		}
	}
	given, places := map[string]bool{}, map[string]int{}
	repeated := func(key string) bool { return counts[key] >= 2 }
	for _, m := range margins {
		if slices.ContainsFunc(m.keys, repeated) {
			places[m.place()]++
		}
	}
	for _, m := range margins {
		i := slices.IndexFunc(m.keys, repeated)
		// A line that occurs once is running text too if it stands where most pages have theirs, or numbers its page.
		usual := 2*places[m.place()] > len(pages) || slices.ContainsFunc(m.counters, func(key string) bool { return counts[key] > 3 })
		if i < 0 && (!m.apart || !usual) || !m.apart && counts[m.keys[i]] < min(len(pages), 4) {
			continue
		}
		lifted := map[int32]bool{}
		whole := joined(m.line.spans)
		for _, w := range whole.words {
			lifted[w.order] = true
		}
		m.sheet.spans = slices.DeleteFunc(m.sheet.spans, func(s span) bool { return lifted[s.words[0].order] })
		if i >= 0 && (given[m.keys[i]] || i > 0 && onlyANumeral.MatchString(whole.text())) {
			continue
		}
		if given[m.keys[max(i, 0)]] = true; m.top {
			m.sheet.head = m.line.spans
		} else {
			m.sheet.foot = m.line.spans
		}
	}
}

func (m margin) place() string {
	return fmt.Sprint(m.top, rounded(m.line.base-m.sheet.bounds.Top, 4))
}

func marginsOf(s *sheet, page int, body body) []margin {
	lines := linesOf(s.spans, s.rules)
	if len(lines) < 2 {
		return nil
	}
	gap := func(i int) float64 {
		if i < 1 || i >= len(lines) {
			return 0
		}
		return lines[i].Top - lines[i-1].Bottom
	}
	end := len(lines) - 1
	var margins []margin
	add := func(l line, top bool, apart, usual float64) {
		// The rows of a table are apart too, but evenly, or between vertical lines.
		even := len(l.spans) > 1 && near(apart, usual, 0.3*body.size)
		depth := (l.base - s.bounds.Top) / s.bounds.Height()
		if !top {
			depth = 1 - depth
		}
		plain := apart >= 0.7*body.size && !even && depth < marginShare
		// A line with the page's number may stand closer to the text, and the number alone further in.
		bare := len(l.spans) == 1 && onlyANumeral.MatchString(l.spans[0].text()) && depth < 2*marginShare
		if depth >= marginShare && !bare || l.size > 1.15*body.size || crosses(s.rules.down, l.Left, l.Right, l.midY()) {
			return
		}
		m := margin{sheet: s, line: l, top: top, apart: plain}
		texts := make([]string, len(l.spans))
		for i, s := range l.spans {
			texts[i] = s.text()
		}
		text := strings.Join(texts, "\t")
		if m.keys = []string{m.place() + text}; !plain {
			m.keys[0] += fmt.Sprint(" on ", page)
		}
		for _, at := range digits.FindAllStringIndex(text, 8) {
			if number, err := strconv.Atoi(text[at[0]:at[1]]); err == nil && number <= page+maxPageOffset {
				if numbersPage(text[:at[0]]) {
					m.keys = append(m.keys, fmt.Sprint(m.place(), text[:at[0]], "\x00", number-page, text[at[1]:]))
				}
				m.counters = append(m.counters, fmt.Sprint(m.place(), "\x01", number-page))
			}
		}
		margins = append(margins, m)
	}
	add(lines[0], true, gap(1), gap(2))
	add(lines[end], false, gap(end), gap(end-1))
	return margins
}
