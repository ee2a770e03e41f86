package frontier

// Absence is how a refresh has missed a page that its earlier job had. The numbers are stored: add only at the end.
type Absence uint8

// The ways in which a page can be missed.
const (
	Present  Absence = iota
	NotFound         // it answered 404
	Gone             // it answered 410
	Unlinked         // the whole site was seen, and nothing links to it
	// Unreached is a page that the job did not get to, and has to ask for.
	Unreached
	absenceCount
)

// AddAbsent appends an entry that has an Absence, unless its key was added before. It waits until Close, and costs none
// of the limit.
func (f *Frontier) AddAbsent(entry Entry) {
	if !f.absentKeys[entry.Key] {
		f.do(record{op: opAbsent, entry: entry})
	}
}

// Close ends the list, so that only the absent pages are ahead. Committing one as Visited records that it is removed.
func (f *Frontier) Close() { f.do(record{op: opClose}) }

// Closed reports whether Close was called.
func (f *Frontier) Closed() bool { return f.closed }

// Sighting is what a job's links have shown of a page.
type Sighting int

// The sightings of a page.
const (
	NeverLinked Sighting = iota
	// OutOfReach is a page beyond the limit or the depth.
	OutOfReach
	// Refused is a page that a rule kept the job from visiting.
	Refused
	// Reached is a page that was visited, under any URL.
	Reached
)

// Sighting tells what the job has seen of a page so far.
func (f *Frontier) Sighting(key Key) Sighting {
	switch state := f.states[key]; {
	case state == Unknown:
		return NeverLinked
	case state.seen():
		return Reached
	case state == queued, state == deferred, state == TooDeep, state == OverLimit:
		return OutOfReach
	}
	return Refused
}
