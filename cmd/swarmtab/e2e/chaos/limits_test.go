package chaos

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// memoryCapMiB bounds the server's data segment, which on Linux covers all that Go allocates.
const memoryCapMiB = 1024

func serveCapped(t *testing.T) *rig.Server {
	home, _ := rig.NewSharedHome(t)
	home.Wrapper = []string{"sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, memoryCapMiB<<10), "sh"}
	return home.Serve("--allow-local")
}

// requireQuick runs a refusal. It bounds the server's processor time, which a busy machine does not
// stretch. The clock only catches a refusal that waits for a page's timeout.
func requireQuick(t *testing.T, server *rig.Server, what string, refuse func()) {
	t.Helper()
	const processorTime = "process_cpu_seconds_total"
	before, began := server.Metrics()[processorTime], time.Now()
	refuse()
	require.Less(t, time.Since(began), 28*time.Second, what)
	spent := server.Metrics()[processorTime] - before
	if spent > 0.25 {
		t.Logf("%s cost %.2f s", what, spent)
	}
	require.Less(t, spent, 3.0, what)
}

func many[T any](count int, item T) []T { return slices.Repeat([]T{item}, count) }

func numbered(count int, value any) args {
	named := args{}
	for i := range count {
		named[fmt.Sprint("f", i)] = value
	}
	return named
}

func nested(depth int, open, inner, close string) json.RawMessage {
	return json.RawMessage(strings.Repeat(open, depth) + inner + strings.Repeat(close, depth))
}

// explodingSchema is small, and has 10^12 fields once its references are followed.
func explodingSchema() args {
	defs := args{"d12": args{"type": "string"}}
	for level := range 12 {
		defs[fmt.Sprint("d", level)] = args{"type": "object", "properties": numbered(10, args{"$ref": fmt.Sprint("#/$defs/d", level+1)})}
	}
	return args{"$defs": defs, "$ref": "#/$defs/d0"}
}

func TestArgumentsPastALimitAreRefusedQuickly(t *testing.T) {
	t.Parallel()
	server := serveCapped(t)
	url := rig.Site(t, http.NotFoundHandler())
	agent := server.Agent().UseSpace("limits")
	job := agent.Site("batch", args{"urls": []string{url}, "fields": args{"title": "h1"}}).Data("job").Str
	agent.Wait(job)
	inbox := filepath.Join(server.Home.Dir, "inbox")
	require.NoError(t, os.WriteFile(filepath.Join(inbox, "big"), nil, 0o600))
	require.NoError(t, os.Truncate(filepath.Join(inbox, "big"), 4<<30))

	huge, repeats := strings.Repeat("a", 3<<20), strings.Repeat(`\pL{1000}`, 100)
	crawl := func(name string, value any) args { return args{"action": "crawl", "url": url, name: value} }
	rows := func(name string, value any) args { return args{"action": "rows", "job": job, name: value} }
	for i, c := range []struct {
		tool   string
		args   args
		naming string
	}{
		{"site", crawl("limit", 5001), "5000"},
		{"site", crawl("limit", 1e30), "limit"},
		{"site", crawl("depth", 11), "10"},
		{"site", crawl("concurrency", 65), "64"},
		{"site", crawl("delay_ms", 600_001), "600000"},
		{"site", crawl("url", url+"/"+huge), "8192"},
		{"site", crawl("include", many(101, "a")), "100"},
		{"site", crawl("keep", []string{huge}), "2000"},
		{"site", crawl("exclude", many(100, strings.Repeat(`\pL{1000}`, 220))), "exclude"},
		{"site", crawl("selector", huge), "selector"},
		{"site", crawl("selector", string(nested(1300, ":not(", "a", ")"))+"["), "selector"},
		{"site", crawl("fields", numbered(200_000, "p")), "200"},
		{"site", crawl("fields", args{"f": huge}), "2000"},
		{"site", crawl("schema", args{"type": "object", "description": huge}), "262144"},
		{"site", crawl("schema", nested(4000, `{"items":`, "{}", "}")), "64"},
		{"site", crawl("schema", args{"type": "object", "properties": numbered(2001, args{"type": "string"})}), "2000"},
		{"site", crawl("schema", explodingSchema()), "2000"},
		{"site", crawl("schema", args{"type": "object", "properties": numbered(200, args{"type": "string", "pattern": repeats})}), "too large"},
		{"site", crawl("schema", args{"type": "object", "properties": numbered(1, args{}), "patternProperties": args{strings.Repeat(repeats, 20): args{}}}), "too large"},
		{"site", crawl("fields", numbered(200, "p:matches("+repeats+")")), "too large"},
		{"site", crawl("fields", numbered(200, "[id#="+repeats+"]")), "too large"},
		{"site", crawl("exclude_selector", "p:matchesOwn("+strings.Repeat(repeats, 2)+")"), "too large"},
		{"site", args{"action": "crawl", "url": url, "schema": args{"type": "object", "properties": numbered(1, args{})}, "examples": many(6, args{"url": url, "data": args{}})}, "5"},
		{"site", crawl("token_budget", 65_537), "65536"},
		{"site", crawl(huge, 1), "aaaa"},
		{"site", args{"action": huge}, "action"},
		{"site", args{"action": "batch", "urls": many(101, url)}, "100"},
		{"site", args{"action": "batch", "urls": many(1_000_000, "a")}, "1000"},
		{"site", args{"action": "scrape", "url": url, "actions": many(51, args{"type": "wait", "ms": 1})}, "50"},
		{"site", args{"action": "status", "job": job, "limit": 1001}, "1000"},
		{"site", args{"action": "status", "job": job, "wait": 51}, "50"},
		{"site", args{"action": "status", "job": job, "offset": 1 << 40}, "offset"},
		{"site", args{"action": "status", "job": huge}, "job"},
		{"site", rows("limit", 10_001), "10000"},
		{"site", rows("select", many(201, "a")), "200"},
		{"site", rows("where", many(100_000, args{"field": "a", "op": "exists"})), "1000"},
		{"site", args{"action": "search", "query": "lamp", "count": 21}, "20"},
		{"site", args{"action": "search", "query": huge}, "query"},
		{"site", args{"action": "map", "cursor": huge}, "cursor"},
		{"site", args{"action": "monitor", "url": url, "every": 59}, "60"},
		{"fetch", args{"url": url, "formats": many(500_000, "x")}, "formats"},
		{"space", args{"action": "use", "name": huge}, "100"},
		{"space", args{"action": "import_cookies", "path": "big"}, "8 MiB"},
		{"files", args{"action": "upload", "ref": "input", "from": "inbox", "name": "big"}, "200 MiB"},
		{"files", args{"action": "upload", "ref": "input", "from": "inbox", "names": many(21, "big")}, "20"},
		{"type", args{"ref": "input", "text": huge, "typed": true}, "2000"},
		{"wait", args{"seconds": 61}, "60"},
		{"screenshot", args{"scale": 2.1}, "scale"},
		{"settings", args{"viewport": "99999x99999"}, "7680"},
		{"ask_human", args{"message": huge}, "4000"},
	} {
		what := fmt.Sprintf("case %d (%s, %s)", i, c.tool, c.naming)
		requireQuick(t, server, what, func() {
			reply := agent.Try(c.tool, c.args)
			assert.Contains(t, []string{"invalid_arguments", "too_large", "not_found", "cursor_expired"}, reply.Code(), "%s: %.300s", what, reply.Text())
			assert.Contains(t, strings.ReplaceAll(fmt.Sprintf("%.1000s", reply.Text()), ",", ""), c.naming, what)
			assert.Less(t, len(reply.Text()), 10_000, "%s: the refusal repeats the input", what)
		})
	}

	for body, status := range map[string]int{
		`{"url": "` + huge + huge + `"}`:                             http.StatusRequestEntityTooLarge,
		`{"schema": ` + string(nested(2<<20-10, "[", "", "]")) + `}`: http.StatusBadRequest,
	} {
		requireQuick(t, server, "a body", func() {
			require.Equal(t, status, inSession(server, agent.Session, http.MethodPost, "/v1/site", body).Status)
			require.Equal(t, status, inSession(server, agent.Session, http.MethodPost, "/mcp", body).Status)
			require.Equal(t, status, server.Owner(http.MethodPatch, "/owner/settings", body).Status)
		})
	}
	require.Len(t, agent.Site("jobs", nil).Data("jobs").Array(), 1, "no refusal left a job")
}

// endless writes text until the client leaves, or 4 GiB have gone.
func endless(w io.Writer, text string) {
	chunk := bytes.Repeat([]byte(text), 64<<10/len(text))
	for range 64 << 10 {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

func oversizedSite() http.Handler {
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, _ = packer.Write(bytes.Repeat([]byte("a"), 8<<20))
	_ = packer.Close()
	var attributes strings.Builder
	for i := range 500_000 {
		fmt.Fprintf(&attributes, " a%d", i)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/endless", "/robots.txt", "/sitemap.xml":
			endless(w, "# and more\n")
		case "/packed": // 4 GiB in 4 MiB
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bytes.Repeat(member.Bytes(), 512))
		case "/deep":
			fmt.Fprint(w, strings.Repeat("<div>", 1_000_000))
		case "/tags":
			fmt.Fprint(w, strings.Repeat("<br>", 7_000_000))
		case "/attributes":
			fmt.Fprint(w, "<p"+attributes.String()+">")
		case "/headers":
			w.Header().Set("X-Padding", strings.Repeat("a", 8<<20))
		case "/circle":
			http.Redirect(w, r, "/circle?"+r.URL.RawQuery+"a", http.StatusFound)
		default:
			fmt.Fprint(w, "<h1>An ordinary page</h1>")
		}
	})
}

func TestPagesPastALimitBecomeErrorsQuickly(t *testing.T) {
	t.Parallel()
	site, server := rig.Site(t, oversizedSite()), serveCapped(t)
	agent := server.Agent()
	for path, code := range map[string]string{
		"/endless": "too_large", "/packed": "too_large", "/deep": "too_large", "/tags": "too_large", "/attributes": "too_large",
		"/headers": "network", "/circle": "network",
	} {
		requireQuick(t, server, path, func() {
			reply := agent.TrySite("scrape", args{"url": site + path})
			require.Equal(t, code, cmp.Or(reply.Code(), reply.Data("error.code").Str), "%s: %.300s", path, reply.Text())
		})
	}
	requireQuick(t, server, "an endless robots.txt and sitemap", func() {
		status := agent.Wait(agent.Site("crawl", args{"url": site}).Data("job").Str)
		require.JSONEq(t, `["done", 1, 0]`, status.Data("[state,row_count,failed]").Raw)
		require.Contains(t, status.Data("note").Str, "sitemap.xml")
	})

	// Many at once cost no more memory than the cap either.
	urls := append(many(byLength(48, 99), site+"/packed"), site)
	status := agent.Wait(agent.Site("batch", args{"urls": urls, "concurrency": 64}).Data("job").Str)
	require.JSONEq(t, fmt.Sprintf(`["done", 1, %d]`, len(urls)-1), status.Data("[state,complete,failed]").Raw)
}
