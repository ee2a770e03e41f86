package surface

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/search/searchtest"
)

type args = rig.Args

// Tour uses every tool, owner route and JSON-printing command of the built binary,
// and adds the shape of each answer. No answer's shape depends on timing.
func Tour(t *testing.T, s Surface) {
	server := rig.Serve(t, "--allow-local")
	v := &visit{t: t, surface: s, server: server, agent: server.Agent()}
	v.site = rig.Site(t, http.HandlerFunc(v.serveSite))
	v.owner("PATCH /owner/settings", "", args{
		"replay": true, "gates": args{"har": "allow", "outbox": "allow", "cookies": "allow", "script": "allow", "frames": "allow"},
		"search": args{"provider": "brave", "key": searchtest.Key, "base_url": rig.Site(t, new(searchtest.Service))},
	})
	v.action("space use", args{"name": "tour"})
	v.pages()
	v.jobs()
	v.monitors()
	v.keptPages()
	v.reviews()
	v.browser()
	v.takeover()
	v.files()
	v.exports()
	v.webhooks()
	v.notice()
	v.spaces()
	v.commands()
	v.keptPageCommands()
	v.service()
}

// visit is a tour under way.
type visit struct {
	t       *testing.T
	surface Surface
	server  *rig.Server
	agent   *rig.Agent
	site    string
	// price is that of the page /offer.
	price atomic.Int64
	// redesigned takes the price off the pages under /lamps/.
	redesigned atomic.Bool
}

var productSchema = args{"type": "object", "required": []string{"name"}, "properties": args{"name": args{"type": "string"}, "price": args{"type": "number"}}}

const productPage = `<!doctype html><title>Lamp</title><script type="application/ld+json">{"@type": "Product", "name": "Lamp", "offers": {"price": 10}}</script>
<h1>Lamp</h1><p>A lamp for <b>$10</b>. <a id=form href="/form">Order</a></p>`

const formPage = `<!doctype html><title>Form</title><h1>Form</h1><a href="/product">Product</a>
<label>Name <input id=name></label> <label>Size <select id=size><option>S<option>M</select></label> <label><input id=agree type=checkbox> Agree</label>
<input id=file type=file> <button id=more onclick="this.insertAdjacentHTML('afterend', '<button>New</button>')">More</button>
<button id=ask onclick="prompt('Why?')">Ask</button>
<table><tr><th>Size<th>Stock<tr><td>S<td>1<tr><td>M<td>2</table><div style="height: 3000px"></div>
<script>console.log('ready'); localStorage.theme = 'dark'; document.cookie = 'sid=1'</script>`

func (v *visit) serveSite(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/product":
		_, _ = io.WriteString(w, productPage)
	case "/offer":
		_, _ = io.WriteString(w, strings.ReplaceAll(productPage, "10", fmt.Sprint(v.price.Load())))
	case "/lamps/1", "/lamps/2", "/lamps/3":
		_, _ = io.WriteString(w, v.lampPage(r.URL.Path))
	case "/form":
		_, _ = io.WriteString(w, formPage)
	case "/moved":
		http.Redirect(w, r, "/product", http.StatusFound)
	case "/held":
		<-r.Context().Done()
	case "/data.json":
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{}`)
	default:
		http.NotFound(w, r)
	}
}

// call adds the data of a tool's reply, under the tool's name and the variant of the call, if it has one.
func (v *visit) call(name string, given args) gjson.Result {
	v.t.Helper()
	tool, _, _ := strings.Cut(name, " ")
	data := gjson.Get(v.agent.Call(tool, given).JSON, "structuredContent.data")
	v.surface.AddJSON("result "+name, data)
	return data
}

// action is call for a name such as "site crawl", whose second word is the action.
func (v *visit) action(name string, given args) gjson.Result {
	v.t.Helper()
	given["action"] = strings.Fields(name)[1]
	return v.call(name, given)
}
