package browsertest

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
)

// attachment serves "a,b\n1,2\n" with a pause before its headers and another in its body.
func (a *agent) attachment(path, name string, pause time.Duration) {
	a.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(pause)
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		_, _ = io.WriteString(w, "a,b\n")
		w.(http.Flusher).Flush()
		time.Sleep(pause)
		_, _ = io.WriteString(w, "1,2\n")
	})
}

func TestDownloadsAreInTheReceiptAndReadable(t *testing.T) {
	a := newAgent(t)
	a.attachment("/quick", "report.csv", 0)
	a.attachment("/slow", "slow.csv", 1200*time.Millisecond)
	a.open("/", `<a href=/quick>Attachment</a><a href=/quick target=_blank>Blank</a><a href=/slow>Slow</a><a href=/slow download>Slow link</a>
		<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a,b\n1,2\n'])), download: 'blob.csv'}).click()">Blob</button>`)
	for ref, name := range []string{"report.csv", "report (2).csv", "slow.csv", "slow (2).csv", "blob.csv"} {
		receipt := a.click(ref)
		require.NotNil(t, receipt.Download, "%s: %s", name, receipt.Said)
		assert.Equal(t, name, receipt.Download.Name)
		assert.False(t, receipt.Navigated)
		assert.Len(t, a.do("tabs", args{"action": "list"}).Tabs, 1, "%s left a tab", name)
		assert.Equal(t, "a,b\n1,2\n", a.do("files", args{"action": "read", "name": name}).Text)
	}
	assert.Equal(t, "report (3).csv", a.do("open", args{"url": a.URL + "/quick"}).Download.Name)
	assert.Contains(t, a.do("files", args{"action": "downloads"}).Files, files.Entry{Name: "blob.csv", Bytes: 8})
	assert.Equal(t, "1,2\n", a.do("files", args{"action": "read", "name": "blob.csv", "offset": 4}).Text)

	a.set(`{"gates": {"outbox": "deny"}}`)
	a.refused("denied", "files", args{"action": "outbox", "name": "blob.csv"})
	assert.NoFileExists(t, a.Files.Outbox.Path("blob.csv"))
	a.set(`{"gates": {"outbox": "allow"}}`)
	a.do("files", args{"action": "outbox", "name": "blob.csv"})
	assert.FileExists(t, a.Files.Outbox.Path("blob.csv"))
}

func TestBrokenDownloadIsReportedAndNotKept(t *testing.T) {
	a := newAgent(t)
	a.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Length", "9000")
		_, _ = w.Write(make([]byte, 2000))
	})
	a.open("/", `<a href=/broken>Broken</a>`)
	assert.Equal(t, "failed", a.click(0).Download.State)
	assert.Empty(t, a.do("files", args{"action": "downloads"}).Files)
}

func TestReadAnArtifactByURI(t *testing.T) {
	a := newAgent(t)
	a.serve("/", `<p>Brass lamp`)
	a.do("space", args{"action": "use", "name": "shop"})
	job := a.do("site", args{"action": "batch", "urls": []string{a.URL}}).Job
	uri := a.do("site", args{"action": "status", "job": job, "wait": 50}).Artifact.URI
	assert.Contains(t, a.do("files", args{"action": "read", "uri": uri}).Text, "Brass lamp")
	a.agent(a.Site, policy.Given{}).refused("not_found", "files", args{"action": "read", "uri": uri})
}

const uploadForm = `<body onchange="Promise.all([...event.target.files].map(async f => f.name + '=' + await f.text())).then(note)">
	<input type=file id=one hidden><button onclick="one.click()">Attach</button><input type=file id=many multiple><input id=text>`

func save(t *testing.T, folder files.Folder, name, content string) {
	_, err := folder.Save(name, strings.NewReader(content))
	require.NoError(t, err)
}

func TestUploadToAHiddenInputBehindAButton(t *testing.T) {
	a := visit(t, uploadForm)
	save(t, a.session.Files, "own.txt", "mine")
	save(t, a.Files.Inbox, "a.txt", "A")
	save(t, a.Files.Inbox, "b.txt", "B")
	assert.Len(t, a.do("files", args{"action": "inbox"}).Files, 2)

	assert.Contains(t, a.click(a.ref("Attach")).Said, "files upload")
	for i, upload := range []args{
		{"ref": a.ref("Attach"), "path": "own.txt"},
		{"ref": "#one", "from": "inbox", "name": "a.txt"},
		{"ref": "#many", "from": "inbox", "names": []string{"a.txt", "b.txt"}},
		{"ref": "#many", "paths": []string{a.session.Files.Path("own.txt")}},
	} {
		upload["action"] = "upload"
		a.do("files", upload)
		require.Eventually(t, func() bool { return a.ask("seen.length") == float64(i+1) }, 10*time.Second, 20*time.Millisecond)
	}
	a.saw("own.txt=mine", "a.txt=A", "a.txt=A,b.txt=B", "own.txt=mine")
}

func TestUploadChecksEveryFileBeforeSettingAny(t *testing.T) {
	a := visit(t, uploadForm)
	save(t, a.session.Files, "own.txt", "mine")
	save(t, a.session.Files, "huge.bin", "")
	require.NoError(t, os.Truncate(a.session.Files.Path("huge.bin"), 201<<20))
	upload := func(ref string, paths ...string) args { return args{"action": "upload", "ref": ref, "paths": paths} }
	a.refused("not_found", "files", upload("#many", "own.txt", "missing.txt"))
	a.refused("too_large", "files", upload("#many", "own.txt", "huge.bin"))
	a.refused("invalid_arguments", "files", upload("#one", "own.txt", "own.txt"))
	a.refused("invalid_arguments", "files", upload("#many", strings.Fields(strings.Repeat("own.txt ", 21))...))
	a.refused("not_actionable", "files", upload("#text", "own.txt"))
	assert.Equal(t, 0.0, a.ask("one.files.length + many.files.length"))
}

func TestPathsThatLeaveTheAgentsFiles(t *testing.T) {
	a := visit(t, uploadForm)
	outside := filepath.Join(t.TempDir(), "outside.txt")
	require.NoError(t, os.WriteFile(outside, []byte("owner's"), 0o600))
	save(t, a.session.Files, "own.txt", "mine")
	require.NoError(t, os.Symlink(outside, a.session.Files.Path("link.txt")))
	neighbour := a.Files.ForAgent("neighbour")
	save(t, neighbour, "theirs.txt", "theirs")

	a.set(`{"gates": {"upload": "deny", "outbox": "allow"}}`)
	for _, path := range []string{outside, "link.txt", "../neighbour/theirs.txt", neighbour.Path("theirs.txt")} {
		a.refused("denied", "files", args{"action": "read", "name": path})
		a.refused("denied", "files", args{"action": "outbox", "name": path})
		a.refused("denied", "files", args{"action": "upload", "ref": "#one", "path": path})
		a.refused("denied", "files", args{"action": "upload", "ref": "#one", "from": "inbox", "name": "../" + path})
	}
	a.set(`{"gates": {"upload": "allow"}}`)
	a.refused("denied", "files", args{"action": "upload", "ref": "#one", "path": neighbour.Path("theirs.txt")})
	a.do("files", args{"action": "upload", "ref": "#one", "path": outside})
	assert.Equal(t, "owner's", a.ask("one.files[0].text()"))
}

func TestPDF(t *testing.T) {
	a := visit(t, `<body style="margin:0"><p style="height:2500px;background:red">Invoice`)
	printed := func(options args) string {
		options["action"] = "pdf"
		content, err := base64.StdEncoding.DecodeString(a.do("files", args{"action": "read", "name": a.do("files", options).Path}).Base64)
		require.NoError(t, err)
		return string(content)
	}
	plain := printed(args{})
	assert.Contains(t, plain, "/MediaBox [0 0 612 792]")
	assert.Contains(t, plain, "/Count 3")
	assert.Contains(t, printed(args{"paper": "legal", "landscape": true}), "/MediaBox [0 0 1008 612]")
	assert.Contains(t, printed(args{"pages": "2-3"}), "/Count 2")
	assert.Contains(t, printed(args{"scale": 0.3, "margins": 0}), "/Count 1")
	assert.Contains(t, printed(args{"margins": args{"top": 3, "bottom": 3}}), "/Count 6")
	assert.NotEqual(t, len(plain), len(printed(args{"background": true})))
	for _, bad := range []args{{"paper": "napkin"}, {"pages": "9"}, {"margins": 20}, {"margins": args{"side": 1}}, {"scale": 3}} {
		bad["action"] = "pdf"
		a.refused("invalid_arguments", "files", bad)
	}
}

func (a *agent) screenshot(options args) (picture image.Image, format string) {
	a.t.Helper()
	block := a.do("screenshot", options).Content[1]
	picture, format, err := image.Decode(bytes.NewReader(block.Data))
	require.NoError(a.t, err)
	require.Equal(a.t, "image/"+format, block.MIMEType)
	return picture, format
}

func colourAt(picture image.Image, x, y int) [3]uint32 {
	r, g, b, _ := picture.At(x, y).RGBA()
	return [3]uint32{r >> 8, g >> 8, b >> 8}
}

func TestScreenshotAndViewport(t *testing.T) {
	a := visit(t, `<style>@keyframes fade { to { background: #00f } }</style><body style="margin:0;height:2000px">
		<p style="margin:0;height:50px;background:#000;animation:fade 999s forwards">.</p>
		<div id=box style="position:absolute;top:1500px;left:30px;width:120px;height:60px;background:#f00"></div>`)
	a.do("settings", args{"viewport": "800x600"})
	a.refused("invalid_arguments", "settings", args{"viewport": "wide"})
	a.refused("invalid_arguments", "settings", args{"proxy": "http://proxy.invalid"})

	picture, format := a.screenshot(nil)
	assert.Equal(t, "jpeg", format)
	assert.Equal(t, image.Pt(800, 600), picture.Bounds().Size())
	picture, _ = a.screenshot(args{"full": true, "scale": 0.5, "format": "png", "freeze_animations": true})
	assert.Equal(t, image.Pt(400, 1000), picture.Bounds().Size())
	assert.Equal(t, [3]uint32{0, 0, 255}, colourAt(picture, 200, 10))
	assert.Equal(t, [3]uint32{255, 0, 0}, colourAt(picture, 40, 760))
	picture, _ = a.screenshot(args{"ref": "#box", "format": "png", "scale": 2})
	assert.Equal(t, image.Pt(240, 120), picture.Bounds().Size())
	assert.Equal(t, [3]uint32{255, 0, 0}, colourAt(picture, 2, 117))

	assert.Equal(t, []any{800.0, 600.0}, a.ask("[innerWidth, innerHeight]"))
	a.do("tabs", args{"action": "new"})
	assert.Equal(t, 800.0, a.ask("innerWidth"))
}

func TestScreenshotDoesNotShowARevealedPassword(t *testing.T) {
	a := visit(t, `<input id=pw type=password><button onclick="pw.type = 'text'">Show</button>`)
	a.click("button")
	var pictures [2]image.Image
	for i, password := range []string{"wombat", "KITTEN"} {
		a.do("type", args{"ref": "#pw", "text": password})
		pictures[i], _ = a.screenshot(args{"ref": "#pw", "format": "png", "freeze_animations": true})
	}
	assert.Equal(t, pictures[0], pictures[1])
}

func TestAnUploadFindsTheInputInsideAButtonOrDropZone(t *testing.T) {
	a := visit(t, `<div id=button style="position: relative; width: 90px; padding: 4px; border: 3px solid">Select
			<input type=file style="position: absolute; inset: 0; width: 100%; opacity: 0" onchange="note('button ' + files[0].name)"></div>
		<div id=zone>Drop files here<input type=file hidden onchange="note('zone ' + files[0].name)"></div>`)
	name := a.do("files", args{"action": "pdf"}).Name
	for _, ref := range []string{"#button", "#zone"} {
		assert.Equal(t, name, a.do("files", args{"action": "upload", "ref": ref, "path": name}).Value)
	}
	a.saw("button "+name, "zone "+name)
}
