package value

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have no zone files
)

// addZone reads the zone after a time. A bare "-05:00" is an offset only in a time written for machines, since it is
// otherwise the end of a range.
func (s *dateScan) addZone(c *clock, isISO bool) {
	start := skipSpaces(s.text, c.end)
	if zone, end := offsetAt(s.text, start); zone != "" && c.sure && digitAt(s.text, start+1) {
		isRange := zone[0] == '-' && !isISO && strings.Contains(s.text[start:end], ":") && !c.hasSeconds && start == c.end
		isShort := end-start < len("+0100")
		if next := s.text[skipSpaces(s.text, end):]; !isRange && (!isShort || start == c.end && (isISO || c.hasSeconds)) && !strings.HasPrefix(next, ":") && timeWords()["half-day"].size(next) == 0 {
			c.zone, c.end = zone, end
			return
		}
	}
	c.zone, c.end = zoneAt(s.text, c.end, s.locale, c.half != "")
}

// shareZone gives both ends of a range the zone that is written once.
func shareZone(first, last *clock) {
	first.zone, last.zone = cmp.Or(first.zone, last.zone), cmp.Or(last.zone, first.zone)
}

var (
	offsetPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([+−–-]) ?(0?\d|1[0-4])(?:[:.]?(00|30|45)|\.(5|75))?\b`)
	})
	// otherZone matches a name in the IANA database, or what looks like a zone that no table has: "NFT", "Lagos time".
	otherZone = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:((?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US|Canada)(?:/[A-Z][\w+-]*){1,2})|[A-Z]{1,4}T\b|(?:\p{Lu}[\pL.]* ){1,3}[Tt]ime\b(?:[^:]|$))`)
	})
)

// offsetAt reads "+05:30", "-0800" or "+8".
func offsetAt(text string, i int) (zone string, end int) {
	if !strings.ContainsRune("+−–-", firstRune(text[i:])) {
		return "", i
	}
	m := offsetPattern().FindStringSubmatch(text[i:min(len(text), i+maxGapBytes)])
	if m == nil {
		return "", i
	}
	if m[1] != "+" {
		m[1] = "-"
	}
	switch m[4] { // a fraction of an hour
	case "5":
		m[3] = "30"
	case "75":
		m[3] = "45"
	}
	return m[1] + m[2] + ":" + m[3], i + len(m[0])
}

// zoneAt reads the name of a zone at text[i], which may stand in brackets. It returns an offset, a name in the IANA database,
// unknown, or "" where there is none. With anyCase, "est" is a zone too.
func zoneAt(text string, i int, l Locale, anyCase bool) (zone string, end int) {
	words, start := timeWords(), skipAny(text, i, " ,([")
	rest := text[start:min(len(text), start+maxGapBytes)]
	if firstRune(rest) < 'A' || rest == "" {
		return "", i
	}
	zone, size := words["zone"].at(rest, l)
	if word := wordAt(rest); size == 0 && anyCase && len(word) <= len("aedt") {
		zone, size = words["zone"].at(strings.ToUpper(word), l)
	}
	if size == 0 || strings.HasPrefix(rest[size:], "/") && !strings.HasPrefix(zone, "+0") {
		if m := otherZone().FindStringSubmatch(rest); m != nil && m[1] != "" {
			zone, size = m[1], len(m[1])
		} else if name, length := words["zone-name"].at(rest, l); length > 0 && (strings.Contains(rest[:length], " ") || name == unknown || !opensName(rest[length:])) {
			zone, size = name, length
		} else if m != nil && size == 0 && words["no-zone"].size(rest) == 0 {
			zone, size = unknown, len(wordAt(rest))
		}
	}
	if size == 0 {
		return "", i
	}
	end = start + size
	if signed := skipSpaces(text, end); zone == "+0" && strings.ContainsRune("+−–-", firstRune(text[signed:])) { // "GMT+8"
		offset, offsetEnd := offsetAt(text, signed)
		isSpacedDash := signed > end && text[signed] != '+' && !digitAt(text, signed+len(string(firstRune(text[signed:]))))
		if offset != "" && !isSpacedDash {
			zone, end = offset, offsetEnd
		} else if signed == end && digitAt(text, end+1) {
			zone = unknown
		}
	}
	if strings.ContainsAny(text[i:start], "([") && strings.ContainsRune(")]", firstRune(text[end:])) {
		end++
	}
	return zone, end
}

// opensName reports whether a capitalised word follows, as in "Central Park". A weekday or a month makes no name.
func opensName(text string) bool {
	word := strings.TrimPrefix(text, " ")
	return len(word) < len(text) && firstRune(word) >= 'A' && firstRune(word) <= 'Z' && timeWords()["weekday"].size(word)+timeWords()["month"].size(word) == 0
}

// inZone returns the instant at which a zone's clocks show what wall shows in UTC. It returns wall and false for an unknown
// zone, and for a time that the zone skips or repeats when its clocks change.
func inZone(wall time.Time, zone string) (time.Time, bool) {
	in := func(place *time.Location) time.Time {
		return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, place)
	}
	switch {
	case zone == "":
		return wall, true
	case zone == unknown:
		return wall, false
	case zone[0] == '+' || zone[0] == '-':
		hours, minutes, _ := strings.Cut(zone[1:], ":")
		h, _ := strconv.Atoi(hours)
		m, _ := strconv.Atoi(minutes)
		offset := h*hourSeconds + m*60
		if zone[0] == '-' {
			offset = -offset
		}
		return in(time.FixedZone("", offset)), true
	}
	place, err := time.LoadLocation(zone)
	if err != nil {
		return wall, false
	}
	t := in(place)
	_, offset := t.Zone()
	if t.Hour() != wall.Hour() || t.Add(time.Hour).Hour() == t.Hour() || t.Add(-time.Hour).Hour() == t.Hour() || offset%60 != 0 {
		return wall, false
	}
	return t, true
}
