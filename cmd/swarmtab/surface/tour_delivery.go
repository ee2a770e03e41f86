package surface

import (
	"net/http"

	"github.com/swarmtab/swarmtab/api/session"
)

var otherFormats = []string{"markdown", "text", "html", "links", "seo"}

func (v *visit) exports() {
	product := v.site + "/product"
	v.action("site scrape formats", args{"url": product, "formats": otherFormats, "link_targets": false})
	v.action("site scrape json formats", args{"url": product, "schema": productSchema, "formats": otherFormats, "max_chars": 5})

	job := v.agent.Site("batch", args{"urls": []string{product, v.site + "/missing"}, "schema": productSchema, "formats": otherFormats}).Data("job").Str
	v.agent.Wait(job)
	v.action("site status formats", args{"job": job, "offset": 0})
	v.action("site rows distinct", args{"job": job, "distinct": []string{"name"}})
	for _, format := range []string{"jsonl", "csv", "xlsx", "parquet", "markdown", "warc"} {
		name := v.action("site export", args{"job": job, "format": format}).Get("name").Str
		v.addResponse("GET /v1/files/:name", v.server.Request(http.MethodGet, "/v1/files/"+name, nil,
			"Authorization", "Bearer "+v.server.Tokens.Agent, session.Header, v.agent.Session))
	}
}
