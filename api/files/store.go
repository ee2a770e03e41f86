// Package files keeps the folders through which files enter and leave: one for
// each agent, and the owner's Inbox and Outbox.
package files

import (
	"os"
	"path/filepath"
)

// Store is the file areas of one data folder.
type Store struct {
	// Inbox holds what the owner offers to every agent.
	Inbox Folder
	// Outbox holds what agents have handed to the owner.
	Outbox Folder

	dataDir string
}

// Open prepares the areas in dataDir. Sessions do not survive a restart, so
// the agents' files that an earlier run left are deleted, as are those that it did not finish.
func Open(dataDir string) (*Store, error) {
	dataDir, err := filepath.Abs(dataDir)
	if err != nil {
		return nil, err
	}
	s := &Store{
		Inbox:   Folder{filepath.Join(dataDir, "inbox"), "the Inbox"},
		Outbox:  Folder{filepath.Join(dataDir, "outbox"), "the Outbox"},
		dataDir: dataDir,
	}
	for _, box := range []Folder{s.Inbox, s.Outbox} {
		if _, err := box.Dir(); err != nil {
			return nil, err
		}
		if err := box.removePartials(); err != nil {
			return nil, err
		}
	}
	return s, os.RemoveAll(s.agentsDir())
}

// ForAgent returns the folder of the agent with that public name.
func (s *Store) ForAgent(name string) Folder {
	return Folder{filepath.Join(s.agentsDir(), name), "your files"}
}

// TempDir makes and returns a directory for files that last only as long as a request. The next start empties it.
func (s *Store) TempDir() (string, error) { return s.ForAgent(".temp").Dir() }

// Private reports whether path, with its links resolved, is part of the data
// folder. That holds keys, tokens and other agents' files, so no approval may
// admit it as an upload.
func (s *Store) Private(path string) bool {
	dataDir, dirErr := filepath.EvalSymlinks(s.dataDir)
	path, pathErr := filepath.EvalSymlinks(path)
	if dirErr != nil || pathErr != nil {
		return false
	}
	_, inside := Folder{dir: dataDir}.Name(path)
	return inside
}

func (s *Store) agentsDir() string { return filepath.Join(s.dataDir, "agents") }
