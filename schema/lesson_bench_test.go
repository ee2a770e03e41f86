package schema_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func BenchmarkLearnDenseCards(b *testing.B) {
	reader, examples := readerOf(b, textA+","+numberB+","+recordsC), longList(b, 4000)
	for b.Loop() {
		_, err := reader.LearnContext(b.Context(), examples)
		require.NoError(b, err)
	}
}
