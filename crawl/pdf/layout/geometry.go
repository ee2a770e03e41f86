package layout

import (
	"math"
	"slices"
	"sort"
)

// Box is an upright rectangle. Top is less than Bottom.
type Box struct{ Left, Top, Right, Bottom float64 }

// Between gives the box that has two opposite corners.
func Between(x0, y0, x1, y1 float64) Box {
	return Box{min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)}
}

func (b Box) Width() float64  { return b.Right - b.Left }
func (b Box) Height() float64 { return b.Bottom - b.Top }

// With gives the smallest box that holds both.
func (b Box) With(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// HoldsMiddleOf says whether the centre of o lies in b.
func (b Box) HoldsMiddleOf(o Box) bool {
	x, y := o.midX(), o.midY()
	return b.Top <= y && y <= b.Bottom && b.Left <= x && x <= b.Right
}

func (b Box) midX() float64             { return (b.Left + b.Right) / 2 }
func (b Box) midY() float64             { return (b.Top + b.Bottom) / 2 }
func (b Box) overlapsAcross(o Box) bool { return b.Left < o.Right && o.Left < b.Right }
func (b Box) finite() bool              { return finite(b.Left + b.Top + b.Right + b.Bottom) }

// turn counts the clockwise quarter turns of a baseline. Its methods undo them.
type turn int

func (t turn) point(x, y float64) (float64, float64) {
	for range t {
		x, y = y, -x
	}
	return x, y
}

func (t turn) box(b Box) Box {
	x0, y0 := t.point(b.Left, b.Top)
	x1, y1 := t.point(b.Right, b.Bottom)
	return Between(x0, y0, x1, y1)
}

// interval is a stretch of one axis.
type interval struct{ from, to float64 }

func (i interval) length() float64 { return i.to - i.from }

// touching gives the range of the sorted, separate intervals that overlap a stretch.
func touching(sorted []interval, from, to float64) (first, end int) {
	first = sort.Search(len(sorted), func(i int) bool { return sorted[i].to > from })
	end = sort.Search(len(sorted), func(i int) bool { return sorted[i].from >= to })
	return first, max(first, end)
}

func finite(x float64) bool           { return !math.IsNaN(x) && !math.IsInf(x, 0) }
func near(a, b, within float64) bool  { return math.Abs(a-b) <= within }
func sameSize(a, b float64) bool      { return near(a, b, 0.07*max(a, b)) }
func rounded(x, step float64) float64 { return math.Round(x/step) * step }
func last[T any](list []T) *T         { return &list[len(list)-1] }

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// commonest prefers the smaller value in a tie.
func commonest(counts map[float64]int) (best float64) {
	most := 0
	for value, count := range counts {
		if count > most || count == most && value < best {
			best, most = value, count
		}
	}
	return best
}

func countOf[T any](list []T, test func(T) bool) (count int) {
	for _, item := range list {
		if test(item) {
			count++
		}
	}
	return count
}

func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !test(item) })
}

// runsOf splits a list before each item that does not belong to the run so far. The runs share the list's memory.
func runsOf[T any](list []T, belongs func(run []T, next T) bool) [][]T {
	var runs [][]T
	start := 0
	for i := 1; i <= len(list); i++ {
		if i == len(list) || !belongs(list[start:i], list[i]) {
			runs, start = append(runs, list[start:i:i]), i
		}
	}
	return runs
}
