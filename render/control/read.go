package control

import (
	"context"
	"fmt"
	"strings"
)

// The attributes that a snapshot with values gives to a field, as in script/fields.js.
const (
	// ValueAttr holds all that the field holds.
	ValueAttr = "data-swarmtab-value"
	// LabelAttr holds the name of a field that has no visible label.
	LabelAttr = "data-swarmtab-label"
	// PartAttr marks an editor that holds more than its value says.
	PartAttr = "data-swarmtab-part"
)

// Snapshot is a page's DOM as HTML.
type Snapshot struct {
	URL   string
	Title string
	HTML  string
}

// Snapshot gives the page as a reader sees it: shadow roots and frames are in
// place, and text that cannot be seen is left out.
// With values, each field that shows something has the attributes ValueAttr, and perhaps LabelAttr.
func (c *Controller) Snapshot(ctx context.Context, values bool) (snapshot Snapshot, err error) {
	err = c.inTop(ctx, func(top *frame) (err error) {
		snapshot, err = top.snapshot(ctx, values)
		return err
	})
	return c.masked(snapshot), err
}

func (f *frame) snapshot(ctx context.Context, values bool) (Snapshot, error) {
	var own struct {
		Snapshot
		Frames []int
	}
	var editors map[int]string
	if values {
		editors = f.editorTexts(ctx)
	}
	if err := f.call(ctx, &own, "snapshot", editors); err != nil {
		return Snapshot{}, err
	}
	var fillings []string
	for i, handle := range own.Frames {
		inner := Snapshot{HTML: "<p>[a frame that could not be read]</p>"}
		_ = f.inChild(ctx, handle, func(ctx context.Context, child *frame) error {
			read, err := child.snapshot(ctx, values)
			if err == nil {
				inner = read
			}
			return err
		})
		fillings = append(fillings, fmt.Sprintf("<!--frame %d-->", i), inner.HTML)
	}
	own.HTML = strings.NewReplacer(fillings...).Replace(own.HTML)
	return own.Snapshot, ctx.Err()
}

// Markup gives the main document's live HTML, or that of a selector's matches.
// Text that cannot be seen is marked [hidden].
func (c *Controller) Markup(ctx context.Context, selector string) (markup Snapshot, err error) {
	err = c.inTop(ctx, func(top *frame) error { return top.call(ctx, &markup, "liveMarkup", selector) })
	return c.masked(markup), c.explain(err, CSS(selector).String())
}

func (c *Controller) masked(s Snapshot) Snapshot {
	return Snapshot{URL: c.Secrets.Hide(s.URL), Title: c.tidy(s.Title, nameChars), HTML: c.Secrets.HideInHTML(s.HTML)}
}

// Text gives all the text that can be seen, frames included, with its spaces collapsed.
func (c *Controller) Text(ctx context.Context) (string, error) {
	var texts []string
	err := c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error {
		texts = append(texts, "")
		return f.call(ctx, &texts[len(texts)-1], "text")
	})
	return c.Secrets.Hide(strings.Join(texts, "\n")), err
}

// Count gives how many elements of the main document match a selector, and how many of them can be seen.
func (c *Controller) Count(ctx context.Context, selector string) (all, visible int, err error) {
	var count struct{ All, Visible int }
	err = c.inTop(ctx, func(top *frame) error { return top.call(ctx, &count, "count", selector) })
	return count.All, count.Visible, c.explain(err, CSS(selector).String())
}

// Storage is the web storage of the page's origin.
type Storage struct {
	Local   map[string]string `json:"local"`
	Session map[string]string `json:"session"`
}

// Storage gives local and session storage, with the values of sensitive names masked.
func (c *Controller) Storage(ctx context.Context) (storage Storage, err error) {
	if err := c.NoteSecrets(ctx); err != nil {
		return storage, err
	}
	err = c.inTop(ctx, func(top *frame) error { return top.call(ctx, &storage, "storage") })
	return Storage{c.Secrets.HideInPairs(storage.Local), c.Secrets.HideInPairs(storage.Session)}, err
}

// NoteSecrets adds what the secret fields of every frame now hold to Secrets.
func (c *Controller) NoteSecrets(ctx context.Context) error {
	return c.inEveryFrame(ctx, func(ctx context.Context, f *frame) error { return f.call(ctx, nil, "noteSecretFields") })
}

func (c *Controller) inEveryFrame(ctx context.Context, visit func(context.Context, *frame) error) error {
	return c.inTop(ctx, func(top *frame) error { return top.each(ctx, visit) })
}
