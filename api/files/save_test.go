package files_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/files"
)

// beginSave returns once the first half of a file has been read. finish sends the rest, or fails with its argument.
func beginSave(t *testing.T, folder files.Folder, name string) (finish func(error) error) {
	content, sender := io.Pipe()
	saved := make(chan error, 1)
	go func() {
		_, err := folder.Save(name, content)
		saved <- err
	}()
	_, err := io.WriteString(sender, "half")
	require.NoError(t, err)
	return func(failure error) error {
		if failure == nil {
			_, _ = io.WriteString(sender, " and half")
		}
		sender.CloseWithError(failure)
		return <-saved
	}
}

func listed(t *testing.T, folder files.Folder) []files.Entry {
	entries, err := folder.List()
	require.NoError(t, err)
	return entries
}

func onDisk(t *testing.T, folder files.Folder) []string {
	paths, err := filepath.Glob(folder.Path("*"))
	require.NoError(t, err)
	return paths
}

func TestAFileIsOfferedOnlyOnceItIsWhole(t *testing.T) {
	inbox := open(t, t.TempDir()).Inbox
	first, second := beginSave(t, inbox, "film.mp4"), beginSave(t, inbox, "film.mp4")
	assert.Empty(t, listed(t, inbox))
	for _, path := range append(onDisk(t, inbox), "film.mp4") {
		_, err := inbox.Open(path)
		assert.ErrorAs(t, err, new(*files.MissingError), path)
	}
	require.NoError(t, errors.Join(first(nil), second(nil)))
	assert.Equal(t, []files.Entry{{Name: "film (2).mp4", Bytes: 13}, {Name: "film.mp4", Bytes: 13}}, listed(t, inbox))
	assert.Len(t, onDisk(t, inbox), 2)
}

func TestAFileThatNeverArrivesLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	inbox := open(t, dir).Inbox
	require.ErrorIs(t, beginSave(t, inbox, "cut.mp4")(io.ErrUnexpectedEOF), io.ErrUnexpectedEOF)
	assert.Empty(t, onDisk(t, inbox))

	finish := beginSave(t, inbox, "crashed.mp4")
	require.Len(t, onDisk(t, inbox), 1)
	assert.Empty(t, onDisk(t, open(t, dir).Inbox), "after a restart")
	require.ErrorIs(t, finish(nil), os.ErrNotExist)
}
