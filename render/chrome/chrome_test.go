package chrome_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render/chrome"
)

func program(t *testing.T, dir, name, script string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
	return path
}

func TestFindPrefersTheShellUnlessToldOtherwise(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	full, shell := program(t, dir, "google-chrome", ""), program(t, dir, "chromium-headless-shell", "")
	for preferred, want := range map[string]string{"": shell, full: full, "google-chrome": full} {
		found, err := chrome.Find(preferred)
		require.NoError(t, err)
		assert.Equal(t, want, found)
	}
	found, err := chrome.FindFull(shell)
	require.NoError(t, err)
	assert.NotEqual(t, shell, found)
	_, err = chrome.Find(filepath.Join(dir, "absent"))
	assert.ErrorIs(t, err, chrome.ErrNotInstalled)
}

func TestAFailedStartNamesItsCause(t *testing.T) {
	for printed, want := range map[string]string{
		"No usable sandbox!":           "--no-sandbox",
		"Missing X server or $DISPLAY": "turn the headed setting off",
		"libnss3.so: cannot open":      "libnss3.so: cannot open",
		"":                             "exit status 3",
	} {
		profiles := t.TempDir()
		_, err := chrome.Launch(t.Context(), chrome.Options{ExecPath: program(t, t.TempDir(), "chromium", "echo '"+printed+"' >&2; exit 3"), ProfileDir: profiles})
		require.ErrorContains(t, err, want)
		left, _ := os.ReadDir(profiles)
		assert.Empty(t, left)
	}
}

func TestEventsArriveInOrderUntilThePageEnds(t *testing.T) {
	path, err := chrome.Find("")
	require.NoError(t, err)
	browser, err := chrome.Launch(t.Context(), chrome.Options{ExecPath: path, ProfileDir: t.TempDir()})
	require.NoError(t, err)
	defer browser.Close()
	browser.OnStart(func(started *chrome.Target) { chrome.Send(started, runtime.Enable, cdp.Empty{}) })
	page, err := browser.OpenPage(t.Context(), "")
	require.NoError(t, err)

	logs := cdp.Events(t.Context(), page, runtime.ConsoleAPICalled)
	_, err = chrome.Eval[any](t.Context(), page, `(...words) => words.forEach(word => console.log(word))`, 1, 2, 3)
	require.NoError(t, err)
	var logged string
	for event, err := range logs {
		require.NoError(t, err)
		if logged += string(event.Args[0].Value); len(logged) == 3 {
			browser.Close()
		}
	}
	assert.Equal(t, "123", logged)
	_, err = chrome.Eval[any](t.Context(), page, `() => 1`)
	assert.ErrorIs(t, err, chrome.ErrBrowserLost)
}

// withServices is a script that starts the browser, which follows it, without the flags that quiet its services.
const withServices = `for flag; do
	shift
	case $flag in
	--disable-background-networking | --disable-component-update | --disable-features=* | *=https://no-network.invalid:1) ;;
	*) set -- "$@" "$flag" ;;
	esac
done
exec `

func TestTheFullBrowserMakesNoRequestsOfItsOwn(t *testing.T) {
	t.Parallel()
	// launch opens a page in a browser whose only way out is a proxy that refuses everything.
	launch := func(path string) (*chrome.Target, <-chan string) {
		hosts := make(chan string, 1000)
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			hosts <- r.Host
			w.WriteHeader(http.StatusForbidden)
		}))
		t.Cleanup(proxy.Close)
		browser, err := chrome.Launch(t.Context(), chrome.Options{ExecPath: path, ProfileDir: t.TempDir(), Proxy: proxy.Listener.Addr().String()})
		require.NoError(t, err)
		t.Cleanup(browser.Close)
		page, err := browser.OpenPage(t.Context(), "")
		require.NoError(t, err)
		return page, hosts
	}
	first := func(hosts <-chan string) string {
		select {
		case host := <-hosts:
			return host
		case <-time.After(time.Minute):
			return ""
		}
	}
	path, err := chrome.FindFull("")
	require.NoError(t, err)
	page, asked := launch(path)
	servicesStarted := time.After(4 * time.Second)

	_, unquieted := launch(program(t, t.TempDir(), "chromium", withServices+"'"+path+`' "$@"`))
	require.NotEmpty(t, first(unquieted), "a browser that started later, with its services on, has to be caught")
	<-servicesStarted

	_, err = chrome.Eval[any](t.Context(), page, `() => { new Image().src = 'http://page.invalid/' }`)
	require.NoError(t, err)
	assert.Equal(t, "page.invalid", first(asked), "the page's own request has to be the first")
}
