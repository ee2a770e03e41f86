package sitetest

import "strconv"

// Product holds the values that a product page states. It marshals to what Schema describes.
type Product struct {
	Title   string  `json:"title"`
	Price   float64 `json:"price"`
	SKU     string  `json:"sku"`
	InStock bool    `json:"in_stock"`
	Path    string  `json:"-"`
}

var (
	materials = []string{"Brass", "Oak", "Linen", "Copper", "Walnut", "Slate", "Wool", "Glass", "Steel", "Cork", "Clay"}
	goods     = []string{"lamp", "stool", "tray", "clock", "shelf", "vase", "mirror", "bench", "hook", "bowl", "frame", "basket", "kettle"}
	topics    = []string{"Design", "Materials", "Making", "Everyday use", "Care", "Repairs", "Packaging", "Living with it"}
	sentences = []string{
		"Each piece is shaped in a small workshop, then checked twice before it is wrapped.",
		"The surface darkens a little over the years, and most owners come to prefer it that way.",
		"A damp cloth is all that it needs, although a drop of oil in spring does no harm.",
		"We drew the first version on the back of an envelope and have changed very little since.",
		"It sits as happily in a narrow hallway as it does in a bright, busy kitchen.",
		"Every joint can be taken apart with ordinary tools, so a worn part is easy to replace.",
		"No two are quite alike, because the raw material is never the same from one batch to the next.",
		"The edges are softened by hand, which takes longer but is kinder to sleeves and fingers.",
		"It travels in folded card and paper tape, with nothing in the box that cannot be recycled.",
		"Keep it away from radiators and long hours of direct sun, and it should outlast the house.",
		"Offcuts from the bench go to a school nearby, where they become smaller and stranger things.",
	}
)

// Product gives the values of product i, from 0 to Products()-1.
func (s *Shop) Product(i int) Product {
	cents := 500 + i*7919%49500
	if i < s.Sale {
		cents -= 100
	}
	return Product{
		Title:   materials[i%len(materials)] + " " + goods[i%len(goods)] + " " + strconv.Itoa(i+1),
		Price:   float64(cents) / 100,
		SKU:     "SW-" + strconv.Itoa(100000+i),
		InStock: i%7 != 3,
		Path:    productPrefix + strconv.Itoa(i),
	}
}

func (p Product) priceText() string { return strconv.FormatFloat(p.Price, 'f', 2, 64) }
