package crawl

import "github.com/swarmtab/swarmtab/crawl/frontier"

// commitReady commits outcomes in list order until it reaches one that is not finished. Every decision on which pages
// are visited is made here. It returns the halt of the outcome that is next, if that ends the run.
func (l *loop) commitReady() (halt error) {
	for len(l.backlog) < maxBacklog {
		out := l.waiting[l.frontier.Position()]
		if out == nil {
			break
		}
		state := l.verdict(out)
		if out.halt != nil && state != frontier.Duplicate {
			return out.halt
		}
		delete(l.waiting, out.position)
		if l.halted = l.halted && out.halt == nil; state != frontier.Visited && out.unread != nil {
			l.weigh(out, -1)
			out.unread = nil
			l.weigh(out, +1)
		}
		l.collectJournal()
		l.backlog = append(l.backlog, &committed{outcome: out, state: state, before: progressOf(l.frontier)})
		l.unsettled = l.unsettled || out.unread != nil || l.lookingAhead
		l.commit(out, state)
		l.collectJournal()
	}
	return nil
}

func (l *loop) verdict(out *outcome) frontier.State {
	switch {
	case out.Absence != frontier.Present && out.row.json == nil:
		return frontier.Unknown
	case out.Absence != frontier.Present:
		return frontier.Visited
	case l.frontier.Seen(out.Key), out.moved() && l.frontier.Seen(out.finalKey) && !out.isMissing(): // many pages may lead to one 404
		return frontier.Duplicate
	case out.skip != frontier.Unknown:
		return out.skip
	}
	return frontier.Visited
}

func (l *loop) commit(out *outcome, state frontier.State) {
	if state != frontier.Duplicate && out.isMissing() {
		l.frontier.AddAbsent(out.missing)
	}
	l.frontier.Commit(state)
	defer l.frontier.Refill()
	if state == frontier.Duplicate || out.Absence != frontier.Present {
		return
	}
	if out.moved() {
		l.frontier.Mark(out.finalKey, frontier.Visited)
	}
	for _, link := range out.next {
		l.frontier.Offer(link, out.Depth, out.URL)
	}
	for _, link := range out.links {
		l.frontier.Offer(link, out.Depth+1, out.URL)
	}
	l.cutShort = l.cutShort || out.cutShort
	if out.start {
		l.job.pastStart = true
	}
}
