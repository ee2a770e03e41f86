package catalog

import (
	"context"

	"github.com/swarmtab/swarmtab/api/tool"
)

type dialogArgs struct {
	Accept bool    `json:"accept" required:"true"`
	Text   *string `json:"text"`
}

func dialogTool() tool.Tool {
	return tool.New("dialog", "Answer a confirm, prompt or leave-page dialog.",
		tool.Acts, inBrowser(func(ctx context.Context, call *tool.Call, args dialogArgs) (tool.Result, error) {
			done := "Dismissed"
			if args.Accept {
				done = "Accepted"
			}
			return receipted(done)(call.Session.Browser.AnswerDialog(ctx, args.Accept, args.Text))
		}))
}
