package monitor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/review"
)

// sayOnce replaces the changes that a redesign explains with one change, of the monitor's own URL, that has the
// warnings. It returns that change's sentence too. If few pages changed, they may be news, and all stay.
func sayOnce(changes []Change, drifts []review.Warning, url string, pages int, at time.Time) (_ []Change, note string) {
	if len(drifts) == 0 {
		return changes, ""
	}
	isDrifted := func(name string) bool {
		return slices.ContainsFunc(drifts, func(w review.Warning) bool { return covers(w.Field, name) })
	}
	var news []Change
	explained := 0
	for _, change := range changes {
		fields := maps.Clone(change.Fields)
		maps.DeleteFunc(fields, func(name string, _ Values) bool { return isDrifted(name) })
		if change.Change != crawl.Changed || len(fields) > 0 && len(fields) == len(change.Fields) {
			news = append(news, change)
			continue
		}
		if explained++; len(fields) > 0 {
			change.Fields = fields
			news = append(news, change)
		}
	}
	note = "The site seems to have been redesigned (drift)."
	if 4*explained >= pages {
		changes = news
		note += fmt.Sprintf(" What that changed on %d pages is not listed, and later checks compare with the pages as they are now.", explained)
	}
	return append([]Change{{URL: url, At: at, Change: crawl.Changed, Note: note, Warnings: drifts}}, changes...), note
}

// covers reports whether a warning's field is, or holds, the one that a change calls name. A change leaves out the
// name of a list, and numbers its records.
func covers(pointer, name string) bool {
	last := strings.NewReplacer("~1", "/", "~0", "~").Replace(pointer[strings.LastIndexByte(pointer, '/')+1:])
	return pointer == "" || strings.Contains("."+name+".", "."+last+".")
}
