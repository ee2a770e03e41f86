package pack

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// Fold says to which of some folds a site belongs, from 0. It depends on the name alone, so that a site stays in its
// fold in every task and pack.
func Fold(site string, folds int) int {
	sum := sha256.Sum256([]byte(site))
	return int(binary.BigEndian.Uint32(sum[:])>>1) % folds
}

// Group splits values by a key. Groups and their members keep their order.
func Group[T any](values []T, key func(T) string) [][]T {
	var groups [][]T
	places := map[string]int{}
	for _, v := range values {
		k := key(v)
		if _, seen := places[k]; !seen {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], v)
	}
	return groups
}

// ReadAll returns the cases of several packs: those of the named tasks, or all if none is named.
func ReadAll(dirs, tasks []string) ([]Case, error) {
	var all []Case
	var present []string
	for _, dir := range dirs {
		names, err := Tasks(dir)
		if err != nil {
			return nil, err
		}
		present = append(present, names...)
		for _, task := range names {
			if len(tasks) > 0 && !slices.Contains(tasks, task) {
				continue
			}
			cases, err := Read(dir, task)
			if err != nil {
				return nil, err
			}
			all = append(all, cases...)
		}
	}
	for _, task := range tasks {
		if !slices.Contains(present, task) {
			return nil, fmt.Errorf("there is no task %q, only %s", task, strings.Join(present, ", "))
		}
	}
	return all, nil
}
