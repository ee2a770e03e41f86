package urllist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// usualHeader settles which of several columns of URLs is meant.
const usualHeader = "url"

// column is the place of the URLs in a table.
type column struct {
	// index counts from 0, among that many columns.
	index, among int
	// header is the row that names the columns. Its line is 0 if there is none.
	header row
}

func (c column) name() string { return c.header.cell(c.index) }

func (c column) label() string {
	if c.name() == "" {
		return strconv.Itoa(c.index + 1)
	}
	return fmt.Sprintf("%d (%.40q)", c.index+1, c.name())
}

// overrunBy reports whether a row has cells that the header does not name.
func (c column) overrunBy(r row) bool { return c.header.line > 0 && len(r.cells) > len(c.header.cells) }

// survey counts each column's cells by kind, from the first row with a URL on. The header is the row above that one.
func (t table) survey() (header row, counts [][full + 1]int, err error) {
	above, begun := 0, false
	for r, err := range t.rows() {
		if err != nil {
			return header, nil, err
		}
		if r.comment {
			continue
		}
		mistyped := slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, ":/") || strings.Contains(cell, "//") })
		if begun = begun || above == maxNamed || mistyped || r.hasURL() || len(r.cells) == 1 && mayBeHost(r.cells[0]); !begun {
			// A row that is narrower than the header, or as wide with a number in it, is data that lacks its URL.
			if above++; len(r.cells) > len(header.cells) || len(r.cells) == len(header.cells) && len(r.cells) > 1 && !hasNumber(r) {
				header, header.cells = r, slices.Clone(r.cells)
			}
			continue
		}
		counts = append(counts, make([][full + 1]int, max(len(r.cells)-len(counts), 0))...)
		for i, cell := range r.cells {
			if cell != "" {
				counts[i][kindOf(cell)]++
			}
		}
	}
	return header, counts, nil
}

func hasNumber(r row) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789.,-") == "" })
}

// findColumn returns the column that was chosen, or else the one of URLs.
func (t table) findColumn(chosen string) (column, error) {
	header, counts, err := t.survey()
	if err != nil {
		return column{}, err
	}
	all := make([]column, max(len(counts), len(header.cells)))
	for i := range all {
		all[i] = column{i, len(all), header}
	}
	var found []column
	switch {
	case len(all) == 0:
		return column{}, errNoURL
	case chosen != "":
		if found = choose(all, chosen); len(found) == 0 {
			return column{}, fmt.Errorf("the file has no column %.40q, only %s; %w", chosen, labels(all), ErrWhichColumn)
		}
	case len(all) == 1:
		return all[0], nil
	default:
		if found = withURLs(all, counts); len(found) == 0 {
			return column{}, fmt.Errorf("the file holds no URL such as https://example.com/ in any of its columns: %s; correct them, or %w", labels(all), ErrWhichColumn)
		}
	}
	if named := choose(found, usualHeader); len(named) == 1 && chosen == "" {
		return named[0], nil
	}
	if len(found) > 1 {
		return column{}, fmt.Errorf("several columns hold URLs: %s; %w", labels(found), ErrWhichColumn)
	}
	return found[0], nil
}

func choose(all []column, chosen string) []column {
	named := slices.DeleteFunc(slices.Clone(all), func(c column) bool { return !strings.EqualFold(c.name(), trim(chosen)) })
	if number, err := strconv.Atoi(chosen); len(named) == 0 && err == nil && 1 <= number && number <= len(all) {
		return all[number-1 : number]
	}
	return named
}

// withURLs returns the columns that are mostly URLs, or else those that have any. Bare hosts, which may be companies'
// names, yield to a column that has at least half as many full URLs.
func withURLs(all []column, counts [][full + 1]int) (found []column) {
	mostFull := 0
	for _, count := range counts {
		mostFull = max(mostFull, count[full])
	}
	var some []column
	for i, count := range counts {
		urls := count[full] + count[bare]
		switch {
		case urls == 0 || count[full] == 0 && count[bare] <= 2*mostFull:
		case urls >= count[other]:
			found = append(found, all[i])
		default:
			some = append(some, all[i])
		}
	}
	if len(found) == 0 {
		return some
	}
	return found
}

func labels(columns []column) string {
	var named mentions
	for _, c := range columns {
		named.add("%s", c.label())
	}
	return named.join(", ")
}
