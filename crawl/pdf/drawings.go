package pdf

import (
	"math"

	"github.com/swarmtab/swarmtab/crawl/pdf/layout"
)

const (
	// maxDrawingSteps bounds the objects and path segments looked at on a page. Only maps and charts have more.
	maxDrawingSteps = 50_000
	maxFormDepth    = 8
	// maxRuleWidth is the thickest filled shape, in points, that counts as a line.
	maxRuleWidth = 3
	maxDotWidth  = 12
)

// PDFium's kinds of page object and of path segment.
const (
	pathObject  = 2
	imageObject = 3
	formObject  = 5

	lineTo = 0
	moveTo = 2
)

type matrix struct{ a, b, c, d, e, f float64 }

func (f *file) matrix() matrix {
	return matrix{f.float(0), f.float(1), f.float(2), f.float(3), f.float(4), f.float(5)}
}

func (m matrix) apply(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

// then applies m first.
func (m matrix) then(n matrix) matrix {
	e, f := n.apply(m.e, m.f)
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, e, f}
}

// canvas collects what a page draws besides text.
type canvas struct {
	*file
	page  *layout.Page
	steps int
}

// drawings adds a page's straight lines, its dots and the area of its images.
func (f *file) drawings(page handle, to *layout.Page) {
	c := canvas{file: f, page: to}
	for i := range f.count("FPDFPage_CountObjects", page) {
		if !c.step() {
			break
		}
		c.object(f.get("FPDFPage_GetObject", page, i), matrix{a: 1, d: 1}, 0)
	}
}

func (c *canvas) step() bool {
	c.steps++
	return c.steps <= maxDrawingSteps
}

func (c *canvas) object(object handle, outer matrix, depth int) {
	kind := c.get("FPDFPageObj_GetType", object)
	if kind != pathObject && kind != imageObject && kind != formObject || !c.ok("FPDFPageObj_GetMatrix", object, c.scratch) {
		return
	}
	m := c.matrix().then(outer)
	switch {
	case kind == pathObject:
		c.path(object, m)
	case kind == imageObject:
		c.page.Picture += math.Abs(m.a*m.d - m.b*m.c)
	case depth < maxFormDepth:
		for i := range c.count("FPDFFormObj_CountObjects", object) {
			if !c.step() {
				return
			}
			c.object(c.get("FPDFFormObj_GetObject", object, i), m, depth+1)
		}
	}
}

// path takes each straight side of a stroked shape, and a filled shape if it is thin.
func (c *canvas) path(path handle, m matrix) {
	c.call("FPDFPath_GetDrawMode", path, c.slot(0), c.slot(1))
	filled, stroked := c.uint(0) != 0, c.uint(1) != 0
	if !filled && !stroked {
		return
	}
	var whole, shape, last layout.Box
	for i := range c.count("FPDFPath_CountSegments", path) {
		if !c.step() {
			return
		}
		segment := c.get("FPDFPath_GetPathSegment", path, i)
		c.call("FPDFPathSegment_GetPoint", segment, c.slot(0), c.slot(1))
		x, y := m.apply(c.float(0), c.float(1))
		point := layout.Between(x, -y, x, -y)
		switch kind := c.get("FPDFPathSegment_GetType", segment); {
		case kind == moveTo:
			c.keepIfThin(shape)
			shape = point
		case !stroked:
			shape = shape.With(point)
		case kind == lineTo:
			c.keepIfThin(last.With(point))
		}
		if i == 0 {
			whole = point
		}
		whole, last = whole.With(point), point
	}
	c.keepIfThin(shape)
	if size := whole.Width(); size > 1 && size < maxDotWidth && math.Abs(size-whole.Height()) < size/5 {
		c.page.Dots = append(c.page.Dots, whole)
	}
}

func (c *canvas) keepIfThin(b layout.Box) {
	if min(b.Width(), b.Height()) <= maxRuleWidth && max(b.Width(), b.Height()) > 2*maxRuleWidth {
		c.page.Rules = append(c.page.Rules, b)
	}
}
