package main

import (
	"fmt"
	"slices"
	"time"
)

// timed does one run and tells how long it took. Checking its rows is not part of that.
type timed func() (time.Duration, error)

// medians runs each contender in turn, round after round, so that a change in the machine's load affects all equally.
func medians(rounds int, contenders ...timed) ([]time.Duration, error) {
	times, err := sample(rounds, contenders...)
	if err != nil {
		return nil, err
	}
	middles := make([]time.Duration, len(times))
	for i := range times {
		middles[i] = percentile(times[i], 50)
	}
	return middles, nil
}

func sample(rounds int, contenders ...timed) ([][]time.Duration, error) {
	times := make([][]time.Duration, len(contenders))
	for range rounds {
		for i, run := range contenders {
			took, err := run()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	return times, nil
}

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100]
}

func showTime(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func printRow(work, ours, beside, ratio, aim string, met bool) {
	if !met {
		aim += " **missed**"
	}
	fmt.Printf("| %s | %s | %s | %s | %s |\n", work, ours, beside, ratio, aim)
}

// reportRatio prints our time beside a peer's. An aim of zero means that there is no target.
func reportRatio(work string, ours time.Duration, peer string, theirs time.Duration, aim float64) {
	ratio, stated := ours.Seconds()/theirs.Seconds(), ""
	if aim > 0 {
		stated = fmt.Sprintf("≤ %.3g", aim)
	}
	printRow(work, showTime(ours), peer+" "+showTime(theirs), fmt.Sprintf("%.2f", ratio), stated, aim == 0 || ratio <= aim)
}
