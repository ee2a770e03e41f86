-- +goose Up

-- When a detached job that its site paused goes on by itself. It repeats a sealed value.
ALTER TABLE jobs ADD retry_at timestamptz;
CREATE INDEX jobs_by_retry ON jobs (retry_at) WHERE retry_at IS NOT NULL;
