package render_test

import (
	"testing"

	"github.com/swarmtab/swarmtab/render"
)

// shared serves the tests that neither count nor kill browsers.
var shared *render.Pool

func TestMain(m *testing.M) {
	shared = render.NewPool(render.Config{})
	defer shared.Close()
	m.Run()
}
