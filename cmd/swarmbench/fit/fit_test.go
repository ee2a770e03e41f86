package fit

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/grade"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

var hand = weigh.Table{"bar.certain": 600, "bar.fair": 100, "a.bold": 320, "a.plain": 300, "b.near": 10}

// decision offers a bold value and a plain one, of which one is right.
func decision(site, right string) Decision {
	c, metric := pack.Case{ID: site, Site: site, Task: "shops", Expected: map[string][]any{"f": {right}}}, grade.For("shops")
	return Decision{
		Options: []weigh.Option{{Features: weigh.Of("a.bold", "b.near")}, {Features: weigh.Of("a.plain"), Turn: 1}},
		Marks:   []grade.Mark{metric.Mark(c, "f", "bold"), metric.Mark(c, "f", "plain")},
		None:    metric.Mark(c, "f", nil),
	}
}

func sitesWhere(right string, count int) (decisions []Decision) {
	for i := range count {
		decisions = append(decisions, decision(fmt.Sprint(right, i), right))
	}
	return decisions
}

func TestWhatManySitesShowCarriesToHeldOutOnes(t *testing.T) {
	model := NewChoices(hand, sitesWhere("plain", 30), nil)
	comparisons := CrossValidate(model, hand, 3)
	require.Len(t, comparisons, 1)
	require.Equal(t, 30, comparisons[0].Fitted.Pages)
	require.Zero(t, comparisons[0].Hand.F1)
	require.Equal(t, 1.0, comparisons[0].Fitted.F1)
	require.Equal(t, model.Train(All), model.Train(All))
}

func TestASiteIsNeverAnsweredWithWhatItTaught(t *testing.T) {
	var decisions []Decision
	for range 400 {
		decisions = append(decisions, decision("one", "plain"))
	}
	model := NewChoices(hand, decisions, nil)
	fitted := model.Train(All)
	require.Greater(t, fitted["a.plain"], fitted["a.bold"]+fitted["b.near"])
	require.Zero(t, CrossValidate(model, hand, 3)[0].Fitted.F1)
}

func TestAWeightKeepsItsSignAndAHeldGroupItsWeights(t *testing.T) {
	require.Zero(t, NewChoices(hand, sitesWhere("plain", 30), nil).Train(All)["b.near"])
	require.Equal(t, hand["b.near"], NewChoices(hand, sitesWhere("plain", 30), []string{"b"}).Train(All)["b.near"])
}

func TestTheSlopeIsThatOfTheExpectedGain(t *testing.T) {
	one := func(place int) []term { return []term{{place, 1}} }
	choice := trial{share: 1, options: []bet{
		{own: one(0), gain: -1}, {own: []term{{1, 0.5}}, support: one(3), gain: 1}, {own: one(2), support: one(3), turn: 2, gain: 0.5},
	}}
	w, slope := []float64{560, 1100, 620, 30}, make([]float64, 4)
	gain := choice.addSlope(w, slope, 600, 100)
	for i := range w {
		w[i] += 1e-4
		require.InDelta(t, (choice.addSlope(w, make([]float64, 4), 600, 100)-gain)/1e-4, slope[i], 1e-7)
		w[i] -= 1e-4
	}
}

func TestRewriteChangesOnlyTheWeightsInUse(t *testing.T) {
	file := "# a.b 1 1\r\na.b     5     5  has 2 3\r\n\r\na.c -7 -7\na.d   1   2\n"
	require.Equal(t, "# a.b 1 1\r\na.b     5  -120  has 2 3\r\n\r\na.c -7 -1000\na.d   1   2\n", Rewrite(file, weigh.Table{"a.b": -120, "a.c": -1000}))
}
