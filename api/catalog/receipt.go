package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
)

// appearedChars is the most characters of a receipt's text that go to what appeared on the same page.
const appearedChars = 2500

// receipted makes the reply to an input. done says what was done, as in "Clicked".
func receipted(done string) func(browse.Receipt, error) (tool.Result, error) {
	return func(receipt browse.Receipt, err error) (tool.Result, error) {
		if err != nil {
			return tool.Result{}, err
		}
		facts := append([]string{describeHit(done, receipt)}, consequences(receipt)...)
		var more struct {
			Title      string            `json:"title,omitempty"`
			Controls   []control.Control `json:"controls,omitzero"`
			Headings   []pageHeading     `json:"headings,omitempty"`
			NextOffset *int              `json:"next_offset,omitempty"`
			// Appeared holds the controls that are new on the same page.
			Appeared []control.Control `json:"appeared,omitempty"`
		}
		var footer string
		notices := receiptNotices(receipt)
		if receipt.Target != nil {
			receipt.Told.Used(*receipt.Target)
		}
		switch {
		case receipt.Outline != nil && receipt.Navigated:
			var page controlsPage
			var lines []string
			listing := listingOf(receipt)
			page, lines, footer = listControls(listing, controlQuery{repeats: repeatsIn(listing)})
			more.Title, more.Controls, more.Headings, more.NextOffset = page.Title, page.Controls, page.Headings, page.NextOffset
			lines[0] = "Navigated" + statusNote(receipt.Status) + " to: " + lines[0]
			facts = append(facts, lines...)
		case receipt.Outline != nil:
			var lines, remarks []string
			more.Appeared, lines, remarks = appeared(*receipt.Outline)
			receipt.Told.Note(*receipt.Outline, more.Appeared)
			facts, notices = append(facts, lines...), append(notices, remarks...)
		case receipt.Navigated:
			facts = append(facts, "Navigated to "+receipt.URL)
		}
		facts = append(facts, broughtLines(receipt)...)
		return tool.Result{Text: tool.Untrusted(strings.Join(facts, "\n")) + footer + advice(receipt), Notices: notices, Data: extended{receipt, more}}, nil
	}
}

func listingOf(receipt browse.Receipt) browse.Listing {
	return browse.Listing{Outline: *receipt.Outline, Tab: receipt.ActiveTab, Told: receipt.Told}
}

// arrived makes the reply to a navigation: the control read of the page that it ends on.
func arrived(receipt browse.Receipt, maxChars int) tool.Result {
	page := controlsPage{URL: receipt.URL, Tab: receipt.ActiveTab, Controls: []control.Control{}}
	text := "Tab " + receipt.ActiveTab + " could not be read yet."
	if receipt.Outline != nil {
		listing := listingOf(receipt)
		query := controlQuery{maxChars: maxChars}
		// An agent that loads the same page again wants to see it.
		if repeats := repeatsIn(listing); repeats.From != listing.URL {
			query.repeats = repeats
		}
		var lines []string
		page, lines, text = listControls(listing, query)
		text = tool.Untrusted(strings.Join(lines, "\n")) + text
	}
	if note := statusNote(receipt.Status); note != "" {
		text = "Loaded" + note + ":\n" + text
	}
	if facts := consequences(receipt); len(facts) > 0 {
		text = tool.Untrusted(strings.Join(facts, "\n")) + "\n" + text
	}
	more := struct {
		Navigated bool             `json:"navigated"`
		Status    int              `json:"status,omitempty"`
		Popup     string           `json:"popup,omitempty"`
		Dialog    *browse.Dialog   `json:"dialog,omitempty"`
		Download  *browse.Download `json:"download,omitempty"`
	}{receipt.Navigated, receipt.Status, receipt.Tab, receipt.Dialog, receipt.Download}
	return tool.Result{Text: text + advice(receipt), Notices: receiptNotices(receipt), Data: extended{page, more}}
}

func statusNote(status int) string {
	if status < 400 {
		return ""
	}
	return fmt.Sprintf(" with HTTP status %d", status)
}

// consequences describes what followed an action, other than navigation.
func consequences(receipt browse.Receipt) (facts []string) {
	if receipt.Remark != "" {
		facts = append(facts, receipt.Remark)
	}
	switch {
	case receipt.TabURL != "":
		facts = append(facts, fmt.Sprintf("Opened the new tab %s: %.300s", receipt.Tab, receipt.TabURL))
	case receipt.Tab != "":
		facts = append(facts, fmt.Sprintf("Opened the new tab %s, which has closed again.", receipt.Tab))
	}
	switch dialog := receipt.Dialog; {
	case dialog != nil && dialog.Open:
		facts = append(facts, fmt.Sprintf("The page is waiting on %s.", dialog))
	case dialog != nil:
		facts = append(facts, fmt.Sprintf("Dismissed %s.", dialog))
	}
	if receipt.Download != nil {
		facts = append(facts, receipt.Download.String())
	}
	if receipt.LoadError != nil {
		facts = append(facts, "The page did not load: "+receipt.LoadError.Error())
	}
	return facts
}

// receiptNotices gives the lines about an action that say more than its data does.
func receiptNotices(receipt browse.Receipt) []string {
	receipt.Dialog = nil // the data has all of it
	if receipt.Outline == nil {
		return consequences(receipt)
	}
	return append(consequences(receipt), noticesOf(*receipt.Outline)...)
}

// advice says what to do next. It is Swarmtab's own text, so it goes outside the untrusted page data.
func advice(receipt browse.Receipt) string {
	switch {
	case receipt.Dialog != nil && receipt.Dialog.Open:
		return "\nAnswer it with the dialog tool; the tab does nothing until then."
	case receipt.TabURL != "":
		return fmt.Sprintf("\nThe active tab is still %s; tabs switch goes to %s.", receipt.ActiveTab, receipt.Tab)
	case receipt.TextCut:
		return "\nThe new text goes on; read with format text has all of it."
	}
	return ""
}

// appeared gives the controls and notices that an action brought onto the page. remarks are those of the lines that
// describe none of the outline's items.
func appeared(outline control.Outline) (controls []control.Control, lines, remarks []string) {
	shown, left := newItems(outline)
	lines = newItemWriter(outline.URL).lines(shown)
	for _, item := range shown {
		if item.Kind == control.KindControl {
			controls = append(controls, item.Control)
		}
	}
	if left > 0 {
		remarks = append(remarks, fmt.Sprintf("and %d more, which read lists", left))
		lines = append(lines, remarks...)
	}
	if len(lines) > 0 {
		lines = append([]string{"New on the page:"}, lines...)
	}
	if last := len(outline.Glimpsed) - 1; last >= 0 {
		lines = append([]string{"Shown for a moment: " + outline.Glimpsed[last]}, lines...)
		remarks = append(remarks, lines[0])
	}
	return controls, lines, remarks
}

// newItems gives as many of a page's new controls and notices as a receipt has room for, and counts the rest.
func newItems(outline control.Outline) (shown []control.Item, left int) {
	all := slices.DeleteFunc(slices.Clone(outline.Items), func(item control.Item) bool { return !item.New })
	shown = newItemWriter(outline.URL).fit(all, appearedChars)
	return shown, len(all) - len(shown)
}
