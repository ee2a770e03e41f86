package catalog

import (
	"context"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
)

// The range of a viewport's side, in pixels: from a watch to an 8K screen.
const (
	minViewportSide = 100
	maxViewportSide = 7680
)

type settingsArgs struct {
	Viewport string `json:"viewport"`
	Close    bool   `json:"close"`
}

func settingsTool() tool.Tool {
	return tool.New("settings", "Set the viewport (1440x900), or close this session, with its files and private jobs.", tool.Acts, changeSettings)
}

func changeSettings(_ context.Context, call *tool.Call, args settingsArgs) (tool.Result, error) {
	browser := call.Session.Browser
	if args.Viewport != "" {
		viewport, err := parseViewport(args.Viewport)
		if err == nil {
			err = browser.SetViewport(viewport)
		}
		if err != nil {
			return tool.Result{}, err
		}
	}
	if args.Close {
		call.Session.CloseAfterCall()
		return tool.Textf(map[string]any{"closed": true}, "The session is closed."), nil
	}
	viewport := browser.Viewport().String()
	return tool.Textf(map[string]any{"viewport": viewport}, "The viewport is %s.", viewport), nil
}

func parseViewport(text string) (browse.Viewport, error) {
	width, height, _ := strings.Cut(strings.NewReplacer(" ", "", "X", "x", "×", "x").Replace(text), "x")
	var sides [2]int
	for i, side := range []string{width, height} {
		var err error
		if sides[i], err = strconv.Atoi(side); err != nil || sides[i] < minViewportSide || sides[i] > maxViewportSide {
			return browse.Viewport{}, tool.Invalid("viewport", "must be like 1440x900, each side from %d to %d, not %.40q", minViewportSide, maxViewportSide, text)
		}
	}
	return browse.Viewport{Width: sides[0], Height: sides[1]}, nil
}
