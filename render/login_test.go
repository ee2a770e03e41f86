package render_test

import (
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/login"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// vault keeps the last login as a space does: as JSON.
type vault struct {
	mu    sync.Mutex
	saved []byte
}

func (v *vault) save(l identity.Login) (err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.saved, err = json.Marshal(l)
	return err
}

func (v *vault) text() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return string(v.saved)
}

func (v *vault) identity(t *testing.T) (id identity.Identity) {
	require.NoError(t, json.Unmarshal([]byte(v.text()), &id.Login))
	return id
}

const databaseHelpers = `<script>
	const answer = request => new Promise((resolve, reject) => { request.onsuccess = () => resolve(request.result); request.onerror = () => reject(request.error) });
	const store = async name => {
		const request = indexedDB.open(name, 3);
		request.onupgradeneeded = () => request.result.createObjectStore('items', {keyPath: 'id'}).createIndex('byName', 'name');
		return (await answer(request)).transaction('items', 'readwrite').objectStore('items');
	};
	const put = async (name, value) => { const s = await store(name); s.put(value); await new Promise(done => s.transaction.oncomplete = done) };
</script>`

func TestLoginSurvivesIntoSessionsAndJobs(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{
		"/in": databaseHelpers + `signed in<script>
			localStorage.token = 'tök'; localStorage.packed = '\ud800x'; sessionStorage.passing = 1;
			put('auth', {id: 1, name: 'ada', at: new Date(5), key: new Uint8Array([1, 2]), roles: new Map([['a', new Set([7n])]]), file: new Blob(['hi'])})</script>`,
		"/me": databaseHelpers + `<body><script>(async () => {
			const user = await answer((await store('auth')).index('byName').get('ada'));
			document.body.append([(await (await fetch('/cookies')).text()).split('; ').sort().join('; '), localStorage.token, localStorage.packed.charCodeAt(0), sessionStorage.length,
				user.at.getTime(), user.key[1], user.roles.get('a').has(7n), await user.file.text()].join(' '));
			localStorage.token = 'spoilt';
		})()</script>`,
	})
	site.HandleFunc("/cookies", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "1", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.SetCookie(w, &http.Cookie{Name: "__Host-id", Value: "2", Path: "/", Secure: true, MaxAge: 999})
		_, _ = w.Write([]byte(r.Header.Get("Cookie")))
	})
	var v vault
	first := rendertest.Context(t, shared, render.ContextOptions{OnLogin: v.save})
	tab := rendertest.Tab(t, first, site.URL+"/in")
	require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.URL+"/cookies"))
	require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.CrossSiteURL+"/elsewhere"))
	assert.Len(t, first.Tabs(), 1)
	first.Close()

	const want = "__Host-id=2; sid=1 tök 55296 0 5 2 true hi"
	second := rendertest.Context(t, shared, render.ContextOptions{Identity: v.identity(t)})
	assert.Equal(t, want, rendertest.Eval[string](t, rendertest.Tab(t, second, site.URL+"/me"), "document.body.innerText"))
	job := newJob(t, shared, v.identity(t))
	for range 3 {
		assert.Equal(t, want, renderText(t, job, site.URL+"/me"))
	}
}

func TestEveryChangeIsSavedWithoutAClose(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": databaseHelpers + "home"})
	var v vault
	tab := rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{OnLogin: v.save}), site.URL)
	for _, step := range [][2]string{
		{`document.cookie = 'c=in-a-cookie'`, "in-a-cookie"},
		{`localStorage.k = 'in-local'`, "in-local"},
		{`put('db', {id: 'in-a-new-database'})`, "in-a-new-database"},
		{`put('db', {id: 'in-an-old-database'})`, "in-an-old-database"},
		{`localStorage.clear(), document.cookie = 'c=; max-age=0'`, `^\{"storage":\{"[^"]+":\{"indexed_db"`},
	} {
		rendertest.Eval[any](t, tab, step[0])
		require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Regexp(t, step[1], v.text()) }, 20*time.Second, 20*time.Millisecond)
	}
}

func TestASaveThatFailsIsMadeAgain(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "<script>document.cookie = 'c=in-a-cookie'</script>"})
	var v vault
	var tries atomic.Int64
	rendertest.Tab(t, rendertest.Context(t, shared, render.ContextOptions{OnLogin: func(l identity.Login) error {
		if tries.Add(1) <= 2 {
			return assert.AnError
		}
		return v.save(l)
	}}), site.URL)
	require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Contains(t, v.text(), "in-a-cookie") }, 20*time.Second, 20*time.Millisecond)
}

func TestAHugeDatabaseIsLeftOutAndTheSmallOneKept(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": databaseHelpers + "home"})
	c := rendertest.Context(t, shared, render.ContextOptions{})
	rendertest.Eval[any](t, rendertest.Tab(t, c, site.URL), `await put('cache', {id: 1, blob: 'x'.repeat(5 << 20)}), await put('auth', {id: 'token'})`)
	captured, err := c.Login(rendertest.Deadline(t))
	require.NoError(t, err)
	assert.Contains(t, string(captured.Storage[site.URL].IndexedDB), "token")
	assert.Less(t, len(captured.Storage[site.URL].IndexedDB), 1000)
}

func TestFailedRestoreLeavesTheOldSave(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, nil)
	good := identity.Cookie{Name: "sid", Value: "1", Domain: "127.0.0.1"}
	for name, broken := range map[string]identity.Login{
		"a database": {Cookies: []identity.Cookie{good}, Storage: map[string]identity.Storage{site.URL: {IndexedDB: []byte(`{"databases":7}`)}}},
		"a cookie":   {Cookies: []identity.Cookie{good, {Name: "a;b", Value: "1", Domain: "127.0.0.1"}}},
	} {
		pool := rendertest.Pool(t)
		_, err := pool.Open(rendertest.Deadline(t), render.ContextOptions{
			Route: rendertest.Route(t), Identity: identity.Identity{Login: broken},
			OnLogin: func(identity.Login) error {
				t.Error("saved after failing to restore", name)
				return nil
			},
		})
		require.ErrorContains(t, err, "could not be restored")
		assert.Zero(t, pool.Stats().Contexts)
		pool.Close()
	}
}

func TestRestoreAsksNothingOfTheSiteAndKeepsUnvisitedOrigins(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, nil)
	var requests atomic.Int32
	site.HandleFunc("/", func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	saved := identity.Login{Storage: map[string]identity.Storage{site.URL: {Local: map[string]string{"token": "1"}}}}
	var v vault
	c := rendertest.Context(t, shared, render.ContextOptions{Identity: identity.Identity{Login: saved}, OnLogin: v.save})

	var refused *login.CookieError
	require.ErrorAs(t, c.SetCookies(rendertest.Deadline(t), []identity.Cookie{
		{Name: "kept", Value: "1", Domain: "127.0.0.1", SameSite: "no_restriction"}, {Name: "homeless", Value: "1"},
	}), &refused)
	assert.Equal(t, []string{"homeless"}, refused.Names)
	c.Close()
	assert.Equal(t, saved.Storage, v.identity(t).Login.Storage)
	assert.Contains(t, v.text(), `"kept"`)
	assert.Zero(t, requests.Load())
}
