// Package sitetest holds the sample shop: a made-up site whose right values are
// known, for tests, benchmarks and a first run.
package sitetest

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Style is how a shop's pages state their values.
type Style int

const (
	// JSONLD pages carry a Product block as well as visible labels.
	JSONLD Style = iota
	// Labels pages have only a heading and labelled values.
	Labels
	// Script pages are empty until a script fetches and inserts a Labels page.
	Script
)

// Schema is a JSON Schema for a Product.
const Schema = `{
  "type": "object",
  "properties": {
    "title": {"type": "string"},
    "price": {"type": "number"},
    "sku": {"type": "string"},
    "in_stock": {"type": "boolean"}
  },
  "required": ["title", "price", "sku", "in_stock"]
}`

// ProductPattern matches the paths of product pages, for a crawl's keep option.
const ProductPattern = "^" + productPrefix

const (
	productPrefix = "/product/"
	listingPrefix = "/catalog/"
	listingSize   = 50
)

//go:embed app.js
var appScript []byte

// Shop is an http.Handler; use a pointer to it. It has a home page, listings at
// /catalog/N and products at /product/N, both numbered from zero, and always
// answers a URL with the same bytes.
type Shop struct {
	// Pages counts every page: home, listings and products. It is at least 3.
	Pages int
	Style Style
	// Chained makes each listing reachable only by the rel=next link of the one before.
	Chained bool
	// Sitemap serves /sitemap.xml.
	Sitemap bool
	// Tagged gives each page an ETag, and answers conditional requests.
	Tagged bool
	// Sale is how many products, from the first on, cost a dollar less.
	Sale int
	// Delay, if set, says how long to hold the reply for a path.
	Delay func(path string) time.Duration

	mu   sync.Mutex
	hits map[string]int
}

// Listings is the number of listing pages.
func (s *Shop) Listings() int { return (s.Pages - 1 + listingSize) / (listingSize + 1) }

// Products is the number of product pages.
func (s *Shop) Products() int { return s.Pages - 1 - s.Listings() }

// ProductAt gives the product whose page is at a URL or path.
func (s *Shop) ProductAt(url string) (Product, bool) {
	i, ok := numberAfter(url[max(0, strings.Index(url, productPrefix)):], productPrefix, s.Products())
	return s.Product(i), ok
}

// Paths lists every page.
func (s *Shop) Paths() []string {
	paths := []string{"/"}
	for i := range s.Listings() {
		paths = append(paths, listingPrefix+strconv.Itoa(i))
	}
	for i := range s.Products() {
		paths = append(paths, s.Product(i).Path)
	}
	return paths
}

// Hits returns how many requests each path has had.
func (s *Shop) Hits() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.hits)
}

func (s *Shop) count(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hits == nil {
		s.hits = map[string]int{}
	}
	s.hits[path]++
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Path
	s.count(path)
	if s.Delay != nil {
		select {
		case <-time.After(s.Delay(path)):
		case <-r.Context().Done():
			return
		}
	}
	switch {
	case path == "/robots.txt":
		send(w, "text/plain", []byte("User-agent: *\nDisallow: /basket\n"))
	case path == "/sitemap.xml" && s.Sitemap:
		send(w, "application/xml", s.sitemap("http://"+r.Host))
	case path == "/app.js":
		w.Header().Set("Cache-Control", "max-age=3600")
		send(w, "text/javascript", appScript)
	default:
		s.servePage(w, r)
	}
}

func (s *Shop) servePage(w http.ResponseWriter, r *http.Request) {
	path, forScript := strings.CutPrefix(r.URL.Path, "/content")
	write := s.pageAt(path)
	if write == nil {
		http.NotFound(w, r)
		return
	}
	p := newPage()
	if s.Style == Script && !forScript {
		p.add(scriptShell)
	} else {
		write(p)
	}
	if s.Tagged {
		tag := fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE(p.html))
		if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	send(w, "text/html; charset=utf-8", p.html)
}

func (s *Shop) pageAt(path string) func(*page) {
	if i, ok := numberAfter(path, productPrefix, s.Products()); ok {
		return func(p *page) { s.writeProduct(p, i) }
	}
	if i, ok := numberAfter(path, listingPrefix, s.Listings()); ok {
		return func(p *page) { s.writeListing(p, i) }
	}
	if path == "/" {
		return s.writeHome
	}
	return nil
}

func (s *Shop) sitemap(origin string) []byte {
	xml := []byte(`<?xml version="1.0" encoding="UTF-8"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
	for _, path := range s.Paths() {
		xml = fmt.Appendf(xml, "<url><loc>%s%s</loc></url>\n", origin, path)
	}
	return append(xml, "</urlset>"...)
}

func numberAfter(path, prefix string, below int) (int, bool) {
	digits, ok := strings.CutPrefix(path, prefix)
	n, err := strconv.Atoi(digits)
	if !ok || err != nil || n < 0 || n >= below {
		return 0, false
	}
	return n, true
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}
