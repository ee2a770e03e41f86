package catalog

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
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
	// repeats are in the data, but not in the text.
	repeats control.Repeats
}

// listControls writes a page's controls under their headings, as many as fit. The lines are page data, unlike the footer.
func listControls(listing browse.Listing, q controlQuery) (page controlsPage, lines []string, footer string) {
	page = controlsPage{URL: listing.URL, Title: listing.Title, Tab: listing.Tab, Controls: []control.Control{}}
	writer := newItemWriter(listing.URL)
	writer.searched = q.find != ""
	lines = []string{heading(listing.Title, listing.URL)}
	listed := page.fill(listing.Items, q, writer, framingChars+size(lines[0]))
	lines = append(lines, writer.lines(unfolded(listed, q.repeats))...)
	listing.Told.Note(listing.Outline, page.Controls)
	return page, lines, page.footer(q)
}

// fill takes the items that q asks for into the page, and returns them. spent characters go to other lines.
func (p *controlsPage) fill(items []control.Item, q controlQuery, writer itemWriter, spent int) (listed []control.Item) {
	room := min(cmp.Or(q.maxChars, tool.DefaultMaxChars), maxListingChars) - spent
	spare := maxListingChars - spent - room // for folded controls, which take room only in the data
	// above holds the headings and notices that are listed only if the next control is.
	var above []control.Item
	take := func(items []control.Item, before *int) {
		for _, item := range items {
			if listed = append(listed, item); item.Kind == control.KindHeading {
				p.Headings = append(p.Headings, pageHeading{item.Level, item.Name, before})
			}
		}
	}
	for _, item := range items {
		if item.Kind != control.KindControl {
			// In a filtered read, or before the offset, keep only the nearest heading as the control's context.
			if q.find != "" || p.Total < q.offset {
				above = above[:0]
			}
			above = append(above, item)
			continue
		}
		if !matchesFind(item.Control, q.find) {
			continue
		}
		if p.Total++; p.Total <= q.offset || p.NextOffset != nil {
			continue
		}
		own := writer.size(item)
		if _, repeated := q.repeats.Numbers[item.Ref]; repeated && own <= spare {
			own, spare = 0, spare-own
		}
		if len(p.Controls) == 0 {
			above = writer.fit(above, room-own) // one control always fits, so that paging ends
		} else if writer.size(above...)+own > room {
			p.NextOffset = new(p.Total - 1)
			continue
		}
		room -= writer.size(above...) + own
		take(append(above, item), &item.Ref)
		p.Controls, above = append(p.Controls, item.Control), nil
	}
	if p.NextOffset == nil && q.find == "" && q.offset <= p.Total {
		take(writer.fit(above, room), nil)
	}
	return listed
}

func (p *controlsPage) footer(q controlQuery) string {
	count, numbers := describeFolded(p.Controls, q.repeats)
	folded := ""
	if count > 0 {
		folded = fmt.Sprintf("\n%d controls as on the last page: %s; read lists them.", count, numbers)
	}
	switch {
	case p.NextOffset != nil:
		return folded + fmt.Sprintf("\nTab %s: %d of %d controls. For more, read with offset %d, or with find.", p.Tab, len(p.Controls), p.Total, *p.NextOffset)
	case p.Total == 0 && q.find != "":
		return fmt.Sprintf("\nTab %s: no control matches. Try fewer words, or read without find.", p.Tab)
	case q.find != "":
		return fmt.Sprintf("\nTab %s: %d found.", p.Tab, p.Total)
	case count > 0:
		return folded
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
