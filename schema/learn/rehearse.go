package learn

import (
	"slices"

	"github.com/swarmtab/swarmtab/schema/shape"
)

const (
	// maxRehearsals is how many divisions have their fields learnt, at most.
	maxRehearsals = 5
	// maxRetakes is how often a division's fields are learnt again, with the records that they got wrong.
	maxRetakes = 2
	// maxCheckedRecords is how many records of each example the rules must give back.
	maxCheckedRecords = 200
)

// A rehearsal is a division with the rules for its fields, and how those did on the examples.
type rehearsal struct {
	division
	learnt   Field
	findings []Finding
	faults   int      // the values that are wrong or missing, and those of surplus records
	missed   []sample // records with such values
}

// bestList learns the fields of the best divisions, until one gives the examples back. pointer is that of any record.
func bestList(of lesson, pointer string) (best rehearsal) {
	var tried []division
	for _, d := range divide(of.field, of.samples) {
		same := func(a, b sample) bool { return a.extent == b.extent && a.root != nil }
		if slices.ContainsFunc(tried, func(t division) bool { return t.found == d.found && slices.EqualFunc(t.records, d.records, same) }) {
			continue
		}
		tried = append(tried, d)
		for range 1 + maxRetakes {
			r := rehearse(of, d, pointer)
			if best.records == nil || r.faults < best.faults {
				best = r
			}
			if r.missed == nil {
				break
			}
			d.records = append(slices.Clip(d.records), r.missed[:min(len(r.missed), maxTaughtRecords)]...)
		}
		if best.faults == 0 || len(tried) == maxRehearsals || of.samples[0].stopped() {
			break
		}
	}
	return best
}

func rehearse(of lesson, d division, pointer string) rehearsal {
	l, item := learner{marks: map[string]bool{}}, of.field.Item
	r := rehearsal{division: d, learnt: Field{Items: &d.items, Fields: map[string]*Field{}}}
	l.learn(lesson{field: item, samples: d.records}, pointer, "", r.learnt.Fields)
	r.findings = l.findings
	for _, f := range item.Fields {
		lacks := func(s sample) bool { record, _ := s.want.(map[string]any); return isBlank(record[f.Name]) }
		if r.learnt.Key == "" && r.learnt.Fields[shape.Pointer("", f.Name)] != nil && !slices.ContainsFunc(d.records, lacks) {
			r.learnt.Key = f.Name
		}
	}
	if r.check(of); r.faults > 0 && len(r.learnt.Fields) > 2 {
		keyless := rehearsal{division: d, learnt: Field{Items: &d.items, Fields: r.learnt.Fields}, findings: r.findings}
		if keyless.check(of); keyless.faults < r.faults {
			return keyless
		}
	}
	return r
}

// check pairs the records that the rules give with those of the examples, which may be in another order, and counts the faults.
func (r *rehearsal) check(of lesson) {
	for _, s := range of.samples {
		want, _ := s.want.([]any)
		whole := !s.unstated && len(want) <= maxCheckedRecords && (want == nil || areWhole(of.samples))
		want = want[:min(len(want), maxCheckedRecords)]
		got, scopes := s.fillRecords(of.field, &r.learnt, 2*len(want)+spareRecords)
		paired, next, end := map[int]bool{}, 0, 0
		for _, record := range want {
			best, most, all := 0, 0, agreement(record, record)
			for step := 0; step < len(got) && most < all; step++ {
				i := (next + step) % len(got)
				if n := agreement(got[i], record); n > most && !paired[i] {
					best, most = i, n
				}
			}
			if r.faults += all - most; most == 0 {
				continue
			}
			paired[best], next, end = true, best+1, max(end, best+1)
			isTaught := func(taught sample) bool { return taught.extent == scopes[best].extent && taught.page == s.page }
			if (most < all || agreement(got[best], got[best]) > all) && !slices.ContainsFunc(r.records, isTaught) {
				r.missed = append(r.missed, sample{scope: scopes[best], want: record, example: s.example})
			}
		}
		if whole {
			end = len(got)
		}
		r.faults += end - len(paired)
	}
}

// agreement counts the values of the wanted record that the other has too.
func agreement(got, want any) (count int) {
	have, _ := got.(map[string]any)
	wanted, _ := want.(map[string]any)
	for name, member := range wanted {
		if !isBlank(member) && fit(have[name], member) > mostly {
			count++
		}
	}
	return count
}
