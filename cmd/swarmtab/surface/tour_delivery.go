package surface

import (
	"io"
	"net/http"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/wire"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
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

func (v *visit) webhooks() {
	bodies := make(chan []byte, 10)
	receiver := rig.Site(v.t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
	}))
	hook := func(events ...string) args { return args{"url": receiver, "events": events} }
	receive := func(kind string) {
		rig.Await(v.t, kind, func() bool { return len(bodies) > 0 })
		body := gjson.ParseBytes(<-bodies)
		require.Equal(v.t, kind, body.Get("type").Str)
		v.surface.AddJSON("event "+kind, body)
	}
	v.price.Store(10)
	job := v.agent.Site("batch", args{"urls": []string{v.site + "/offer"}, "schema": productSchema, "webhook": hook("job.rows", "job.ended")}).Data("job").Str
	receive("job.rows")
	receive("job.ended")
	v.action("site status webhook", args{"job": job})

	monitor := v.action("site monitor webhook", args{"job": job, "every": 3600, "webhook": hook("monitor.changed")}).Get("monitor").Str
	v.price.Store(12)
	v.agent.Site("check", args{"monitor": monitor, "wait": 50})
	receive("monitor.changed")
	v.agent.Site("cancel", args{"monitor": monitor})

	held := v.agent.Site("crawl", args{"url": v.site + "/held", "webhook": hook("job.paused")}).Data("job").Str
	v.agent.Site("pause", args{"job": held})
	receive("job.paused")
	v.agent.Site("cancel", args{"job": held})
}

// notice adds the line that tells a script of a waiting approval.
func (v *visit) notice() {
	v.server.Configure(args{"approval_seconds": 1, "gates": args{"cookies": "ask"}})
	reply := v.server.Request(http.MethodPost, "/v1/space", args{"action": "export_cookies"},
		"Authorization", "Bearer "+v.server.Tokens.Agent, session.Header, v.agent.Session, wire.NoticesHeader, wire.ApprovalNotices)
	v.surface.add("header "+wire.NoticesHeader, wire.ApprovalNotices)
	v.surface.AddJSON("notice approval", reply.Get("approval"))
	v.server.Owner(http.MethodPost, "/owner/approvals/"+reply.Get("approval.id").Str, args{"approve": true})
	v.server.Configure(args{"approval_seconds": nil, "gates": args{"cookies": "allow"}})
}
