// Package token keeps the two bearer tokens in the data folder.
package token

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/google/renameio/v2"
)

// Kind names a token.
type Kind string

// Agent opens the tools and Window opens the owner's routes. Neither opens the other's.
const (
	Agent  Kind = "agent"
	Window Kind = "window"
)

// Pair is the stored form of both tokens.
type Pair struct {
	Agent  string `json:"agent_token"`
	Window string `json:"window_token"`
}

func (p *Pair) of(kind Kind) *string {
	if kind == Window {
		return &p.Window
	}
	return &p.Agent
}

// Read returns the tokens stored at path.
func Read(path string) (Pair, error) {
	var pair Pair
	content, err := os.ReadFile(path)
	if err != nil {
		return pair, err
	}
	if json.Unmarshal(content, &pair) != nil || pair.Agent == "" || pair.Window == "" {
		return pair, fmt.Errorf("%s is damaged: delete it, and the server will make new tokens", path)
	}
	return pair, nil
}

// Store is the running server's tokens.
type Store struct {
	path string
	mu   sync.Mutex
	pair Pair
}

// Open reads the tokens at path, making them on first use.
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	pair, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, s.save(Pair{Agent: generate(Agent), Window: generate(Window)})
	}
	s.pair = pair
	return s, err
}

// Pair returns the present tokens.
func (s *Store) Pair() Pair {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pair
}

// Matches reports whether presented is the token of that kind.
func (s *Store) Matches(kind Kind, presented string) bool {
	pair := s.Pair()
	return subtle.ConstantTimeCompare([]byte(*pair.of(kind)), []byte(presented)) == 1
}

// Bearer returns the token that a request presents, or "".
func Bearer(header http.Header) string {
	scheme, presented, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(presented)
}

// Rotate replaces one token. The old one stops working at once.
func (s *Store) Rotate(kind Kind) (Pair, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.pair
	*next.of(kind) = generate(kind)
	err := s.save(next)
	return s.pair, err
}

func (s *Store) save(pair Pair) error {
	content, err := json.Marshal(pair)
	if err == nil {
		err = renameio.WriteFile(s.path, content, 0o600)
	}
	if err == nil {
		s.pair = pair
	}
	return err
}

func generate(kind Kind) string { return "st_" + string(kind) + "_" + strings.ToLower(rand.Text()) }
