package catalog

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
)

// hrefChars is the length at which a link's address is cut in the text. The data has all of it.
const hrefChars = 120

// itemWriter writes the lines of one page's outline.
type itemWriter struct{ origin, document string }

func newItemWriter(pageURL string) itemWriter {
	var w itemWriter
	w.document, _, _ = strings.Cut(pageURL, "#")
	if parsed, err := url.Parse(pageURL); err == nil {
		w.origin = parsed.Scheme + "://" + parsed.Host
	}
	return w
}

func (w itemWriter) size(items ...control.Item) (chars int) {
	for _, item := range items {
		chars += size(w.line(item))
	}
	return chars
}

// fit gives the first items whose lines fit in room.
func (w itemWriter) fit(items []control.Item, room int) []control.Item {
	for i, item := range items {
		if room -= w.size(item); room < 0 {
			return items[:i]
		}
	}
	return items
}

func (w itemWriter) line(item control.Item) string {
	switch item.Kind {
	case control.KindHeading:
		return strings.Repeat("#", item.Level) + " " + item.Name
	case control.KindNotice:
		return item.Role + ": " + item.Name
	case control.KindDialog:
		return "open dialog: " + item.Name
	case control.KindFrame:
		return fmt.Sprintf("frame %q did not answer, so its controls are missing", item.Name)
	}
	parts := []string{fmt.Sprintf("[%d] %s %q", item.Ref, item.Role, item.Name)}
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	if item.Href != "" {
		return strings.Join(append(parts, w.href(item.Href)), " ") + stateWords(item)
	}
	add(item.Type != "", "type="+item.Type)
	add(item.Value != nil && item.Value != "", "= "+quoted(item.Value))
	add(len(item.Options) > 0, "options: "+strings.Join(item.Options, " | "))
	add(item.Context != "", fmt.Sprintf("near %q", item.Context))
	return strings.Join(parts, " ") + stateWords(item)
}

func stateWords(item control.Item) string {
	var words []string
	add := func(when bool, word string) {
		if when {
			words = append(words, word)
		}
	}
	add(item.Checked != nil && *item.Checked, "checked")
	add(item.Checked != nil && !*item.Checked, "unchecked")
	add(item.Expanded != nil && *item.Expanded, "expanded")
	add(item.Expanded != nil && !*item.Expanded, "collapsed")
	add(item.Selected, "selected")
	add(item.Disabled, "disabled")
	add(item.Required, "required")
	add(item.Invalid != "", "invalid: "+item.Invalid)
	add(item.HiddenText, "name has [hidden] text")
	add(item.InDialog, "in dialog")
	add(item.Frame != "", "in frame")
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// href leaves out what an address shares with the page's.
func (w itemWriter) href(address string) string {
	if fragment, ok := strings.CutPrefix(address, w.document+"#"); ok {
		address = "#" + fragment
	} else if path, ok := strings.CutPrefix(address, w.origin+"/"); ok {
		address = "/" + path
	}
	if short, next := tool.Window(address, 0, hrefChars); next != nil {
		return short + "…"
	}
	return address
}

func quoted(value any) string {
	encoded, _ := tool.JSON(value) // it was decoded from JSON
	return string(encoded)
}
