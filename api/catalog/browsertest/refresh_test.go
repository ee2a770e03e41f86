package browsertest

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func refresh(content string) string { return `<meta http-equiv=refresh content="` + content + `">` }

func TestAShortRefreshIsWaitedFor(t *testing.T) {
	a := newAgent(t)
	a.serve("/end", `<button>Arrived</button>`)
	a.serve("/hop", `<META HTTP-EQUIV="Refresh" CONTENT=" 1.5 , URL = 'end' ">Wait`)
	a.HandleFunc("/header", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Refresh", "1;/hop")
		_, _ = fmt.Fprint(w, "<html>Wait")
	})
	opened := a.do("open", args{"url": a.URL + "/header"})
	assert.Equal(t, a.URL+"/end", opened.URL)
	assert.Equal(t, []string{"Arrived"}, names(opened.Controls))
	assert.NotContains(t, opened.Said, "will go")

	a.open("/", `<button onclick="document.head.append(Object.assign(document.createElement('meta'), {httpEquiv: 'refresh', content: '1; url=/end'}))">Go</button>`)
	assert.Equal(t, []string{"Arrived"}, names(a.click(0).Controls))
}

func TestALongRefreshIsAnnounced(t *testing.T) {
	a := newAgent(t)
	opened := a.open("/", refresh("60; url=/later")+`<a href=#end>Down</a>`)
	assert.Regexp(t, `The page will go to `+a.URL+`/later in (60|5\d) s\.`, opened.Said)
	assert.Contains(t, string(opened.StructuredContent), "will go to")
	assert.NotContains(t, a.click(0).Said, "will go")
	assert.Contains(t, a.open("/self", refresh("4")+"Scores").Said, "The page will reload itself in")
	assert.NotContains(t, a.open("/none", refresh("soon; url=/later")+"Text").Said, "The page will")
}

func TestRefreshesThatGoRoundHoldOneCallOnly(t *testing.T) {
	a := newAgent(t)
	a.HandleFunc("/slide/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		_, _ = fmt.Fprintf(w, "<html>%s Slide", refresh(fmt.Sprintf("%d; url=%d", 1+3*n, 1-n)))
	})
	opened := a.do("open", args{"url": a.URL + "/slide/0"})
	assert.Equal(t, a.URL+"/slide/1", opened.URL)
	assert.Contains(t, opened.Said, "/slide/0 in")
	began := time.Now()
	a.do("press", args{"key": "a"})
	assert.Less(t, time.Since(began), 3*time.Second)
}

func TestARefreshLoopWithNoDelayIsStopped(t *testing.T) {
	a := newAgent(t)
	assert.Contains(t, a.open("/", refresh("0")+"<button>Here</button>").Said, "so it was stopped")
	a.serve("/end", "Arrived")
	assert.Equal(t, a.URL+"/end", a.open("/next", refresh("1; url=/end")).URL)
}
