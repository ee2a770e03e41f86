package learn

import (
	"slices"

	"github.com/swarmtab/swarmtab/schema/weigh"
)

// peersOf returns the peers of the samples that are whole pages with a value.
func peersOf(samples []sample) (peers []sample) {
	for _, s := range samples {
		if s.want != nil && s.root == nil && s.data == nil {
			peers = append(peers, s.peers...)
		}
	}
	return peers
}

// isAnnounced reports whether the page names the field, so that peers on which nothing is found may just lack it.
func isAnnounced(named bool, features weigh.Features) bool {
	return named || features.Has("rule.named", "rule.section-named")
}

// fitsNoPeer reports whether a rule finds nothing on any peer, and so may rest on an id or on words that one page alone has.
func (t trial) fitsNoPeer(v verdict) bool {
	peers := t
	peers.samples, peers.found = peersOf(t.samples), t.foundOnPeers
	for i := range peers.samples {
		if peers.run(&v.Rule, i) != nil {
			return false
		}
	}
	return len(peers.samples) > 0 && !isAnnounced(v.Named, v.features)
}

// fitsNoPeer reports whether a division finds no record on any peer.
func (d *division) fitsNoPeer(samples []sample) bool {
	peers := peersOf(samples)
	return len(peers) > 0 && !isAnnounced(d.items.Named, d.features) && !slices.ContainsFunc(peers, func(peer sample) bool {
		for range peer.records(&d.items) {
			return true
		}
		return false
	})
}
