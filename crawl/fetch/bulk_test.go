package fetch

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
)

type textOfSize int

func (size textOfSize) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/plain"}}, ContentLength: -1, Request: request,
		Body: io.NopCloser(strings.NewReader(strings.Repeat("a", int(size)))),
	}, nil
}

func TestALargeBodyWaitsForRoomOutsideItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bulk := &Bulk{[]size{{1000, make(chan struct{}, 1)}}}
		get := func(size int, hold *Hold) {
			reply, err := NewClient(textOfSize(size), identity.Identity{}).Get(t.Context(), Request{
				URL: "http://shop.test/", MaxBytes: 1 << 20, Wants: func(Kind) bool { return true }, Timeout: time.Second, Hold: hold,
			})
			require.NoError(t, err)
			require.Len(t, reply.Body, size)
		}
		first, began := &Hold{Bulk: bulk}, time.Now()
		get(5000, first)
		time.AfterFunc(time.Minute, first.Release)
		get(1000, &Hold{Bulk: bulk})
		require.Zero(t, time.Since(began), "a small body does not wait")
		get(5000, &Hold{Bulk: bulk})
		require.Equal(t, time.Minute, time.Since(began))
	})
}
