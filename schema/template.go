package schema

import (
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
)

// UsesTemplates reports whether a template can change what the reader gives.
func (r *Reader) UsesTemplates() bool {
	if r.format == FormatJSON {
		return r.css == nil
	}
	return slices.Contains([]string{FormatMarkdown, FormatText, FormatHTML}, r.format) && r.view.ChoosesMain()
}

// Study returns what pages have in common: their frame and, if they share a layout, how they show each field. If fewer than
// site.MinSamples of them differ, the template says nothing. The caller sets its host. The only error is ctx's.
func (r *Reader) Study(ctx context.Context, docs []*dom.Document, layout site.Layout) (*site.Template, error) {
	var samples []*dom.Document
	var wordings []site.Wording
	for _, doc := range docs {
		var err error
		if r.format == FormatJSON {
			doc, err = r.scope.of(withFallback(doc))
		}
		if err != nil {
			continue // the selector leaves nothing of it
		}
		if wording := site.WordingOf(outline.Of(doc.Body())); !slices.ContainsFunc(wordings, wording.Repeats) {
			samples, wordings = append(samples, doc), append(wordings, wording)
		}
	}
	if len(samples) < site.MinSamples {
		return &site.Template{Layout: layout}, nil
	}
	template := &site.Template{Layout: layout, Frame: site.FrameOf(wordings, r.format != FormatJSON)}
	if layout == nil || r.format != FormatJSON {
		return template, nil
	}
	r.learnHabits(ctx, template, samples)
	readings := make([]*extraction, len(samples))
	for i, doc := range samples {
		readings[i] = r.newExtraction(doc, r.knowledgeOf(template))
		readings[i].stop = ctx.Done()
		readings[i].root(r.root)
	}
	for pointer, habit := range template.Habits {
		measureHabit(habit, pointer, readings)
	}
	return template, ctx.Err()
}

func (r *Reader) learnHabits(ctx context.Context, template *site.Template, samples []*dom.Document) {
	pages := make([]*evidence.Page, len(samples))
	for i, doc := range samples {
		pages[i] = evidence.NewPage(doc, r.root.Leaves, evidence.Knowledge{Frame: template.Frame})
	}
	template.Frame.Idle = evidence.IdleTexts(pages, r.root)
	template.Habits = map[string]*site.Habit{}
	for pointer, f := range r.root.Answered() {
		if template.Habits[pointer] = new(site.Habit); f.IsPlain() && ctx.Err() == nil {
			template.Habits[pointer] = evidence.LearnHabit(pages, f)
		}
	}
}

func measureHabit(habit *site.Habit, pointer string, readings []*extraction) {
	var sizes []int
	for _, x := range readings {
		if v, found := x.found[pointer]; found {
			sizes = append(sizes, sizeOf(v))
		}
	}
	if len(sizes) > 0 {
		habit.Filled, habit.Shortest, habit.Longest = 100*len(sizes)/len(readings), slices.Min(sizes), slices.Max(sizes)
	}
}

func (r *Reader) knowledgeOf(template *site.Template) evidence.Knowledge {
	known := evidence.Knowledge{Frame: template.Frame, Habits: map[*shape.Field]*site.Habit{}}
	if r.root != nil {
		for pointer, f := range r.root.Answered() {
			known.Habits[f] = template.Habits[pointer]
		}
	}
	return known
}

// Knowing returns a reader for the pages of a template that a reader with the same options studied.
func (r *Reader) Knowing(template *site.Template) *Reader {
	knowing := *r
	knowing.known, knowing.view = r.knowledgeOf(template), r.view.Framed(template.Frame)
	return &knowing
}
