package control

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lengths in characters up to which a text goes key by key without being asked to.
const (
	// heardChars is for a field that has a key listener, which most often only watches for Enter.
	heardChars = 200
	// takenChars is for a field whose page has shown that it handles the keys itself.
	takenChars = 2000
)

// The most lines that the browser is given to insert, which takes a time that grows with their square.
const (
	insertedLines = 40 // in a rich-text editor
	textareaLines = 200
)

// redrawFrames is how many frames a rich-text editor gets to show an edit.
const redrawFrames = 10

// openers are the characters that an editor may close by itself when they come as keys.
const openers = "([{<\"'`"

// enter puts text in a field, in the way that the field takes it.
func (c *Controller) enter(ctx context.Context, f field, typing Typing) error {
	byKeys := typing.Keys || f.needsKeys(typing)
	var err error
	switch {
	case f.Kind == terminalField:
	case typing.Append && f.Whole && (f.Kind == editorField || f.Kind == richField):
		err = c.shortcut(ctx, f, "Control+End", "Meta+ArrowDown")
	case typing.Append:
	// In a plain field the new text replaces the selection, so the page never sees the field empty.
	case f.Kind == editorField, f.Length > 0 && (f.Kind != plainField || typing.Keys || typing.Text == ""):
		err = c.erase(ctx, f)
	}
	if err != nil || typing.Text == "" {
		return err
	}
	if !typing.Keys && (f.Kind == editorField || f.Kind == richField && strings.Count(typing.Text, "\n") > insertedLines) {
		var taken bool
		if err := f.frame.call(ctx, &taken, "pasteInEditor", typing.Text, f.Kind == richField); err != nil || taken {
			return c.explain(err, f.target.String())
		}
	}
	switch {
	case typing.Keys || f.Boxed || byKeys && f.Kind != plainField:
		return c.sendKeys(ctx, f, typing)
	case f.Kind == richField:
		return c.insertRich(ctx, f, typing.Text)
	}
	return c.offer(ctx, f, typing, byKeys)
}

// insertRich enters text in one edit. An editor that undoes such an edit for its line breaks gets it as a paste.
func (c *Controller) insertRich(ctx context.Context, f field, text string) error {
	if !strings.Contains(text, "\n") || strings.TrimSpace(text) == "" {
		return c.keyboard.Insert(ctx, text)
	}
	var before, after int
	_ = f.frame.call(ctx, &before, "fieldLength")
	if err := c.keyboard.Insert(ctx, text); err != nil {
		return err
	}
	for range redrawFrames {
		_ = f.frame.call(ctx, nil, "nextFrame")
		if f.frame.call(ctx, &after, "fieldLength") != nil || after != before {
			return nil
		}
	}
	return c.explain(f.frame.call(ctx, nil, "pasteInEditor", text, false), f.target.String())
}

// needsKeys reports whether the page could miss a text that came in one edit.
func (f field) needsKeys(typing Typing) bool {
	chars := utf8.RuneCountInString(typing.Text)
	switch {
	case f.Kind == terminalField, f.Kind == keyedField:
		return chars <= takenChars
	case f.Kind == richField, f.Secret, chars == 0, strings.ContainsAny(typing.Text, "\r\n\t"):
		return false
	case f.heard.collects && f.Tag == "input":
		return chars <= takenChars
	case chars > heardChars, f.Tag != "input" && strings.ContainsAny(typing.Text, openers):
		return false
	}
	// Frameworks and shortcuts listen for every key at the root, which counts only where a miss would be acted on.
	return f.heard.own || f.heard.collects || f.heard.around && typing.Submit
}

// offer starts with the text's first key. If the page handles that itself, or with byKeys, the rest follows as keys.
// Otherwise the text goes in as one edit, between that key's down and up.
func (c *Controller) offer(ctx context.Context, f field, typing Typing, byKeys bool) error {
	typing.Text = strings.ReplaceAll(typing.Text, "\r\n", "\n")
	first, size := utf8.DecodeRuneInString(typing.Text)
	lines := f.Tag == "input" && strings.ContainsAny(typing.Text, "\r\n")
	if long := utf8.RuneCountInString(typing.Text) > takenChars; long || lines || !byKeys && !isPlainKey(first, f) {
		return c.insert(ctx, f, typing.Text)
	}
	var fate keyFate
	var err error
	if byKeys {
		fate, err = c.sendKey(ctx, f, first)
	} else {
		err = c.keyboard.Around(ctx, first, func() error {
			if _ = f.frame.call(ctx, &fate, "keyFate"); fate == keyTaken {
				return nil
			}
			return c.insert(ctx, f, typing.Text)
		})
	}
	if err != nil || !byKeys && fate != keyTaken {
		return err
	}
	if fate == keyTaken && f.Kind == plainField && f.Length > 0 && !typing.Append {
		// Such a page may have added the key to the old text.
		if err := f.begin(ctx, typing); err != nil {
			return c.explain(err, f.target.String())
		}
		if err := c.erase(ctx, f); err != nil {
			return err
		}
		size = 0
	}
	rest := typing.Text
	for ; err == nil && fate != keyStrayed && size < len(rest); fate, err = c.sendKey(ctx, f, first) {
		rest = rest[size:]
		first, size = utf8.DecodeRuneInString(rest)
	}
	if err == nil && fate == keyStrayed {
		return c.insert(ctx, f, rest)
	}
	return err
}

// keyFate is what keyFate in script/typing.js says became of a key. It is empty for one that was simply typed.
type keyFate string

const (
	keyTaken   keyFate = "taken"   // the page handles keys itself
	keyStrayed keyFate = "strayed" // it was a shortcut, and typed nothing
)

func (c *Controller) sendKey(ctx context.Context, f field, r rune) (fate keyFate, err error) {
	if err = c.keyboard.Type(ctx, string(r), 0); err == nil {
		_ = f.frame.call(ctx, &fate, "keyFate") // the key may have replaced the page
	}
	return fate, err
}

// insert enters text in one edit.
func (c *Controller) insert(ctx context.Context, f field, text string) error {
	if f.Tag == "textarea" && strings.Count(text, "\n") > textareaLines {
		var done bool
		if err := f.frame.call(ctx, &done, "insertLines", text); err != nil || done {
			return c.explain(err, f.target.String())
		}
	}
	return c.keyboard.Insert(ctx, text)
}

// isPlainKey reports whether r has a key that does nothing in the field but type it.
func isPlainKey(r rune, f field) bool {
	return r <= 0xFFFF && unicode.IsGraphic(r) && !unicode.IsSpace(r) && (f.Tag == "input" || f.Kind == editorField || !strings.ContainsRune(openers, r))
}

func (c *Controller) sendKeys(ctx context.Context, f field, typing Typing) error {
	if !f.Boxed {
		return c.keyboard.Type(ctx, typing.Text, typing.Delay)
	}
	for i, r := range typing.Text {
		if i > heardChars && !typing.Keys {
			return c.keyboard.Insert(ctx, typing.Text[i:]) // no code is this long
		}
		if err := c.keyboard.Type(ctx, string(r), 0); err != nil {
			return err
		}
		if err := pause(ctx, typing.Delay); err != nil {
			return err
		}
		_ = f.frame.call(ctx, nil, "nextBox") // the last key may send the form
	}
	return nil
}

// shortcut presses a chord that differs on Apple's systems, and gives the editor a frame to follow it.
func (c *Controller) shortcut(ctx context.Context, f field, usual, apple string) error {
	if f.Apple {
		usual = apple
	}
	if err := c.keyboard.Press(ctx, usual); err != nil {
		return err
	}
	_ = f.frame.call(ctx, nil, "nextFrame")
	return nil
}

// erase deletes the field's text with key presses, since some editors handle nothing else. In one that ignores
// selections, it deletes one character at a time.
func (c *Controller) erase(ctx context.Context, f field) error {
	left := max(f.Length, 1) // an editor may hold text that cannot be read
	switch {
	case f.Kind == plainField:
	case f.Whole:
		if err := c.shortcut(ctx, f, "Control+a", "Meta+a"); err != nil {
			return err
		}
		left++ // a page that overlooks the Control key has typed the letter
	default:
		// An editor learns of a selection from selectionchange, on the next frame.
		_ = f.frame.call(ctx, nil, "nextFrame")
	}
	for left > 0 {
		if err := c.keyboard.Press(ctx, "Backspace"); err != nil {
			return err
		}
		if f.Kind != plainField {
			_ = f.frame.call(ctx, nil, "nextFrame")
		}
		before := left
		if f.frame.call(ctx, &left, "fieldLength") != nil || left >= before {
			break
		}
	}
	return ctx.Err()
}
