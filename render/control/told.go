package control

import (
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
)

// Told remembers which controls of a tab's page an agent knows, so that the next page's listing need not repeat them.
// It is safe for concurrent use.
type Told struct {
	mu   sync.Mutex
	page Outline
	// controls holds each control as it was last listed, by its number.
	controls map[int]Control
}

// Note records the tab's page, and those of its controls that the agent has just been given.
func (t *Told) Note(page Outline, listed []Control) {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := map[int]Control{}
	for _, c := range page.controls() {
		if old, found := t.controls[c.Ref]; found && old.Href == c.Href && looks(old) == looks(c) {
			known[c.Ref] = c
		}
	}
	for _, c := range listed {
		known[c.Ref] = c
	}
	t.page, t.controls = page, known
}

// Used records an input to a control. A field or button that was used is listed again on the next page, since its state
// is in question and it is likely to be used again.
func (t *Told) Used(target Target) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.controls, func(_ int, c Control) bool { return c.Href == "" && c.Role == target.Role && c.Name == target.Name })
}

// Repeats is what a page shares with the one before it.
type Repeats struct {
	// From is the earlier page's address.
	From string
	// Numbers maps the number of each repeated control to the one that it had.
	Numbers  map[int]int
	Headings map[string]bool
}

// Repeats finds the controls of next that the agent knows from the last page of the same site. A control counts only
// if it keeps its number or a neighbour, so that a single link in the content is not taken for one in a menu.
func (t *Told) Repeats(next Outline) Repeats {
	t.mu.Lock()
	defer t.mu.Unlock()
	repeats := Repeats{From: t.page.URL, Numbers: map[int]int{}, Headings: map[string]bool{}}
	before, after := newRow(t.page), newRow(next)
	if before.address.Scheme != after.address.Scheme || before.address.Host != after.address.Host {
		return repeats
	}
	for i, was := range after.align(before) {
		if _, known := t.controls[was]; known {
			repeats.Numbers[after.controls[i].Ref] = was
		}
	}
	for _, item := range t.page.Items {
		repeats.Headings[item.Name] = repeats.Headings[item.Name] || item.Kind == KindHeading
	}
	return repeats
}

// controls gives the controls outside dialogs, in order.
func (o Outline) controls() (controls []Control) {
	for _, item := range o.Items {
		if item.Kind == KindControl && !item.InDialog {
			controls = append(controls, item.Control)
		}
	}
	return controls
}

// looks is all that a listing says of a control, except its number and addresses. A link to another page is told from
// its namesakes by its address, so its context is left out too.
func looks(c Control) string {
	if c.Href != "" && !strings.Contains(c.Href, "#") {
		c.Context = ""
	}
	c.Ref, c.Href, c.Frame = 0, "", ""
	encoded, _ := json.Marshal(c) // it was decoded from JSON
	return string(encoded)
}

// row is a page's controls, ready to be compared with another's.
type row struct {
	address  url.URL
	controls []Control
	looks    []string
}

func newRow(page Outline) row {
	r := row{controls: page.controls()}
	if address, err := url.Parse(page.URL); err == nil {
		r.address = *address
	}
	for _, c := range r.controls {
		r.looks = append(r.looks, looks(c))
	}
	return r
}

// align maps the place of each control in r that before also has to its number there.
func (r row) align(before row) map[int]int {
	byNumber, byPair := map[int]int{}, map[[2]string][]int{}
	for j, c := range before.controls {
		if byNumber[c.Ref] = j; j > 0 {
			pair := [2]string(before.looks[j-1:])
			byPair[pair] = append(byPair[pair], j-1)
		}
	}
	numbers, taken := map[int]int{}, map[int]bool{}
	same := func(i, j int) bool {
		return j < len(before.controls) && !taken[j] && r.looks[i] == before.looks[j] && r.leadsLike(i, before, j)
	}
	following := len(before.controls)
	for i, c := range r.controls {
		j, found := byNumber[c.Ref]
		if same(i, following) {
			j, found = following, true
		} else if found = found && same(i, j); !found && i+1 < len(r.controls) {
			starts := byPair[[2]string(r.looks[i:])]
			starts = starts[:min(len(starts), maxStartsTried)]
			if at := slices.IndexFunc(starts, func(j int) bool { return same(i, j) && same(i+1, j+1) }); at >= 0 {
				j, found = starts[at], true
			}
		}
		if following = len(before.controls); found {
			numbers[i], taken[j], following = before.controls[j].Ref, true, j+1
		}
	}
	return numbers
}

// maxStartsTried keeps the comparison of two long lists of like rows linear.
const maxStartsTried = 4

// leadsLike reports whether two controls lead to the same address, or each to the same view of its own page.
func (r row) leadsLike(i int, other row, j int) bool {
	own, others := r.controls[i].Href, other.controls[j].Href
	return own == others || r.relative(own) == other.relative(others)
}

// relative gives a link's address with a star for each part that names the page that it is on.
func (r row) relative(href string) string {
	link, err := url.Parse(href)
	if err != nil || link.Host != r.address.Host {
		return href
	}
	own, query := r.address.Query(), link.Query()
	if link.Path == r.address.Path && link.RawQuery == r.address.RawQuery && link.Fragment != "" {
		return "#" + link.Fragment
	}
	for name, values := range query {
		if slices.Contains([]string{own.Get(name), r.address.Path, path.Base(r.address.Path), r.address.RequestURI()}, values[0]) {
			values[0] = "*"
		}
	}
	link.RawQuery = query.Encode()
	return link.String()
}
