// Package policy decides which sensitive actions an agent may take. Each gate asks the owner, allows or denies. An
// agent's token can only ask, never decide.
package policy

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Gate is a kind of sensitive action.
type Gate string

// The gates. The comment on each says what its target is.
const (
	AllowLocal Gate = settings.GateAllowLocal // a canonical origin
	SavedLogin Gate = settings.GateSavedLogin // a space
	Cookies    Gate = "cookies"               // the direction and the space
	HAR        Gate = "har"                   // the page's origin
	Outbox     Gate = "outbox"                // a file's name
	Upload     Gate = "upload"                // a path, with its links resolved
	Script     Gate = "script"                // the page's origin
	Frames     Gate = "frames"                // the frame's origin
	Resubmit   Gate = "resubmit"              // the form's address
	// AskHuman is how a request for help appears among the approvals. It has no mode.
	AskHuman Gate = "ask_human"
)

// Grant lets an agent through one gate to one target.
type Grant struct {
	Gate   Gate   `json:"gate"`
	Target string `json:"target"`
}

// Policy holds the approvals of all agents.
type Policy struct {
	settings *settings.Store
	log      *slog.Logger

	mu        sync.Mutex
	approvals []*Approval
}

// New returns a Policy that follows the owner's settings as they change.
func New(store *settings.Store, log *slog.Logger) *Policy { return &Policy{settings: store, log: log} }

// Given is what the owner grants a session by starting it from the command line. It applies in every gate mode while
// the session lasts. A job keeps it as it keeps an approval.
type Given struct {
	Grants []Grant `json:"grants,omitempty"`
	// Loopback grants every loopback origin.
	Loopback bool `json:"loopback,omitempty"`
}

// Permits is what one agent has been allowed.
type Permits struct {
	policy *Policy
	agent  string
	given  Given
	// approved has the revision of the settings at which each grant was made. It is guarded by policy.mu.
	approved map[Grant]int64
}

// Enroll creates the Permits of the agent with that public name.
func (p *Policy) Enroll(agent string, given Given) *Permits {
	return &Permits{policy: p, agent: agent, given: given, approved: map[Grant]int64{}}
}

// Check returns nil once the agent may pass gate to target. Where the gate
// asks, it opens an approval and waits for the owner.
func (p *Permits) Check(ctx context.Context, gate Gate, target string) error {
	grant := Grant{gate, target}
	if p.holds(grant) {
		return nil
	}
	if p.policy.settings.Get().Gate(string(gate)) == settings.Deny {
		return errcode.Errorf(errcode.Denied, "The owner's setting gates.%s denies this (%s). Do without it, or ask the owner to change that setting.", gate, target)
	}
	approval, err := p.open(grant, "")
	if err == nil {
		_, err = p.await(ctx, approval)
	}
	return err
}

func (p *Permits) holds(grant Grant) bool {
	if grant.Gate == AllowLocal {
		return p.Network().Allows(grant.Target)
	}
	now := p.policy.settings.Permissions()
	return now.OpenToAll(string(grant.Gate), grant.Target) || p.Owns(now, grant)
}

// Given reports whether the owner started the session with that grant.
func (p *Permits) Given(grant Grant) bool { return slices.Contains(p.given.Grants, grant) }

// FromCommand reports whether the session runs a command that the owner typed, as opposed to an agent's calls.
func (p *Permits) FromCommand() bool { return len(p.given.Grants) > 0 }

// Owns reports whether the agent has a grant of its own, as opposed to one that every agent has.
func (p *Permits) Owns(now settings.Permissions, grant Grant) bool {
	return slices.Contains(p.own(now, grant.Gate), grant.Target)
}

// own returns the targets at a gate that were granted to this agent, and not taken away since.
func (p *Permits) own(now settings.Permissions, gate Gate) (targets []string) {
	for _, grant := range p.given.Grants {
		if grant.Gate == gate {
			targets = append(targets, grant.Target)
		}
	}
	if now.Gate(string(gate)) == settings.Deny {
		return targets
	}
	p.policy.mu.Lock()
	defer p.policy.mu.Unlock()
	for grant, asOf := range p.approved {
		if grant.Gate == gate && now.Stands(string(gate), grant.Target, asOf) {
			targets = append(targets, grant.Target)
		}
	}
	return targets
}

// OwnNetwork is the local origins that were granted to this agent. Its jobs keep them.
func (p *Permits) OwnNetwork(now settings.Permissions) egress.Grants {
	own := now.Initial()
	own.Loopback, own.Origins = p.given.Loopback, p.own(now, AllowLocal)
	return own
}

// Network is every local origin that the agent may reach now.
func (p *Permits) Network() egress.Grants {
	now := p.policy.settings.Permissions()
	return now.Reach(p.OwnNetwork(now))
}

// grantAlways stores a grant for every agent, now and after restarts.
func (p *Policy) grantAlways(ctx context.Context, grant Grant) error {
	with := func(targets []string) []string {
		if slices.Contains(targets, grant.Target) {
			return targets
		}
		return append(targets, grant.Target)
	}
	return p.settings.Update(ctx, func(s *settings.Settings) {
		if grant.Gate == AllowLocal {
			s.LocalOrigins = with(s.LocalOrigins)
			return
		}
		s.StandingGrants[string(grant.Gate)] = with(s.StandingGrants[string(grant.Gate)])
	})
}
