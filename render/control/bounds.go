package control

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// What keeps the page scripts from running away. See also script/bounds.js.

const (
	// A script may keep the page's thread for budgetShare of its caller's time, but from leastBudget to mostBudget.
	budgetShare = 0.85
	leastBudget = 2 * time.Second
	mostBudget  = time.Minute
	// stopGrace is the time that a script has to end itself before Chromium ends it.
	stopGrace = 500 * time.Millisecond

	reasonOverrun = "overrun"
	reasonTooDeep = "too_deep"
)

// nodeMembers are the members that the scripts use on an element that may be a form.
const nodeMembers = `
	addEventListener ariaChecked ariaExpanded ariaLabelledByElements ariaMultiSelectable ariaReadOnly ariaSelected assignedSlot
	attributes baseURI blur checkVisibility childElementCount childNodes children classList className click clientHeight
	clientLeft clientTop clientWidth cloneNode closest compareDocumentPosition contains dispatchEvent draggable editContext
	firstChild firstElementChild focus getAnimations getAttribute getAttributeNames getBoundingClientRect getClientRects
	getElementsByTagName getRootNode hasAttribute innerText isConnected isContentEditable lastChild lastElementChild localName
	matches nextElementSibling nextSibling nodeType offsetHeight offsetParent offsetWidth ownerDocument parentElement parentNode
	previousElementSibling previousSibling querySelector querySelectorAll removeEventListener scrollBy scrollHeight
	scrollIntoView scrollLeft scrollTo scrollTop scrollWidth shadowRoot tabIndex tagName textContent`

// withAliases makes source reach nodeMembers by names that a page cannot know, and so cannot give to a form's fields.
func withAliases(source string) string {
	names, suffix := strings.Fields(nodeMembers), "_"+rand.Text()[:8]
	access := regexp.MustCompile(`[\w)\]?\s]\.(?:` + strings.Join(names, "|") + `)\b`)
	// One access may begin with the last letter of another, which a second pass finds.
	for range 2 {
		source = access.ReplaceAllString(source, "${0}"+suffix)
	}
	return fmt.Sprintf("aliasMembers(%q.split(' '), %q);\n%s", strings.Join(names, " "), suffix, source)
}

func budgetOf(ctx context.Context) time.Duration {
	deadline, bounded := ctx.Deadline()
	if !bounded {
		return mostBudget
	}
	return min(max(time.Duration(budgetShare*float64(time.Until(deadline))), leastBudget), mostBudget)
}

// onlyReads reports whether an operation runs none of the page's handlers, which may rightly wait on a dialog.
func onlyReads(operation string) bool {
	switch operation {
	case "outline", "snapshot", "liveMarkup", "source", "text", "find", "count", "remember", "progress":
		return true
	}
	return false
}

// dispatch calls the entry point of script/main.js. Chromium stops a read that outlasts its budget even where it counts
// no steps, as in a regular expression.
func (f *frame) dispatch(ctx context.Context, operation string, encoded []byte) (*runtime.RemoteObject, error) {
	budget := budgetOf(ctx)
	params := runtime.EvaluateParams{
		Expression: fmt.Sprintf("%s?.call(%d, ...%s)", world, budget.Milliseconds(), encoded),
		ContextID:  f.context, AwaitPromise: new(true), Silent: new(true), ObjectGroup: worldName,
	}
	if onlyReads(operation) {
		params.Timeout = runtime.TimeDelta((budget + stopGrace).Milliseconds())
	}
	began := time.Now()
	reply, err := cdp.Call(ctx, f.session, runtime.Evaluate, params)
	if _, stopped := errors.AsType[*cdproto.Error](err); stopped && params.Timeout > 0 && time.Since(began) > budget {
		return nil, (&refusal{Reason: reasonOverrun}).orBound()
	}
	return f.outcome(ctx, reply.Result, reply.ExceptionDetails, err)
}

// orBound words a refusal that is about the whole page, and returns any other as it is.
func (r *refusal) orBound() error {
	switch r.Reason {
	case reasonOverrun:
		return errcode.New(errcode.Timeout, "the page is too large or intricate to go through in time, so the script was stopped; the tab still works")
	case reasonTooDeep:
		return errcode.New(errcode.TooLarge, "the page's elements are nested too deeply to go through")
	}
	return r
}
