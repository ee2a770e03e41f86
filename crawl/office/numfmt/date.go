package numfmt

import (
	"fmt"
	"math"
	"strings"
	"time"
)

const (
	millisecondsPerDay = 24 * 60 * 60 * 1000
	lastDay            = 2958465 // 9999-12-31
)

// date shows a count of days. A time of day or a duration has no ISO form.
func (s *section) date(value float64, from1904 bool) (text, iso string) {
	if math.Abs(value) > lastDay {
		return general(value), ""
	}
	showsDay, showsTime := s.showsAny("ymd"), s.showsAny("hns")
	if s.iso {
		showsDay, showsTime = value >= 1, value != math.Floor(value)
	}
	if value < 0 && !showsDay {
		text, _ = s.date(-value, from1904)
		return "-" + strings.TrimLeft(text, "-"), ""
	}
	unit := 1000.0 // milliseconds to which the time is rounded
	if s.has(digit) {
		unit /= math.Pow10(min(countDigits(s.tokens), 3))
	}
	milliseconds := int64(math.Round(value*millisecondsPerDay/unit) * unit)
	moment := time.UnixMilli(epoch(value, from1904).UnixMilli() + milliseconds).UTC()
	switch {
	case showsDay && showsTime:
		iso = moment.Format("2006-01-02T15:04:05")
	case showsDay:
		iso = moment.Format(time.DateOnly)
	case s.iso:
		return moment.Format(time.TimeOnly), ""
	}
	if s.iso {
		return iso, iso
	}
	return s.spell(moment, milliseconds), iso
}

func epoch(value float64, from1904 bool) time.Time {
	switch {
	case from1904:
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case value >= 0 && value < 61: // Excel counts a 29 February 1900 that never was
		return time.Date(1899, 12, 31, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

// Days returns the number that stands for a moment in a workbook that counts from 1900.
func Days(moment time.Time) float64 {
	days := float64(moment.UnixMilli()-epoch(lastDay, false).UnixMilli()) / millisecondsPerDay
	if days >= 1 && days < 61 {
		return days - 1
	}
	return days
}

func (s *section) showsAny(letters string) bool {
	for _, t := range s.tokens {
		if t.kind == datePart && strings.Contains(letters, t.text[:1]) {
			return true
		}
	}
	return false
}

// layouts are Go's spellings of a date part, by the number of its letters.
var layouts = map[byte][]string{
	'y': {"06", "06", "2006"}, 'm': {"1", "01", "Jan", "January", "Jan"}, 'd': {"2", "02", "Mon", "Monday"},
	'h': {"3", "03"}, 'n': {"4", "04"}, 's': {"5", "05"},
}

func (s *section) spell(moment time.Time, milliseconds int64) string {
	var text strings.Builder
	subsecond := fmt.Sprintf("%03d", moment.Nanosecond()/1e6)
	for _, t := range s.tokens {
		switch {
		case t.kind == elapsed:
			fmt.Fprintf(&text, "%0*d", len(t.text), milliseconds/map[byte]int64{'h': 3_600_000, 'm': 60_000, 's': 1000}[t.text[0]])
		case t.kind == datePart && t.text[0] == 'h' && !s.has(halfDay):
			fmt.Fprintf(&text, "%0*d", min(len(t.text), 2), moment.Hour())
		case t.kind == datePart && layouts[t.text[0]] != nil:
			spellings := layouts[t.text[0]]
			text.WriteString(moment.Format(spellings[min(len(t.text), len(spellings))-1]))
		case t.kind == halfDay:
			text.WriteString(moment.Format("PM"))
		case t.kind == digit && subsecond != "":
			text.WriteString(subsecond[:1])
			subsecond = subsecond[1:]
		default:
			text.WriteString(t.text)
		}
	}
	return text.String()
}
