package browse

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/swarmtab/swarmtab/render/badge"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/input"
)

// number draws marks on a PNG picture whose top left corner is at origin in the viewport, and encodes it again.
func (p *Picture) number(marks []control.Mark, origin input.Point, scale float64, asPNG bool) error {
	pixel := func(at input.Point) image.Point {
		return image.Pt(int(math.Round((at.X-origin.X)*scale)), int(math.Round((at.Y-origin.Y)*scale)))
	}
	targets := make([]badge.Target, len(marks))
	for i, mark := range marks {
		targets[i] = badge.Target{Number: mark.Ref, Box: image.Rectangle{pixel(mark.Box[0]), pixel(mark.Box[1])}}
	}
	canvas, drawn, err := badge.Draw(p.Bytes, targets, scale)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if asPNG {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, canvas)
	} else {
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: jpegQuality})
	}
	p.Bytes, p.Numbers, p.Crowded = encoded.Bytes(), drawn, len(marks)-len(drawn)
	return err
}
