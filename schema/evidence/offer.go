package evidence

// setListPricesApart renames the price specifications that are not what the buyer pays.
func setListPricesApart(t *Thing, depth int) {
	for i, inner := range t.props {
		if inner.thing == nil || depth > 2 {
			continue
		}
		switch inner.name {
		case "priceSpecification":
			if kind := localName(inner.thing.first("priceType")); kind == "StrikethroughPrice" || kind == "ListPrice" || kind == "MSRP" || kind == "SRP" {
				t.props[i].name = "listPriceSpecification"
			}
		case "offers", "hasVariant":
			if i >= maxOptions {
				return
			}
			setListPricesApart(inner.thing, depth+1)
		}
	}
}
