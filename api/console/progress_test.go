package console

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADayOfSamplesStaysSmallAndEvenlySpread(t *testing.T) {
	const day = 24 * 3600
	p, start := newProgress(), time.Now()
	for second := range day + 1 {
		p.add("job", sample{start.Add(time.Duration(second) * time.Second), second})
	}
	samples := p.of("job")
	require.LessOrEqual(t, len(samples), maxSamples)
	assert.Equal(t, 0, samples[0].Visited)
	assert.Equal(t, day, samples[len(samples)-1].Visited)
	for i, s := range samples[1:] {
		require.Less(t, s.Visited-samples[i].Visited, day/50, "the gap after sample %d", i)
	}
}

func TestTheOldestJobsSamplesMakeRoom(t *testing.T) {
	p := newProgress()
	for job := range maxTraces + 1 {
		p.add(strconv.Itoa(job), sample{})
	}
	assert.Empty(t, p.of("0"))
	assert.Len(t, p.of("1"), 1)
}
