package catalog

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/control"
)

const (
	// optionsChars is the length after which a list of options is cut in the text, if more than fewOptions are left.
	optionsChars = 100
	fewOptions   = 4
	// contextRun is the number of controls in a row from which their context, or their being in a dialog, is said once.
	contextRun = 4
)

// itemWriter writes the lines of one page's outline.
type itemWriter struct {
	origin, document string
	// searched says that the items are those that a find matched.
	searched bool
}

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

// lines writes items that follow one another, and says only once what many in a row share. The result is no longer
// than the items' own lines.
func (w itemWriter) lines(items []control.Item) (lines []string) {
	items = slices.Clone(items)
	for len(items) > 0 {
		run, controls := 0, 0
		for ; run < len(items) && items[run].InDialog == items[0].InDialog; run++ {
			if items[run].Kind == control.KindControl {
				controls++
			}
		}
		if !items[0].InDialog || controls < contextRun {
			lines = append(lines, w.linesInPlace(items[:run])...)
		} else {
			for i := range run {
				items[i].InDialog = false
			}
			if items[0].Kind != control.KindDialog {
				lines = append(lines, "In a dialog:")
			}
			lines = slices.Concat(lines, w.linesInPlace(items[:run]), []string{"End of dialog."})
		}
		items = items[run:]
	}
	return lines
}

// linesInPlace writes items that are all in dialogs or all outside them.
func (w itemWriter) linesInPlace(items []control.Item) (lines []string) {
	var heading string
	for len(items) > 0 {
		first, run := items[0], 1
		if first.Kind == control.KindHeading {
			heading = first.Name
		}
		for first.Context != "" && run < len(items) && items[run].Context == first.Context {
			run++
		}
		// A heading that says the same is enough for a run, and for a link.
		said := run >= contextRun && first.Context == heading || first.Href != "" && run == 1 && heading != "" && strings.HasPrefix(first.Context, heading)
		if !said && run >= contextRun {
			lines, said = append(lines, fmt.Sprintf("The next %d are near %q:", run, first.Context)), true
		}
		for _, item := range items[:run] {
			if said {
				item.Context = ""
			}
			lines = append(lines, w.line(item))
		}
		items = items[run:]
	}
	return lines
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
	add(item.Hint != "", fmt.Sprintf("hint %q", item.Hint))
	address := w.shownAddress(item.Href, item.Name)
	add(address != "", address)
	add(item.Type != "", "type="+item.Type)
	add(item.Value != nil && item.Value != "", "= "+quoted(item.Value))
	add(len(item.Options) > 0, "options: "+w.options(item.Options))
	add(item.Context != "" && !addressTells(address, item.Name, item.Context), fmt.Sprintf("near %q", item.Context))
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
	add(item.ValueCut, "value cut; read format text for the rest")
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

// options lists the first of a select's options, unless the agent has searched for the control.
func (w itemWriter) options(all []string) string {
	shown, room := 0, optionsChars
	for ; shown < len(all) && (room > 0 || w.searched); shown++ {
		room -= size(all[shown])
	}
	if len(all)-shown <= fewOptions {
		return strings.Join(all, " | ")
	}
	return strings.Join(all[:shown], " | ") + " | … (find lists more)"
}

func quoted(value any) string {
	encoded, _ := tool.JSON(value) // it was decoded from JSON
	return string(encoded)
}
