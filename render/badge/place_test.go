package badge

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func badgeSize(Target) image.Point { return image.Pt(18, 14) }

func TestBadgesTouchTheirIconsAndHideNothing(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 300, 100))
	var icons []Target
	for i := range 10 {
		icons = append(icons, Target{i, image.Rect(20+16*i, 0, 36+16*i, 16).Add(image.Pt(0, 40))})
	}
	badges := place(picture, icons, badgeSize)
	require.Len(t, badges, len(icons))
	for i, b := range badges {
		assert.True(t, b.at.In(picture.Rect) && b.at.Inset(-1).Overlaps(b.Box), "%v", b)
		for j, other := range badges {
			assert.False(t, b.at.Overlaps(other.Box) || i != j && b.at.Overlaps(other.at), "%v and %v", b, other)
		}
	}
}

func TestBadgeWithNoRoomIsLeftOut(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 20, 16))
	targets := []Target{{0, picture.Rect}, {1, picture.Rect}, {2, image.Rect(50, 50, 60, 60)}}
	assert.Len(t, place(picture, targets, badgeSize), 1)
}
