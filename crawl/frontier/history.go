package frontier

// Result is what a later job needs to know of a visit, also when the row has been released.
type Result struct {
	// Status is the last reply's. Final is the page where redirects ended, or zero.
	Status int
	Final  Key
	// Hash is the row's. It is empty if the page failed, or was not chosen by keep.
	Hash    string
	Reading Reading
}

// Reading is how a page was read, if it resembled no other. The numbers are stored.
type Reading uint8

// The zero Reading is by a template, or in a job that learns none.
const (
	ByHostsFrame Reading = iota + 1
	Alone
)

// Visit is a page that was charged to the limit, or an absent page that was found to be removed.
type Visit struct {
	Entry
	State State
	// Result is nil for a removed page, and in the log of the first release.
	Result *Result
}

// History replays a job's segments, and returns its visits in order, and the frontier that they leave.
func History(segments [][]byte) (visits []Visit, f *Frontier, err error) {
	f = New(0, 0)
	var result *Result
	for _, segment := range segments {
		err := f.replay(segment, func(r record) {
			switch {
			case r.op == opResult:
				result = &r.result
			case r.op == opCommit && r.state.Charged():
				visits = append(visits, Visit{f.uncommitted()[0], r.state, result})
				result = nil
			}
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return visits, f, nil
}
