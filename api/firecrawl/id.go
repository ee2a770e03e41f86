package firecrawl

import (
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"github.com/google/uuid"
)

const (
	jobPrefix = "j_"
	// A job's ID is ten bytes. They lie at the two ends of its UUID, clear of the version and the variant.
	headBytes, tailBytes = 6, 4
)

// uuidOf gives a job's ID as a version 4 UUID, from which jobOf gets it back.
func uuidOf(job string) string {
	var random [headBytes + tailBytes]byte
	decoded, _ := base32.StdEncoding.DecodeString(strings.ToUpper(strings.TrimPrefix(job, jobPrefix))) // the ledger made it
	copy(random[:], decoded)
	digest := sha256.Sum256(random[:])
	id := uuid.UUID(slices.Concat(random[:headBytes], digest[:len(uuid.Nil)-len(random)], random[headBytes:]))
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return id.String()
}

// jobOf fails for any text that uuidOf could not have given.
func jobOf(text string) (job string, ok bool) {
	id, err := uuid.Parse(text)
	job = jobPrefix + strings.ToLower(base32.StdEncoding.EncodeToString(slices.Concat(id[:headBytes], id[len(id)-tailBytes:])))
	return job, err == nil && uuidOf(job) == id.String()
}
