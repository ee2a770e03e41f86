package live

import (
	"context"
	_ "embed"

	"github.com/swarmtab/swarmtab/render/chrome"
)

//go:embed list.js
var listScript string

// BringListIntoPicture restyles the select at a point so that its list is drawn inside the page. Call it before a
// mousedown. Chromium normally draws the list outside the page, where no Frame shows it.
func (s *Screen) BringListIntoPicture(ctx context.Context, x, y float64) error {
	_, err := chrome.EvalIsolated[any](ctx, s.tab, listScript, x, y)
	return err
}
