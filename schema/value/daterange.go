package value

import (
	"strings"
	"unicode"
)

// rangeAt reads the date or the range of days that begins with part i. last is nil for a lone date.
func (s *dateScan) rangeAt(i int) (first moment, last *moment, ok bool) {
	if first, last, ok = s.shortStartAt(i); ok {
		return first, last, true
	}
	if first, ok = s.fullAt(i, s.locale.Order); !ok {
		return s.clockWithinAt(i)
	}
	s.addClock(&first)
	end, ok := s.endAfter(first)
	if !ok {
		return first, nil, true
	}
	if first.ambiguous && end.order != UnknownOrder { // "06/12/2026 – 06/15/2026"
		settled, _ := s.fullAt(i, end.order)
		first.civil, first.midnight, first.ambiguous = settled.civil, settled.midnight, false
	}
	if end.midnight.Before(first.midnight) && !first.ambiguous {
		return first, nil, true
	}
	return first, &end, true
}

// clockWithinAt reads a date whose time comes before its year: "Tue Mar 4 21:15:00 EST 2025".
func (s *dateScan) clockWithinAt(i int) (m moment, last *moment, ok bool) {
	if m, ok = s.partialAt(i, 2); !ok || !m.month.isName() {
		return m, nil, false
	}
	s.addClockAfter(&m)
	year := s.partFrom(m.next, m.end)
	if !m.clock.stated || year == len(s.parts) || s.parts[year].digits != 4 || strings.Trim(s.text[m.end:s.parts[year].start], " ,") != "" {
		return m, nil, false
	}
	m.year, m.end, m.shortened = s.parts[year], s.parts[year].end, false
	m.midnight, ok = s.gregorian(m.civil)
	return m, nil, ok
}

// partialAt reads one part as a day, or two as a day and a month. Two numbers are taken as day first.
func (s *dateScan) partialAt(i, parts int) (m moment, ok bool) {
	if i+parts > len(s.parts) {
		return m, false
	}
	p := s.parts[i : i+parts]
	m = moment{civil: civil{day: p[0]}, start: p[0].start, end: p[parts-1].end, next: i + parts, shortened: true}
	if parts == 1 {
		return m, p[0].isShort() && p[0].era == 0
	}
	role, joined := s.joint(i)
	if m.month = p[1]; p[0].isName() || role == "month" {
		m.month, m.day = p[0], p[1]
	}
	return m, joined && m.day.isShort() && m.month.digits <= 2 && p[0].era == 0 &&
		(m.month.isName() || role == "month" || role == "before-month" || listed(strings.TrimSpace(s.gap(i)), ". /"))
}

// joinerAfter finds the word or dash that joins m to a second date. It returns "to" or "and", and the parts at which that
// date may begin: a weekday before it may read as a month.
func (s *dateScan) joinerAfter(m moment) (joiner string, next []int) {
	words, at := timeWords(), m.end
	for at-m.end <= maxGapBytes {
		at = skipAny(s.text, at, " .,")
		meaning, size := words["until"].at(s.text[at:], s.locale)
		if joiner == "" && size > 0 {
			joiner, at = meaning, at+size
			continue
		}
		if part := s.partFrom(m.next, at); joiner != "" && part < len(s.parts) && s.parts[part].start == at {
			next = append(next, part)
		}
		end := max(skipWeekday(s.text, at), at+words["in-date"].size(s.text[at:]), at+words["after-date"].size(s.text[at:]), at+size)
		if end == at {
			break
		}
		at = end
	}
	return joiner, next
}

// shortStartAt reads a range whose start leaves out what its end says: "12–15 June 2026", "June 28 - July 2, 2026".
func (s *dateScan) shortStartAt(i int) (first moment, last *moment, ok bool) {
	if s.parts[i].digits > 2 {
		return first, nil, false
	}
	for parts := 2; parts > 0; parts-- {
		if first, ok = s.partialAt(i, parts); !ok {
			continue
		}
		if parts == 2 && first.next < len(s.parts) && s.parts[first.next].digits <= 2 {
			s.addClockAfter(&first)
		}
		latest := s.skipListedDays(&first)
		_, next := s.joinerAfter(first)
		for _, j := range next {
			end, ok := s.fullAt(j, s.locale.Order)
			if s.parts[i].isName() && (!ok || !end.month.isName()) {
				end, ok = s.dayAndYearAt(j, first.month)
			}
			if !ok && first.clock.stated {
				end, _, ok = s.clockWithinAt(j)
			}
			if ok && !end.yearFirst && s.complete(&first, end, i) && (parts == 2 || latest < end.day.value) {
				if !end.clock.stated {
					s.addClockAfter(&end)
				}
				return first, &end, true
			}
		}
	}
	return first, nil, false
}

// skipListedDays takes in the middle of "12, 13 and 14 June", and returns the last day that it has met.
func (s *dateScan) skipListedDays(m *moment) (day int) {
	for day = m.day.value; m.next < len(s.parts) && m.end == s.parts[m.next-1].end; m.next++ {
		if strings.Trim(s.gap(m.next-1), " .") != "," || s.parts[m.next].value != day+1 || !s.parts[m.next].isShort() {
			break
		}
		day, m.end = day+1, s.parts[m.next].end
	}
	return day
}

// dayAndYearAt reads the "15, 2026" of "June 12-15, 2026".
func (s *dateScan) dayAndYearAt(i int, month datePart) (m moment, ok bool) {
	if i+1 >= len(s.parts) || !s.parts[i].isShort() || s.parts[i+1].digits != 4 {
		return m, false
	}
	_, joined := s.joint(i)
	m = moment{civil: civil{s.parts[i+1], month, s.parts[i]}, start: s.parts[i].start, end: s.parts[i+1].end, next: i + 2, shortened: true}
	m.midnight, ok = s.gregorian(m.civil)
	return m, ok && joined
}

// complete gives the start of a range, at part i, what it leaves out. It reports whether the two make a range.
func (s *dateScan) complete(first *moment, last moment, i int) bool {
	before := s.text[:first.start]
	if r := lastRune(before); unicode.IsLetter(r) && isInWord(r) || r == '#' || strings.ContainsRune(".,:/-", r) && digitAt(before, len(before)-2) {
		return false // the end of a code, a time or another number
	}
	switch inFigures := !last.month.isName() && s.parts[i] == first.day; {
	case first.month == datePart{}:
		first.month = last.month
		if inFigures && last.order == MonthFirst || !s.mayOpenRange(first) {
			return false
		}
	case first.month.isName() != last.month.isName():
		return false
	case inFigures:
		if mark := s.gap(i); mark != s.gap(last.next-3) || mark == "." && first.day.digits+first.month.digits < 4 && !strings.HasPrefix(s.text[first.end:], ".") {
			return false // "1.2 - 15.06.2026" has a version
		}
		if last.order == MonthFirst || last.order == UnknownOrder && first.month.value > 12 {
			first.month, first.day = first.day, first.month
		}
	}
	if first.year, first.ambiguous = last.year, first.ambiguous || last.ambiguous; first.month.value > last.month.value {
		first.year.value--
	}
	var ok bool
	first.midnight, ok = s.gregorian(first.civil)
	return ok && (first.ambiguous || !first.midnight.After(last.midnight))
}

// mayOpenRange reports whether a lone number before a dash may be a day. In "Issue 5 - 12 June 2026" it is not, and after
// another name, as in "Apollo 11 - 16 July 1969", it may or may not be.
func (s *dateScan) mayOpenRange(m *moment) bool {
	before, words := strings.TrimRight(s.text[:m.start], " ."), timeWords()
	if _, size := words["numbered"].ending(before, s.locale); size > 0 {
		return false
	}
	word := before[len(strings.TrimRightFunc(before, isInWord)):]
	isDashed := strings.HasPrefix(s.text[m.end:], " ") && strings.ContainsRune("-–—/", firstRune(s.text[skipSpaces(s.text, m.end):]))
	m.ambiguous = isDashed && unicode.IsUpper(firstRune(word)) && words["since"].size(word) == 0 && words["weekday"].size(word) == 0
	return true
}

// endAfter reads the end of a range that opens with a full date.
func (s *dateScan) endAfter(first moment) (last moment, ok bool) {
	joiner, next := s.joinerAfter(first)
	for _, j := range next {
		order := s.locale.Order
		if first.order != UnknownOrder {
			order = first.order
		}
		if last, ok = s.fullAt(j, order); !ok && joiner == "to" {
			last, ok = s.shortEndAt(j, first)
		}
		if ok {
			s.addClockAfter(&last)
			return last, true
		}
	}
	return last, false
}

// shortEndAt reads an end that leaves out what the start says: "2026年6月12日〜15日", "Dec 30, 2026 – Jan 2".
func (s *dateScan) shortEndAt(j int, first moment) (m moment, ok bool) {
	if m, ok = s.partialAt(j, 2); ok && !m.month.isName() && m.day.start < m.month.start {
		m.month, m.day, ok = m.day, m.month, first.yearFirst
	}
	if !ok {
		m, ok = s.partialAt(j, 1)
		m.month = first.month
		rest := strings.TrimLeft(s.text[m.end:], " .")
		ok = ok && first.yearFirst && (rest == "" || rest[0] == '(' || s.afterDayWord(m.end) > m.end)
	}
	if !ok {
		return m, false
	}
	if m.year, m.end = first.year, s.afterDayWord(m.end); m.month.value < first.month.value {
		m.year.value++
	}
	m.midnight, ok = s.gregorian(m.civil)
	return m, ok
}
