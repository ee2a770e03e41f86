// Compiling PDFium takes minutes under the race detector.
//go:build !race

package load

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJobsLeaveAPDFReaderForCalls(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	fill(p.shared.pdfTurns, crowd(false)...)
	assert.NoError(t, p.load(p.scrape("busy0", patience), p.site+"/pdf"))
}
