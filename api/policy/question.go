package policy

import (
	"context"
	"slices"
)

// Question is an agent's request for the owner's help.
type Question struct {
	approval *Approval
	// Answered says that the owner had answered before this repeat of the request.
	Answered bool
}

// Ask opens a request for help. An agent has one at a time: asking again returns the open request, and does not change
// the message that the owner may be reading. An uncollected answer serves only a repeat of its own request.
func (p *Permits) Ask(target, message string) (*Question, error) {
	p.takeAnswer(func(a *Approval) bool { return a.Target != target || a.Message != message && a.reworded != message })
	approval, err := p.open(Grant{AskHuman, target}, message)
	return &Question{approval, !p.AwaitsHuman()}, err
}

// TakeAnswer removes and returns the uncollected answer to a request for help, so that the next request goes to the
// owner. It returns nil if there is none.
func (p *Permits) TakeAnswer() *Decision {
	return p.takeAnswer(func(*Approval) bool { return true })
}

func (p *Permits) takeAnswer(wanted func(*Approval) bool) (taken *Decision) {
	p.policy.drop(func(a *Approval) bool {
		if a.asker != p || a.Gate != AskHuman || a.decision == nil || !wanted(a) {
			return false
		}
		taken = a.decision
		return true
	})
	return taken
}

// Message is the text that the owner sees.
func (q *Question) Message() string { return q.approval.Message }

// Wait returns the owner's answer, or a coded error if they refuse or take too long.
func (q *Question) Wait(ctx context.Context) (answer string, err error) {
	return q.approval.asker.await(ctx, q.approval)
}

// AwaitsHuman reports whether the agent's request for help is still open.
func (p *Permits) AwaitsHuman() bool {
	p.policy.mu.Lock()
	defer p.policy.mu.Unlock()
	return p.openQuestion() != nil
}

// Answer decides the agent's request for help, if one is open.
func (p *Permits) Answer(decision Decision) {
	p.policy.mu.Lock()
	defer p.policy.mu.Unlock()
	if question := p.openQuestion(); question != nil {
		question.decide(decision)
	}
}

// openQuestion needs policy.mu to be held.
func (p *Permits) openQuestion() *Approval {
	at := slices.IndexFunc(p.policy.approvals, func(a *Approval) bool { return a.asker == p && a.Gate == AskHuman && a.decision == nil })
	if at < 0 {
		return nil
	}
	return p.policy.approvals[at]
}
