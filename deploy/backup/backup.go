// Package backup writes a server's database and files into one file, and reads them back.
//
// The file is a ZIP archive. Its comment, the last 64 bytes, is the SHA-256 of all the bytes before, in hexadecimal.
//
//	swarmtab-backup.json  the Manifest
//	database/TABLE        a table's rows, in the binary format of Postgres's COPY
//	files/PATH            a file of the data folder
//
// It holds no SQL. The tables are made by the migrations, which is why any supported Postgres can take the rows.
package backup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"time"
)

const (
	// layout is the version of the archive's arrangement.
	layout = 1

	manifestName = "swarmtab-backup.json"
	tablePrefix  = "database/"
	filePrefix   = "files/"

	checksumBytes = 2 * sha256.Size
)

// Manifest says what made a backup.
type Manifest struct {
	Layout int `json:"layout"`
	// Format is the database's stored format.
	Format    int64     `json:"format"`
	Release   string    `json:"release"`
	CreatedAt time.Time `json:"created_at"`
}

// checksum is what the end of a file of that size should be.
func checksum(ctx context.Context, file io.ReaderAt, size int64) ([]byte, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, cancellable{ctx, io.NewSectionReader(file, 0, size-checksumBytes)})
	return hex.AppendEncode(nil, hash.Sum(nil)), err
}

// cancellable ends a long copy when its context does.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
