package main

import (
	"fmt"
	"regexp"
	"unicode/utf8"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// call is one tool call.
type call struct {
	tool string
	args swarmtab.Args
}

// tools is a session of one product's browser tools. Most methods give the calls for a move.
type tools interface {
	send(call) (text string, err error)
	// ref gives the reference of a control from the text of replies, or "".
	ref(text, quotedRoleAndName string) string
	// isNewPage reports whether a reply makes the references in earlier ones useless.
	isNewPage(text string) bool
	// look shows a control that no reply has shown. known says that the page was listed before.
	look(name string, known bool) call
	open(url string) call
	click(ref string) call
	fill(ref, text string, submit bool) call
	upload(ref, path string) []call
	switchTab(index int) call
}

// agent works as a model would: it knows only the text of the replies, and looks for a control that they have not shown.
// It makes no more calls after an error.
type agent struct {
	tools tools
	// read holds the replies since the tab came to its page, and opener those of the tab behind a popup.
	read, opener string
	calls, chars int
	err          error
}

func (a *agent) do(calls ...call) {
	for _, c := range calls {
		if a.err != nil {
			return
		}
		text, err := a.tools.send(c)
		if err != nil {
			a.err = fmt.Errorf("%s %v: %w", c.tool, c.args, err)
		}
		if a.tools.isNewPage(text) {
			a.read = ""
		}
		a.read = text + "\n" + a.read // the newest reference counts
		a.calls, a.chars = a.calls+1, a.chars+utf8.RuneCountInString(text)
	}
}

// find gives the reference of a control whose name begins so.
func (a *agent) find(role, name string) string {
	pattern := regexp.QuoteMeta(role + ` "` + name)
	if a.tools.ref(a.read, pattern) == "" {
		a.do(a.tools.look(name, a.tools.ref(a.read, "") != ""))
	}
	ref := a.tools.ref(a.read, pattern)
	if ref == "" && a.err == nil {
		a.err = fmt.Errorf("no %s %q in %s", role, name, a.read)
	}
	return ref
}

func (a *agent) open(url string)                    { a.do(a.tools.open(url)) }
func (a *agent) click(role, name string)            { a.clickOn(a.find(role, name)) }
func (a *agent) clickOn(ref string)                 { a.do(a.tools.click(ref)) }
func (a *agent) fill(ref, text string, submit bool) { a.do(a.tools.fill(ref, text, submit)) }
func (a *agent) upload(ref, path string)            { a.do(a.tools.upload(ref, path)...) }

// enterPopup switches to the second tab, and looks at it.
func (a *agent) enterPopup() {
	a.opener, a.read = a.read, ""
	a.do(a.tools.switchTab(1), a.tools.look("", false))
}

// leavePopup follows a popup that has closed itself back to its opener.
func (a *agent) leavePopup() { a.read = a.opener }
