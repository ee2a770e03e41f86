package value

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/schema/vocab"
)

// A Date is a day, perhaps with a time, found at text[Start:End].
type Date struct {
	Time       time.Time // in UTC when the text names no offset; zero when Ambiguous
	HasClock   bool
	Ambiguous  bool // such as 03/04/2026 in an unknown locale
	Start, End int
}

// Day returns the date as YYYY-MM-DD.
func (d Date) Day() string { return d.Time.Format(time.DateOnly) }

// monthNames lists each month in English, German, French, Spanish, Italian, Portuguese,
// Dutch, the Nordic languages, Polish, Czech, Turkish and Russian, with abbreviations.
const monthNames = `january jan januar jänner janvier janv enero ene gennaio gen janeiro januari tammikuuta stycznia ledna ocak января
february feb februar février févr fév febrero febbraio fevereiro februari helmikuuta lutego února şubat февраля
march mar märz mär mrz maerz mars marzo março maart mrt marts maaliskuuta marca března mart марта
april apr avril avr abril abr aprile huhtikuuta kwietnia dubna nisan апреля
may mai mayo maggio mag maio mei maj toukokuuta maja května mayıs мая
june jun juni juin junio giugno giu junho kesäkuuta czerwca června haziran июня
july jul juli juillet juil julio luglio lug julho heinäkuuta lipca července temmuz июля
august aug août agosto ago augustus augusti elokuuta sierpnia srpna ağustos августа
september sep sept septembre septiembre settembre set setembro syyskuuta września září eylül сентября
october oct oktober okt octobre octubre ottobre ott outubro lokakuuta października října ekim октября
november nov novembre noviembre novembro marraskuuta listopada listopadu kasım ноября
december dec dezember dez décembre déc diciembre dic dicembre dezembro desember joulukuuta grudnia prosince aralık декабря`

var months = sync.OnceValue(func() map[string]int {
	byKey := map[string]int{}
	for i, line := range strings.Split(monthNames, "\n") {
		for name := range strings.FieldsSeq(line) {
			byKey[name], byKey[vocab.Key(name)] = i+1, i+1
		}
	}
	return byKey
})

// A datePart is a number or a month's name.
type datePart struct {
	value, digits int // digits is 0 for a name
	start, end    int
}

// FindDate returns the first full date in text. A year alone, a month and year,
// and "yesterday" are not dates.
func FindDate(text string, l Locale) (Date, bool) {
	if !HasDigit(text) {
		return Date{}, false
	}
	var window [3]datePart
	count := 0
	for part := range dateParts(text) {
		window, count = [3]datePart{window[1], window[2], part}, count+1
		if count < 3 {
			continue
		}
		if d, ok := dateOf(text, window, l); ok {
			return withClock(text, d), true
		}
	}
	return Date{}, false
}

func dateParts(text string) func(yield func(datePart) bool) {
	return func(yield func(datePart) bool) {
		for i := 0; i < len(text); {
			r, size := utf8.DecodeRuneInString(text[i:])
			part := datePart{start: i}
			switch {
			case isDigit(text[i]):
				size = skipDigits(text, i) - i
				part.value, _ = strconv.Atoi(text[i : i+min(size, 5)])
				part.digits = size
			case unicode.IsLetter(r):
				word := wordAt(text[i:])
				size, part.value = len(word), months()[strings.ToLower(word)]
			}
			i += size
			if part.end = i; part.value+part.digits > 0 && !yield(part) {
				return
			}
		}
	}
}

func dateOf(text string, p [3]datePart, l Locale) (Date, bool) {
	gap1, gap2 := text[p[0].end:p[1].start], text[p[1].end:p[2].start]
	d := Date{Start: p[0].start, End: p[2].end}
	var year, month, day datePart
	switch {
	case p[2].digits == 0 || p[0].digits == 0 && p[1].digits == 0:
		return d, false
	case p[0].digits == 0 || p[1].digits == 0:
		if !joinsWords(gap1) || !joinsWords(gap2) {
			return d, false
		}
		switch p[0].digits {
		case 0:
			month, day, year = p[0], p[1], p[2]
		case 4:
			year, month, day = p[0], p[1], p[2]
		default:
			day, month, year = p[0], p[1], p[2]
		}
		if year.digits == 2 && (strings.HasPrefix(text[d.End:], ":") || gap1 != gap2 && !strings.ContainsAny(gap2, "'’")) {
			return d, false // "Oct 17, 10:30"
		}
	case !joinsNumbers(gap1, gap2) || continuesNumber(text, d, gap1):
		return d, false
	case p[0].digits == 4:
		year, month, day = p[0], p[1], p[2]
		if strings.HasPrefix(text[d.End:], "日") {
			d.End += len("日")
		}
	default:
		year, month, day = p[2], p[1], p[0]
		dotted := gap1[0] == '.'
		if dotted && year.digits == 2 && day.digits+month.digits < 4 {
			return d, false // a version number
		}
		switch {
		case month.value > 12 || day.value <= 12 && l.Order == MonthFirst && !dotted:
			month, day = day, month
		case day.value <= 12 && day.value != month.value && l.Order == UnknownOrder && !dotted:
			d.Ambiguous = true
		}
	}
	t, ok := calendarDay(year, month, day)
	if !d.Ambiguous {
		d.Time = t
	}
	return d, ok
}

func calendarDay(year, month, day datePart) (time.Time, bool) {
	y := year.value
	if year.digits == 2 { // POSIX's rule for %y
		if y += 1900; y < 1969 {
			y += 100
		}
	}
	t := time.Date(y, time.Month(month.value), day.value, 0, 0, 0, 0, time.UTC)
	return t, y >= 1000 && y < 2200 && day.digits <= 2 && month.digits <= 2 && t.Day() == day.value && int(t.Month()) == month.value
}

// joinsWords accepts what stands between the parts of "17th of October, 2026".
func joinsWords(gap string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(gap), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".,-/'’", r) }) {
		if !listed(word, "st nd rd th of de del er º") {
			return false
		}
	}
	return true
}

func joinsNumbers(gap1, gap2 string) bool {
	gap1, gap2 = strings.TrimSpace(gap1), strings.TrimSpace(gap2)
	return gap1 == gap2 && listed(gap1, ". / -") || gap1 == "年" && gap2 == "月" || gap1 == "년" && gap2 == "월"
}

// continuesNumber reports whether a date is really part of a longer number, such as a phone number or an ISBN.
func continuesNumber(text string, d Date, gap string) bool {
	before, ok := strings.CutSuffix(text[:d.Start], gap)
	if ok && before != "" && isDigit(before[len(before)-1]) {
		return true
	}
	after, ok := strings.CutPrefix(text[d.End:], gap)
	return ok && gap != "/" && after != "" && isDigit(after[0])
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:T|[\s,@|·–-]+(?:(?:at|um|à|a las|alle|às|om|kl\.?)\s+)?)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?:\s?([ap])\.?m\b\.?)?` +
		`(?:\s?(?:Z|UTC|GMT)\b)?(?:\s?([+-]\d\d):?(00|30|45)\b)?(?:\s([ECMP][SD]T|CES?T|MES?Z|BST|JST)\b)?`)
})

// withClock adds the time of day that follows a date, if one does.
func withClock(text string, d Date) Date {
	rest := text[d.End:min(len(text), d.End+64)]
	if !strings.Contains(rest, ":") {
		return d
	}
	m := clockPattern().FindStringSubmatch(rest)
	if m == nil {
		return d
	}
	number := func(i int) int { n, _ := strconv.Atoi(m[i]); return n }
	hour := number(1)
	if m[4] != "" && hour <= 12 {
		if hour %= 12; strings.EqualFold(m[4], "p") {
			hour += 12
		}
	}
	if hour > 23 || number(2) > 59 || number(3) > 59 || max(number(5), -number(5)) > 14 {
		return d
	}
	hours := map[string]int{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "BST": 1, "JST": 9}
	offset := hours[strings.ToUpper(m[7])] * 3600
	if m[5] != "" {
		if offset = number(5)*3600 + number(6)*60; m[5][0] == '-' {
			offset -= 2 * number(6) * 60
		}
	}
	d.HasClock, d.End = true, d.End+len(m[0])
	if !d.Ambiguous {
		d.Time = time.Date(d.Time.Year(), d.Time.Month(), d.Time.Day(), hour, number(2), number(3), 0, time.FixedZone("", offset))
	}
	return d
}
