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
// warnings. It returns that change's sentence too. If few pages changed, they may be news, and all stay. A value that a
// page has gained is always news.
func sayOnce(changes []Change, drifts []review.Warning, url string, pages int, at time.Time) (_ []Change, note string) {
	var news []Change
	explained, gained := 0, false
	for _, change := range changes {
		fields := maps.Clone(change.Fields)
		maps.DeleteFunc(fields, func(name string, v Values) bool {
			drifted := slices.ContainsFunc(drifts, func(w review.Warning) bool { return covers(w.Field, name) })
			gained = gained || drifted && v.Old == nil
			return drifted && v.Old != nil
		})
		if change.Change != crawl.Changed || len(fields) > 0 && len(fields) == len(change.Fields) {
			news = append(news, change)
			continue
		}
		if explained++; len(fields) > 0 {
			change.Fields = fields
			news = append(news, change)
		}
	}
	if len(drifts) == 0 || gained && 4*explained < pages {
		return changes, ""
	}
	note = "The site seems to have been redesigned (drift)."
	if 4*explained >= pages {
		changes = news
		note += fmt.Sprintf(" What that changed on %d pages is not listed, and later checks compare with the pages as they are now.", explained)
	}
	return append([]Change{{URL: url, At: at, Change: crawl.Changed, Note: note, Warnings: drifts}}, changes...), note
}

// covers reports whether a warning's field is, or holds, the one that a change calls name. A change has dots for
// slashes, and may have a record's number in place of its list's name.
func covers(pointer, name string) bool {
	number, inRecord, _ := strings.Cut(name, ".")
	if strings.Trim(number, "0123456789") == "" {
		name = inRecord
	}
	if list, leaf, found := strings.Cut(pointer, "/*"); found {
		return covers(leaf, name) || list != "" && covers(list, name)
	}
	dotted := strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(pointer)
	return strings.HasPrefix("."+name+".", dotted+".")
}
