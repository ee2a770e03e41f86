// Compiling PDFium takes minutes under the race detector.
//go:build !race

package pdf

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// fileOf has no cross-reference table; readers rebuild it.
func fileOf(pages, linesEach int) []byte {
	stream := strings.Repeat("BT /F1 12 Tf 72 720 Td (Sales) Tj ET\n", linesEach)
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [%s] /Count %d>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
5 0 obj <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> endobj
trailer <</Root 1 0 R>>`, strings.Repeat("3 0 R ", pages), pages, len(stream), stream)
}

func TestAShortFileIsReadBesideALongOneAndOutlivesItsEnd(t *testing.T) {
	reader := NewReader("", 2)
	defer reader.Close()
	readShort := func() {
		doc, err := reader.Read(t.Context(), fileOf(1, 1), time.Minute)
		require.NoError(t, err)
		require.Equal(t, "<p>Sales</p>\n", doc.HTML)
	}
	readShort()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	long := make(chan error, 1)
	go func() {
		_, err := reader.Read(ctx, fileOf(10_000, 2000), time.Hour)
		long <- err
	}()
	for range 3 {
		readShort()
	}
	require.Empty(t, long, "the long file takes minutes")
	cancel()
	readShort()
	require.Error(t, <-long)
	readShort()
}
