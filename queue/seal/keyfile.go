package seal

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxKeyFileBytes leaves room for the blank lines that an editor may add.
const maxKeyFileBytes = 1 << 10

// LoadKey reads a key file: 64 hexadecimal digits.
func LoadKey(path string) (*Key, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the key: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFileBytes))
	if err != nil {
		return nil, fmt.Errorf("read the key: %w", err)
	}
	secret, err := hex.DecodeString(strings.Trim(string(text), "\ufeff \t\r\n"))
	if err != nil || len(secret) != 32 {
		return nil, fmt.Errorf("%s is not a Swarmtab key (64 hexadecimal digits): use seal.key from the server's data folder", path)
	}
	return NewKey([32]byte(secret))
}

// LoadOrCreateKey reads the key at path, and first makes one if there is none.
func LoadOrCreateKey(path string) (*Key, error) {
	key, err := LoadKey(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	if err := createKey(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create the key: %w", err)
	}
	return LoadKey(path)
}

// createKey hard-links a finished file into place, so that neither a crash nor a concurrent process can leave a partial
// key or replace an existing one.
func createKey(path string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	var secret [32]byte
	rand.Read(secret[:])
	_, err = fmt.Fprintf(draft, "%x\n", secret)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}
