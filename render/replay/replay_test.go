package replay_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/render/replay"
)

func unzip(t *testing.T, r *replay.Recorder, title string) fs.FS {
	var archive bytes.Buffer
	require.NoError(t, r.WriteZIP(&archive, title))
	files, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	require.NoError(t, err)
	return files
}

// contents gives each step's action or picture.
func contents(t *testing.T, r *replay.Recorder) (steps []string, dropped int) {
	files := unzip(t, r, "test")
	index, err := fs.ReadFile(files, "replay.json")
	require.NoError(t, err)
	var exported struct {
		Dropped int
		Steps   []struct{ Action, Frame string }
	}
	require.NoError(t, json.Unmarshal(index, &exported))
	for _, step := range exported.Steps {
		picture, _ := fs.ReadFile(files, step.Frame)
		steps = append(steps, step.Action+string(picture))
	}
	return steps, exported.Dropped
}

func show(r *replay.Recorder, picture string, at time.Time) {
	r.Record(slices.Values([]live.Frame{{JPEG: []byte(picture), At: at}}))
}

func TestNothingFromAPauseIsKept(t *testing.T) {
	var r replay.Recorder
	show(&r, "form", time.Now())
	resume := r.Pause("the owner has the browser")
	during := time.Now().Add(-time.Microsecond)
	show(&r, "password", during)
	r.Begin()("typed the password")
	resume()
	show(&r, "password, late", during)
	show(&r, "welcome", time.Now())
	steps, _ := contents(t, &r)
	assert.Equal(t, []string{"form", "Recording paused: the owner has the browser", "welcome"}, steps)
}

func TestABurstKeepsItsLastFrame(t *testing.T) {
	var r replay.Recorder
	earlier := time.Now().Add(-time.Minute)
	show(&r, "a", earlier)
	show(&r, "b", earlier.Add(time.Millisecond))
	r.Begin()("click")
	now := time.Now()
	show(&r, "c", now.Add(2*time.Millisecond))
	show(&r, "c", now.Add(time.Minute))
	show(&r, "d", now.Add(time.Hour))
	steps, _ := contents(t, &r)
	assert.Equal(t, []string{"b", "click", "c", "d"}, steps)
}

func TestAnActionLiesBetweenThePicturesBeforeAndAfterIt(t *testing.T) {
	var r replay.Recorder
	before := time.Now().Add(-time.Millisecond)
	show(&r, "form", before)
	note := r.Begin()
	show(&r, "result", time.Now().Add(time.Millisecond))
	note("click")
	show(&r, "an old picture that came late", before.Add(-time.Minute))
	r.Begin() // an action that was refused
	steps, _ := contents(t, &r)
	assert.Equal(t, []string{"an old picture that came late", "form", "click", "result"}, steps)
}

func TestTheOldestStepsMakeRoom(t *testing.T) {
	var r replay.Recorder
	for i := range 40 {
		show(&r, string(bytes.Repeat([]byte{byte(i)}, 1<<20)), time.Now().Add(time.Duration(i)*time.Minute))
	}
	steps, dropped := contents(t, &r)
	assert.Equal(t, []int{23, 17}, []int{len(steps), dropped})
	assert.EqualValues(t, 39, steps[22][0])
}

func TestExportsShowFramesAndKeepTextAsText(t *testing.T) {
	const markup = `</title></p><script>document.title = 'ran'</script><img src="x"> & "so on"`
	site := rendertest.Serve(t, map[string]string{"/": "<h1>Recorded</h1>"})
	tab := rendertest.Tab(t, rendertest.Context(t, rendertest.Pool(t), render.ContextOptions{}), site.URL)
	var r replay.Recorder
	r.Begin()(markup)
	for frame := range tab.Screen.Frames(rendertest.Deadline(t)) {
		show(&r, string(frame.JPEG), frame.At)
		break
	}
	site.HandleFunc("/single", func(w http.ResponseWriter, _ *http.Request) { assert.NoError(t, r.WriteHTML(w, markup)) })
	site.Handle("/zip/", http.StripPrefix("/zip", http.FileServerFS(unzip(t, &r, markup))))

	for _, path := range []string{"/single", "/zip/"} {
		require.NoError(t, tab.Navigate(rendertest.Deadline(t), site.URL+path))
		assert.Equal(t, []string{markup, markup}, rendertest.Eval[[]string](t, tab, `[...document.querySelectorAll('h1, li p')].map(el => el.textContent)`))
		assert.Equal(t, []int{render.ViewportWidth}, rendertest.Eval[[]int](t, tab, `[...document.querySelectorAll('img, script')].map(el => el.naturalWidth)`))
	}
}
