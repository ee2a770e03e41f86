package owner

import (
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// window is a tab of the owner's, worked with a real mouse and keyboard. A
// script's error, or anything that the page's security policy blocks, fails the test.
type window struct {
	t         *testing.T
	tab       *render.Tab
	downloads chan render.Download
}

// openConsole follows the link that `swarmtab console` prints.
func openConsole(t *testing.T, server *rig.Server) *window {
	return openWindow(t, strings.TrimSpace(server.Home.MustRun("console")))
}

func openWindow(t *testing.T, url string) *window {
	w := &window{t: t, downloads: make(chan render.Download, 10)}
	var mu sync.Mutex
	var faults []string
	note := func(fault string) {
		mu.Lock()
		defer mu.Unlock()
		faults = append(faults, fault)
	}
	context := rendertest.Context(t, desktop, render.ContextOptions{
		DownloadDir: t.TempDir(),
		OnDownload: func(d render.Download) {
			if d.State == browser.DownloadProgressStateCompleted {
				w.downloads <- d
			}
		},
		OnTab: func(tab *render.Tab) {
			chrome.Send(tab.Target, runtime.Enable, cdp.Empty{})
			chrome.Send(tab.Target, log.Enable, cdp.Empty{})
			chrome.On(tab.Target, runtime.ExceptionThrown, func(ev runtime.EventExceptionThrown) { note(ev.ExceptionDetails.Exception.Description) })
			chrome.On(tab.Target, log.EntryAdded, func(ev log.EventEntryAdded) {
				if ev.Entry.Source == "security" {
					note(ev.Entry.Text)
				}
			})
		},
	})
	w.tab = rendertest.Tab(t, context, url)
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, faults)
	})
	return w
}

func ask[T any](w *window, function string, arguments ...any) T {
	w.t.Helper()
	value, err := chrome.Eval[T](rendertest.Deadline(w.t), w.tab.Target, function, arguments...)
	require.NoError(w.t, err)
	return value
}

func (w *window) text() string { return ask[string](w, `() => document.body.innerText`) }

func (w *window) awaitText(texts ...string) {
	w.t.Helper()
	var shown string
	found := false
	defer func() {
		if !found {
			w.t.Logf("the window shows:\n%s", shown)
		}
	}()
	for _, text := range texts {
		rig.Await(w.t, text, func() bool {
			shown = w.text()
			return strings.Contains(shown, text)
		})
	}
	found = true
}

// visit opens a page of the console, and waits until it shows those texts.
func (w *window) visit(page string, texts ...string) {
	w.t.Helper()
	ask[any](w, `(page) => new Promise((done) => { addEventListener('hashchange', () => done(), { once: true }); location.hash = '#/' + page })`, page)
	w.awaitText(texts...)
}

// fill replaces the text of the field with that name.
func (w *window) fill(name, text string) {
	w.t.Helper()
	w.clickOn("[name="+name+"]", "")
	w.send(live.Input{Type: "keydown", Key: "a", KeyCode: 'A', CtrlKey: true}, live.Input{Type: "paste", Text: text})
}

func (w *window) send(events ...live.Input) {
	w.t.Helper()
	for _, event := range events {
		require.NoError(w.t, w.tab.Screen.Send(rendertest.Deadline(w.t), event))
	}
}

// keys presses a key for each character. Tab, return, backspace and escape are those keys.
func keys(text string) (events []live.Input) {
	for _, char := range text {
		down := live.Input{Type: "keydown", Key: string(char)}
		if name, special := map[rune]string{'\t': "Tab", '\r': "Enter", '\b': "Backspace", '\x1b': "Escape"}[char]; special {
			down.Key, down.KeyCode = name, int64(char)
		}
		up := down
		up.Type = "keyup"
		events = append(events, down, up)
	}
	return events
}

// download presses a button, and returns the file that the browser saved.
func (w *window) download(label string) (name, content string) {
	w.t.Helper()
	w.click(label)
	rig.Await(w.t, "a download", func() bool { return len(w.downloads) > 0 })
	saved := <-w.downloads
	file, err := os.ReadFile(saved.Path)
	require.NoError(w.t, err)
	return saved.Name, string(file)
}

func asJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}
