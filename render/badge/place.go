package badge

import (
	"image"
	"slices"
)

// What each pixel under a badge costs.
const (
	// detailCost is for a pixel of text or drawing, and ownDetailCost for one of the badge's own control.
	detailCost    = 6
	ownDetailCost = 12
	// neighbourCost is for a pixel of another control, which the number might be taken to mean.
	neighbourCost = 2
)

const (
	// orderCost is the cost of each step down the list of places, so that like controls get like places.
	orderCost = 10
	// detailContrast is the change in red, green and blue together, between two pixels, that counts as detail.
	detailContrast = 90
	// smallPixels is the area up to which a control is kept clear of other controls' badges.
	smallPixels = 200 * 200
)

// The states of a pixel in a layout.
const (
	vacant = iota
	underControl
	underBadge
)

type badge struct {
	Target
	at image.Rectangle
}

// layout knows what each pixel of a picture is taken by.
type layout struct {
	picture *image.RGBA
	taken   *image.Gray
}

// place chooses where each badge goes, leaving out those that could only lie on another. Small controls choose
// first, since they have the fewest good places.
func place(picture *image.RGBA, targets []Target, sizeOf func(Target) image.Point) (badges []badge) {
	l := layout{picture, image.NewGray(picture.Rect)}
	targets = slices.Clone(targets)
	for i := range targets {
		if targets[i].Box = targets[i].Box.Intersect(picture.Rect); area(targets[i].Box) <= smallPixels {
			l.take(targets[i].Box, underControl)
		}
	}
	slices.SortStableFunc(targets, func(a, b Target) int { return area(a.Box) - area(b.Box) })
	for _, target := range targets {
		if at, found := l.cheapest(target.Box, sizeOf(target)); found {
			l.take(at, underBadge)
			badges = append(badges, badge{target, at})
		}
	}
	return badges
}

func area(box image.Rectangle) int { return box.Dx() * box.Dy() }

func (l layout) take(box image.Rectangle, state uint8) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			l.taken.Pix[l.taken.PixOffset(x, y)] = state
		}
	}
}

func (l layout) cheapest(box image.Rectangle, size image.Point) (best image.Rectangle, found bool) {
	if box.Empty() {
		return best, false
	}
	least, whole := 0, l.picture.Rect
	for i, corner := range corners(box, size) {
		corner.X, corner.Y = max(min(corner.X, whole.Max.X-size.X), 0), max(min(corner.Y, whole.Max.Y-size.Y), 0)
		at := image.Rectangle{corner, corner.Add(size)}.Intersect(whole)
		if cost, free := l.cost(at, box); free && (!found || cost+i*orderCost < least) {
			best, least, found = at, cost+i*orderCost, true
		}
	}
	return best, found
}

// corners lists the places for a badge's top left corner, best first. Inside a box counts only if that is roomy.
func corners(box image.Rectangle, size image.Point) []image.Point {
	left, top, right, bottom := box.Min.X, box.Min.Y, box.Max.X-size.X, box.Max.Y-size.Y
	before, above, after, below := left-size.X, top-size.Y, box.Max.X, box.Max.Y
	inside := []image.Point{{left, top}, {right, top}, {left, bottom}, {right, bottom}}
	outside := []image.Point{{left, above}, {before, top}, {after, top}, {left, below}, {right, above}, {right, below}, {before, bottom}, {after, bottom}}
	astride := []image.Point{{(left + before) / 2, (top + above) / 2}, {(right + after) / 2, (top + above) / 2}, {(left + before) / 2, (bottom + below) / 2}, {(right + after) / 2, (bottom + below) / 2}}
	if area(box) >= 4*size.X*size.Y {
		return slices.Concat(inside, outside, astride)
	}
	return slices.Concat(outside, astride, inside)
}

// cost says how much a badge at a place would hide or confuse. free is false if another badge is there.
func (l layout) cost(at, own image.Rectangle) (cost int, free bool) {
	small := area(own) < 4*area(at)
	for y := at.Min.Y; y < at.Max.Y; y++ {
		for x := at.Min.X; x < at.Max.X; x++ {
			state, inOwn := l.taken.Pix[l.taken.PixOffset(x, y)], image.Pt(x, y).In(own)
			switch {
			case state == underBadge:
				return 0, false
			case state == underControl && !inOwn, small && inOwn: // a small icon may be all of one colour
				cost += neighbourCost
			}
			switch {
			case x == at.Min.X || !l.isDetail(x, y):
			case inOwn:
				cost += ownDetailCost
			default:
				cost += detailCost
			}
		}
	}
	return cost, true
}

// isDetail reports whether a pixel differs clearly from the one on its left.
func (l layout) isDetail(x, y int) bool {
	here, before := l.picture.RGBAAt(x, y), l.picture.RGBAAt(x-1, y)
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return apart(here.R, before.R)+apart(here.G, before.G)+apart(here.B, before.B) > detailContrast
}
