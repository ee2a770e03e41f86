package value

import (
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A Date is a day, perhaps with a time, found at text[Start:End].
type Date struct {
	Time        time.Time // in UTC when the text names no zone; zero when Ambiguous
	Year        int       // known also when Ambiguous
	HasClock    bool
	Ambiguous   bool // such as 03/04/2026 in an unknown locale
	UnknownZone bool // the text names a zone whose offset is not certain, so only the day can be relied on
	Start, End  int
	// Last is the end of the range that the date opens, or nil. Where the two share words, as in "12–15 June 2026",
	// Start and End take in both.
	Last *Date

	shortened bool // it cannot be read without the other end of its range
	closing   bool // it is a last day with no first, as in "until 15 June 2026"
}

// Day returns the date as YYYY-MM-DD.
func (d Date) Day() string { return d.Time.Format(time.DateOnly) }

// endFor returns the end of a range that a field means, or a lone date.
func (d Date) endFor(t *vocab.Term) (Date, bool) {
	if d.closing && t.Bound != vocab.Unbound {
		return d, t.Bound == vocab.High
	}
	if d.Last != nil && t.Bound == vocab.High {
		return *d.Last, true
	}
	return d, d.Last != nil || !t.NeedsRange
}

// FindDate returns the first full date in text, in the Gregorian calendar. A year alone, a month and year,
// and "yesterday" are not dates.
func FindDate(text string, l Locale) (Date, bool) {
	if !HasDigit(text) && !strings.Contains(text, "年") {
		return Date{}, false
	}
	plain := foldWith(text, foldDateAt)
	if !mayHoldDate(plain.text) {
		return Date{}, false
	}
	s := newDateScan(plain.text, l)
	for i := 0; i+2 < len(s.parts); i++ {
		first, last, ok := s.rangeAt(i)
		if !ok {
			continue
		}
		d := s.date(first, last, plain)
		if d.Last == nil && first.start > 0 {
			before := strings.TrimRight(s.text[:first.start], " ,.:")
			_, weekday := timeWords()["weekday"].ending(before, l)
			_, size := timeWords()["closing"].ending(strings.TrimRight(before[:len(before)-weekday], " "), l)
			d.closing = size > 0
		}
		return d, true
	}
	return Date{}, false
}

// mayHoldDate is a cheap test that most texts fail: a date has a day's number not far from another number.
func mayHoldDate(text string) bool {
	lastEnd, lastDigits := 0, 0
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		end := skipDigits(text, i)
		if lastDigits > 0 && i-lastEnd <= maxGapBytes && min(lastDigits, end-i) <= 2 && max(lastDigits, end-i) <= 4 {
			return true
		}
		lastEnd, lastDigits, i = end, end-i, end
	}
	return false
}

// A moment is a date as it is written at text[start:end]. It may lack parts that the other end of its range has.
type moment struct {
	civil
	midnight   time.Time
	order      Order // of a date in figures that reads one way only
	yearFirst  bool
	ambiguous  bool
	shortened  bool
	clock      clock
	start, end int
	next       int // the part after it
}

// fullAt reads the three parts from i on as a date.
func (s *dateScan) fullAt(i int, order Order) (m moment, ok bool) {
	if i+2 >= len(s.parts) {
		return m, false
	}
	p := s.parts[i : i+3]
	role1, ok1 := s.joint(i)
	role2, ok2 := s.joint(i + 1)
	if !ok1 || !ok2 {
		return m, false
	}
	gap1, gap2 := s.gap(i), s.gap(i+1)
	m = moment{start: p[0].start, end: p[2].end, next: i + 3}
	switch {
	case p[2].isName() && role1 == "year" && p[0].digits == 4 && !p[1].isName(): // "2025. gada 9. marts"
		m.civil = civil{p[0], p[2], p[1]}
	case p[2].isName() || p[0].isName() && p[1].isName():
		return m, false
	case p[0].isName() || p[1].isName():
		if m.civil = (civil{p[2], p[1], p[0]}); p[0].isName() {
			m.civil = civil{p[2], p[0], p[1]}
		} else if p[0].digits == 4 {
			m.civil, m.yearFirst = civil{p[0], p[1], p[2]}, true
		}
		if m.year.digits == 2 && (strings.HasPrefix(s.text[m.end:], ":") || gap1 != strings.TrimPrefix(gap2, ".") && gap1 != gap2 && !strings.ContainsAny(gap2, "'’")) {
			return m, false // "Oct 17, 10:30"
		}
	case role1 == "year" && role2 == "month":
		m.civil, m.yearFirst = civil{p[0], p[1], p[2]}, true
		if m.year.era == 0 && m.year.digits < 3 && (m.year.digits == 1 || s.locale.Language != "zh" && s.locale.Language != "ko" || s.locale.Region == "TW") {
			return m, false // the year of an era that is not named
		}
	case role1 == "before-month":
		m.civil = civil{p[2], p[1], p[0]}
		if m.year.digits != 4 {
			return m, false
		}
	case !s.readFigures(&m, i, order):
		return m, false
	}
	if m.yearFirst {
		m.end = s.afterDayWord(m.end)
	}
	m.midnight, ok = s.gregorian(m.civil)
	return m, ok
}

// readFigures sorts the parts of a date such as 17.10.2026.
func (s *dateScan) readFigures(m *moment, i int, order Order) bool {
	p, mark := s.parts[i:i+3], strings.TrimSpace(s.gap(i))
	if mark != strings.TrimSpace(s.gap(i+1)) || !listed(mark, ". / -") || continuesNumber(s.text, m.start, m.end, s.gap(i)) {
		return false
	}
	dotted, isEastern := mark == ".", listed(s.locale.Language, "ja zh ko")
	if p[0].digits >= 3 || p[0].era > 0 {
		m.civil, m.yearFirst = civil{p[0], p[1], p[2]}, true
		return p[0].digits != 3 || p[1].digits+p[2].digits == 4 || !dotted
	}
	if p[2].digits == 2 && dotted && p[0].digits+p[1].digits < 4 {
		return false // a version number
	}
	if p[2].digits <= 2 && isEastern {
		m.civil, m.yearFirst = civil{p[0], p[1], p[2]}, true
		return p[0].digits == 2 && s.locale.Region != "TW"
	}
	m.civil = civil{p[2], p[1], p[0]}
	switch {
	case m.month.value > 12:
		m.order = MonthFirst
	case m.day.value > 12 || dotted:
		m.order = DayFirst
	default:
		m.order, m.ambiguous = order, order == UnknownOrder && m.day.value != m.month.value
	}
	if m.order == MonthFirst {
		m.month, m.day = m.day, m.month
	}
	return m.year.digits != 3
}

// afterDayWord returns the index after the 日 at text[i], or else i.
func (s *dateScan) afterDayWord(i int) int {
	start := skipSpaces(s.text, i)
	if role, size := timeWords()["in-date"].at(s.text[start:], s.locale); role == "day" {
		return start + size
	}
	return i
}

// continuesNumber reports whether a date is really part of a longer number, such as a phone number or an ISBN.
func continuesNumber(text string, start, end int, gap string) bool {
	before, ok := strings.CutSuffix(text[:start], gap)
	if ok && digitAt(before, len(before)-1) {
		return true
	}
	after, ok := strings.CutPrefix(text[end:], gap)
	return ok && gap != "/" && digitAt(after, 0) && !strings.HasPrefix(after[skipDigits(after, 0):], ":")
}

// date gives the ends of a range their times. last is nil for a lone date, which a range of times may yet follow.
func (s *dateScan) date(first moment, last *moment, plain folded) Date {
	if last == nil && first.clock.until != nil {
		end := first
		end.clock, end.shortened = *first.clock.until, true
		if end.clock.seconds < first.clock.seconds {
			end.midnight = end.midnight.AddDate(0, 0, 1)
		}
		last = &end
	} else if last != nil && !first.clock.stated && last.clock.until != nil { // "12–15 June 2026, 10:00–18:00"
		first.clock = last.clock
	} else if last != nil && !first.clock.stated && first.shortened { // "12–15 June 2026, 10:00"
		first.clock, last.clock = last.clock, clock{}
	}
	if last == nil {
		return first.date(plain)
	}
	if last.clock.until != nil {
		last.clock = *last.clock.until
	}
	shareZone(&first.clock, &last.clock)
	if first.shortened || last.shortened {
		first.end, last.start, last.shortened = last.end, first.start, true
	}
	d := first.date(plain)
	d.Last = new(last.date(plain))
	return d
}

func (m moment) date(plain folded) Date {
	d := Date{Year: m.midnight.Year(), HasClock: m.clock.stated, Ambiguous: m.ambiguous, Start: plain.origin(m.start), End: plain.origin(m.end), shortened: m.shortened}
	if !m.ambiguous {
		var known bool
		d.Time, known = inZone(m.midnight.Add(time.Duration(m.clock.seconds)*time.Second), m.clock.zone)
		d.UnknownZone = !known
	}
	return d
}
