package control

import (
	"context"
	"slices"
)

// Lengths in characters at which a read shortens what it shows, marking the cut with an ellipsis.
const (
	nameChars    = 200
	valueChars   = 300
	contextChars = 120
	optionChars  = 80
	hintChars    = 40
	noticeChars  = 500
)

// Control is something on the page that can be clicked or filled.
type Control struct {
	Ref  int    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Value is a string, or a list of strings for a multiple select.
	Value any `json:"value,omitempty"`
	// ValueCut says that Value is only a part of what the field holds.
	ValueCut bool  `json:"value_cut,omitempty"`
	Checked  *bool `json:"checked,omitempty"`
	Expanded *bool `json:"expanded,omitempty"`
	Selected bool  `json:"selected,omitempty"`
	Disabled bool  `json:"disabled,omitempty"`
	Required bool  `json:"required,omitempty"`
	// HiddenText says that some of the name is text that cannot be seen.
	HiddenText bool `json:"hidden_text,omitempty"`
	// Invalid is the browser's validation message for the value.
	Invalid string `json:"invalid,omitempty"`
	// Type is the input's type, set when its role does not show how to fill it.
	Type    string   `json:"type,omitempty"`
	Options []string `json:"options,omitempty"`
	Href    string   `json:"href,omitempty"`
	// Hint is what the markup calls a control that has no name: a class, an ID or an image's file name, say.
	Hint string `json:"hint,omitempty"`
	// Context is the words that tell a control from others, if its name is empty or shared.
	Context string `json:"context,omitempty"`
	// Frame is the address of the frame that holds the control.
	Frame string `json:"frame,omitempty"`
}

// Kind tells the items of an outline apart.
type Kind string

// The kinds of item. Items other than controls carry only a Name; a notice also has a Role.
const (
	KindControl Kind = "control"
	KindHeading Kind = "heading"
	KindNotice  Kind = "notice"
	KindDialog  Kind = "dialog"
	KindFrame   Kind = "frame"
)

// Item is one line of an outline.
type Item struct {
	Kind Kind
	Control
	// Level is a heading's, from 1.
	Level int
	// InDialog marks what is inside an open dialog.
	InDialog bool
	// New marks a control or notice that the outline before this one did not have.
	New bool

	Handle int
	// HintSource is the hint as the page wrote it. It is cleared once secrets are masked.
	HintSource string
}

// Outline is a page's controls under its headings, with its alerts and status
// lines. Open dialogs come first, since they must be dealt with first.
type Outline struct {
	URL   string
	Title string
	Items []Item
	// Glimpsed holds the notices that came and went again after the last input.
	Glimpsed []string
}

// Outline numbers the controls of the page and its frames. A control keeps its
// number for as long as it keeps its role and name.
func (c *Controller) Outline(ctx context.Context) (Outline, error) {
	var outline Outline
	err := c.inTop(ctx, func(top *frame) (err error) {
		outline, err = top.outline(ctx)
		return err
	})
	if err != nil {
		return Outline{}, err
	}
	notices := map[string]bool{}
	for i := range outline.Items {
		item := &outline.Items[i]
		c.tidyItem(item) // only now are the secrets of every frame known
		if item.Kind == KindNotice {
			item.New, notices[item.Name] = !c.numbers.notices[item.Name], true
		}
	}
	for i, text := range outline.Glimpsed {
		outline.Glimpsed[i] = c.tidy(text, noticeChars)
	}
	outline.Glimpsed = slices.DeleteFunc(outline.Glimpsed, func(text string) bool { return notices[text] || c.numbers.notices[text] })
	c.numbers.notices = notices
	slices.SortStableFunc(outline.Items, func(a, b Item) int { return a.rank() - b.rank() })
	outline.URL, outline.Title = c.Secrets.Hide(outline.URL), c.tidy(outline.Title, nameChars)
	return outline, nil
}

func (i Item) rank() int {
	switch {
	case i.Kind == KindNotice:
		return 0
	case i.InDialog:
		return 1
	}
	return 2
}

func (f *frame) outline(ctx context.Context) (Outline, error) {
	var own Outline
	f.controller.watch(f)
	if err := f.noteListeners(ctx); err != nil {
		return own, err
	}
	if err := f.call(ctx, &own, "outline"); err != nil {
		return own, err
	}
	items := make([]Item, 0, len(own.Items))
	for _, item := range own.Items {
		switch item.Kind {
		case KindFrame:
			items = append(items, f.frameItems(ctx, item)...)
			continue
		case KindControl:
			numbers := f.controller.numbers
			known := len(numbers.controls)
			item.Ref = numbers.assign(f, item.Handle, Target{Role: item.Role, Name: f.controller.tidy(item.Name, nameChars), Hint: f.controller.tidyHint(item.Hint, item.HintSource)})
			item.New = item.Ref >= known
			if f.parent != nil {
				item.Frame = own.URL
			}
		}
		items = append(items, item)
	}
	own.Items = items
	return own, ctx.Err()
}

// frameItems gives what is inside a frame, or one item which says that it could not be read.
func (f *frame) frameItems(ctx context.Context, owner Item) []Item {
	var inner Outline
	err := f.inChild(ctx, owner.Handle, func(ctx context.Context, child *frame) (err error) {
		inner, err = child.outline(ctx)
		return err
	})
	if err != nil {
		return []Item{owner}
	}
	for i := range inner.Items {
		inner.Items[i].InDialog = inner.Items[i].InDialog || owner.InDialog
	}
	return inner.Items
}

func (c *Controller) tidyItem(item *Item) {
	chars := nameChars
	if item.Kind == KindNotice {
		chars = noticeChars
	}
	item.Name = c.tidy(item.Name, chars)
	item.Hint, item.HintSource = c.tidyHint(item.Hint, item.HintSource), ""
	item.Context = c.tidy(item.Context, contextChars)
	item.Invalid = c.tidy(item.Invalid, nameChars)
	item.Href, item.Frame = c.Secrets.Hide(item.Href), c.Secrets.Hide(item.Frame)
	if text, ok := item.Value.(string); ok {
		item.Value = c.tidy(text, valueChars)
		item.ValueCut = item.ValueCut || item.Value != c.Secrets.Hide(text)
	} else {
		item.Value = c.Secrets.HideInValue(item.Value)
	}
	for i, option := range item.Options {
		item.Options[i] = c.tidy(option, optionChars)
	}
}

// tidyHint masks a hint. It looks for secrets in the source, since a hint may be only a part of one.
func (c *Controller) tidyHint(hint, source string) string {
	if c.Secrets.Hide(source) != source {
		hint = source
	}
	return c.tidy(hint, hintChars)
}
