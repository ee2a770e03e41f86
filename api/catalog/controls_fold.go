package catalog

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
)

// minFolded is the fewest repeated controls that take more room than the line about them.
const minFolded = 3

// repeatsIn gives the controls to fold in the listing of a page that the tab has just come to.
func repeatsIn(listing browse.Listing) control.Repeats {
	if repeats := listing.Told.Repeats(listing.Outline); len(repeats.Numbers) >= minFolded {
		return repeats
	}
	return control.Repeats{}
}

// unfolded leaves the repeated controls out of a listing, with the repeated headings that have no other control.
func unfolded(items []control.Item, repeats control.Repeats) (kept []control.Item) {
	// spent counts the headings at the end of kept that the last page also had, and that have only folded controls so far.
	spent := 0
	for i, item := range items {
		_, repeated := repeats.Numbers[item.Ref]
		switch {
		case item.Kind == control.KindControl && repeated:
			if i > 0 && items[i-1].Kind == control.KindHeading && repeats.Headings[items[i-1].Name] {
				spent = 1
			}
			continue
		case item.Kind == control.KindHeading:
			kept = kept[:len(kept)-spent]
		}
		kept, spent = append(kept, item), 0
	}
	return kept[:len(kept)-spent]
}

// describeFolded gives the numbers of the folded controls as ranges, with their old numbers where those differ.
func describeFolded(listed []control.Control, repeats control.Repeats) (count int, ranges string) {
	type run struct{ first, was, length int }
	var runs []run
	for _, c := range listed {
		was, repeated := repeats.Numbers[c.Ref]
		if !repeated {
			continue
		}
		if count++; len(runs) > 0 {
			if last := &runs[len(runs)-1]; c.Ref == last.first+last.length && was == last.was+last.length {
				last.length++
				continue
			}
		}
		runs = append(runs, run{c.Ref, was, 1})
	}
	parts := make([]string, len(runs))
	for i, r := range runs {
		if parts[i] = numberRange(r.first, r.length); r.was != r.first {
			parts[i] += " (were " + numberRange(r.was, r.length) + ")"
		}
	}
	return count, strings.Join(parts, ", ")
}

func numberRange(first, length int) string {
	if length == 1 {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, first+length-1)
}
