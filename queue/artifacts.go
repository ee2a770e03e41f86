package queue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/swarmtab/swarmtab/queue/artifact"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const artifactWait = 2 * time.Second

// Artifacts are the files that hold the rows of saved jobs that have ended.
type Artifacts struct {
	process *process
	store   *artifact.Store
}

// Open opens the file at a swarmtab:// URI, for the holder of its space.
func (as *Artifacts) Open(ctx context.Context, a Agent, uri string) (*os.File, error) {
	found, err := dbretry.Briefly(ctx, func() (artifact.Artifact, error) { return as.store.Find(ctx, uri) })
	if errors.Is(err, artifact.ErrNotFound) || err == nil && !a.holds(found.Space) {
		return nil, errcode.Errorf(errcode.NotFound, "there is no artifact at %.100q in this session's space; a saved job's status names its artifact once it has ended", uri)
	} else if err != nil {
		return nil, err
	}
	file, err := os.Open(found.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errcode.Errorf(errcode.NotFound, "the artifact's file was moved or deleted; while the job exists, `status` still gives its rows")
	}
	return file, err
}

// publish writes a job's artifact before it is asked for. A failure is only logged here; the job's status reports it.
func (as *Artifacts) publish(ctx context.Context, id string) {
	if _, err := as.store.Publish(ctx, id); ignoreGone(err) != nil && !errors.Is(err, artifact.ErrNotFound) {
		as.process.log.Warn("artifact not written", "job", id, "error", err)
	}
}

// await returns an ended job's artifact. A worker has no folder for them, so it gives the server a moment to write
// the file, and cannot tell its path.
func (as *Artifacts) await(ctx context.Context, id string) (artifact.Artifact, error) {
	if as.process.config.Serve {
		return as.store.Publish(ctx, id)
	}
	deadline := time.Now().Add(artifactWait)
	found, err := dbretry.While(ctx, func(error) bool { return time.Now().Before(deadline) }, func() (artifact.Artifact, error) { return as.store.OfJob(ctx, id) })
	found.Path = ""
	return found, err
}

// publishFirst must succeed before a job's rows are freed, so that the rows of one that has ended are in its artifact.
func (as *Artifacts) publishFirst(ctx context.Context, job ledger.Job) error {
	if !artifact.Due(job) {
		return nil
	}
	_, err := dbretry.Briefly(ctx, func() (artifact.Artifact, error) { return as.store.Publish(ctx, job.ID) })
	if ignoreGone(err) != nil {
		return fmt.Errorf("the rows are kept, since their artifact could not be written: %w", as.process.explain(job.ID, err))
	}
	return nil
}

// tidy writes the artifacts of jobs that ended while no server was running, and deletes the expired ones.
func (as *Artifacts) tidy(ctx context.Context) error {
	unpublished, err := as.store.Unpublished(ctx)
	for _, id := range unpublished {
		if ctx.Err() == nil {
			as.publish(ctx, id)
		}
	}
	return errors.Join(err, as.store.Sweep(ctx))
}
