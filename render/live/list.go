package live

import (
	"context"
	_ "embed"

	"github.com/swarmtab/swarmtab/render/chrome"
)

//go:embed list.js
var listScript string

// BringListIntoPicture comes before a mousedown. Chromium draws a select's list
// outside the page, where no Frame shows it, unless the select is styled otherwise.
func (s *Screen) BringListIntoPicture(ctx context.Context, x, y float64) error {
	_, err := chrome.EvalIsolated[any](ctx, s.tab, listScript, x, y)
	return err
}
