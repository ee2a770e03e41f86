package policy

import (
	"context"
	"fmt"
)

// Notice tells a caller that its call waits for an approval.
type Notice struct {
	ID string `json:"id"`
	Grant
	// Command gives the approval.
	Command string `json:"command"`
	// Message says all of this to a person, on one line.
	Message string `json:"message"`
}

// A Listener gets a Notice when a call starts to wait for the owner, and nil when that wait is over. A call that samples
// runs on its own goroutine, so it may be called after the request that it belongs to has ended.
type Listener func(*Notice)

type listenerKey struct{}

// WithListener has listen told of the waits of calls that are made with the returned context.
func WithListener(ctx context.Context, listen Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Tell passes a notice to the context's Listener, if it has one.
func Tell(ctx context.Context, notice *Notice) {
	if listen, found := ctx.Value(listenerKey{}).(Listener); found {
		listen(notice)
	}
}

func (a *Approval) command() string { return "swarmtab approvals approve " + a.ID }

// announce tells the log and the caller that a call waits for the approval.
func (p *Policy) announce(ctx context.Context, a *Approval) {
	// The target may be a URL or a path, and the message is the agent's own text, so neither is logged.
	p.log.Info("an approval is waiting: give it in the console, or with the command", "gate", a.Gate, "agent", a.Agent, "approval", a.ID, "command", a.command())
	// The target is quoted because a page may have chosen it, and the message goes to a terminal.
	message := fmt.Sprintf("An approval is waiting: %s for %.300q. The owner gives it in the console, or with `%s`.", a.Gate, a.Target, a.command())
	Tell(ctx, &Notice{ID: a.ID, Grant: a.Grant, Command: a.command(), Message: message})
}
