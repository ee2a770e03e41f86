package catalog

import (
	"bytes"
	"cmp"
	"io"

	"github.com/swarmtab/swarmtab/api/session"
)

// Download opens one of the agent's files to be sent whole. It withholds and masks what `files read` does, and masked
// says that this changed the content.
func Download(s *session.Session, name string) (content io.ReadCloser, size int64, masked bool, err error) {
	file, err := s.Files.Open(name)
	if err != nil {
		return nil, 0, false, err
	}
	info, err := file.Stat()
	if err = cmp.Or(err, s.RefuseConcealed(info)); err != nil {
		file.Close()
		return nil, 0, false, err
	}
	if !s.Browser.HidesSecrets() {
		return file, info.Size(), false, nil
	}
	defer file.Close()
	stored, err := readWhole(file)
	if err != nil {
		return nil, 0, false, err
	}
	shown := stored
	if isText(stored) {
		shown = []byte(s.Browser.Hide(string(stored)))
	}
	return io.NopCloser(bytes.NewReader(shown)), int64(len(shown)), !bytes.Equal(shown, stored), nil
}
