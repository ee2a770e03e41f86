// Package stale refuses a save that would overwrite a change which its author has not seen.
package stale

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/queue/seal"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Code is that of a refused save. Only the owner's routes give it.
const Code errcode.Code = "stale"

const versionBytes = 12

// Versions has, for each part that can be saved alone, a text that changes whenever that part does.
type Versions map[string]string

// VersionsOf returns the versions of the parts of one record. They are keyed hashes, so they tell nothing of a secret.
func VersionsOf(key *seal.Key, record string, parts map[string]any) Versions {
	versions := Versions{}
	for name, value := range parts {
		encoded, _ := json.Marshal([]any{"version", record, name, value}) // the parts are stored as JSON
		versions[name] = hex.EncodeToString(key.Digest(string(encoded))[:versionBytes])
	}
	return versions
}

// Check fails if any part in seen has another version now.
func (now Versions) Check(seen Versions) error {
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		version, known := now[name]
		if !known {
			return errcode.Errorf(errcode.InvalidArguments, "if_versions: %.100q has no version; use the names in versions", name)
		}
		if version != seen[name] {
			changed = append(changed, name)
		}
	}
	if changed != nil {
		return errcode.Errorf(Code, "%s: changed elsewhere since you loaded it, so nothing was saved.", strings.Join(changed, ", "))
	}
	return nil
}
