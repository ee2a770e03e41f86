package rig

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Patience bounds every wait. It is long, since only a failing test uses it up.
const Patience = 90 * time.Second

// Await polls until holds is true. Unlike require.Eventually it stays on the
// test's goroutine, so holds may itself fail the test.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}
