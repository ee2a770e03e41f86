// Package surface describes everything that a program written against Swarmtab
// can rely on, and finds where one such description breaks an earlier one.
// Only tests use it.
package surface

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Surface maps each subject, such as "flag swarmtab crawl --limit", to what holds of it.
//
// A claim that starts with "requires" is a demand on the caller: a later release
// may drop or loosen it, and may not add one to a released subject. Any other
// claim is a promise, which a later release must keep.
type Surface map[string][]string

const (
	demand  = "requires "
	atLeast = demand + "at least "
	atMost  = demand + "at most "

	subjectEnd = ": "
	claimEnd   = "; "
)

func (s Surface) add(subject string, claims ...string) {
	merged := slices.Concat(s[subject], claims)
	slices.Sort(merged)
	s[subject] = slices.Compact(merged)
}

// AddText adds lines in the form that String writes. It skips those that start with #.
func (s Surface) AddText(text string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if subject, claims, found := strings.Cut(line, subjectEnd); found {
			s.add(subject, strings.Split(claims, claimEnd)...)
		} else {
			s.add(subject)
		}
	}
}

// String gives a line for each subject, in order.
func (s Surface) String() string {
	var text strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintln(&text, strings.TrimSuffix(subject+subjectEnd+strings.Join(s[subject], claimEnd), subjectEnd))
	}
	return text.String()
}

// Breaks lists each way in which a program written against released could fail against s.
func (s Surface) Breaks(released Surface) (breaks []string) {
	for _, subject := range slices.Sorted(maps.Keys(released)) {
		then := released[subject]
		now, exists := s[subject]
		if !exists {
			breaks = append(breaks, subject+" is gone")
			continue
		}
		for _, claim := range then {
			if !strings.HasPrefix(claim, demand) && !slices.Contains(now, claim) {
				breaks = append(breaks, subject+" has lost: "+claim)
			}
		}
		for _, claim := range now {
			if strings.HasPrefix(claim, demand) && !slices.ContainsFunc(then, func(old string) bool { return implies(old, claim) }) {
				breaks = append(breaks, subject+" newly "+claim)
			}
		}
	}
	return breaks
}

// implies reports whether every caller that met the earlier demand also meets the later one.
func implies(earlier, later string) bool {
	bounds := func(kind string) (then, now float64, both bool) {
		then, thenErr := strconv.ParseFloat(strings.TrimPrefix(earlier, kind), 64)
		now, nowErr := strconv.ParseFloat(strings.TrimPrefix(later, kind), 64)
		return then, now, thenErr == nil && nowErr == nil
	}
	if then, now, both := bounds(atLeast); both {
		return now <= then
	}
	if then, now, both := bounds(atMost); both {
		return now >= then
	}
	return earlier == later
}
