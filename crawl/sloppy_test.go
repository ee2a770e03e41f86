package crawl_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The wanted texts are what Chromium shows for the same replies.
func TestSloppyRepliesAreReadAsABrowserReadsThem(t *testing.T) {
	t.Parallel()
	const page = "<p>Hello</p>"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(page))
	require.NoError(t, packer.Close())
	echo := func(w http.ResponseWriter, r *http.Request) { writeHTML(w, r.RequestURI) }

	for name, c := range map[string]struct {
		reply http.HandlerFunc
		want  string
	}{
		"text after the gzip stream": {reply(200, packed.String()+"\n<!-- cached -->", "Content-Type", "text/html", "Content-Encoding", "gzip"), "Hello"},
		"a line break after it":      {reply(200, packed.String()+"\n", "Content-Type", "text/html", "Content-Encoding", "gzip"), "Hello"},
		"two content types":          {reply(200, page, "Content-Type", "text/plain", "Content-Type", "text/html"), "Hello"},
		"half a content type":        {file("html", page), "Hello"},
		"a Latin-1 location":         {redirect("/caf\xe9"), "/caf%E9"},
		"an escaped slash and a bar": {redirect("/a%2Fb|c"), "/a%2Fb%7Cc"},
	} {
		s := serve(t, pages{"/": c.reply, "/caf\xe9": echo, "/a/b|c": echo})
		row := newRig(t).scrape(s.URL, inFormat("text"))
		assert.Nil(t, row.Error, name)
		assert.Equal(t, c.want, row.Text, name)
	}
}
