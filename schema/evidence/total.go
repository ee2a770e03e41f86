package evidence

import (
	"encoding/json"
	"fmt"

	"github.com/swarmtab/swarmtab/schema/shape"
)

// fromTimeParts offers the sum of the times to prepare and to cook, for a page that states both and no total.
func fromTimeParts(s *search) {
	if s.term.Concept.ID != "total-time" {
		return
	}
	var minutes float64
	var places []string
	for _, concept := range []string{"prep-time", "cook-time"} {
		part, ok := s.Find(shape.Measure(concept))
		if !ok {
			return
		}
		number, _ := part.Value.(json.Number)
		amount, _ := number.Float64()
		minutes, places = minutes+amount, append(places, part.Source.At)
	}
	s.offer(candidate{texts: []string{fmt.Sprintf("%g min", minutes)}, score: 0.7, kind: "sum", at: places[0] + ", " + places[1], machine: true})
}
