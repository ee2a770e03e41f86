package learn

import (
	"encoding/json"
	"fmt"
)

// A quality says how well a value fits the example's. A greater one is better.
type quality int

const (
	misfit quality = iota
	mostly         // a list with a few items wrong
	longer         // a list that goes on after the example's
	nearly         // equal except for case, punctuation and the order of items
	exactly
)

// fit compares a value that a rule gave with the one that the example gives.
func fit(got, want any) quality {
	switch want := want.(type) {
	case string:
		got, _ := got.(string)
		if got == want {
			return exactly
		} else if key := squash(got); key != "" && key == squash(want) {
			return nearly
		}
	case json.Number:
		got, _ := got.(json.Number)
		a, err := got.Float64()
		if b, _ := want.Float64(); err == nil && a == b {
			return exactly
		}
	case bool:
		if got == any(want) {
			return exactly
		}
	case []any:
		got, _ := got.([]any)
		return fitList(got, want)
	case map[string]any:
		got, _ := got.(map[string]any)
		least := exactly
		for name, member := range want {
			if !isBlank(member) {
				least = min(least, fit(got[name], member))
			}
		}
		return least
	}
	return misfit
}

func isBlank(v any) bool {
	list, isList := v.([]any)
	return v == nil || v == "" || isList && len(list) == 0
}

func fitList(got, want []any) quality {
	least := exactly
	if len(got) > len(want) {
		least = longer
	}
	for i := 0; i < len(want) && least > misfit; i++ {
		if i == len(got) {
			least = misfit
		} else {
			least = min(least, fit(got[i], want[i]))
		}
	}
	if least == misfit && len(got) == len(want) && shared(got, want) == len(want) {
		return nearly
	}
	if least == misfit && len(got) <= 2*len(want) && 5*shared(got, want) >= 2*(len(got)+len(want)) {
		return mostly
	}
	return least
}

// shared counts the items that two lists have in common.
func shared(got, want []any) (count int) {
	left := map[string]int{}
	for _, item := range want {
		left[squash(fmt.Sprint(item))]++
	}
	for _, item := range got {
		if key := squash(fmt.Sprint(item)); left[key] > 0 {
			left[key]--
			count++
		}
	}
	return count
}
