package crawl

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/review"
	"github.com/swarmtab/swarmtab/schema/site"
)

// spareUnreached, added to a crawl's limit, bounds the pages that are remembered although refreshes no longer reach
// them, as on a listing whose entries keep changing.
const spareUnreached = 100

// Past is what an earlier job found. A job holds its own copy, so that it goes on after the earlier one is deleted.
type Past struct {
	// Job is the earlier job's ID, if it was no monitor's check.
	Job string `json:"job,omitempty"`
	// Replay reads the kept pages again. Without it, the job runs again and compares.
	Replay      bool `json:"replay,omitempty"`
	OnlyChanges bool `json:"only_changes,omitempty"`

	// Pages begins with the pages that were visited, in their order. Then come those that only a job before that reached.
	Pages   []PastPage `json:"pages"`
	Visited int        `json:"visited"`
	Home    string     `json:"home,omitempty"`
	// Rules and Learnt are what the examples taught. With no Rules, the examples are read again.
	Rules  json.RawMessage `json:"rules,omitempty"`
	Learnt json.RawMessage `json:"learnt,omitempty"`
	// Templates are what the job learnt of the site. There are none after a redesign, which outdates them.
	Templates []*site.Template `json:"templates,omitempty"`
	// Baseline is how the job found each field, and Edition the schema.Edition that did.
	Baseline *review.Baseline `json:"baseline,omitempty"`
	Edition  string           `json:"edition,omitempty"`
}

// PastPage is a page as it was last seen.
type PastPage struct {
	URL    string       `json:"url"`
	Depth  int          `json:"depth,omitempty"`
	Status int          `json:"status,omitempty"`
	Final  frontier.Key `json:"final,omitempty"`
	Found  Finding      `json:"found,omitempty"`
	// Had says that the page has had a row with content, and was not removed since. Hash is that row's, and Edition
	// the schema.Edition that read it; either is empty if it is not known.
	Had     bool             `json:"had,omitempty"`
	Hash    string           `json:"hash,omitempty"`
	Edition string           `json:"edition,omitempty"`
	Reading frontier.Reading `json:"reading,omitempty"`
}

// Finding is how a page's link was judged. The numbers are stored.
type Finding int

const (
	// foundUnguarded is with no login, so that no link was judged.
	foundUnguarded Finding = iota
	// FoundGuarded is with a login, while links that may act were skipped.
	FoundGuarded
	// foundUnsafely is with follow_unsafe.
	foundUnsafely
)

// mayAct reports whether a job must neither ask for the page without a link to it, nor take it for removed.
func (p PastPage) mayAct(login bool, spec Spec) bool {
	return login && !spec.FollowUnsafe && p.Found != FoundGuarded
}

// ForReplay returns the Past of a reextract.
func (p Past) ForReplay() *Past {
	p.Replay, p.Pages, p.Templates, p.Baseline = true, p.Pages[:p.Visited], nil, nil
	return &p
}

// baseline is nil unless a refresh can tell the site's changes from those of the reader.
func (p *Plan) baseline() *review.Baseline {
	if !p.refreshes() || p.spec.Past.Edition != schema.Edition() {
		return nil
	}
	return p.spec.Past.Baseline
}

// pageKey is equal for URLs that the job takes for one page.
func (p *Plan) pageKey(url string) frontier.Key {
	u, _ := scope.Split(url)
	if p.explores() {
		return p.keyOf(u)
	}
	return frontier.KeyOf(u.String())
}

func (p *Plan) indexPast() map[frontier.Key]*PastPage {
	if p.spec.Past == nil {
		return nil
	}
	pages, index := p.spec.Past.Pages, map[frontier.Key]*PastPage{}
	for i, page := range pages {
		if page.Final != 0 {
			index[page.Final] = &pages[i]
		}
	}
	for i, page := range pages {
		index[p.pageKey(page.URL)] = &pages[i]
	}
	return index
}

// Record is what is stored of a job that has stopped.
type Record struct {
	Spec     Spec
	Head     Head
	Segments [][]byte
	// Rows yields the rows that are retained. It is needed only for a log of the first release, which has no hashes.
	Rows func(yield func(Row)) error
}

// Forgotten counts the pages that a refresh no longer reached, and that its Past leaves out.
type Forgotten struct {
	// MayAct were found without the guard that the refresh had, and Surplus were too many.
	MayAct, Surplus int
}

// Past returns what the job found, for the next one. A refresh passes on what it knew of the pages that it did not read.
func (r Record) Past() (*Past, Forgotten, error) {
	visits, logged, err := frontier.History(r.Segments)
	var learnt preamble
	var templates []*site.Template
	if err == nil && logged.Preamble() != nil {
		if err = json.Unmarshal(logged.Preamble(), &learnt); err == nil {
			templates, err = templatesIn(logged)
		}
	}
	if err != nil {
		return nil, Forgotten{}, err
	}
	plan := &Plan{spec: r.Spec}
	past, earlier := &Past{Home: learnt.Home, Rules: learnt.Rules, Learnt: r.Head.Learnt}, plan.indexPast()
	past.Baseline, past.Edition = r.Head.Review.Baseline(), learnt.Edition
	if len(review.Drifts(r.Head.Warnings(true))) == 0 {
		past.Templates = slices.Concat(plan.inheritedTemplates(), templates)
	}
	removed := map[*PastPage]bool{}
	for _, visit := range visits {
		if visit.Absence != frontier.Present {
			removed[earlier[plan.pageKey(visit.URL)]] = true
		}
	}
	settled := maps.Clone(removed)
	var unhashed []int // by row index, the places in Pages
	for _, visit := range visits {
		if visit.Absence != frontier.Present {
			continue
		}
		page, key := r.pageOf(visit, learnt.Edition), plan.pageKey(visit.URL)
		if visit.Result == nil && visit.State == frontier.Visited {
			unhashed = append(unhashed, len(past.Pages))
		}
		if old := cmp.Or(earlier[key], earlier[page.Final]); old != nil {
			settled[old] = true
			if plan.replays() {
				page.Found, page.Final = old.Found, old.Final
			} else if !page.Had && !removed[old] {
				page.Had, page.Hash, page.Edition, page.Reading = old.Had, old.Hash, old.Edition, old.Reading
			}
		}
		past.Pages = append(past.Pages, page)
	}
	past.Visited = len(past.Pages)
	if len(unhashed) > 0 {
		err = r.Rows(func(row Row) {
			if row.Index < len(unhashed) {
				page := &past.Pages[unhashed[row.Index]]
				page.Status, page.Had, page.Hash = row.Status, row.Error == nil, HashOf(row)
			}
		})
	}
	if !plan.refreshes() {
		return past, Forgotten{}, err
	}
	return past, r.passOn(past, settled, learnt.HidLinks), err
}

func (r Record) pageOf(visit frontier.Visit, edition string) PastPage {
	page := PastPage{URL: visit.URL, Depth: visit.Depth, Had: visit.State == frontier.Visited}
	if result := visit.Result; result != nil {
		page.Status, page.Final, page.Had, page.Hash, page.Edition = result.Status, result.Final, result.Hash != "", result.Hash, edition
		page.Reading = result.Reading
	}
	switch {
	case r.Spec.FollowUnsafe:
		page.Found = foundUnsafely
	case r.Head.Login:
		page.Found = FoundGuarded
	default:
		page.Found = foundUnguarded
	}
	return page
}

// passOn adds the earlier pages that are not settled. While failures hide links, it keeps those that may act too.
func (r Record) passOn(past *Past, settled map[*PastPage]bool, hidLinks bool) (forgotten Forgotten) {
	room := max(r.Spec.Limit, r.Spec.Past.Visited) + spareUnreached
	for i, page := range r.Spec.Past.Pages {
		switch {
		case settled[&r.Spec.Past.Pages[i]] || !page.Had:
		case page.mayAct(r.Head.Login, r.Spec) && !hidLinks && r.Head.Pending == 0:
			forgotten.MayAct++
		case len(past.Pages)-past.Visited == room:
			forgotten.Surplus++
		default:
			past.Pages = append(past.Pages, page)
		}
	}
	return forgotten
}
