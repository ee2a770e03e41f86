package control

import (
	"errors"
	"strings"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// refusal is a page script's reason for declining an operation.
type refusal struct {
	Reason string
	Detail string
}

func (r *refusal) Error() string { return "refused: " + r.Reason }

const (
	reasonGone    = "gone"
	reasonUnknown = "unknown"
	reasonNoMatch = "no_match"
	reasonNoFocus = "no_focus"
	reasonCovered = "covered"
	reasonOutside = "outside"
	reasonMoving  = "moving"
	// reasonRenamed is a change of name that a hover may have caused.
	reasonRenamed = "renamed"
)

// ruling says how a refusal is reported, and whether it may be temporary. In the sentence, $target is the element aimed
// at and $detail is the refusal's Detail.
type ruling struct {
	code     errcode.Code
	mayPass  bool
	sentence string
}

func (r *refusal) ruling() ruling {
	switch r.Reason {
	case reasonUnknown:
		return ruling{errcode.StaleRef, false, "$target was not given out for this page; read the controls and use a number from that read"}
	case reasonGone:
		return ruling{errcode.StaleRef, false, "$target is no longer on the page; read the controls again"}
	case "changed", reasonRenamed:
		return ruling{errcode.StaleRef, false, "$target has become $detail; read the controls again"}
	case "bad_selector":
		return ruling{errcode.InvalidArguments, false, "$target is not valid CSS; use a control number from a read, or a CSS selector"}
	case reasonNoMatch:
		return ruling{errcode.NoMatch, true, "$target matches nothing; CSS does not reach into frames, control numbers do"}
	case "ambiguous":
		return ruling{errcode.Ambiguous, false, "$target matches $detail (hidden ones count); narrow it, or use a control number"}
	case "hidden":
		return ruling{errcode.NotActionable, true, "$target is hidden, not visible on the page; open or hover over whatever holds it first"}
	case "disabled":
		return ruling{errcode.NotActionable, true, "$target is disabled; do what the page asks for first"}
	case "inert":
		return ruling{errcode.NotActionable, true, "$target is in an inert part of the page; close the dialog or panel in front of it first"}
	case reasonCovered:
		return ruling{errcode.NotActionable, true, "$target is covered by $detail; close or answer that first. A popup may close on Escape, or on a click at an x and y outside it"}
	case "no_pointer":
		return ruling{errcode.NotActionable, true, "$target ignores the pointer (pointer-events: none), as if disabled; do what the page asks for first"}
	case reasonOutside:
		return ruling{errcode.NotActionable, true, "$target cannot be scrolled into view; open whatever holds it, or enlarge the viewport"}
	case "off_viewport":
		return ruling{errcode.InvalidArguments, false, "x, y: $target is outside the $detail viewport; scroll first, or measure from a ref"}
	case "off_element":
		return ruling{errcode.InvalidArguments, false, "x, y: $target is $detail is outside it; with no ref, points are measured in the viewport"}
	case reasonMoving:
		return ruling{errcode.NotActionable, true, "$target keeps moving; wait, then try again"}
	case "readonly":
		return ruling{errcode.NotActionable, true, "$target is read-only; if it opens a picker, click it"}
	case "unfocused":
		return ruling{errcode.NotActionable, true, "$target does not take the focus, which stays on $detail; click it, then use press"}
	case reasonNoFocus:
		return ruling{errcode.NotActionable, true, "no field has the focus; click one first, or give its selector"}
	case reasonNotEditable:
		return ruling{errcode.NotActionable, false, "$target is not a text field; if a click opens one, click first; other controls take click, select, check or files upload"}
	case "bad_value":
		return ruling{errcode.InvalidArguments, false, "text: $target takes $detail; it was left as it was"}
	case "single_choice":
		return ruling{errcode.InvalidArguments, false, "value: $target takes exactly one option"}
	case "no_option":
		return ruling{errcode.NoMatch, true, "$target has no option $detail"}
	case reasonNotAList:
		return ruling{errcode.NotActionable, false, "$target is not a select, combobox or listbox; click it, then click the option that appears"}
	case "option_disabled":
		return ruling{errcode.NotActionable, false, `the option "$detail" of $target is disabled; choose another`}
	}
	return ruling{errcode.NotActionable, false, "$target cannot be used: " + r.Reason}
}

func refusedFor(err error, reasons ...string) bool {
	r, ok := errors.AsType[*refusal](err)
	for _, reason := range reasons {
		if ok && r.Reason == reason {
			return true
		}
	}
	return false
}

func mayPass(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.ruling().mayPass
}

// detailChars keeps a covering element's text, or a list of options, to a few lines.
const detailChars = 400

// explain turns a refusal into a coded error about target. Other errors pass through.
func (c *Controller) explain(err error, target string) error {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return err
	}
	ruling := r.ruling()
	sentence := strings.NewReplacer("$target", target, "$detail", c.tidy(r.Detail, detailChars)).Replace(ruling.sentence)
	return errcode.New(ruling.code, sentence)
}

// tidy masks page text and then shortens it, in that order so that no half of a secret is left.
func (c *Controller) tidy(text string, chars int) string {
	text = c.Secrets.Hide(text)
	for i := range text {
		if chars--; chars < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
