package vocab

// Share is the fit as a factor, for scores that do not come from the table of weights.
func (f Fit) Share() float64 {
	return [...]float64{0, 0.45, 0.6, 0.644, 0.7, 0.75, 0.782, 0.85, 0.874, 0.92, 0.95, 1}[f]
}
