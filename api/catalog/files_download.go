package catalog

import (
	"bytes"
	"cmp"
	"io"
	"os"

	"github.com/swarmtab/swarmtab/api/session"
)

// Download opens one of the agent's files to be sent whole. It withholds and masks what `files read` does.
func Download(s *session.Session, name string) (content io.ReadCloser, size int64, err error) {
	file, err := s.Files.Open(name)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err = cmp.Or(err, s.RefuseConcealed(info)); err != nil {
		file.Close()
		return nil, 0, err
	}
	if !s.Browser.HidesSecrets() {
		return file, info.Size(), nil
	}
	defer file.Close()
	return masked(s, file)
}

func masked(s *session.Session, file *os.File) (io.ReadCloser, int64, error) {
	content, err := readWhole(file)
	if err != nil {
		return nil, 0, err
	}
	if isText(content) {
		content = []byte(s.Browser.Hide(string(content)))
	}
	return io.NopCloser(bytes.NewReader(content)), int64(len(content)), nil
}
