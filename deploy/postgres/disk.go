package postgres

import "syscall"

// walSegmentBytes is the step in which Postgres's log grows. It stops when it cannot take one.
const walSegmentBytes = 16 << 20

// DiskFull reports whether the cluster's disk has too little room for it to be sure of running.
func (c *Cluster) DiskFull() bool {
	var disk syscall.Statfs_t
	return syscall.Statfs(c.dir, &disk) == nil && disk.Bavail*uint64(disk.Bsize) < walSegmentBytes
}
