package value

import (
	"slices"
	"strings"
)

// clockSeparators may stand between a date and its time.
const clockSeparators = " ,.@|·•–—-/("

// addClock gives a date the time that follows it, or else the one before it.
func (s *dateScan) addClock(m *moment) {
	if s.addClockAfter(m); m.clock.stated {
		return
	}
	for start := max(0, m.start-maxGapBytes); start < m.start; start = pieceEnd(s.text, start) {
		if r := lastRune(s.text[:start]); isInWord(r) || digitAt(s.text, start-1) || strings.ContainsRune(":.", r) && digitAt(s.text, start-2) {
			continue
		}
		if c, ok := s.timesAt(start, false, false); ok && c.end <= m.start && s.leadsToDate(c.end, m.start) {
			if zone, end := zoneAt(s.text, m.end, s.locale, false); c.zone == "" && zone != "" {
				c.zone, m.end = zone, end
			}
			m.clock, m.start = c, start
			return
		}
	}
}

// leadsToDate reports whether text[from:to] has only what stands between a time and its date, as " on Tuesday, " is.
func (s *dateScan) leadsToDate(from, to int) bool {
	for words := timeWords(); ; {
		if from = skipAny(s.text, from, clockSeparators+")"); from >= to {
			return true
		}
		end := max(skipWeekday(s.text, from), from+words["since"].size(s.text[from:]), from+words["in-date"].size(s.text[from:]))
		if end == from {
			return false
		}
		from = end
	}
}

// addClockAfter gives a date the time that follows it, if one does.
func (s *dateScan) addClockAfter(m *moment) {
	words, at, announced := timeWords(), m.end, false
	isISO := strings.HasPrefix(s.text[at:], "T") && digitAt(s.text, at+1)
	if isISO {
		at++
	}
	for at-m.end <= maxGapBytes {
		if c, ok := s.timesAt(at, announced, isISO); ok {
			m.clock, m.end = c, c.end
			return
		}
		end := max(skipWeekday(s.text, at), at+words["after-date"].size(s.text[at:]), at+words["in-date"].size(s.text[at:]))
		if size := words["at"].size(s.text[at:]); size > 0 {
			end, announced = max(end, at+size), true
		}
		if r := firstRune(s.text[at:]); end == at && at < len(s.text) && strings.ContainsRune(clockSeparators, r) {
			end += len(string(r))
		}
		if end == at {
			return
		}
		at = end
	}
}

// timesAt reads a time or a range of two, with its zone. announced says that a word such as "at" comes before it.
func (s *dateScan) timesAt(i int, announced, isISO bool) (c clock, ok bool) {
	if c, ok = s.clockAt(i); !ok {
		return c, false
	}
	l := s.locale
	isPadded := skipDigits(s.text, i)-i == 2
	c.sure = c.sure || isISO && isPadded || c.marked && (announced || isPadded || listed(l.Language, "fr pt es de nl vi")) ||
		c.dotted && (announced || isPadded && listed(l.Language, "fi da sv nb no nn id it") && !strings.ContainsFunc(s.text[c.end:], isInWord) && !strings.ContainsAny(s.text[c.end:], "€$£"))
	s.addZone(&c, isISO)
	if until, ok := s.untilAfter(c, announced); ok {
		followsISODate := i > len("-04 ") && s.text[i-len("-04 ")] == '-'
		if followsISODate && s.text[c.end] == '-' && until.seconds < c.seconds && until.hour <= 12 && until.half == "" { // "2025-03-04 21:15-05:00"
			s.addZone(&c, true)
		} else {
			c.borrowHalf(&until)
			s.addZone(&until, false)
			shareZone(&c, &until)
			c.until, c.end, c.sure = &until, until.end, true
		}
	}
	c.stated = true
	return c, c.sure || c.dotted && c.zone != "" && c.zone != unknown
}

// untilAfter reads the time that ends the range which c opens.
func (s *dateScan) untilAfter(c clock, announced bool) (until clock, ok bool) {
	start := skipSpaces(s.text, c.end)
	joiner, size := timeWords()["until"].at(s.text[start:], s.locale)
	if joiner != "to" && (joiner != "and" || !announced || !isInWord(firstRune(s.text[start:]))) {
		return until, false
	}
	start = skipSpaces(s.text, start+size)
	start = skipSpaces(s.text, start+timeWords()["at"].size(s.text[start:]))
	until, ok = s.clockAt(start)
	until.stated = true
	return until, ok && (until.sure || until.marked || until.dotted && c.dotted && c.sure) && !s.startsDate(start)
}

// borrowHalf reads "7–9pm" and "午後7時〜9時", where one time says which half of the day both are in.
func (c *clock) borrowHalf(until *clock) {
	const halfDay = 12 * hourSeconds
	switch {
	case c.half == "" && until.half != "" && c.hour >= 1 && c.hour <= 12:
		if c.seconds = c.seconds%halfDay + until.seconds/halfDay*halfDay; c.seconds > until.seconds {
			c.seconds = (c.seconds + halfDay) % (2 * halfDay)
		}
	case c.half != "" && until.half == "" && until.seconds < c.seconds && until.seconds+halfDay > c.seconds:
		until.seconds += halfDay
	}
}

// startsDate reports whether a full date starts at text[i].
func (s *dateScan) startsDate(i int) bool {
	part, _ := slices.BinarySearchFunc(s.parts, i, func(p datePart, i int) int { return p.start - i })
	_, ok := s.fullAt(part, s.locale.Order)
	return ok && s.parts[part].start == i
}
