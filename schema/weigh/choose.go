package weigh

// An Option is one candidate in a choice.
type Option struct {
	Features Features
	// Support is what other options say for it. It never makes an option certain.
	Support Features
	// Turn numbers the source that offered it. The options of a choice are listed by turn.
	Turn int
	// Reserve marks an option that counts only where no other is fair. It gives no support.
	Reserve bool
}

// IsCertain reports whether an option wins over all those of later turns, so that those need not be gathered.
func (t Table) IsCertain(o Option) bool { return !o.Reserve && t.Score(o.Features) >= t["bar.certain"] }

// IsFair reports whether an option wins over all those in reserve, so that those need not be gathered.
func (t Table) IsFair(o Option) bool { return !o.Reserve && t.Score(o.Features) >= t["bar.fair"] }

// Choose returns the index of the best option, or -1 if none is better than no answer. The best is the highest of the
// first turn that has a certain option, and otherwise the highest with its support. Of equals, the first wins.
func (t Table) Choose(options []Option) int {
	best, bestScore, fair := -1, Score(-1), false
	for i, o := range options {
		if best >= 0 && o.Turn != options[best].Turn {
			break
		}
		if score := t.Score(o.Features); score > bestScore && t.IsCertain(o) {
			best, bestScore = i, score
		}
		fair = fair || t.IsFair(o)
	}
	if best >= 0 {
		return best
	}
	for i, o := range options {
		if score := t.Score(o.Features) + t.Score(o.Support); score > bestScore && (!fair || !o.Reserve) {
			best, bestScore = i, score
		}
	}
	return best
}
