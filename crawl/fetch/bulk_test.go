package fetch

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/fair"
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
		bulk := &Bulk{[]size{{1000, fair.NewPool(fair.Limits{Anyone: 1, NewHost: 1, NewOwner: 1, NewKind: 1})}}}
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

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// impatientBody breaks off if it is left unread for a minute, as a server does with a paused download.
type impatientBody struct {
	io.ReadCloser
	lastRead time.Time
}

func (b *impatientBody) Read(p []byte) (int, error) {
	if time.Since(b.lastRead) > time.Minute {
		return 0, io.ErrUnexpectedEOF
	}
	b.lastRead = time.Now()
	return b.ReadCloser.Read(p)
}

func TestADownloadThatTheServerDropsWhileItWaitsForRoomIsMadeAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const bodyBytes = 3 << 20
		bulk, requests := NewBulk(), 0
		for range 12 {
			other := &Hold{Bulk: bulk}
			_, err := other.grow(t.Context())
			require.NoError(t, err)
			time.AfterFunc(time.Hour, other.Release)
		}
		site := roundTripFunc(func(request *http.Request) (*http.Response, error) {
			requests++
			reply, err := textOfSize(bodyBytes).RoundTrip(request)
			reply.Body = &impatientBody{reply.Body, time.Now()}
			return reply, err
		})
		reply, err := NewClient(site, identity.Identity{}).Get(t.Context(), Request{
			URL: "http://shop.test/", MaxBytes: bodyBytes, Wants: func(Kind) bool { return true }, Timeout: time.Second, Hold: &Hold{Bulk: bulk},
		})
		require.NoError(t, err)
		require.Equal(t, []int{bodyBytes, 2}, []int{len(reply.Body), requests})
	})
}

func TestABulkHoldsNoMoreThanItsBoundHoweverManyAsk(t *testing.T) {
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	bulk, places := NewBulk(), make([]int, 2)
	for i := range 100 {
		hold := &Hold{Bulk: bulk, For: fair.Claimant{Call: i%2 == 0, Owner: strconv.Itoa(i)}}
		for size := range places {
			if _, err := hold.grow(impatient); err != nil {
				break
			}
			places[size]++
		}
	}
	require.Equal(t, []int{16, 4}, places)
}
