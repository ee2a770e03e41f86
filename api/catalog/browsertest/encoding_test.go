package browsertest

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadGivesQueriesInThePagesEncoding(t *testing.T) {
	a := newAgent(t)
	a.HandleFunc("/old", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		_, _ = io.WriteString(w, "<a href='/caf\xe9?q=caf\xe9#top'>Search</a>")
	})
	a.do("open", args{"url": a.URL + "/old"})
	links := a.do("read", args{"format": "links"}).Links
	require.Len(t, links, 1)
	assert.Equal(t, a.URL+"/caf%C3%A9?q=caf%E9#top", links[0]["url"])
}
