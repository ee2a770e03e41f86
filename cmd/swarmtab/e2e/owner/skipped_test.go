package owner

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAJobsPageNamesWhatFailedWithNoRowAndWhatWasSkipped(t *testing.T) {
	server, site := serve(t), echoSite(t)
	site.Page("/{$}", `<a href=/list>More</a> <a href=/product/1>Lamp</a> <a href="/product/1/remove" data-method=delete>Remove</a>`)
	site.Page("/product/1", "<h1>Lamp</h1>")
	site.Handle("/list", http.NotFoundHandler())
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL + "/set?cookie=sid%3D1"})
	job := agent.Site("crawl", args{"url": site.URL, "keep": []string{"^/product/"}}).Data("job").Str
	agent.Wait(job)

	console := openConsole(t, server)
	console.visit("jobs/"+job, "with a login", "Failed\n1", "Failed pages with no row", site.URL+"/list", "the site answered 404")
	console.clickOn("summary", "1 that may act on the site")
	console.awaitText(site.URL + "/product/1/remove")
	assert.False(t, ask[bool](console, `() => !!document.querySelector('a[href*=remove]')`), "an address that may act is never a link")
}
