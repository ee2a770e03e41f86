package value

import (
	"strings"
	"unicode"
)

// currencyOf returns the ISO 4217 code of a mark, or "" if the mark is shared and the locale does not settle it.
func currencyOf(mark string, l Locale) string {
	if l.Region == "" && (mark == "$" || mark == "dollars") {
		return "USD"
	}
	l.currency = ""
	switch code, _ := amountWords()["currency"].at(mark, l); code {
	case "itself":
		return mark
	case unknown:
		return ""
	default:
		return code
	}
}

// IsCurrencyMark reports whether text is a currency's symbol or code, and nothing else.
func IsCurrencyMark(text string) bool {
	text = strings.ReplaceAll(strings.TrimSuffix(fold(text).text, "."), " ", "")
	return text != "" && amountWords()["currency"].size(text) == len(text)
}

// CurrencyIn returns the ISO code of a currency mark, or of the first price in text.
func CurrencyIn(text string, l Locale) (string, bool) {
	for _, mark := range []string{text, strings.ToUpper(text)} {
		if IsCurrencyMark(mark) {
			code := currencyOf(fold(mark).text, l)
			return code, code != ""
		}
	}
	if prices := Prices(text, l); len(prices) > 0 {
		return prices[0].Currency, prices[0].Currency != ""
	}
	return "", false
}

// markBefore returns the currency mark that ends text, and where it starts.
func markBefore(text string) (mark string, start int) {
	text = strings.TrimSuffix(strings.TrimRight(text, " "), ".")
	_, size := amountWords()["currency"].ending(text, Locale{})
	return text[len(text)-size:], len(text) - size
}

// markAfter returns the currency mark that follows an amount ending at text[i], and where it ends.
func markAfter(text string, i int) (mark string, end int) {
	start := skipSpaces(text, i)
	end = start + amountWords()["currency"].size(text[start:])
	if mark = text[start:end]; mark == "" || mark == "R" || digitAt(text, end) && !unicode.Is(unicode.Han, firstRune(mark)) { // "2 $15"
		return "", i
	}
	return mark, end
}

// forMoney adjusts a locale so that "1.299 €" is read as thousands whatever the page's language, since prices
// seldom have three decimals.
func forMoney(text string, l Locale) Locale {
	if l.Decimal != '.' || strings.Contains(text, "€") {
		l.Decimal = '?'
	}
	return l
}

// decimalMarkOf returns the mark before the three decimals of a currency that has them, or 0.
func decimalMarkOf(currency string) byte {
	switch currency {
	case "KWD", "BHD", "OMR", "JOD", "LYD":
		return '.'
	case "TND":
		return ','
	}
	return 0
}
