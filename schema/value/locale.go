// Package value reads typed values from the text of pages in many locales:
// numbers, prices, dates, durations and more. Text that could mean two
// different values gives none.
package value

import (
	"net/url"
	"slices"
	"strings"
)

// Order is the order of day and month in a date such as 03/04/2026.
type Order int

// The orders. With UnknownOrder, only a date that reads one way is accepted.
const (
	UnknownOrder Order = iota
	DayFirst
	MonthFirst
)

// Locale is a page's conventions for numbers and dates, with its language and region. In the zero value all are unknown.
type Locale struct {
	Decimal  byte   // '.' or ',', or 0 when unknown
	Order    Order  // of numeric dates
	Language string // lower-case code, or ""
	Region   string // upper-case country code, or ""

	currency string // of the amount that is being read
}

// Machine is the locale of structured data: "1.299" has a decimal point.
func (l Locale) Machine() Locale {
	l.Decimal = '.'
	return l
}

// LocaleOf derives a locale from a language tag such as "de-CH", and from the
// country domain of the page's URL where the tag names no region.
func LocaleOf(tag, pageURL string) Locale {
	language, rest, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	region, rest, _ := strings.Cut(rest, "-")
	if len(region) == len("hant") { // a script comes before the region
		region, _, _ = strings.Cut(rest, "-")
	}
	if len(region) != 2 {
		region = countryDomain(pageURL)
	}
	if region == "uk" {
		region = "gb"
	}
	l := Locale{Language: language, Region: strings.ToUpper(region)}
	switch {
	case listed(region, "ch li mx") || listed(language, "en ja zh ko th he hi ms"):
		l.Decimal = '.'
	case listed(language, "de fr es it pt nl sv da nb nn no fi pl cs sk hu ro bg el ru uk tr id vi hr sr sl lt lv et ca"):
		l.Decimal = ','
	}
	switch {
	case listed(language, "ja zh ko hu") || region == "ca":
	case region == "us" || region == "ph":
		l.Order = MonthFirst
	case region != "" || l.Decimal == ',' || language == "th":
		l.Order = DayFirst
	}
	return l
}

func countryDomain(pageURL string) string {
	u, err := url.Parse(pageURL)
	if err != nil {
		return ""
	}
	host := u.Hostname()
	top := host[strings.LastIndexByte(host, '.')+1:]
	switch {
	case top == "gov" || top == "edu" || top == "mil":
		return "us"
	case len(top) != 2 || top[0] < 'a' || listed(top, "io ai co tv me cc ly fm gg sh to ws"): // sold as generic domains
		return ""
	}
	return top
}

func listed(word, list string) bool {
	return word != "" && strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}
