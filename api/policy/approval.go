package policy

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxApprovalsPerAgent keeps one agent from flooding the owner's list. A call may name a hundred local origins, but it
// asks for them one at a time.
const maxApprovalsPerAgent = 32

// Approval is a question for the owner.
type Approval struct {
	ID string `json:"id"`
	Grant
	Agent string `json:"agent"`
	// Message is the agent's own text, for ask_human.
	Message string    `json:"message,omitempty"`
	Opened  time.Time `json:"opened_at"`

	asker *Permits
	// reworded is the message of the agent's latest repeat of its request for help.
	reworded string
	// decision is set before decided closes. An approval that nobody was waiting
	// on stays, hidden, until the agent's next call collects the decision.
	decision *Decision
	decided  chan struct{}
	// settled says that the settings gave the answer, and decision is empty.
	settled bool
}

// Decision is the owner's reply to an Approval.
type Decision struct {
	Approve bool `json:"approve"`
	// Always grants the target to every agent.
	Always bool   `json:"always"`
	Answer string `json:"answer"`
}

// Open lists the approvals that wait for the owner, oldest first.
func (p *Policy) Open() []Approval {
	p.Settle()
	p.mu.Lock()
	defer p.mu.Unlock()
	open := []Approval{}
	for _, approval := range p.approvals {
		if approval.decision == nil {
			open = append(open, *approval)
		}
	}
	return open
}

// Settle ends the approvals that the owner has answered by setting their gate or by a standing grant, whether or not a
// call still waits for them.
func (p *Policy) Settle() {
	p.mu.Lock()
	all := slices.Clone(p.approvals)
	p.mu.Unlock()
	answered := slices.DeleteFunc(all, func(a *Approval) bool {
		return a.Gate == AskHuman || !a.asker.holds(a.Grant) && p.settings.Get().Gate(string(a.Gate)) != settings.Deny
	})
	p.drop(func(a *Approval) bool {
		if !slices.Contains(answered, a) {
			return false
		}
		if a.decision == nil {
			a.settled = true
			a.decide(Decision{})
		}
		return true
	})
}

// Find returns an open approval.
func (p *Policy) Find(id string) (Approval, error) {
	open := p.Open()
	at := slices.IndexFunc(open, func(a Approval) bool { return a.ID == id })
	if at < 0 {
		return Approval{}, errcode.Errorf(errcode.NotFound, "No approval %.40q is waiting. `swarmtab approvals` lists those that are.", id)
	}
	return open[at], nil
}

// Decide answers an open approval.
func (p *Policy) Decide(ctx context.Context, id string, decision Decision) error {
	approval, err := p.Find(id)
	if err != nil {
		return err
	}
	grant := approval.Grant
	always := decision.Approve && decision.Always && grant.Gate != AskHuman
	if always {
		if err := p.grantAlways(ctx, grant); err != nil {
			return err
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.approvals = slices.DeleteFunc(p.approvals, func(a *Approval) bool {
		if a.decision != nil || a.ID != id && (!always || a.Grant != grant) {
			return false
		}
		a.decide(decision)
		granted := decision.Approve && a.Gate != AskHuman
		if granted && !always {
			a.asker.approved[a.Grant] = p.settings.Permissions().Revision
		}
		return granted
	})
	return nil
}

// decide needs policy.mu to be held.
func (a *Approval) decide(decision Decision) {
	a.decision = &decision
	close(a.decided)
}

// Withdraw drops the agent's approvals when its session ends.
func (p *Permits) Withdraw() {
	p.policy.drop(func(a *Approval) bool { return a.asker == p })
}

func (p *Policy) drop(matches func(*Approval) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.approvals = slices.DeleteFunc(p.approvals, matches)
}

func (p *Permits) await(ctx context.Context, approval *Approval) (answer string, err error) {
	grant := approval.Grant
	collect := func() { p.policy.drop(func(a *Approval) bool { return a == approval }) }
	select {
	case <-approval.decided: // the owner answered while no call was waiting
	default:
		p.policy.announce(ctx, approval)
		defer Tell(ctx, nil)
	}
	patience := time.After(p.policy.settings.Get().ApprovalWait())
	for {
		// The owner may also answer by changing the gate's mode or the standing grants.
		changed := p.policy.settings.Changed()
		p.policy.Settle()
		select {
		case <-changed:
		case <-approval.decided:
			collect()
			if approval.settled {
				return "", p.Check(ctx, grant.Gate, grant.Target)
			}
			if !approval.decision.Approve {
				return "", errcode.New(errcode.Denied, strings.TrimSpace(fmt.Sprintf("The owner refused %s (%s). Do without it. %s", grant.Gate, grant.Target, approval.decision.Answer)))
			}
			return approval.decision.Answer, nil
		case <-patience:
			return "", errcode.Errorf(errcode.ApprovalPending, "The owner has not yet answered %s (%s). They can do so in the console, or with `%s`. Then repeat this call.", grant.Gate, grant.Target, approval.command())
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// open returns the agent's approval for grant, making it if there is none.
func (p *Permits) open(grant Grant, message string) (*Approval, error) {
	p.policy.mu.Lock()
	defer p.policy.mu.Unlock()
	waiting := 0
	for _, approval := range p.policy.approvals {
		if approval.asker != p {
			continue
		}
		if approval.Gate == grant.Gate && (approval.Target == grant.Target || grant.Gate == AskHuman) {
			approval.reworded = message
			return approval, nil
		}
		if approval.decision == nil {
			waiting++
		}
	}
	if waiting >= maxApprovalsPerAgent {
		return nil, errcode.Errorf(errcode.Denied, "You already have %d approvals waiting. Wait for the owner to answer them.", waiting)
	}
	approval := &Approval{
		ID:      "ap_" + strings.ToLower(rand.Text()[:8]),
		Grant:   grant,
		Agent:   p.agent,
		Message: message,
		Opened:  time.Now(),
		asker:   p,
		decided: make(chan struct{}),
	}
	p.policy.approvals = append(p.policy.approvals, approval)
	return approval, nil
}
