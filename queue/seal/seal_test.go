package seal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestOnlyTheSameKeyLabelAndBytesOpen(t *testing.T) {
	key, err := NewKey([32]byte{1})
	require.NoError(t, err)
	other, err := NewKey([32]byte{2})
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		plain, label := rapid.String().Draw(t, "plain"), rapid.String().Draw(t, "label")
		sealed := key.Seal(label, []byte(plain))
		opened, err := key.Open(label, sealed)
		require.NoError(t, err)
		require.Equal(t, plain, string(opened))

		_, err = other.Open(label, sealed)
		require.ErrorIs(t, err, ErrInvalid)
		_, err = key.Open(label+"x", sealed)
		require.ErrorIs(t, err, ErrInvalid)
		at := rapid.IntRange(0, len(sealed)-1).Draw(t, "at")
		_, err = key.Open(label, sealed[:at])
		require.ErrorIs(t, err, ErrInvalid)
		sealed[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		_, err = key.Open(label, sealed)
		require.ErrorIs(t, err, ErrInvalid)
	})
}

func TestAKeyFileIsPrivateAndSurvivesAnEditor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "seal.key")
	_, err := LoadKey(path)
	require.ErrorIs(t, err, os.ErrNotExist)
	key, err := LoadOrCreateKey(path)
	require.NoError(t, err)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ToUpper(string(text))+"\r\n\r\n"), 0o600))
	again, err := LoadOrCreateKey(path)
	require.NoError(t, err)
	assert.Equal(t, key.Digest("x"), again.Digest("x"))

	require.NoError(t, os.WriteFile(path, text[:40], 0o600))
	_, err = LoadOrCreateKey(path)
	require.ErrorContains(t, err, "is not a Swarmtab key", "a damaged key is never replaced")
}
