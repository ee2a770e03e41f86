package catalog

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
)

const (
	// maxListingChars keeps a listing, as text and as data, inside the reply limit.
	maxListingChars = 400_000
	// framingChars is the part of a listing's budget that goes to the lines around it.
	framingChars = 160
)

// controlsPage is the data of a control read.
type controlsPage struct {
	URL      string            `json:"url"`
	Title    string            `json:"title"`
	Tab      string            `json:"tab"`
	Controls []control.Control `json:"controls"`
	Headings []pageHeading     `json:"headings,omitempty"`
	// Total counts the controls at all offsets.
	Total      int  `json:"total"`
	NextOffset *int `json:"next_offset"`
}

// pageHeading is a heading among the controls that are listed.
type pageHeading struct {
	Level int    `json:"level"`
	Text  string `json:"text"`
	// Before is the number of the next control, if there is one.
	Before *int `json:"before,omitempty"`
}

// controlQuery chooses a part of an outline. offset counts only the controls that match find.
type controlQuery struct {
	find             string
	offset, maxChars int
}

// listControls writes a page's controls under their headings, as many as fit.
func listControls(outline control.Outline, tab string, q controlQuery) (controlsPage, string) {
	page := controlsPage{URL: outline.URL, Title: outline.Title, Tab: tab, Controls: []control.Control{}}
	lines := []string{heading(outline.Title, outline.URL)}
	room := min(cmp.Or(q.maxChars, tool.DefaultMaxChars), maxListingChars) - framingChars - utf8.RuneCountInString(lines[0])
	writer := newItemWriter(outline.URL)
	// above holds the headings and notices that are printed only if the next control is shown.
	var above []control.Item
	show := func(items []control.Item, before *int) {
		for _, item := range items {
			if lines = append(lines, writer.line(item)); item.Kind == control.KindHeading {
				page.Headings = append(page.Headings, pageHeading{item.Level, item.Name, before})
			}
		}
	}
	for _, item := range outline.Items {
		if item.Kind != control.KindControl {
			// In a filtered read, or before the offset, keep only the nearest heading as the control's context.
			if q.find != "" || page.Total < q.offset {
				above = above[:0]
			}
			above = append(above, item)
			continue
		}
		if !matchesFind(item.Control, q.find) {
			continue
		}
		if page.Total++; page.Total <= q.offset || page.NextOffset != nil {
			continue
		}
		if len(page.Controls) == 0 {
			above = writer.fit(above, room-writer.size(item)) // one control always fits, so that paging ends
		} else if writer.size(above...)+writer.size(item) > room {
			page.NextOffset = new(page.Total - 1)
			continue
		}
		above = append(above, item)
		room -= writer.size(above...)
		show(above, &item.Ref)
		page.Controls, above = append(page.Controls, item.Control), nil
	}
	if page.NextOffset == nil && q.find == "" && q.offset <= page.Total {
		show(writer.fit(above, room), nil)
	}
	return page, tool.Untrusted(strings.Join(lines, "\n")) + page.footer(q)
}

func (p controlsPage) footer(q controlQuery) string {
	switch {
	case p.NextOffset != nil:
		return fmt.Sprintf("\nTab %s: %d of %d controls. For more, read with offset %d, or with find.", p.Tab, len(p.Controls), p.Total, *p.NextOffset)
	case p.Total == 0 && q.find != "":
		return fmt.Sprintf("\nTab %s: no control matches. Try fewer words, or read without find.", p.Tab)
	}
	return fmt.Sprintf("\nTab %s: %d controls. For the page's words, read with format markdown.", p.Tab, p.Total)
}

// size is the room that a line takes.
func size(line string) int { return utf8.RuneCountInString(line) + 1 }

// noticesOf gives the lines for a page's alerts, open dialogs and silent frames, which no result's data has.
func noticesOf(outline control.Outline) (lines []string) {
	writer := newItemWriter(outline.URL)
	for _, item := range outline.Items {
		if item.Kind != control.KindControl && item.Kind != control.KindHeading {
			lines = append(lines, writer.line(item))
		}
	}
	return lines
}

// heading is the first line of a read.
func heading(title, url string) string {
	return fmt.Sprintf("%.200s — %.500s", cmp.Or(title, "(no title)"), url)
}
