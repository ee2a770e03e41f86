// Package disk tells how much room a folder's file system has left.
package disk

import (
	"fmt"
	"syscall"
)

// Reserve is the least room on a disk that is not full. It is the step in which Postgres's log grows, and Postgres
// stops when it cannot take one.
const Reserve = 16 << 20

// FullError is a disk with less room than is needed.
type FullError struct {
	Path       string
	Free, Need int64
}

func (e *FullError) Error() string {
	return fmt.Sprintf("the disk is full: free some space for %s (it has %d MiB left, and needs %d MiB)", e.Path, e.Free>>20, (e.Need-1)>>20+1)
}

// Free is how many bytes an ordinary user may still write under path. It is 0 if no more files can be made there.
// known is false if the file system does not say.
func Free(path string) (bytes int64, known bool) {
	var stat syscall.Statfs_t
	if syscall.Statfs(path, &stat) != nil || stat.Blocks == 0 {
		return 0, false
	}
	if stat.Files > 0 && stat.Ffree == 0 {
		return 0, true
	}
	return int64(stat.Bavail * uint64(stat.Bsize)), true
}

// Require returns a *FullError unless path's disk can take that many bytes and still have its Reserve.
func Require(path string, bytes int64) error {
	if free, known := Free(path); known && free-Reserve < bytes {
		return &FullError{path, free, bytes + Reserve}
	}
	return nil
}
