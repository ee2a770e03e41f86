package warc

import (
	"bufio"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"
	"github.com/nlnwa/gowarc/v3"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// Write streams pages as a .warc.gz file, with a gzip member for each record, and stops at the first error. It returns
// how many pages it wrote. Those that are Aside are written too, but not counted.
func Write(w io.Writer, pages iter.Seq2[*kept.Page, error], software string) (count int, err error) {
	out := &writer{file: bufio.NewWriterSize(w, 64<<10), member: gzip.NewWriter(nil)}
	info := newDraft(gowarc.Warcinfo, "", gowarc.ApplicationWarcFields,
		fmt.Appendf(nil, "software: %s\r\nformat: WARC File Format 1.1\r\n", oneLine(software)))
	if err := out.write(info, time.Now()); err != nil {
		return 0, err
	}
	for page, err := range pages {
		if err != nil {
			return count, err
		}
		for _, record := range draftsOf(page) {
			record.fields.AddId(gowarc.WarcWarcinfoID, info.id)
			if err := out.write(record, page.At); err != nil {
				return count, err
			}
		}
		if !page.Aside {
			count++
		}
	}
	return count, out.file.Flush()
}

// A draft is a record that still lacks its date, length and block digest.
type draft struct {
	id     string
	fields gowarc.WarcFields
	// The block is head and then body.
	head, body []byte
}

func newDraft(kind gowarc.RecordType, url, contentType string, body []byte) *draft {
	d := &draft{id: uuid.New().URN(), body: body}
	d.fields.Add(gowarc.WarcType, kind.String())
	d.fields.AddId(gowarc.WarcRecordID, d.id)
	if url != "" {
		d.fields.Add(gowarc.WarcTargetURI, escapeURL(url))
	}
	d.fields.Add(gowarc.ContentType, oneLine(contentType))
	return d
}

type writer struct {
	file   *bufio.Writer
	member *gzip.Writer
}

// write does without gowarc's record builder, which sets a global of package uuid at each use and so is not safe in a server.
func (w *writer) write(d *draft, at time.Time) error {
	d.fields.AddTimeNano(gowarc.WarcDate, at.Truncate(time.Microsecond)) // many readers take no more digits
	d.fields.Add(gowarc.WarcBlockDigest, digestOf(d.head, d.body))
	d.fields.AddInt(gowarc.ContentLength, len(d.head)+len(d.body))
	w.member.Reset(w.file)
	for _, part := range [][]byte{fmt.Appendf(nil, "%s\r\n%s\r\n", gowarc.V1_1, &d.fields), d.head, d.body, []byte(recordEnd)} {
		if _, err := w.member.Write(part); err != nil {
			return err
		}
	}
	return w.member.Close()
}

// digestOf uses SHA-1 in base 32, by which indexes and replay tools match payloads.
func digestOf(parts ...[]byte) string {
	hash := sha1.New()
	for _, part := range parts {
		hash.Write(part)
	}
	return "sha1:" + base32.StdEncoding.EncodeToString(hash.Sum(nil))
}
