package catalog

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
)

// maxMessageChars is more than a person will read in an approval.
const maxMessageChars = 4000

func (c *Catalog) askHumanTool() tool.Tool {
	return tool.New("ask_human",
		"Hand your tab to the owner for a login, 2FA, a CAPTCHA or a question. Never ask for a password: they type it themselves.",
		tool.Adds, c.askHuman)
}

type askHumanArgs struct {
	Message string `json:"message" required:"true" help:"what the owner should do or answer"`
}

func (c *Catalog) askHuman(ctx context.Context, call *tool.Call, args askHumanArgs) (tool.Result, error) {
	if strings.TrimSpace(args.Message) == "" || utf8.RuneCountInString(args.Message) > maxMessageChars {
		return tool.Result{}, tool.Invalid("message", "must hold from 1 to %d characters", maxMessageChars)
	}
	question, err := call.Session.AskOwner(ctx, policy.Browser(call.Session.Space()), args.Message)
	if err != nil {
		return tool.Result{}, err
	}
	answer, err := question.Wait(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	text := "The owner is done, and the browser is yours again. Read the page to see where it stands."
	if question.Message() != args.Message {
		text += fmt.Sprintf("\nThey saw only the message that was already waiting: %q", question.Message())
	}
	if question.Answered {
		text += "\nThey answered your earlier call, and have not seen this one. To ask them anew, call again."
	}
	if answer != "" {
		text += "\nTheir answer: " + answer
	}
	return tool.Result{Text: text, Data: map[string]string{"answer": answer}}, nil
}

// collectAnswer is for a browser call, which shows that the agent has moved on. It takes an answer that no call was
// waiting for, and words it for this call's reply.
func collectAnswer(permits *policy.Permits) (note string) {
	decision := permits.TakeAnswer()
	if decision == nil {
		return ""
	}
	note = "\nThe owner is done with your ask_human. Calling it again would ask them anew."
	if !decision.Approve {
		note = "\nThe owner refused your ask_human."
	}
	if decision.Answer != "" {
		note += "\nTheir answer: " + decision.Answer
	}
	return note
}
