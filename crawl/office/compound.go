package office

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// compoundSignature begins an OLE compound file: an old Office file, an encrypted new one, or an e-mail or installer.
const compoundSignature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

func legacy(format, newer string) error {
	return fmt.Errorf("%w (%s); save it as %s", ErrLegacy, format, newer)
}

// compoundError says why a compound file cannot be read, by the names of the streams in its directory.
// Entries lie at multiples of their size, so they can be found without following the file's sector chains.
func compoundError(file []byte) error {
	const entryBytes, nameBytes, stream = 128, 64, 2
	var first error // later streams belong to embedded files
	for ; len(file) >= entryBytes; file = file[entryBytes:] {
		length := int(binary.LittleEndian.Uint16(file[nameBytes:]))
		if length > nameBytes || file[nameBytes+2] != stream {
			continue
		}
		switch strings.ReplaceAll(string(file[:length]), "\x00", "") {
		case "EncryptedPackage":
			return pack.Locked()
		case "WordDocument":
			first = cmp.Or(first, legacy("Word 97–2003, .doc", ".docx"))
		case "Workbook", "Book":
			first = cmp.Or(first, legacy("Excel 97–2003, .xls", ".xlsx"))
		case "PowerPoint Document":
			first = cmp.Or(first, legacy("PowerPoint 97–2003, .ppt", ".pptx"))
		}
	}
	return cmp.Or(first, ErrNotDocument)
}
