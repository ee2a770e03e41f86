package settings

import (
	"maps"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/egress"
)

// Permissions is what the owner allows at one revision of the settings.
//
// What is open to every agent is read from here each time, and never copied. A grant to one agent or job carries the
// revision at which it was known to hold, and ends for good if the owner later denies its gate or revokes its target.
type Permissions struct {
	Settings
	Revision int64

	withdrawn      withdrawals
	runAllowsLocal bool
	// origins are the canonical forms of the LocalOrigins that grant something.
	origins []string
}

// OpenToAll reports whether every agent passes gate to target. For allow_local, use Reach.
func (p Permissions) OpenToAll(gate, target string) bool {
	return p.Gate(gate) == Allow || p.Gate(gate) == Ask && slices.Contains(p.StandingGrants[gate], target)
}

// Stands reports whether a grant that held at revision asOf still does.
func (p Permissions) Stands(gate, target string, asOf int64) bool {
	return asOf >= max(p.withdrawn[gate].Gate, p.withdrawn[gate].Targets[target])
}

// Initial returns the grants that any new work starts with. Under `serve --allow-local` it has every local origin as
// its own, so that it goes on after a restart without that flag.
func (p Permissions) Initial() egress.Grants {
	return egress.Grants{AllLocal: p.runAllowsLocal, AsOf: p.Revision}
}

// Remaining returns the part of an agent's or a job's own grants that still holds.
//
// AllLocal ends when the owner sets the gate to ask or deny. Earlier releases stored a copy of local_origins among the
// origins, so one that is not canonical, which no approval could have added, is dropped.
func (p Permissions) Remaining(own egress.Grants) egress.Grants {
	taken := p.withdrawn[GateAllowLocal]
	remaining := egress.Grants{
		AllLocal:   own.AllLocal && own.AsOf >= max(taken.Gate, taken.Closed),
		Loopback:   own.Loopback && own.AsOf >= taken.Gate,
		Login:      own.Login,
		NeedsLogin: own.NeedsLogin,
		AsOf:       p.Revision,
	}
	for _, origin := range own.Origins {
		if canonical, _ := egress.Origin(origin); canonical == origin && p.Stands(GateAllowLocal, origin, own.AsOf) {
			remaining.Origins = append(remaining.Origins, origin)
		}
	}
	return remaining
}

// Reach returns every local origin that the holder of own may reach now.
func (p Permissions) Reach(own egress.Grants) egress.Grants {
	if p.Gate(GateAllowLocal) == Allow {
		return egress.Grants{AllLocal: true}
	}
	reach := p.Remaining(own)
	reach.Origins = append(reach.Origins, p.origins...)
	return reach
}

// OwnsLogin reports whether own includes a grant of the space's login that still holds.
func (p Permissions) OwnsLogin(own egress.Grants, space string) bool {
	return own.Login == egress.LoginGranted && p.Stands(GateSavedLogin, space, own.AsOf)
}

// MayUseLogin reports whether the holder of own may use the space's login now.
func (p Permissions) MayUseLogin(own egress.Grants, space string) bool {
	return p.OpenToAll(GateSavedLogin, space) || p.OwnsLogin(own, space)
}

// standingTargets returns a gate's standing grants. An entry of LocalOrigins with a path, which earlier releases
// accepted, is not one.
func (s Settings) standingTargets(gate string) (targets []string) {
	if gate != GateAllowLocal {
		return s.StandingGrants[gate]
	}
	for _, entry := range s.LocalOrigins {
		if origin, err := egress.Origin(entry); err == nil && !hasPath(entry) {
			targets = append(targets, origin)
		}
	}
	return targets
}

// withdrawals records, by gate, the revisions at which the owner took something away.
type withdrawals map[string]withdrawal

type withdrawal struct {
	// Gate is when the gate was last set to deny.
	Gate int64 `json:"gate,omitempty"`
	// Closed is when the owner last set allow_local to ask or deny, whatever its mode was.
	Closed int64 `json:"closed,omitempty"`
	// Targets has when each target was last revoked, if that was later.
	Targets map[string]int64 `json:"targets,omitempty"`
}

// note records what a change took away.
func (w withdrawals) note(before, after Settings, revision int64) {
	for gate, mode := range after.Gates {
		if mode == Deny && before.Gate(gate) != Deny {
			w[gate] = withdrawal{Gate: revision}
		}
		kept := after.standingTargets(gate)
		for _, target := range before.standingTargets(gate) {
			if !slices.Contains(kept, target) {
				w.revoke(gate, target, revision)
			}
		}
	}
}

func (w withdrawals) closeLocal(revision int64) {
	entry := w[GateAllowLocal]
	entry.Closed = revision
	w[GateAllowLocal] = entry
}

// revoke keeps at most maxGrants targets a gate. The oldest then counts for the whole gate, which can only end more.
func (w withdrawals) revoke(gate, target string, revision int64) {
	entry := w[gate]
	if entry.Targets == nil {
		entry.Targets = map[string]int64{}
	}
	entry.Targets[target] = revision
	if len(entry.Targets) > maxGrants {
		entry.Gate = slices.Min(slices.Collect(maps.Values(entry.Targets)))
		maps.DeleteFunc(entry.Targets, func(_ string, at int64) bool { return at <= entry.Gate })
	}
	w[gate] = entry
}
