package value

import (
	"strconv"
	"strings"
)

const hourSeconds = 3600

// A clock is a time of day that is written up to text[end].
type clock struct {
	stated  bool
	seconds int    // from midnight
	zone    string // as the table of zones has it, or ""
	until   *clock // the end of a range of times
	end     int

	hour       int    // as written
	half       string // "am", "pm" and the like, or ""
	sure       bool   // nothing else is written so, unlike "9", "9.15" and "2h"
	dotted     bool
	marked     bool // a word such as "h" follows the hour
	hasSeconds bool
}

// clockAt reads one time of day, without its zone.
func (s *dateScan) clockAt(i int) (c clock, ok bool) {
	text, words := s.text, timeWords()
	if hour, size := words["named-time"].at(text[i:], s.locale); size > 0 {
		c.hour, _ = strconv.Atoi(hour)
		c.seconds, c.end, c.sure, c.half = c.hour*hourSeconds, i+size, true, "named"
		rest := text[skipSpaces(text, c.end):]
		zone, _ := zoneAt(text, c.end, s.locale, false)
		return c, !isInWord(firstRune(rest)) || zone != "" || words["until"].size(rest)+words["since"].size(rest)+words["weekday"].size(rest) > 0 // not "Midnight Oil"
	}
	if half, size := words["half-day"].at(text[i:], s.locale); size > 0 && (!isInWord(firstRune(text[i:])) || listed(s.locale.Language, "ja zh ko")) {
		c.half, i = half, skipSpaces(text, i+size)
	}
	if c.end = skipDigits(text, i); c.end-i == len("2115") && strings.HasPrefix(text[c.end:], " ") { // "2115 GMT"
		number, _ := strconv.Atoi(text[i:c.end])
		zone, _ := zoneAt(text, c.end, s.locale, false)
		c.hour, c.seconds, c.sure = number/100, number/100*hourSeconds+number%100*60, true
		return c, zone != "" && zone != unknown && c.hour < 24 && number%100 < 60
	} else if c.end == i || c.end-i > 2 {
		return c, false
	}
	c.hour, _ = strconv.Atoi(text[i:c.end])
	minute, second := s.readMinutes(&c)
	if start := skipSpaces(text, c.end); c.half == "" {
		half, size := words["half-day"].at(text[start:], s.locale)
		if size > 0 && (c.hour <= 12 || strings.EqualFold(text[start:start+size], "pm") || !isInWord(firstRune(text[skipSpaces(text, start+size):])) && !digitAt(text, skipSpaces(text, start+size))) {
			if c.half, c.end = half, start+size; strings.Contains(text[start:c.end], ".") && strings.HasPrefix(text[c.end:], ".") {
				c.end++
			}
		}
	}
	if letter := wordAt(text[c.end:]); c.half == "" && c.sure && c.hour <= 12 && (letter == "a" || letter == "p") { // "9:15p"
		c.half, c.end = letter+"m", c.end+1
	}
	hour := c.hour
	switch {
	case hour > 12 || c.half == "":
	case c.half == "am" || c.half == "night" && (hour == 12 || hour < 5):
		hour %= 12
	case c.half != "midday" || hour < 10:
		hour = hour%12 + 12
	}
	c.seconds, c.sure = hour*hourSeconds+minute*60+second, c.sure || c.half != "" && c.hour <= 12
	return c, c.seconds <= 24*hourSeconds && minute < 60 && second < 60 && words["lapse"].size(text[skipSpaces(text, c.end):]) == 0
}

// readMinutes reads what follows an hour: ":15:30", ".15 Uhr", "h15" or "時15分".
func (s *dateScan) readMinutes(c *clock) (minute, second int) {
	text, words := s.text, timeWords()
	number := func(at, least int) (n int, ok bool) {
		if end := skipDigits(text, at); end-at >= least && end-at <= 2 {
			n, _ = strconv.Atoi(text[at:end])
			c.end, ok = end, true
		}
		return n, ok
	}
	word := func(name string) string {
		start := skipSpaces(text, c.end)
		meaning, size := words[name].at(text[start:], s.locale)
		if size > 0 {
			c.end = start + size
		}
		return meaning
	}
	var hasMinutes bool
	if mark := firstRune(text[c.end:]); mark == ':' || mark == '.' {
		if minute, hasMinutes = number(c.end+1, 2); hasMinutes && firstRune(text[c.end:]) == mark {
			second, c.hasSeconds = number(c.end+1, 2)
		}
		if c.hasSeconds && strings.ContainsRune(".,", firstRune(text[c.end:])) && digitAt(text, c.end+1) {
			c.end = skipDigits(text, c.end+1)
		}
		c.sure, c.dotted = hasMinutes && mark == ':', hasMinutes && mark == '.'
	}
	kind := word("hour")
	c.sure, c.marked = c.sure || kind == "long" || kind != "" && hasMinutes, kind != ""
	if kind == "" || hasMinutes {
		return minute, second
	}
	hourEnd, start := c.end, skipSpaces(text, c.end)
	if word("minute") == "30" {
		return 30, 0
	}
	c.end = hourEnd
	minute, hasMinutes = number(start, 1)
	switch unit := word("minute"); {
	case !hasMinutes || unit == "" && (c.end-start < 2 || start > hourEnd && s.startsDate(start)):
		c.end = hourEnd
		return 0, 0
	case unit != "":
		minutesEnd := c.end
		if second, _ = number(skipSpaces(text, c.end), 1); word("second") == "" {
			second, c.end = 0, minutesEnd
		}
	}
	return minute, second
}
