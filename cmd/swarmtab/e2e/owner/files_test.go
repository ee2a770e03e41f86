package owner

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/rendertest"
)

func fileWith(t *testing.T, name, content string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// choose picks files for the Inbox.
func (w *window) choose(paths ...string) {
	w.t.Helper()
	w.awaitText("Add files")
	input, err := cdp.Call(rendertest.Deadline(w.t), w.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.querySelector('input[type=file]')"})
	require.NoError(w.t, err)
	_, err = cdp.Call(rendertest.Deadline(w.t), w.tab, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: input.Result.ObjectID, Files: paths})
	require.NoError(w.t, err)
}

func TestEachChosenFileIsTriedAndEachFailureNamed(t *testing.T) {
	server := serve(t)
	console := openConsole(t, server)
	console.visit("files")
	large := fileWith(t, "film.mp4", "")
	require.NoError(t, os.Truncate(large, 200<<20+1))
	console.choose(fileWith(t, "cv.txt", "old"), large, fileWith(t, ".partial-1", "x"), fileWith(t, "last.txt", ""))
	console.awaitText("“film.mp4” was not added. It is larger than the 200 MiB", "“.partial-1” was not added. A file's name cannot begin with")
	assert.JSONEq(t, `["cv.txt", "last.txt"]`, ownerGets(t, server, "files/inbox").Get("files.#.name").Raw)

	console.choose(fileWith(t, "cv.txt", "new"), fileWith(t, "after.txt", "x"))
	console.awaitText("Replace “cv.txt”?")
	console.click("Keep the old one")
	console.awaitText("“cv.txt” was not added. The Inbox keeps")
	assert.Equal(t, "old", ownerGets(t, server, "files/inbox/cv.txt").Body)
	console.choose(fileWith(t, "cv.txt", "new"))
	console.click("Replace")
	console.awaitText("Added 1 file.")
	assert.Equal(t, "new", ownerGets(t, server, "files/inbox/cv.txt").Body)
	assert.JSONEq(t, `["after.txt", "cv.txt", "last.txt"]`, ownerGets(t, server, "files/inbox").Get("files.#.name").Raw)

	assert.Equal(t, "exists", server.Owner(http.MethodPut, "/owner/files/inbox/cv.txt", "third").Get("error.code").Str)
	for _, name := range []string{`a\b`, "a\nb", "\xff", strings.Repeat("é", 128)} {
		assert.Equal(t, http.StatusBadRequest, server.Owner(http.MethodPut, "/owner/files/inbox/"+url.PathEscape(name), "x").Status, name)
	}
}

func TestAFileReachesAPageUnderItsOwnName(t *testing.T) {
	server := serve(t)
	names := []string{".env", " two  spaces .txt ", "dots...", "9.41\u202fAM.png", "می\u200cخواهم.txt", "a+b?c;d%41.txt", strings.Repeat("n", 255)}
	var paths []string
	for _, name := range names {
		paths = append(paths, fileWith(t, name, "x"))
	}
	console := openConsole(t, server)
	console.visit("files")
	console.choose(paths...)
	console.awaitText("Added 7 files.")

	site := rendertest.Serve(t, map[string]string{"/": `<input type=file multiple onchange="location.hash = [...files].map(({ name }) => encodeURIComponent(name)).join('/')">`})
	agent := server.Agent()
	agent.Call("open", args{"url": site.URL})
	agent.Call("files", args{"action": "upload", "ref": "input", "from": "inbox", "names": names})
	reached, err := url.Parse(agent.Call("read", args{}).Data("url").Str)
	require.NoError(t, err)
	assert.Equal(t, names, strings.Split(reached.Fragment, "/"))
}
