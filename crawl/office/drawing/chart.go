package drawing

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/numfmt"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// ChartRemark introduces a chart, given its own title and those of its axes.
func ChartRemark(titles []string) string {
	return strings.TrimSuffix("Chart: "+strings.Join(titles, "; "), ": ")
}

// chart writes a chart's titles and the data that it has cached. Series that have the same categories share a table.
func (p Part) chart(space *pack.Element) {
	chart := space.Child("chart")
	var titles []string
	for title := range chart.Within("title") {
		if text := cmp.Or(p.Text(title.Child("tx", "rich")).String(), title.Find("v").Content()); text != "" {
			titles = append(titles, text)
		}
	}
	p.Out.Remark(ChartRemark(titles))

	from1904 := space.Child("date1904").On()
	var columns []map[int]string // the categories, then each series; the name is at -1
	for series := range chart.Within("ser") {
		categories := points(cmp.Or(series.Child("cat"), series.Child("xVal")), from1904)
		if len(columns) == 0 || !maps.Equal(columns[0], categories) {
			p.columns(columns)
			columns = []map[int]string{categories}
		}
		values := points(cmp.Or(series.Child("val"), series.Child("yVal")), from1904)
		values[-1] = series.Child("tx").Find("v").Content()
		columns = append(columns, values)
	}
	p.columns(columns)
}

// points returns the cached values of a series by their index. Categories of several levels are joined, outermost first.
func points(source *pack.Element, from1904 bool) map[int]string {
	const mostLevels = 8
	values, joined := map[int]string{}, map[int]int{}
	code := source.Find("formatCode")
	format := numfmt.Parse(code.Content())
	for point := range source.Within("pt") {
		index, text := point.Int("idx", 0), point.Child("v").Content()
		if number, err := strconv.ParseFloat(text, 64); err == nil && code != nil {
			text, _ = format.Number(number, from1904)
		}
		if joined[index]++; index >= 0 && joined[index] <= mostLevels {
			values[index] = strings.TrimSuffix(text+" / "+values[index], " / ")
		}
	}
	return values
}

func (p Part) columns(columns []map[int]string) {
	var places []markup.Place
	for x, column := range columns {
		for y := range column {
			places = append(places, markup.Place{Row: y, Column: x})
		}
	}
	slices.SortFunc(places, func(a, b markup.Place) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	p.Out.Table(places, 1, func(i int) { p.Out.Paragraph(markup.Plain(columns[places[i].Column][places[i].Row])) })
}
