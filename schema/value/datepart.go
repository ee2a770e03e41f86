package value

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A datePart is a number or a month's name.
type datePart struct {
	value, digits int  // digits is 0 for a name
	persian       bool // it names a month of the Solar Hijri calendar
	era           int  // for the year of an era, the Gregorian year before its first
	isYear        bool // it is a year that is given in two calendars
	start, end    int
}

func (p datePart) isName() bool  { return p.digits == 0 }
func (p datePart) isShort() bool { return p.digits == 1 || p.digits == 2 }

// A dateScan finds the dates of a folded text.
type dateScan struct {
	text   string
	locale Locale
	parts  []datePart
}

// maxMonthGapBytes is how far from a number a month's name in ASCII is looked for, as in "17th of October".
const maxMonthGapBytes = 8

func newDateScan(text string, l Locale) dateScan {
	s, words := dateScan{text: text, locale: l, parts: make([]datePart, 0, 8)}, timeWords()
	months, persianMonths, eras := words["month"], words["persian-month"], words["era"]
	mayHaveEra := l.Language == "ja" || l.Region == "JP" || strings.ContainsFunc(text, func(r rune) bool { return r >= '一' })
	lastDigit, nextDigit := -maxGapBytes, -1
	for i := 0; i < len(text); {
		if text[i] < 'A' && !isDigit(text[i]) {
			i++
			continue
		}
		for nextDigit < i || nextDigit < len(text) && !isDigit(text[nextDigit]) {
			nextDigit++
		}
		part := datePart{start: i, end: pieceEnd(text, i)}
		if isDigit(text[i]) {
			part.end = skipDigits(text, i)
			part.value, _ = strconv.Atoi(text[i:min(part.end, i+5)])
			part.digits, lastDigit = part.end-i, part.end
			if before := strings.TrimSuffix(text[:i], " "); part.digits < 4 && before != "" && before[len(before)-1] >= 'A' && mayHaveEra {
				meaning, size := eras.ending(before, l)
				if part.era, _ = strconv.Atoi(meaning); part.era > 0 {
					part.start = len(before) - size
				}
			}
		} else if text[i] >= utf8.RuneSelf || i-lastDigit <= maxMonthGapBytes || nextDigit < len(text) && nextDigit-part.end <= maxMonthGapBytes {
			meaning, size := months.at(text[i:], l)
			if size == 0 {
				meaning, size = persianMonths.at(text[i:], l)
				part.persian = true
			}
			if part.value, _ = strconv.Atoi(meaning); part.value > 0 {
				part.end = i + size
			}
		}
		if i = part.end; part.value+part.digits > 0 {
			s.add(part)
		}
	}
	return s
}

// add appends a part, unless it only repeats the last in another form, as in "2025年(令和7年)" and "آذار/مارس".
func (s *dateScan) add(part datePart) {
	if n := len(s.parts); n > 0 && part.isName() && s.parts[n-1].isName() && s.parts[n-1].value == part.value && listed(strings.TrimSpace(s.text[s.parts[n-1].end:part.start]), "/ (") {
		s.parts[n-1].end = skipAny(s.text, part.end, ")")
		return
	}
	if n := len(s.parts); n > 0 && (part.era > 0 || s.parts[n-1].era > 0) && part.era+part.value == s.parts[n-1].era+s.parts[n-1].value {
		if end := skipAny(s.text, part.end, "年"); strings.HasPrefix(s.text[end:], ")") {
			s.parts[n-1].end, s.parts[n-1].isYear = end+1, true
			return
		}
	}
	s.parts = append(s.parts, part)
}

// gap returns what stands between part i and the next.
func (s *dateScan) gap(i int) string {
	return s.text[s.parts[i].end:max(s.parts[i].end, s.parts[i+1].start)]
}

// partFrom returns the index of the first part, from i on, that starts at or after text[at].
func (s *dateScan) partFrom(i, at int) int {
	for i < len(s.parts) && s.parts[i].start < at {
		i++
	}
	return i
}

// maxGapBytes bounds what stands between two parts of a date, or between a date and its time.
const maxGapBytes = 64

// joint reports whether the gap after part i has only what stands within a date, as in "17th of October, 2026". It also
// returns the role that a word there gives to a number, such as "year" for 年.
func (s *dateScan) joint(i int) (role string, ok bool) {
	gap := s.gap(i)
	if s.parts[i].isYear {
		role = "year"
	}
	for at := 0; len(gap) <= maxGapBytes; {
		if at = skipAny(gap, at, " .,-/'’"); at == len(gap) {
			return role, true
		}
		meaning, size := timeWords()["in-date"].at(gap[at:], s.locale)
		if size == 0 {
			break
		}
		if at += size; meaning != "-" {
			role = meaning
		}
	}
	return "", false
}

// skipWeekday returns the index after the weekday at text[i], which may stand in brackets, or else i.
func skipWeekday(text string, i int) int {
	start := skipSpaces(text, i)
	if !strings.HasPrefix(text[start:], "(") {
		if size := timeWords()["weekday"].size(text[start:]); size > 0 {
			return start + size
		}
	} else if end := strings.IndexByte(text[start:min(len(text), start+len("(月曜日・祝日)"))], ')'); end > 0 && timeWords()["weekday"].size(text[start+1:]) > 0 {
		return start + end + 1
	}
	return i
}
