package value

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxDuration keeps sums far from overflow.
const maxDuration = 100 * 365 * 24 * time.Hour

// UnitOf returns the unit of time that a word names, or 0.
func UnitOf(word string) time.Duration {
	switch word = strings.ToLower(word); {
	case listed(word, "m min mins mn minute minutes minuten minuto minutos minuti minuter minutter minut minuuttia perc dakika dk мин минут минуты λεπτά 分 分钟 分鐘 분"):
		return time.Minute
	case listed(word, "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur uren t tim timme timmar timer godz godzina godziny hod óra saat ч час часа часов ώρα ώρες 時間 小时 시간"):
		return time.Hour
	case listed(word, "s sec secs second seconds sek sekunden secondes segundos secondi 秒"):
		return time.Second
	case listed(word, "d day days tag tage jour jours día días dia dias giorno giorni dag dagen"):
		return 24 * time.Hour
	case listed(word, "week weeks woche wochen semaine semaines semana semanas"):
		return 7 * 24 * time.Hour
	}
	return 0
}

var isoDuration = sync.OnceValue(func() *regexp.Regexp {
	const n = `(\d+(?:\.\d+)?)`
	return regexp.MustCompile(`(?i)^P(?:0+Y)?(?:0+M)?(?:` + n + `W)?(?:` + n + `D)?(?:T(?:` + n + `H)?(?:` + n + `M)?(?:` + n + `S)?)?$`)
})

// ParseDuration reads "PT1H30M", "1 hr 30 mins", "1h30", "1½ hours" or "1:30:00".
// Of a range, "20-25 min", it takes the end. A duration of zero is no answer.
func ParseDuration(text string, l Locale) (time.Duration, bool) {
	var seconds float64
	text = fold(text).text
	if m := isoDuration().FindStringSubmatch(text); m != nil {
		for i, unit := range []float64{7 * 86400, 86400, 3600, 60, 1} {
			amount, _ := strconv.ParseFloat(m[i+1], 64)
			seconds += amount * unit
		}
	} else if clock, err := time.Parse(time.TimeOnly, text); err == nil {
		seconds = float64(clock.Hour()*3600 + clock.Minute()*60 + clock.Second())
	} else {
		seconds = spokenSeconds(text, l)
	}
	if seconds <= 0 || seconds > maxDuration.Seconds() {
		return 0, false
	}
	return time.Duration(seconds * float64(time.Second)), true
}

// spokenSeconds adds up amounts for as long as their units get smaller.
func spokenSeconds(text string, l Locale) float64 {
	text = withDecimalFractions(text)
	var seconds float64
	var last time.Duration
	lastEnd := 0
	for _, n := range numeralsIn(text, l) {
		if last != 0 && n.Start-lastEnd > len(" and ") {
			break
		}
		rest := strings.TrimLeft(text[n.End:], " ")
		word := wordAt(rest)
		unit := UnitOf(word)
		if word == "" && last == time.Hour && !HasDigit(rest) {
			unit = time.Minute
		}
		if unit == 0 {
			continue
		}
		if last != 0 && unit >= last {
			break
		}
		seconds += n.Float() * unit.Seconds()
		last, lastEnd = unit, len(text)-len(rest)+len(word)
	}
	return seconds
}

// formatDuration writes ISO 8601 in the strict form of RFC 3339, which skips no unit in the middle.
func formatDuration(d time.Duration) string {
	h, m, s := int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60
	out := "PT"
	if h > 0 {
		out += fmt.Sprintf("%dH", h)
	}
	if m > 0 || h > 0 && s > 0 {
		out += fmt.Sprintf("%dM", m)
	}
	if s > 0 || out == "PT" {
		out += fmt.Sprintf("%dS", s)
	}
	return out
}
