package browsertest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextReadsGiveWhatFieldsHold(t *testing.T) {
	long := strings.Repeat("some words ", 60) + "\n\n  <b>*last*</b> ``` line"
	a := visit(t, `<header><nav><a href=/>Home</a> <a href=/about>About</a></nav></header><main><h1>Edit the order</h1>
		<p>Change whatever is wrong in this order, and then save it so that the shop can send it to you.</p>
		<form><label>Name <input id=who value=old></label> <input type=email aria-label=Mail value=a_b@shop.example>
		<label for=size>Size</label> <select id=size><option>Small<option value=l selected>Large</select>
		<p><textarea id=notes aria-label=Notes></textarea></p><input type=password aria-label=Word value=hunter22>
		<input type=hidden value=unseen1><input value=unseen2 style="display:none"><input value=unseen3 style="opacity:0">
		<span data-swarmtab-value=unseen4></span><button>Save</button></form></main>`)
	a.do("type", args{"ref": "#who", "text": "Zoë"})
	a.do("type", args{"ref": "#notes", "text": long})
	for _, format := range []string{"text", "markdown"} {
		for _, mainOnly := range []bool{false, true} {
			text := a.do("read", args{"format": format, "main_only": mainOnly}).Text
			assert.Contains(t, text, long)
			for _, want := range []string{"Name `?Zoë", "Mail: `?a_b@shop", "Size\\s+`?Large", "Notes:", "Word: `?\\[secret]"} {
				assert.Regexp(t, want, text, "main_only %v", mainOnly)
			}
			assert.NotRegexp(t, "unseen|hunter22|Small", text)
		}
		one := a.do("read", args{"format": format, "selector": "form textarea#notes"}).Text
		assert.Contains(t, one, long)
		assert.NotContains(t, one, "Zoë")
		assert.NotContains(t, a.do("read", args{"format": format, "exclude_selector": "textarea"}).Text, "some words")
	}
	assert.True(t, a.control("Notes").ValueCut)
	assert.False(t, a.control("Name").ValueCut)
	assert.Contains(t, a.do("read", nil).Said, "value cut")
}
