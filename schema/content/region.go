package content

import "golang.org/x/net/html/atom"

// How many times more content than the rest of the page a suspect part must hold to count as the main content.
const (
	clutterOdds   = 3
	commentOdds   = 20
	furnitureOdds = 40
)

// region is a box with a suspect hint, or the body, less the regions inside it.
type region struct {
	at, odds int
	tally
}

// heaviestRegion returns the box of the region with the highest weight divided by its odds. That is usually the body.
// If not, the region's hint was wrong and it holds the page's content.
func (o *outline) heaviestRegion(suspects hint) int {
	regions := o.divide(suspects)
	best := regions[0]
	for _, r := range regions {
		isAside := r.odds >= furnitureOdds || o.boxes[r.at].node.DataAtom == atom.Aside
		if isAside && r.weight() < blankPage && regions[0].text > 0 {
			continue
		}
		if int(r.weight())*best.odds > int(best.weight())*r.odds {
			best = r
		}
	}
	return best.at
}

func (o *outline) divide(suspects hint) []region {
	regions := []region{{odds: 1, tally: o.boxes[0].own}}
	regionOf := make([]int32, len(o.boxes))
	for i, b := range o.within(0) {
		around := regionOf[b.parent]
		if odds, ok := oddsOf(b.hint&(suspects|landmark|story), regions[around].odds); ok {
			regionOf[i] = int32(len(regions))
			regions = append(regions, region{i, odds, b.own})
		} else {
			regionOf[i] = around
			regions[around].add(b.own)
		}
	}
	return regions
}

// oddsOf returns the odds against a box, given those against the region around it, and whether the
// box starts a region of its own.
func oddsOf(h hint, around int) (int, bool) {
	switch {
	case h&(landmark|story) != 0 && around > 1 && around != commentOdds:
		return 1, true
	case h&^(landmark|story) == 0:
		return around, false
	case around >= furnitureOdds: // such as terms of sale in a dialog in the footer
		return furnitureOdds * furnitureOdds, true
	case h&furniture != 0:
		return furnitureOdds, true
	case h&comments != 0:
		return max(around, commentOdds), true
	}
	return max(around, clutterOdds), true
}
