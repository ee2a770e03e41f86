package schema

import (
	"cmp"
	"context"
	"slices"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/site"
)

// UsesTemplates reports whether a template can change what the reader gives, in any of its formats.
func (r *Reader) UsesTemplates() bool { return r.fillsSchema() || r.readsMainContent() }

func (r *Reader) fillsSchema() bool { return r.format == FormatJSON && r.css == nil }

func (r *Reader) readsMainContent() bool {
	isText := func(format string) bool {
		return format == FormatMarkdown || format == FormatText || format == FormatHTML
	}
	return (isText(r.format) || slices.ContainsFunc(r.others, isText)) && r.view.ChoosesMain()
}

// Study returns what pages have in common: their frame and, if they share a layout, how they show each field. If fewer than
// site.MinSamples of them differ, the template says nothing. The caller sets its host. The only error is ctx's.
func (r *Reader) Study(ctx context.Context, docs []*dom.Document, layout site.Layout) (*site.Template, error) {
	if !r.fillsSchema() {
		return &site.Template{Layout: layout, Frame: textFrameOf(docs)}, nil
	}
	template, err := r.studyValues(ctx, docs, layout)
	if r.readsMainContent() {
		template.TextFrame = new(textFrameOf(docs))
	}
	return template, err
}

func textFrameOf(docs []*dom.Document) site.Frame {
	if _, wordings := distinct(docs); len(wordings) >= site.MinSamples {
		return site.FrameOf(wordings, true)
	}
	return site.Frame{}
}

// distinct returns the pages that repeat no earlier one, with their wordings.
func distinct(docs []*dom.Document) (samples []*dom.Document, wordings []site.Wording) {
	for _, doc := range docs {
		if wording := site.WordingOf(outline.Of(doc.Body())); !slices.ContainsFunc(wordings, wording.Repeats) {
			samples, wordings = append(samples, doc), append(wordings, wording)
		}
	}
	return samples, wordings
}

func (r *Reader) studyValues(ctx context.Context, docs []*dom.Document, layout site.Layout) (*site.Template, error) {
	var scoped []*dom.Document
	for _, doc := range docs {
		if part, err := r.Scoped(doc); err == nil { // the selector may leave nothing of it
			scoped = append(scoped, part)
		}
	}
	samples, wordings := distinct(scoped)
	if len(samples) < site.MinSamples {
		return &site.Template{Layout: layout}, nil
	}
	template := &site.Template{Layout: layout, Frame: site.FrameOf(wordings, false)}
	if layout == nil {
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
	for pointer, f := range r.root.Answered() {
		known.Habits[f] = template.Habits[pointer]
	}
	return known
}

// Knowing returns a reader for the pages of a template that a reader with the same options studied.
func (r *Reader) Knowing(template *site.Template) *Reader {
	knowing := *r
	if r.fillsSchema() {
		knowing.known = r.knowledgeOf(template)
	}
	if r.format != FormatJSON || r.fillsSchema() {
		knowing.view = r.view.Framed(template.Frame)
	}
	knowing.othersView = r.view.Framed(*cmp.Or(template.TextFrame, &template.Frame))
	return &knowing
}
