package value

import (
	"strings"
	"time"
	"unicode"
)

// A civil date is a year, a month and a day as they are written, in any calendar.
type civil struct{ year, month, day datePart }

const (
	minguoEra    = 1911 // the year before the first of the Republic of China's calendar
	buddhistLead = 543  // years by which the Thai calendar is ahead
)

// gregorian returns the day that c means. It reports false for a date that does not exist, and for one in a calendar
// that cannot be converted exactly or that the page does not settle.
func (s *dateScan) gregorian(c civil) (time.Time, bool) {
	year, l, named := c.year.value, s.locale, c.month.isName()
	isPersian := c.month.persian || !named && (l.Language == "fa" || l.Language == "ps" || l.Region == "IR" || l.Region == "AF")
	isThai := l.Language == "th" || l.Region == "TH" || unicode.Is(unicode.Thai, firstRune(s.text[c.month.start:]))
	after := strings.TrimLeft(s.text[max(c.year.end, c.day.end):], " ")
	switch {
	case c.day.digits > 2 || c.month.digits > 2 || c.year.digits > 4:
		return time.Time{}, false
	case c.year.era > 0:
		year += c.year.era
		if c.year.value == 0 || year < 1873 { // Japan's months were lunar until then
			return time.Time{}, false
		}
	case c.month.persian || isPersian && year < 1700:
		t, ok := solarHijri(year, c.month.value, c.day.value)
		return t, ok && (c.month.persian || timeWords()["lunar"].size(after) == 0 || timeWords()["after-date"].size(after) > timeWords()["lunar"].size(after))
	case c.year.digits == 3 && l.Region == "TW" && year < 200:
		year += minguoEra
	case c.year.digits == 4 && year >= 2484 && (isThai || strings.Contains(s.text, "พ.ศ") || strings.Contains(s.text, "B.E")): // before 2484, the year began in April
		year -= buddhistLead
	case c.year.digits == 2 && isThai:
		if year < 40 { // as likely a Gregorian year
			return time.Time{}, false
		}
		year += 2500 - buddhistLead
	case c.year.digits == 2: // POSIX's rule for %y
		if year += 1900; year < 1969 {
			year += 100
		}
	case !named && (year >= 1300 && year < 1500 || year > 2040 && (l.Language == "ne" || l.Region == "NP")): // Hijri, or Bikram Sambat
		return time.Time{}, false
	}
	t := time.Date(year, time.Month(c.month.value), c.day.value, 0, 0, 0, 0, time.UTC)
	return t, year >= 1000 && year < 2200 && t.Day() == c.day.value && int(t.Month()) == c.month.value
}

// solarHijri converts a date of Iran's calendar, by the cycle of 33 years that matches it in these centuries. Later years
// are refused, since those are today's in the lunar calendar.
func solarHijri(year, month, day int) (time.Time, bool) {
	daysBefore := func(year int) int { return 365*(year-1) + (8*year+21)/33 }
	dayOfYear := 30*(month-1) + min(month-1, 6) + day
	t := time.Date(2024, time.March, 19+daysBefore(year)-daysBefore(1403)+dayOfYear, 0, 0, 0, 0, time.UTC) // 1403 began on 20 March 2024
	return t, year >= 1250 && year < 1425 && month >= 1 && month <= 12 && day >= 1 && (day <= 30 || day == 31 && month <= 6) &&
		dayOfYear <= daysBefore(year+1)-daysBefore(year)
}
