package crawl_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

const appShell = `<div id="app"></div><script src="/app.js"></script>`

// renderFunc stands in for the browser.
type renderFunc func(load.RenderRequest) (load.Rendered, error)

func (f renderFunc) Render(_ context.Context, request load.RenderRequest) (load.Rendered, error) {
	return f(request)
}

func shown(request load.RenderRequest, html string) (load.Rendered, error) {
	return load.Rendered{FinalURL: request.URL, Status: 200, ContentType: "text/html", HTML: html}, nil
}

func TestAServerRenderedSiteNeverRenders(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		t.Error("rendered", request.URL)
		return load.Rendered{}, nil
	})
	assert.Equal(t, 20, r.run(crawlOf(serve(t, &sitetest.Shop{Pages: 20}).URL)).Complete)
	assert.Equal(t, []string{"/"}, r.run(crawlOf(serve(t, pages{"/": links("#/one", "#!two")}).URL)).paths())

	spec := crawlOf(serve(t, pages{"/": appShell + links("#/one")}).URL)
	spec.Page.Render = "never"
	assert.Equal(t, []string{"/"}, r.run(spec).paths())
}

func TestHashRoutesAreRenderedAndKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		_, route, _ := strings.Cut(request.URL, "#/")
		return shown(request, `<meta charset="Shift_JIS"><p>View é `+route+"</p>"+links("#/", "#/one", "#/two", "#top"))
	})
	res := r.run(crawlOf(serve(t, pages{"/": appShell}).URL))
	assert.Equal(t, []string{"/", "/#/one", "/#/two"}, res.paths())
	assert.Contains(t, res.rows[2].Text, "View é two")
	assert.True(t, res.rows[2].Rendered)
}

func TestOnePageThatFailsToRenderFailsAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var losses atomic.Int32
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		switch {
		case strings.HasSuffix(request.URL, "/p3"):
			return load.Rendered{}, context.DeadlineExceeded
		case strings.HasSuffix(request.URL, "/p5") && losses.Add(1) < 3:
			return load.Rendered{}, load.ErrBrowserLost
		}
		return shown(request, links(numbered("/p", 9)...))
	})
	res := r.run(crawlOf(serve(t, file("text/html", appShell)).URL))
	assert.Equal(t, []int{9, 1}, []int{res.Complete, res.Failed})
	assert.Equal(t, "timeout", code(res.row(t, "/p3")))
}

func TestWithoutABrowserTheRowSaysSoAndTheJobGoesOn(t *testing.T) {
	t.Parallel()
	res := newRig(t).run(crawlOf(serve(t, pages{"/": "<nav>" + links("/plain") + "</nav>" + appShell, "/plain": "plain"}).URL))
	assert.Contains(t, res.rows[0].Error.Message, "Chromium")
	assert.Nil(t, res.row(t, "/plain").Error)
}

func TestRenderAlwaysStillReadsWhatIsNotAPage(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/data": file("application/json", "[1]")}), newRig(t)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		if strings.HasSuffix(request.URL, "/data") {
			return load.Rendered{FinalURL: request.URL, Status: 200, ContentType: "application/json", HTML: "<pre>[1]</pre>"}, nil
		}
		return shown(request, "from the browser")
	})
	always := crawl.PageOptions{Render: "always"}
	assert.Equal(t, "[1]", r.scrape(s.URL+"/data", always).Text)
	assert.Contains(t, r.scrape(s.URL+"/page", always).Text, "from the browser")
	assert.Zero(t, s.count("/page"))
}

func TestActionsAndScreenshotsGoToTheBrowser(t *testing.T) {
	t.Parallel()
	page := inFormat("screenshot")
	page.Actions = []load.Action{{Type: "click", Selector: "#more"}}
	r := newRig(t)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		assert.True(t, request.Screenshot && strings.HasSuffix(request.URL, "/#tab"))
		assert.Equal(t, page.Actions, request.Actions)
		return load.Rendered{FinalURL: request.URL, Status: 200, HTML: "<title>Shot</title>", Screenshot: []byte("image")}, nil
	})
	row := r.scrape(serve(t, pages{}).URL+"/#tab", page)
	assert.Equal(t, []string{"image", "Shot"}, []string{string(row.Screenshot), row.Title})
}

func TestCookiesPassBetweenHTTPAndTheBrowser(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":     reply(200, appShell, "Content-Type", "text/html", "Set-Cookie", "first=1; Path=/; HttpOnly"),
		"/next": echoHeader("Cookie"),
	})
	r := newRig(t)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		assert.Equal(t, []identity.Cookie{{Name: "first", Value: "1", Domain: "127.0.0.1", Path: "/", HTTPOnly: true}}, request.Cookies)
		result, err := shown(request, links("/next"))
		result.Cookies = append(request.Cookies, identity.Cookie{Name: "second", Value: "2", Domain: "127.0.0.1", Path: "/"})
		return result, err
	})
	assert.Equal(t, "first=1; second=2", r.run(crawlOf(s.URL)).row(t, "/next").Text)
}
