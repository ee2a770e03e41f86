// Package slide writes a slide of a presentation, with its shapes in reading order.
package slide

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
)

// Shape is something on a slide, with its box in any unit.
type Shape struct {
	X, Y, Width, Height float64
	Write               func()
}

// Slide is what a slide shows, and its speaker notes.
type Slide struct {
	Number int
	Title  markup.Text
	Shapes []Shape
	Notes  func() // nil if there are none
}

// Write writes the slide under its title, or else its number.
func (s *Slide) Write(out *markup.Writer) {
	if s.Title.Blank() {
		s.Title = markup.Plain("Slide " + strconv.Itoa(s.Number))
	}
	out.Heading(2, s.Title)
	Group(s.Shapes).Write()
	if s.Notes != nil {
		out.Heading(3, markup.Plain("Speaker notes"))
		s.Notes()
	}
}

// Group returns a shape that covers shapes, and writes them in reading order.
func Group(shapes []Shape) Shape {
	group := Shape{Write: func() {
		order(shapes, 0)
		for _, shape := range shapes {
			shape.Write()
		}
	}}
	if len(shapes) > 0 {
		group.X, group.Width = extent(shapes, across)
		group.Y, group.Height = extent(shapes, down)
	}
	return group
}

// axis gives a shape's start and length in one direction.
type axis func(Shape) (start, length float64)

func across(s Shape) (float64, float64) { return s.X, s.Width }
func down(s Shape) (float64, float64)   { return s.Y, s.Height }

func extent(shapes []Shape, along axis) (start, length float64) {
	start, _ = along(shapes[0])
	end := start
	for _, shape := range shapes {
		from, size := along(shape)
		start, end = min(start, from), max(end, from+size)
	}
	return start, end - start
}

// order sorts shapes from the top down, but keeps a column together, such as a heading and the list under it.
func order(shapes []Shape, depth int) {
	const deepest = 8
	bands := split(shapes, down)
	if len(shapes) < 2 || depth > deepest {
		return
	}
	if len(bands) == 1 {
		columns := split(shapes, across)
		if len(columns) == 1 {
			split(shapes, down)
			return
		}
		for _, column := range columns {
			order(column, depth+1)
		}
		return
	}
	for i := 0; i < len(bands); i++ {
		band := bands[i]
		if i+1 < len(bands) && headsColumns(band, bands[i+1]) {
			i++
			for _, column := range split(band[:len(band)+len(bands[i])], across) {
				order(column, depth+1)
			}
			continue
		}
		order(band, depth+1)
	}
}

// headsColumns reports whether each column of upper is a heading: it lies over a much taller column of lower.
// Bands of like height are the rows of a grid.
func headsColumns(upper, lower []Shape) bool {
	const taller = 1.5
	_, upperHeight := extent(upper, down)
	_, lowerHeight := extent(lower, down)
	columns := len(split(upper, across))
	return columns > 1 && lowerHeight > taller*upperHeight &&
		len(split(lower, across)) == columns && len(split(slices.Concat(upper, lower), across)) == columns
}

// split sorts shapes along an axis, and returns the runs that gaps part. Boxes are larger than their text,
// so a small overlap counts as a gap.
func split(shapes []Shape, along axis) (runs [][]Shape) {
	const overlap = 0.1 // of a shape's length
	slices.SortStableFunc(shapes, func(a, b Shape) int {
		first, _ := along(a)
		second, _ := along(b)
		return cmp.Compare(first, second)
	})
	from, end := 0, 0.0
	for i, shape := range shapes {
		start, length := along(shape)
		if i > 0 && start+length*overlap >= end {
			runs, from = append(runs, shapes[from:i]), i
		}
		if reach := start + length*(1-overlap); i == from || reach > end {
			end = reach
		}
	}
	return append(runs, shapes[from:])
}
