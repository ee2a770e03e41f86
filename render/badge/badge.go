// Package badge draws numbers on a screenshot. Each goes on a coloured badge that touches an outline around its
// control, where it hides least of the picture and no other badge.
package badge

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	// fontPixels is the size of the digits at scale 1, and leastFontPixels the smallest that JPEG leaves legible.
	fontPixels      = 13
	leastFontPixels = 11
	// paddingPixels is the space around the digits.
	paddingPixels = 2
)

// Target is a number and the part of the picture that it belongs to.
type Target struct {
	Number int
	Box    image.Rectangle
}

// Draw numbers the targets on a PNG picture that was taken at scale. It returns the numbers that it found room for.
func Draw(picture []byte, targets []Target, scale float64) (*image.RGBA, []int, error) {
	canvas, err := decode(picture)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the screenshot: %w", err)
	}
	face, err := newFace(max(fontPixels*scale, leastFontPixels))
	if err != nil {
		return nil, nil, err
	}
	digit, _ := font.BoundString(face, "0")
	height := (-digit.Min.Y).Ceil()
	sizeOf := func(target Target) image.Point {
		return image.Pt(font.MeasureString(face, strconv.Itoa(target.Number)).Ceil()+2*paddingPixels, height+2*paddingPixels)
	}
	badges := place(canvas, targets, sizeOf)
	// Outlines are drawn first, so that none crosses a badge.
	for _, b := range badges {
		outline(canvas, b.Box, colourOf(b.Number), int(math.Ceil(scale)))
	}
	numbers := make([]int, 0, len(badges))
	for _, b := range badges {
		draw.Draw(canvas, b.at, colourOf(b.Number), image.Point{}, draw.Src)
		pen := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(b.at.Min.X+paddingPixels, b.at.Max.Y-paddingPixels)}
		pen.DrawString(strconv.Itoa(b.Number))
		numbers = append(numbers, b.Number)
	}
	slices.Sort(numbers)
	return canvas, numbers, nil
}

func decode(picture []byte) (*image.RGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	if canvas, ok := decoded.(*image.RGBA); ok {
		return canvas, nil
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, canvas.Rect.Min, draw.Src)
	return canvas, nil
}

func newFace(pixels float64) (font.Face, error) {
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, err
	}
	const pointsPerInch = 72
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: pixels, DPI: pointsPerInch, Hinting: font.HintingFull})
}

// colourOf gives neighbours different colours, all dark enough for white digits.
func colourOf(number int) image.Image {
	colours := [...]color.RGBA{{200, 0, 30, 255}, {0, 80, 210, 255}, {0, 115, 45, 255}, {140, 0, 180, 255}, {165, 75, 0, 255}}
	return image.NewUniform(colours[number%len(colours)])
}

// outline draws a line along the inside of a box's edge.
func outline(canvas *image.RGBA, box image.Rectangle, colour image.Image, width int) {
	for _, side := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+width),
		image.Rect(box.Min.X, box.Max.Y-width, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+width, box.Max.Y),
		image.Rect(box.Max.X-width, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(canvas, side, colour, image.Point{}, draw.Src)
	}
}
