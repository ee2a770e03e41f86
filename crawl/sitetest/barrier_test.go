package sitetest

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestABarrierMakesALaterRequestQueueAgainOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var barrier Barrier
		barrier.HoldFrom(5)
		pass := func(reply http.ResponseWriter, path string) bool {
			return barrier.Pass(reply, httptest.NewRequest(http.MethodGet, path, nil))
		}
		assert.True(t, pass(nil, "/product/4"))

		reply := httptest.NewRecorder()
		assert.False(t, pass(reply, "/product/6"))
		assert.Equal(t, "/product/6", reply.Header().Get("Location"))

		passed := make(chan bool, 2)
		for _, path := range []string{"/product/5", "/product/6"} {
			go func() { passed <- pass(httptest.NewRecorder(), path) }()
		}
		time.Sleep(time.Hour)
		assert.Empty(t, passed)
		barrier.Lift()
		assert.True(t, <-passed)
		assert.True(t, <-passed)
	})
}
