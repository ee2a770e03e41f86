package control

import "context"

// editorState is as in script/editor.js.
type editorState struct {
	Editor  *int
	Partial bool
}

// readTyped records what the field holds after text was entered, unless that replaced the page.
func (c *Controller) readTyped(ctx context.Context, f field, text string, hit *Hit) {
	var state struct {
		editorState
		Value   any
		Outcome string
	}
	if f.frame.call(ctx, &state, "endTyping", text) != nil {
		return
	}
	hit.Value = c.Secrets.HideInValue(state.Value)
	if c.completeValue(ctx, f.element, state.editorState, hit) {
		return
	}
	switch state.Outcome {
	case "one_edit":
		if f.heard.collects && !f.Secret {
			hit.Remark = "The text went in as one edit; if the page wants single keys, use typed."
		}
	case "last_line":
		hit.Remark = "That is the terminal's last line."
	case "spread":
		hit.Remark = "The page spread the text over several boxes."
	case "unshown":
		hit.Remark = "The text was sent, but what the page made of it cannot be read here; look before typing it again."
	case "emptied":
		hit.Remark = "The page handled the text itself and keeps the field empty; look before typing it again."
	}
}

// completeValue replaces the lines that an editor draws with its whole text, and reports whether it could.
func (c *Controller) completeValue(ctx context.Context, el *element, state editorState, hit *Hit) bool {
	if state.Editor != nil && !el.Secret {
		if whole, told := el.frame.editorText(ctx, *state.Editor); told {
			hit.Value = c.Secrets.Hide(whole)
			return true
		}
	}
	if state.Partial {
		hit.Remark = "That is only the part that the editor draws."
	}
	return false
}
