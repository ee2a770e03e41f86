package recipe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	defaultCount = 12
	// maxPageBytes leaves out the few pages that would take most of a pack's time.
	maxPageBytes = 400 << 10
)

// A Site says which pages of a Debian package to label, and how.
type Site struct {
	Name    string
	Package string
	// Pages is a glob within the package.
	Pages string
	// Skip leaves out the files whose path it matches.
	Skip *regexp.Regexp
	// Render is a command that turns a file, given as its last argument, into HTML.
	Render []string
	// Where keeps only the pages on which it finds something, and Unless only those on which it finds nothing.
	Where, Unless *Selector
	Count         int
	Fields        Fields
}

// Load reads a file that lists sites.
func Load(path string) ([]Site, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var sites []Site
	if err := decodeStrictly(text, &sites); err != nil {
		return nil, fmt.Errorf("%s is not a list of sites: %w", path, err)
	}
	for i, s := range sites {
		if s.Name == "" || s.Package == "" || s.Pages == "" || s.Fields == nil || s.Count < 0 {
			return nil, fmt.Errorf("%s: site %d needs name, package, pages and fields, and no negative count", path, i+1)
		}
	}
	return sites, nil
}

// Build labels the site's pages in an unpacked package. They are taken in the order of their paths' hashes, which is
// always the same and favours none.
func (s Site) Build(ctx context.Context, root string) (site pack.Site, err error) {
	site.Name = s.Name
	if site.Schema, err = s.Fields.Schema(); err != nil {
		return site, err
	}
	paths, err := fs.Glob(os.DirFS(root), s.Pages)
	if err != nil {
		return site, fmt.Errorf("pages: %w", err)
	}
	slices.SortFunc(paths, func(a, b string) int {
		x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
		return bytes.Compare(x[:], y[:])
	})
	count := cmp.Or(s.Count, defaultCount)
	for _, path := range paths {
		page, err := s.page(ctx, root, path)
		if err != nil {
			return site, fmt.Errorf("%s: %w", path, err)
		}
		if page == nil || slices.ContainsFunc(site.Pages, func(p pack.Page) bool { return bytes.Equal(p.HTML, page.HTML) }) {
			continue
		}
		if site.Pages = append(site.Pages, *page); len(site.Pages) == count {
			return site, s.checkFilled(site.Pages)
		}
	}
	return site, fmt.Errorf("only %d pages are left of the %d files that match %s, and count is %d", len(site.Pages), len(paths), s.Pages, count)
}

// page returns nil for a file that the recipe leaves out.
func (s Site) page(ctx context.Context, root, path string) (*pack.Page, error) {
	file := filepath.Join(root, path)
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPageBytes || s.Skip != nil && s.Skip.MatchString(path) {
		return nil, err
	}
	page := &pack.Page{URL: "https://" + s.Name + ".example/" + strings.TrimPrefix(path, "usr/share/")}
	if len(s.Render) > 0 {
		render := exec.CommandContext(ctx, s.Render[0], slices.Concat(s.Render[1:], []string{path})...)
		render.Dir = root
		page.HTML, err = output(render)
	} else {
		page.HTML, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	doc, err := dom.Parse(page.HTML, "", page.URL)
	if err != nil || s.Where != nil && len(s.Where.find(doc.Root)) == 0 || s.Unless != nil && len(s.Unless.find(doc.Root)) > 0 {
		return nil, err
	}
	page.Data, err = s.Fields.Label(doc)
	return page, err
}

// checkFilled catches a selector that finds nothing, which would label every page as lacking the field.
func (s Site) checkFilled(pages []pack.Page) error {
	for _, f := range s.Fields {
		if !slices.ContainsFunc(pages, func(p pack.Page) bool { return len(p.Data[f.Name].(pack.AnyOf)) > 0 }) {
			return fmt.Errorf("field %s has a value on none of the pages", f.Name)
		}
	}
	return nil
}
