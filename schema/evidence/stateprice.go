package evidence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/schema/value"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

// inWholeUnits restates the prices that are given in cents: those whose keys say so, and those beside the keys of a
// common shop platform, whose variants follow their product.
func (t *Thing) inWholeUnits(known bool) *Thing {
	known = known || slices.ContainsFunc(t.props, func(p prop) bool {
		return p.text != "" && slices.Contains([]string{"price_min", "compare_at_price", "public_title", "requires_shipping"}, p.name)
	})
	var restated []prop
	for i, p := range t.props {
		if known && p.name == "variants" && p.thing != nil && !p.thing.inCents {
			p.thing.inCents = true
			p.thing.inWholeUnits(true)
		}
		if len(p.text) > maxCentsDigits || p.text == "" || strings.Trim(p.text, "0123456789") != "" {
			continue
		}
		if name, ok := withoutCents(p.name); ok {
			digits, err := strconv.Atoi(t.first("fractionDigits"))
			if err != nil || digits < 0 || digits > maxCentsDigits {
				digits = 2
			}
			restated = append(restated, prop{name: name, text: shiftPoint(p.text, digits)})
		} else if known && strings.Contains(p.name, "price") {
			t.props[i].text = shiftPoint(p.text, 2)
		}
		if len(restated) == maxOptions {
			break
		}
	}
	// A field that asks for the cents by their own name still finds them.
	for _, p := range restated {
		if t.first(p.name) == "" {
			t.props = slices.Insert(t.props, 0, p)
		}
	}
	return t
}

const maxCentsDigits = 15

// withoutCents turns "priceInCents" into "price", and "centAmount" into "amount".
func withoutCents(name string) (string, bool) {
	if name == "centAmount" || name == "cents" {
		return "amount", true
	}
	for _, suffix := range []string{"InCents", "_in_cents", "Cents", "_cents"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok {
			return rest, true
		}
	}
	return name, false
}

func shiftPoint(digits string, places int) string {
	if places == 0 {
		return digits
	}
	digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
	return digits[:len(digits)-places] + "." + digits[len(digits)-places:]
}

// maxPriceDepth bounds the objects around an amount.
const maxPriceDepth = 3

// pricing yields the amount or the currency that state nests under keys such as priceRange.minVariantPrice. It reports
// whether yield asked for more.
func (t *Thing) pricing(term *vocab.Term, yield func(string, []prop) bool) bool {
	id := term.Concept.ID
	if id == "list-price" && slices.ContainsFunc(t.priceProps(false), func(p prop) bool { return p.thing == nil }) &&
		!slices.ContainsFunc(t.props[:min(len(t.props), maxNamedProps)], func(p prop) bool { return term.Match(vocab.Key(p.name)) > vocab.Near }) {
		return yield("price", t.get("price")) // a sale price stands beside it
	}
	if id != "price" && id != "currency" || strings.Contains(term.Key, "cent") || term.BesideSale && t.first("price") != "" {
		return true
	}
	var follow func(t *Thing, path string, depth int) bool
	follow = func(t *Thing, path string, depth int) bool {
		code := t.first("currency", "currencyCode", "currency_code")
		if id == "currency" && depth > 0 && code != "" {
			return yield(path+"currency", []prop{{text: code}})
		}
		for _, p := range t.priceProps(depth > 0) {
			if p.thing == nil && id == "price" && !yield(path+p.name, []prop{{text: joinSome(" ", p.text, code)}}) ||
				p.thing != nil && depth < maxPriceDepth && !follow(p.thing, path+p.name+".", depth+1) {
				return false
			}
		}
		return true
	}
	return follow(t, "", 0)
}

// priceProps returns a few properties whose keys say no more than that they hold what the buyer pays, surest first.
func (t *Thing) priceProps(withinPrice bool) []prop {
	var paid, plain []prop
	for _, p := range t.props[:min(len(t.props), maxNamedProps)] {
		if len(p.name) > maxLabelBytes || p.thing == nil && (len(p.text) > maxLabelBytes || !strings.ContainsAny(p.text, "123456789")) {
			continue
		}
		key := vocab.Key(p.name)
		switch {
		case !withinPrice && !vocab.Words("pricing").In(key):
		case key == "" || slices.ContainsFunc(strings.Fields(key), func(word string) bool { return !vocab.Words("price-part")[word] && !vocab.Words("price-paid")[word] }):
		case vocab.Words("price-paid").In(key) && (withinPrice || p.thing != nil || t.isOnSaleAt(p.text)):
			paid = append(paid, p)
		case withinPrice || p.thing != nil && t.first("price") == "":
			plain = append(plain, p)
		}
	}
	const few = 3
	return slices.Concat(paid, plain)[:min(few, len(paid)+len(plain))]
}

// isOnSaleAt reports whether an amount is below t's plain price, and no flag says that the sale is off.
func (t *Thing) isOnSaleAt(amount string) bool {
	sale, plain := value.Numerals(amount, value.Locale{}), value.Numerals(t.first("price"), value.Locale{})
	if len(sale) != 1 || len(plain) != 1 || t.first("onSale", "isOnSale", "isSale", "on_sale", "is_on_sale", "is_sale") == "false" {
		return false
	}
	// A far smaller amount is in another unit, such as dollars beside cents.
	return sale[0].Float() < plain[0].Float() && 20*sale[0].Float() > plain[0].Float()
}
