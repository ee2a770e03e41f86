package review

import (
	"fmt"
	"slices"
)

// A Baseline is how a job found each field, for a later one on the same site to compare with.
type Baseline struct {
	Pages  int              `json:"pages"`
	Fields map[string]usage `json:"fields"`
}

type usage struct {
	// Filled is in percent. Place is where most values came from, if they did come from one place.
	Filled int    `json:"filled"`
	Place  string `json:"place,omitempty"`
}

// Baseline returns nil for a tally that is nil or too small to compare with.
func (t *Tally) Baseline() *Baseline {
	if t == nil || t.Pages < minValues {
		return nil
	}
	b := &Baseline{t.Pages, map[string]usage{}}
	for _, f := range t.Fields {
		u := usage{Filled: 100 * f.Filled / max(1, f.Of)}
		if place := f.Places.first(); place.Count >= minValues && 2*place.Count > f.Filled {
			u.Place = place.Key
		}
		if f.Of > 0 {
			b.Fields[f.Pointer] = u
		}
	}
	return b
}

// drift compares only with about as many pages, since listings come first and fill other fields than the rest.
func (t *Tally) drift(f Field, ended bool) string {
	if t.Before == nil || t.Pages < minValues || f.Of == 0 || 2*t.Pages < t.Before.Pages || t.Pages > 2*t.Before.Pages || !ended && t.Pages < t.Before.Pages {
		return ""
	}
	const leastChange = 30 // percent of all
	before, known := t.Before.Fields[f.Pointer]
	filled := 100 * f.Filled / f.Of
	switch {
	case !known:
	case max(filled-before.Filled, before.Filled-filled) >= leastChange && max(f.Filled, (before.Filled*t.Before.Pages+99)/100) >= minValues && 3*min(filled, before.Filled) <= 2*max(filled, before.Filled):
		return fmt.Sprintf("%d%% of the %s had a value before, and now %d%% do. That may be news, or a redesign.", before.Filled, f.unit(), filled)
	case before.Place != "" && f.Filled >= minValues && 4*f.Places.count(before.Place) < f.Filled:
		return fmt.Sprintf("Most values came from one place before, and now %d of %d do. The site may have been redesigned.", f.Places.count(before.Place), f.Filled)
	}
	return ""
}

// Drifts returns those of the warnings that are of drift.
func Drifts(warnings []Warning) []Warning {
	return slices.DeleteFunc(slices.Clone(warnings), func(w Warning) bool { return w.Code != Drift })
}
