package control

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Ref names an element: by its control number, or by CSS in the main document.
type Ref struct {
	number   int
	selector string
	byNumber bool
}

// Number refers to a control by the number that a read gave it.
func Number(n int) Ref { return Ref{number: n, byNumber: true} }

// CSS refers to the only match of a selector.
func CSS(selector string) Ref { return Ref{selector: selector} }

// ParseRef reads digits as a control number and anything else as CSS.
func ParseRef(s string) Ref {
	s = strings.TrimSpace(s)
	// Reads print a number as [12], which is no valid selector.
	if n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(s, "["), "]")); err == nil {
		return Number(n)
	}
	return CSS(s)
}

func (r Ref) String() string {
	if r.byNumber {
		return fmt.Sprintf("control %d", r.number)
	}
	return fmt.Sprintf("the selector %q", r.selector)
}

// Target says which element an action reached.
type Target struct {
	Ref  *int   `json:"ref,omitempty"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Hint is as in Control.
	Hint string `json:"hint,omitempty"`
	// Tag is set for something under a point that is not a control, as in "<canvas#map>".
	Tag string `json:"tag,omitempty"`
}

func (t Target) String() string {
	text := fmt.Sprintf("%s %q", t.Role, t.Name)
	if t.Hint != "" {
		text += fmt.Sprintf(" hint %q", t.Hint)
	}
	if t.Ref != nil {
		return fmt.Sprintf("[%d] %s", *t.Ref, text)
	}
	return strings.TrimSpace(text + " " + t.Tag)
}

// numbering gives out the control numbers of one main document and its frames.
type numbering struct {
	document string
	controls []numbered // by number
	byHandle map[handleKey]int
	// listeners holds the nodes with a pointer listener that each document's script has already been given.
	listeners map[listenerKey]bool
	// notices are the texts of the alerts and status lines at the last read.
	notices map[string]bool
}

type numbered struct {
	frame  *frame
	handle int
	target Target
}

type handleKey struct {
	document string
	handle   int
}

func newNumbering(document string) *numbering {
	return &numbering{document: document, byHandle: map[handleKey]int{}, listeners: map[listenerKey]bool{}}
}

func (n *numbering) assign(f *frame, handle int, target Target) int {
	key := handleKey{f.document, handle}
	number, known := n.byHandle[key]
	if !known {
		number = len(n.controls)
		n.byHandle[key] = number
		n.controls = append(n.controls, numbered{frame: f, handle: handle})
	}
	target.Ref = &number
	// A hover may have taken the name away.
	target.Name = cmp.Or(n.controls[number].target.Name, target.Name)
	n.controls[number].target = target // a hint may change, as a star's does when it is filled
	return number
}

// element is something on the page that has been found.
type element struct {
	frame  *frame
	target Target
	// pressedAs is its name when the last press reached it.
	pressedAs string

	Handle     int
	Role, Name string
	Hint       string
	HintSource string
	Tag, Type  string
	Checked    *bool
	Mixed      bool
	Multiple   bool
	Popup      bool
	// Secret says that the value is masked. OwnersEntry says that this is only because the owner typed it.
	Secret, OwnersEntry bool
	// typingTarget in script/typing.js sets Remote for a hidden field that lies apart from its surface, and Keyed for an
	// element that is no field but takes the focus.
	Remote, Keyed bool
}

func (e *element) call(ctx context.Context, result any, operation string, args ...any) error {
	return e.frame.call(ctx, result, operation, append([]any{e.Handle}, args...)...)
}

// identify runs an operation that answers with an element.
func (f *frame) identify(ctx context.Context, operation string, args ...any) (*element, error) {
	el := &element{frame: f}
	if err := f.call(ctx, el, operation, args...); err != nil {
		return nil, err
	}
	el.target = Target{Role: el.Role, Name: f.controller.tidy(el.Name, nameChars), Hint: f.controller.tidyHint(el.Hint, el.HintSource)}
	return el, f.touch(ctx)
}

// touch notes that input is about to go to a frame.
func (f *frame) touch(ctx context.Context) error {
	if f != f.controller.touched && f.parent != nil {
		if err := f.noteWords(ctx); err != nil {
			return err
		}
	}
	f.controller.touched = f
	return nil
}

func (c *Controller) find(ctx context.Context, ref Ref) (*element, error) {
	top, err := c.top(ctx)
	if err != nil {
		return nil, err
	}
	if !ref.byNumber {
		return top.identify(ctx, "find", ref.selector)
	}
	if ref.number < 0 || ref.number >= len(c.numbers.controls) {
		return nil, &refusal{Reason: reasonUnknown}
	}
	control := c.numbers.controls[ref.number]
	var el *element
	err = c.despiteHover(ctx, &element{frame: control.frame, Handle: control.handle}, func() (err error) {
		el, err = control.frame.identify(ctx, "identify", control.handle)
		return err
	})
	if err != nil {
		return nil, err
	}
	el.target = control.target
	return el, nil
}

// withElement finds ref and runs prepare on it until that succeeds or patience
// runs out. A selector is matched anew each time, so it survives a re-render.
// prepare must not be refused once it has changed the page.
func (c *Controller) withElement(ctx context.Context, ref Ref, prepare func(el *element, last bool) error) (*element, error) {
	var el *element
	err := c.persist(ctx, func(last bool) (err error) {
		if el, err = c.find(ctx, ref); err == nil {
			err = prepare(el, last)
		}
		if !ref.byNumber && refusedFor(err, reasonGone) {
			return &refusal{Reason: reasonNoMatch}
		}
		return err
	})
	switch {
	case el != nil:
		err = c.explain(err, el.target.String())
	case ref.byNumber && c.numbers != nil && ref.number >= 0 && ref.number < len(c.numbers.controls):
		err = c.explain(err, c.numbers.controls[ref.number].target.String())
	default:
		err = c.explain(err, ref.String())
	}
	return el, err
}
