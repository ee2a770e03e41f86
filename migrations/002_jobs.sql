-- +goose Up

-- Jobs of saved spaces. The sealed columns are the truth; the plain ones repeat
-- what queries and fences need.
CREATE TABLE jobs (
    id          text PRIMARY KEY,
    space       text NOT NULL REFERENCES spaces,
    created_at  timestamptz NOT NULL,
    state       text NOT NULL,
    epoch       bigint NOT NULL,
    checkpoints bigint NOT NULL DEFAULT 0,
    bytes       bigint NOT NULL DEFAULT 0,
    spec        bytea NOT NULL,
    control     bytea NOT NULL,
    head        bytea NOT NULL
);
CREATE INDEX jobs_by_space ON jobs (space, created_at);
CREATE INDEX jobs_by_state ON jobs (state);

-- A URL segment's number is its place in the stream; a row segment's is the
-- index of its first row.
CREATE TABLE segments (
    job    text NOT NULL REFERENCES jobs ON DELETE CASCADE,
    stream text NOT NULL CHECK (stream IN ('urls', 'rows')),
    number bigint NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (job, stream, number)
);
-- Sealed bytes do not compress.
ALTER TABLE segments ALTER sealed SET STORAGE EXTERNAL;

-- An artifact outlives its job, until expires_at.
CREATE TABLE artifacts (
    job          text PRIMARY KEY,
    space        text REFERENCES spaces ON DELETE SET NULL,
    name         text NOT NULL,
    bytes        bigint NOT NULL,
    first_offset bigint NOT NULL,
    expires_at   timestamptz
);
