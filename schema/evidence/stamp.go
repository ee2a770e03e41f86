package evidence

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// maxStampNodes bounds the nodes of a value in which a date's attribute is looked for.
const maxStampNodes = 12

func (s *search) wantsDate() bool {
	format := s.scalar().Format
	return format == "date" || format == "date-time" || s.term.Kind == vocab.Date
}

// dateAttribute returns the date that an element gives in full where its text is short, as "3 hours ago" is, or "".
func (p *Page) dateAttribute(n *html.Node) string {
	for _, a := range n.Attr {
		switch a.Key {
		case "datetime", "title", "data-title", "data-original-title", "data-bs-original-title", "data-bs-title", "data-tooltip":
			if d, ok := value.FindDate(a.Val[:min(len(a.Val), maxBylineBytes)], p.values.Locale); ok && 2*(d.End-d.Start) >= len(a.Val) {
				return dom.Collapse(a.Val)
			}
		}
	}
	return ""
}

// stampOf returns the date in an attribute of the elements that hold just a run, if the run may stand for a date.
func (p *Page) stampOf(r outline.Run) string {
	for b := r.Box; b != nil && b.To-b.From <= 2 && len(r.Text) <= maxLabelBytes; b = b.Parent {
		if stamp := p.dateAttribute(b.Node); stamp != "" && standsForDate(r.Text) {
			return stamp
		}
		if dom.IsBlock(b.Node) {
			break
		}
	}
	return ""
}

// standsForDate recognises "3h", "8:41 AM" and "yesterday", but not a name, or a day's number in a calendar.
func standsForDate(text string) bool {
	return value.HasDigit(text) && strings.TrimFunc(text, unicode.IsDigit) != "" || vocab.Words("relative-day").In(vocab.Key(text))
}

// fullestDate returns text, or else what the elements at n state of the same date, if text lacks what the field needs.
func (s *search) fullestDate(text string, n *html.Node) string {
	own, hasDate := value.FindDate(text, s.values.Locale)
	wantsClock, wantsEnd := s.scalar().Format == "date-time", s.term.Bound == vocab.High
	if hasDate && !own.Ambiguous && (!wantsClock || own.HasClock && !own.UnknownZone) && (!wantsEnd || own.Last != nil) {
		return text
	}
	if hasDate && s.scalar().Format == "" && !wantsEnd {
		return text
	}
	for _, other := range s.datesAt(text, n) {
		d, ok := value.FindDate(other, s.values.Locale)
		if ok && !d.Ambiguous && (!hasDate || own.Ambiguous || own.Last == nil && d.Day() == own.Day() && (wantsClock && d.HasClock && !d.UnknownZone || wantsEnd && d.Last != nil)) {
			return other
		}
	}
	return text
}

// datesAt returns the other ways in which the elements at n write the date that text stands for.
func (s *search) datesAt(text string, n *html.Node) (dates []string) {
	shown, short := dom.ShortText(n, maxBylineBytes)
	if stamp := s.dateAttribute(n); stamp != "" && short {
		dates = append(dates, stamp)
	}
	if text == statedValue(n) {
		return append(dates, shown)
	}
	if parent := n.Parent; parent != nil && parent.FirstChild == parent.LastChild {
		dates = append(dates, s.dateAttribute(parent))
	}
	for at, count := dom.Next(n, n), 0; at != nil && count < maxStampNodes; at, count = dom.Next(at, n), count+1 {
		if stamp := s.dateAttribute(at); stamp != "" {
			if inner, _ := dom.ShortText(at, maxLabelBytes); inner != "" && strings.Contains(text, inner) && standsForDate(inner) {
				dates = append(dates, stamp)
			}
		}
	}
	return dates
}

// dateAround returns the line of run i if a date there takes in the run and more, as a time or a range in
// elements of their own do. Otherwise it returns the run.
func (p *Page) dateAround(i int) string {
	o := p.Outline()
	from, to, text := o.LineStart(i), o.LineEnd(i), o.Runs[i].Text
	for _, from := range []int{from, max(from, i-2), i} {
		if to-from == 1 || o.Size(from, to) > 2*maxBylineBytes {
			continue
		}
		line, before := o.Text(from, to), len(o.Text(from, i))
		if d, ok := value.FindDate(line, p.values.Locale); ok && d.Start < before+len(text) && d.End > before && (d.HasClock || d.Last != nil) {
			if d.Last != nil {
				d.End = d.Last.End
			}
			return line[d.Start:d.End]
		}
	}
	return text
}
