package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/files"
)

func open(t *testing.T, dir string) *files.Store {
	store, err := files.Open(dir)
	require.NoError(t, err)
	return store
}

func save(t *testing.T, folder files.Folder, name string) string {
	entry, err := folder.Save(name, strings.NewReader("content"))
	require.NoError(t, err)
	return entry.Name
}

func TestSaveMakesAPagesNameSafeAndReplacesNothing(t *testing.T) {
	folder := open(t, t.TempDir()).ForAgent("one")
	assert.Equal(t, "report.pdf", save(t, folder, "report.pdf"))
	assert.Equal(t, "report (2).pdf", save(t, folder, "report.pdf"))
	assert.Equal(t, "_up_a_b", save(t, folder, "../up\\a\nb"))
	assert.Equal(t, "file", save(t, folder, ".."))
	assert.Equal(t, strings.Repeat("é", 98)+".txt", save(t, folder, strings.Repeat("é", 300)+".txt"))
}

func TestNoPathLeadsOutOfAFolder(t *testing.T) {
	store := open(t, t.TempDir())
	mine, theirs := store.ForAgent("one"), store.ForAgent("two")
	own, foreign := save(t, mine, "own.txt"), theirs.Path(save(t, theirs, "foreign.txt"))
	require.NoError(t, os.Symlink(foreign, mine.Path("link.txt")))

	for _, path := range []string{own, "./" + own, mine.Path(own)} {
		file, err := mine.Open(path)
		require.NoError(t, err, path)
		file.Close()
	}
	for _, path := range []string{foreign, "../two/foreign.txt", "link.txt"} {
		_, err := mine.Open(path)
		assert.ErrorAs(t, err, new(*files.OutsideError), path)
	}
	_, err := mine.Open("absent.txt")
	assert.ErrorAs(t, err, new(*files.MissingError))
}

func TestARestartSweepsAgentsFilesAndKeepsTheOwners(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	agents, owners := store.ForAgent("one").Path(save(t, store.ForAgent("one"), "a")), store.Outbox.Path(save(t, store.Outbox, "b"))
	open(t, dir)
	assert.NoFileExists(t, agents)
	assert.FileExists(t, owners)
}

func TestALinkIntoTheDataFolderIsPrivate(t *testing.T) {
	store, elsewhere := open(t, t.TempDir()), t.TempDir()
	link := filepath.Join(elsewhere, "link")
	require.NoError(t, os.Symlink(store.Outbox.Path(save(t, store.Outbox, "b")), link))
	assert.True(t, store.Private(link))
	assert.False(t, store.Private(elsewhere))
}
