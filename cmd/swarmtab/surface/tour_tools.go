package surface

import (
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func (v *visit) pages() {
	product := v.site + "/product"
	v.action("site scrape", args{"url": v.site + "/moved", "max_chars": 5})
	v.action("site scrape", args{"url": v.site + "/missing"})
	v.action("site scrape json", args{"url": v.site + "/moved", "schema": productSchema, "render": "always"})
	v.action("site scrape json", args{"url": v.site + "/missing", "schema": productSchema})
	v.action("site scrape json", args{"url": product, "schema": productSchema, "examples": []args{{"url": product, "data": args{"name": "Lamp"}}}})
	for range 2 {
		v.action("site scrape json", args{"url": product, "schema": productSchema, "max_age": 60})
	}
	v.action("site map", args{"url": product, "limit": 1})
	v.action("site search", args{"query": "lamp", "count": 1})
	v.call("fetch", args{"url": product, "formats": []string{"markdown", "text", "html", "links"}, "max_chars": 5})
	v.call("fetch", args{"url": v.site + "/data.json", "formats": "json"})
}

func (v *visit) jobs() {
	held := v.action("site crawl", args{"url": v.site + "/held"}).Get("job").Str
	for _, action := range []string{"pause", "resume", "cancel"} {
		v.action("site "+action, args{"job": held})
	}
	v.action("site release", args{"job": held})
	v.action("site cancel", args{"job": v.action("site batch", args{"urls": []string{v.site + "/held"}}).Get("job").Str})

	job := v.agent.Site("batch", args{"urls": []string{v.site + "/product", v.site + "/missing"}, "schema": productSchema}).Data("job").Str
	v.agent.Wait(job)
	artifact := v.action("site status", args{"job": job, "offset": 0}).Get("artifact.uri").Str
	v.action("files read", args{"uri": artifact})
	v.action("site rows", args{"job": job})
	v.action("site rows csv", args{"job": job, "format": "csv"})
	v.ownerJobs(job)
	v.action("site release", args{"job": job, "offset": 1})
	v.action("site jobs", args{})
}

func (v *visit) monitors() {
	monitor := v.agent.Site("monitor", args{"url": v.site + "/product", "every": 3600, "schema": productSchema}).Data("monitor").Str
	rig.Await(v.t, "the monitor's first check", func() bool { return v.agent.Site("monitors", nil).Data("monitors.0.checks").Int() == 1 })
	v.action("site monitors", args{})
	v.action("site monitors changes", args{"monitor": monitor})
	v.owner("GET /owner/monitors?offset&limit", "/owner/monitors?offset=0&limit=5", nil)
	v.owner("GET /owner/monitors/:monitor", "/owner/monitors/"+monitor, nil)
	v.owner("POST /owner/monitors/:monitor/cancel", "/owner/monitors/"+monitor+"/cancel", nil)
	held := v.action("site monitor", args{"url": v.site + "/held", "every": 3600}).Get("monitor").Str
	v.action("site cancel monitor", args{"monitor": held})
}

func (v *visit) browser() {
	v.call("open", args{"url": v.site + "/product"})
	v.call("read json", args{"schema": productSchema})
	v.call("click", args{"ref": "#form"})
	for _, action := range []string{"back", "forward", "reload"} {
		v.action("nav "+action, args{})
	}
	for _, format := range []string{"controls", "markdown", "text", "links", "rows", "html", "seo", "storage"} {
		v.call("read "+format, args{"format": format})
	}
	v.call("read script", args{"expression": "1 + 1"})
	v.call("type", args{"ref": "#name", "text": "Ada"})
	v.call("press", args{"key": "Tab"})
	v.call("select", args{"ref": "#size", "value": "M"})
	v.call("check", args{"ref": "#agree", "on": true})
	v.call("click", args{"ref": "#more"})
	v.call("click", args{"ref": "#ask"})
	v.call("dialog", args{"accept": true, "text": "because"})
	v.call("scroll", args{"to": "bottom"})
	v.call("wait", args{"text": "Form"})
	v.call("screenshot", args{})
	v.call("settings", args{"viewport": "800x600"})
	for _, kind := range []string{"console", "network", "har"} {
		v.call("logs "+kind, args{"kind": kind, "contains": map[string]string{"network": "/form"}[kind]})
	}
	opened := v.action("tabs new", args{"url": v.site + "/product"}).Get("tab").Str
	v.action("tabs list", args{})
	v.action("tabs switch", args{"id": "t1"})
	v.action("tabs close", args{"id": opened})
}

func (v *visit) files() {
	v.owner("POST /owner/files/:box/:name", "/owner/files/inbox/note.txt", "a note")
	v.owner("PUT /owner/files/:box/:name?replace", "/owner/files/inbox/note.txt?replace=true", "a note")
	v.action("files inbox", args{})
	v.action("files upload", args{"ref": "#file", "from": "inbox", "name": "note.txt"})
	pdf := v.action("files pdf", args{}).Get("name").Str
	v.action("files downloads", args{})
	v.action("files read", args{"name": pdf})
	v.action("files outbox", args{"name": pdf})
	v.owner("GET /owner/files/:box", "/owner/files/outbox", nil)
	v.owner("GET /owner/files/:box/:name", "/owner/files/outbox/"+pdf, nil)
	v.owner("DELETE /owner/files/:box/:name", "/owner/files/outbox/"+pdf, nil)
}

func (v *visit) spaces() {
	v.action("space export_cookies", args{})
	v.action("space import_cookies", args{"path": "cookies.json"})
	v.action("space list", args{})
	v.owner("GET /owner/spaces", "", nil)
	v.action("space leave", args{})
	v.owner("GET /owner/space/login?name", "/owner/space/login?name=tour", nil)
	v.owner("DELETE /owner/space/login?name", "/owner/space/login?name=tour", nil)
	v.owner("POST /owner/spaces", "", args{"name": "other"})
	v.owner("PUT /owner/space?name", "/owner/space?name=other", args{"proxy": v.site, "headers": []args{{"name": "X-Team", "value": "a", "hosts": []string{"shop.example"}}}})
	v.owner("GET /owner/space?name", "/owner/space?name=other", nil)
	versions := v.owner("GET /owner/space/config?name", "/owner/space/config?name=other", nil).Get("versions").Value()
	v.owner("PATCH /owner/space/config?name", "/owner/space/config?name=other", args{"proxy": args{"user": "ann", "password": "a#b"}, "if_versions": versions})
	v.owner("DELETE /owner/space?name", "/owner/space?name=other", nil)
}
