package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"golang.org/x/net/html"
)

const pagesPerSite = 12

type (
	values = map[string]any
	anyOf  = pack.AnyOf
)

// site collects one kind of page of an application.
type site struct {
	pack.Site
	lab    *lab
	fields []string
}

func (l *lab) site(name string, fields ...field) *site {
	s := &site{pack.Site{Name: name, Schema: object(fields...)}, l, each(fields, func(f field) string { return f.name })}
	l.sites = append(l.sites, s)
	return s
}

// page fetches a page and labels it with the seeded value of every field.
func (s *site) page(path string, data values) {
	if !slices.Equal(slices.Sorted(maps.Keys(data)), slices.Sorted(slices.Values(s.fields))) {
		check(fmt.Errorf("%s: the labels of %s are not the fields %v", s.Name, path, s.fields))
	}
	body := s.lab.request(http.MethodGet, path, nil, s.lab.header)
	if err := checkShown(body, data); err != nil {
		check(fmt.Errorf("%s, saved as %s: %w", path, s.lab.write("failed.html", string(body)), err))
	}
	s.Pages = append(s.Pages, pack.Page{URL: s.lab.url(path), HTML: body, Data: data})
}

func (s *site) pages(byPath map[string]values) {
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		s.page(path, byPath[path])
	}
}

// shownAs accepts a time in any of the layouts, or as an ISO date or time.
func shownAs(t time.Time, layouts ...string) anyOf {
	return each(append(layouts, time.DateOnly, time.RFC3339), func(layout string) any { return t.Format(layout) })
}

// asNumber labels a numeric field with digits that may be absent.
func asNumber(digits string) any {
	if digits == "" {
		return nil
	}
	return json.Number(digits)
}

// checkShown reports the fields none of whose acceptable values is in the text of the page.
func checkShown(page []byte, data values) error {
	text := visibleText(page)
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(data)) {
		choices, several := data[name].(anyOf)
		if !several {
			choices = anyOf{data[name]}
		}
		var plain []any
		check(json.Unmarshal([]byte(toJSON(choices)), &plain))
		if !slices.ContainsFunc(plain, func(value any) bool { return occurs(text, value) }) {
			problems = append(problems, fmt.Errorf("the page does not show %s: %s", name, toJSON(choices[0])))
		}
	}
	return errors.Join(problems...)
}

var dateLayouts = []string{time.DateOnly, "2 Jan 2006", "Jan 2 2006", "2 January 2006", "January 2 2006", "01/02/2006"}

// occurs says whether every string and number of a decoded JSON value is in text. An ISO date may be in another layout.
func occurs(text string, value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case map[string]any:
		return occurs(text, slices.Collect(maps.Values(value)))
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !occurs(text, item) })
	}
	forms := []string{fmt.Sprint(value)}
	if day, err := time.Parse(time.DateOnly, forms[0]); err == nil {
		forms = each(dateLayouts, day.Format)
	}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, squash(form)) })
}

func squash(text string) string { return strings.ReplaceAll(slug(text), "-", "") }

// visibleText returns the letters and digits of a page, outside its title, scripts and styles.
func visibleText(page []byte) string {
	root, err := html.Parse(bytes.NewReader(page))
	check(err)
	var text strings.Builder
	for node := range root.Descendants() {
		if node.Type == html.TextNode && !slices.Contains([]string{"title", "script", "style"}, node.Parent.Data) {
			text.WriteString(node.Data)
		}
	}
	return squash(text.String())
}
