package owner

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

func TestTheOwnerReadsAnAlert(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<button ` + wholeTop + ` onclick="alert('Wrong <b>code</b>'); document.title = 'Read'; alert('Left open')">Go</button>`})
	agent := server.Agent()
	route, helped := asksForHelp(t, server, agent, site.URL)
	console := openConsole(t, server)
	console.visit(route)
	console.clickInAgentsTab(600, 100)
	console.awaitText("The page says: Wrong <b>code</b>")
	assert.NotContains(t, console.text(), "Cancel")
	console.click("OK")
	console.awaitText("The page says: Left open")
	console.answer("Done")
	assert.Empty(t, helped().Data("answer").Str)
	read := agent.Call("read", nil).Text()
	assert.Contains(t, read, `Dismissed alert "Left open"`)
	assert.NotContains(t, read, "Wrong")
}

func TestKeysAfterADialogAreReportedAndNotDeliveredLater(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `<input autofocus oninput="value == 'a' && confirm('Sure?')">`})
	route, helped := asksForHelp(t, server, server.Agent(), site.URL)
	refused := server.Owner(http.MethodPost, "/owner/"+route+"/input", args{"events": keys("abc")})
	assert.Equal(t, "dialog_open", refused.Get("error.code").Str)
	decide(t, server, "ask_human", args{"approve": true})
	assert.Regexp(t, "did not reach the page.*a dialog that the owner did not answer", helped().Text())
}

// digestAccepted checks an answer as RFC 7616 has it, for SHA-256 with qop=auth.
func digestAccepted(r *http.Request, secret string) bool {
	given := map[string]string{}
	for _, field := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(r.Header.Get("Authorization"), -1) {
		given[field[1]] = field[2]
	}
	hash := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	return given["response"] == hash(hash("admin", "Staff", secret), given["nonce"], given["nc"], given["cnonce"], "auth", hash(r.Method, given["uri"]))
}

func TestTheOwnerAnswersAnHTTPPasswordPrompt(t *testing.T) {
	const secret = "Tr0ub4dor&3"
	token := base64.StdEncoding.EncodeToString([]byte("admin:" + secret))
	for name, scheme := range map[string]struct{ challenge, start string }{
		"Basic":             {`Basic realm="Staff"`, "/admin/"},
		"Digest":            {`Digest realm="Staff", nonce="n0nce", qop="auth", algorithm=SHA-256`, "/admin/"},
		"Basic by a script": {`Basic realm="Staff"`, "/"},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t)
			site := rendertest.Serve(t, map[string]string{"/": `<button ` + wholeTop + ` onclick="fetch('/admin/').then((r) => r.ok && (document.title = 'Inside'))">Go</button>`})
			site.HandleFunc("/admin/", func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "Basic "+token && !digestAccepted(r, secret) {
					w.Header().Set("WWW-Authenticate", scheme.challenge)
					http.Error(w, "Who are you?", http.StatusUnauthorized)
					return
				}
				fmt.Fprintf(w, "<!doctype html><title>Inside</title><p>You sent %s, or %s.", secret, token)
			})
			agent := server.Agent()
			route, helped := asksForHelp(t, server, agent, site.URL+scheme.start)
			console := openConsole(t, server)
			console.visit(route)
			if scheme.start == "/" {
				console.clickInAgentsTab(600, 100)
			}
			console.awaitText(site.URL + " asks for a user name and password. It says: “Staff”.")
			elsewhere := server.Owner(http.MethodPost, "/owner/"+route+"/credentials", args{"origin": site.CrossSiteURL, "username": "admin", "password": secret})
			assert.Equal(t, http.StatusNotFound, elsewhere.Status)
			for _, attempt := range [][2]string{{"mistyped", "did not accept"}, {secret, "Inside"}} {
				console.fill("username", "admin")
				console.fill("password", attempt[0])
				console.click("Sign in")
				console.awaitText(attempt[1])
			}
			console.answer("Done")
			assert.Empty(t, helped().Data("answer").Str)

			opened := agent.Call("open", args{"url": site.URL + "/admin/more"})
			assert.Equal(t, site.URL+"/admin/more", opened.Data("url").Str)
			assert.Contains(t, opened.Text(), "fetch, scrape and crawl do not")
			assert.Contains(t, agent.Call("read", args{"format": "text"}).Text(), "You sent [secret], or [secret].")
			assert.Contains(t, agent.Try("fetch", args{"url": site.URL + "/admin/"}).JSON, "401")
		})
	}
}

func TestAPasswordPromptNamesTheSpacesHeaderThatWouldReplaceItsAnswer(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, nil)
	site.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		http.Error(w, "Who are you?", http.StatusUnauthorized)
	})
	agent := server.Agent().UseSpace("team").UseSpace("other")
	headers := args{"headers": []args{{"name": "authorization", "value": "Bearer old", "hosts": []string{"127.0.0.1"}}}}
	require.Equal(t, http.StatusOK, server.Owner(http.MethodPut, "/owner/space?name=team", headers).Status)
	route, helped := asksForHelp(t, server, agent.UseSpace("team"), site.URL)
	console := openConsole(t, server)
	console.visit(route, "did not accept the Authorization header of this space")
	console.click("Cancel")
	console.answer("Done")
	assert.Empty(t, helped().Code())
}

func TestAPasswordPromptThatIsLeftOpenDoesNotHoldTheAgent(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, nil)
	site.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		http.Error(w, "Who are you?", http.StatusUnauthorized)
	})
	agent := server.Agent()
	route, helped := asksForHelp(t, server, agent, site.URL)
	console := openConsole(t, server)
	console.visit(route, "asks for a user name")
	console.click("Cancel")
	rig.Await(t, "the prompt to go", func() bool { return !strings.Contains(console.text(), "asks for a user name") })
	console.click("↻")
	console.awaitText("asks for a user name")
	console.answer("Done")
	assert.Contains(t, helped().Text(), "the owner gave none")
	assert.EqualValues(t, 401, agent.Call("open", args{"url": site.URL + "/again"}).Data("status").Int())
}

// pickFiles answers the file input of the console's own page, as its browser's chooser would.
func (w *window) pickFiles(paths ...string) {
	w.t.Helper()
	input, err := cdp.Call(rendertest.Deadline(w.t), w.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.querySelector('.page-dialog [type=file]')`})
	require.NoError(w.t, err)
	_, err = cdp.Call(rendertest.Deadline(w.t), w.tab, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: input.Result.ObjectID})
	require.NoError(w.t, err)
}

func TestTheOwnerGivesAPageFilesFromTheirOwnComputer(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/form": `<form method=post action=/upload enctype=multipart/form-data>
		<input type=file name=file multiple onchange="form.submit()" ` + wholeTop + `></form>`})
	site.Page("/", `<iframe src="`+site.CrossSiteURL+`/form" `+wholeTop+`></iframe>`)
	received := make(chan string, 10)
	site.HandleFunc("POST /upload", func(_ http.ResponseWriter, r *http.Request) {
		parts, _ := r.MultipartReader()
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			content, _ := io.ReadAll(part)
			received <- part.FileName() + "=" + string(content)
		}
	})
	mine := t.TempDir()
	for name, content := range map[string]string{"cv é&+.txt": "my life", ".env": "", "huge": ""} {
		require.NoError(t, os.WriteFile(filepath.Join(mine, name), []byte(content), 0o600))
	}
	require.NoError(t, os.Truncate(filepath.Join(mine, "huge"), 200<<20+1))
	agent := server.Agent()
	route, helped := asksForHelp(t, server, agent, site.URL)
	console := openConsole(t, server)
	console.visit(route)
	console.clickInAgentsTab(600, 100)
	console.awaitText("The page asks for files. Up to 100, and 200 MiB in all.")
	for query, problem := range map[string]string{"name=../x&bytes=2": "not a file's name", "name=x&bytes=3": "Content-Length", "name=x&bytes=999999999": "200 MiB", "bytes=2": "1 to 100"} {
		assert.Contains(t, server.Owner(http.MethodPost, "/owner/"+route+"/chooser?"+query, args{}).Get("error.message").Str, problem)
	}
	console.pickFiles(filepath.Join(mine, "huge"))
	console.awaitText("more than 200 MiB")
	console.click("Cancel")
	rig.Await(t, "the chooser to go", func() bool { return !strings.Contains(console.text(), "asks for files") })
	console.clickInAgentsTab(600, 100)
	console.awaitText("asks for files")
	console.pickFiles(filepath.Join(mine, "cv é&+.txt"), filepath.Join(mine, ".env"))
	console.answer("Done")
	assert.Empty(t, helped().Data("answer").Str)
	require.Len(t, received, 2)
	assert.Equal(t, []string{"cv é&+.txt=my life", ".env="}, []string{<-received, <-received})
	assert.NotContains(t, agent.Call("files", args{"action": "downloads"}).JSON, "cv")
	assert.NotContains(t, agent.Call("read", nil).Text(), "asked for a file")
}

// allow presses until the origin is granted, since the console ignores a press on one that has just appeared.
func (w *window) allow(origin string) {
	w.t.Helper()
	rig.Await(w.t, "the grant of "+origin, func() bool {
		if !strings.Contains(w.text(), origin+" was refused") {
			return true
		}
		w.tryClick(elementScript, "button", "Allow this address")
		return false
	})
}

func TestTheOwnerAllowsTheSecondAddressOfASignIn(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	widget := rendertest.Serve(t, map[string]string{"/": `<script>top.postMessage('Widget ready', '*')</script>`})
	provider := rendertest.Serve(t, map[string]string{"/": `<title>Provider</title><script>onmessage = (e) => document.title = e.data</script><iframe src="` + widget.URL + `"></iframe>`})
	app := rendertest.Serve(t, map[string]string{"/": `<a href=/login ` + wholeTop + `>Sign in</a>`})
	app.Handle("/login", http.RedirectHandler(provider.URL, http.StatusFound))
	server.Configure(args{"approval_seconds": longWait, "local_origins": []string{app.URL}})
	agent := server.Agent()
	route, helped := asksForHelp(t, server, agent, app.URL)
	console := openConsole(t, server)
	console.visit(route)
	console.clickInAgentsTab(600, 100)
	console.awaitText("The page did not load", "The local address "+provider.URL+" was refused.", "Allow this address")

	allow := func(origin string) string {
		return server.Owner(http.MethodPost, "/owner/"+route+"/allow", args{"origin": origin}).Get("error.message").Str
	}
	assert.Contains(t, allow(server.URL), "own ports")
	server.Configure(args{"gates": args{"allow_local": "deny"}})
	console.awaitText("Local addresses are denied")
	assert.NotContains(t, console.text(), "Allow this address")
	assert.Contains(t, allow(provider.URL), "set to deny")
	server.Configure(args{"gates": args{"allow_local": "ask"}})

	console.awaitText("Allow this address")
	console.allow(provider.URL)
	console.awaitText("Provider", "The local address "+widget.URL+" was refused.")
	assert.NotContains(t, console.text(), "did not load")
	console.allow(widget.URL)
	console.click("↻")
	console.awaitText("Widget ready")
	console.answer("Done")
	helped()
	assert.NotContains(t, agent.Call("read", nil).Text(), "Refused")
	agent.Call("fetch", args{"url": provider.URL})
	assert.Len(t, ownerGets(t, server, "settings").Get("local_origins").Array(), 1, "the grants are this agent's alone")
}

func TestTheOwnerSeesWhyAPageDidNotLoad(t *testing.T) {
	server := serve(t)
	site := rendertest.Serve(t, map[string]string{"/": `Start`})
	site.Handle("/own", http.RedirectHandler(server.URL, http.StatusFound))
	site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	route, helped := asksForHelp(t, server, server.Agent(), site.URL)
	console := openConsole(t, server)
	console.visit(route)
	for url, cause := range map[string]string{site.URL + "/own": "Swarmtab's own ports", site.URL + "/empty": "the site answered 502 Bad Gateway", untrusted.URL: "certificate is not trusted"} {
		ownerCalls(t, server, http.MethodPost, route+"/navigate", args{"url": url})
		console.awaitText("The page did not load", cause)
		assert.NotContains(t, console.text(), "Allow this address")
	}
	console.answer("Refuse")
	requireCode(t, "denied", helped())
}
