package render

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestJobsMakeRoomWhileAnAgentWorks(t *testing.T) {
	admitted := func(turns *turns) (count int) {
		for {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			_, err := turns.take(ctx)
			cancel()
			if err != nil {
				return count
			}
			count++
		}
	}
	assert.Equal(t, 6, admitted(newTurns(6)))
	for tabs, want := range map[int]int{6: 2, 1: 1} {
		turns := newTurns(tabs)
		turns.noteAgent()
		assert.Equal(t, want, admitted(turns))
	}
}
