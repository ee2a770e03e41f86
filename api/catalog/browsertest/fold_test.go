package browsertest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// framed puts content between a site's header and footer, some of whose links name the page that they are on.
func framed(id, content string) string {
	return fmt.Sprintf(`<h1>Depot</h1><a href="/">Home</a> <a href="/w?id=%s&do=history">History</a> <input aria-label=Search>
		%s<h2>About</h2><a href="/terms">Terms</a> <a href="/login?back=%%2Fw%%3Fid%%3D%[1]s">Log in</a> <a href="#top">Top</a>`, id, content)
}

func TestControlsThatTheLastPageHadAreFoldedInTheTextAlone(t *testing.T) {
	a := newAgent(t)
	a.pagesByQuery("/w", map[string]string{
		"id=one": framed("one", `<a href="/w?id=two">Next</a>`),
		"id=two": framed("two", `<h2>Results</h2><a href="/terms">Terms</a> <button>Buy</button> <a href="/w?id=three">Next</a>`),
	})
	first := a.do("open", args{"url": a.URL + "/w?id=one"})
	assert.Contains(t, first.Said, "History")

	second := a.click(3)
	for _, folded := range []string{"Depot", "Home", "History", "Search", "About", "Log in", "Top"} {
		assert.NotContains(t, second.Said, folded)
	}
	assert.Regexp(t, `## Results\n\[3\] link "Terms".*\n\[4\] button "Buy"\n\[5\] link "Next"`, second.Said)
	assert.Contains(t, second.Said, "6 controls as on the last page: 0-2, 6-8 (were 4-6); read lists them.")
	all := []string{"Home", "History", "Search", "Terms", "Buy", "Next", "Terms", "Log in", "Top"}
	assert.Equal(t, all, names(second.Controls))
	assert.Len(t, second.structured("data.headings").Array(), 3)

	for _, whole := range []reply{a.do("read", nil), a.do("nav", args{"action": "reload"}), a.do("open", args{"url": second.URL}), a.do("tabs", args{"action": "new", "url": first.URL})} {
		assert.Contains(t, whole.Said, "History")
		assert.NotContains(t, whole.Said, "last page")
	}
	assert.NotContains(t, a.do("open", args{"url": second.URL}).Said, "History")
	assert.NotContains(t, a.do("nav", args{"action": "back"}).Said, "History")
}

func TestAControlIsFoldedOnlyIfTheAgentKnowsItAsItIs(t *testing.T) {
	a := newAgent(t)
	step := `<form action=/w><input type=hidden name=id value=%s><input aria-label=Name><input type=checkbox aria-label=Gift %s><button>Continue</button></form>`
	a.pagesByQuery("/w", map[string]string{
		"id=one": framed("one", fmt.Sprintf(step, "two", "")),
		"id=two": framed("two", fmt.Sprintf(step, "three", "checked")),
	})
	a.do("open", args{"url": a.URL + "/w?id=one"})
	a.do("type", args{"ref": "[aria-label=Name]", "text": "Ada"})
	next := a.click("button").Said
	assert.Contains(t, next, `[3] textbox "Name"`, "it no longer holds what was typed")
	assert.Contains(t, next, `[4] checkbox "Gift" (checked)`)
	assert.Contains(t, next, `[5] button "Continue"`)
	assert.NotContains(t, next, "History")

	a.do("tabs", args{"action": "new"})
	cut := a.do("open", args{"url": a.URL + "/w?id=one", "max_chars": 1})
	assert.Equal(t, []string{"Home"}, names(cut.Controls))
	assert.Contains(t, a.do("open", args{"url": a.URL + "/w?id=two"}).Said, "History")
}

func TestALongMenuLeavesRoomForTheNextPagesOwnControls(t *testing.T) {
	a := newAgent(t)
	var menu strings.Builder
	for i := range 400 {
		fmt.Fprintf(&menu, `<a href="/section/%d">Section number %[1]d</a> `, i)
	}
	a.serve("/next", menu.String()+`<button>Order</button>`)
	first := a.open("/", menu.String())
	a.do("read", args{"offset": *first.NextOffset})
	next := a.do("open", args{"url": a.URL + "/next"})
	assert.Contains(t, next.Said, `[400] button "Order"`)
	assert.Len(t, next.Controls, 401)
	assert.Less(t, len(next.Said), 300)
}

func (a *agent) pagesByQuery(path string, pages map[string]string) {
	a.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html>", pages[r.URL.RawQuery])
	})
}

func TestANewPageIsReadWithoutTheHoverThatThePointerLeftOnIt(t *testing.T) {
	a := newAgent(t)
	menu := `<style>li ul { display: none } li:hover ul { display: block }</style><li><a href=/next>Shop</a><ul><li><a href=/lamps>Lamps</a></ul>`
	a.serve("/next", menu+`<script>setTimeout(() => document.title = 'Late', 300)</script>`)
	a.open("/", menu)
	assert.Equal(t, []string{"Shop"}, names(a.click(0).Controls))
	assert.Equal(t, []string{"Lamps"}, names(a.do("click", args{"ref": 0, "action": "hover"}).Appeared))
}

func TestAReplyDoesNotRepeatWhatItCanSayOnce(t *testing.T) {
	a := visit(t, `<textarea maxlength=100></textarea><div role=dialog aria-label=Size><button>S</button><button>M</button><button>L</button><button>XL</button></div>`)
	assert.Contains(t, a.do("read", nil).Said, "open dialog: Size\n[1] button \"S\"\n[2] button \"M\"\n[3] button \"L\"\n[4] button \"XL\"\nEnd of dialog.\n[0] textbox")

	long := strings.Repeat("word ", 20)
	kept := a.do("type", args{"ref": 0, "text": long})
	assert.Equal(t, long, kept.Value)
	assert.Contains(t, kept.Said, "it holds just that text.")
	assert.Contains(t, a.do("type", args{"ref": 0, "text": long + "more"}).Said, `it holds "`+long+`"`)
}
