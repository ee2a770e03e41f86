package fair

import (
	"cmp"
	"time"
)

// levels is how many parties a claim belongs to: its kind, its owner and its host.
const levels = 3

// A party is a kind of work, an owner within a kind, or a host within an owner. It exists while it has claims.
type party struct {
	name    string
	group   *party
	members map[string]*party

	claims int // waiting or granted
	held   int // units
	// debt is how much more time it has had than the others of its group. It makes slow work get fewer turns.
	debt time.Duration
	// since is when it arrived or last finished a turn.
	since uint64
}

// join adds a claim to the member of that name.
func (p *party) join(name string, now uint64) *party {
	member := p.members[name]
	if member == nil {
		if p.members == nil {
			p.members = map[string]*party{}
		}
		member = &party{name: name, group: p, since: now}
		p.members[name] = member
	}
	member.claims++
	return member
}

func (p *party) leave() {
	if p.claims--; p.claims == 0 {
		delete(p.group.members, p.name)
	}
}

// charge records a finished turn. Its time first pays off the others' debts, so that a stream of newcomers cannot keep
// them waiting, and the rest becomes debt. Time that nobody else wanted is free.
func (p *party) charge(used time.Duration, now uint64) {
	p.since = now
	others := len(p.group.members) - 1
	if others == 0 {
		p.debt = 0
		return
	}
	share := used / time.Duration(others)
	for _, other := range p.group.members {
		if other != p {
			paid := min(share, other.debt)
			other.debt -= paid
			p.debt += share - paid
		}
	}
}

func (p *party) goesBefore(other *party) bool {
	return cmp.Or(cmp.Compare(p.held, other.held), cmp.Compare(p.debt, other.debt), cmp.Compare(p.since, other.since)) < 0
}
