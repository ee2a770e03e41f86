-- +goose Up

-- A shelf is the pages that one job, or one check of a monitor, kept. A later job that reads them holds a copy of the
-- shelf under the same name. The copy has segments of its own, and shares the volumes.
CREATE TABLE shelves (
    id       bigint PRIMARY KEY,
    space    text NOT NULL REFERENCES spaces,
    holder   text NOT NULL,
    name     text NOT NULL,
    -- The pages were kept while the space had a login.
    login    boolean NOT NULL,
    pages    bigint NOT NULL DEFAULT 0,
    segments bigint NOT NULL DEFAULT 0,
    newest   timestamptz,
    -- Why the shelf takes no more pages, or empty.
    gap      text NOT NULL DEFAULT '',
    -- When its job ended. From then on it may be dropped to make room.
    ended_at timestamptz,
    UNIQUE (holder, name)
);
CREATE INDEX shelves_by_space ON shelves (space);
CREATE INDEX shelves_by_end ON shelves (ended_at) WHERE ended_at IS NOT NULL;

-- The records of the pages of one checkpoint. An address is a keyed digest of a URL.
CREATE TABLE kept_segments (
    shelf     bigint NOT NULL REFERENCES shelves,
    number    bigint NOT NULL,
    newest    timestamptz NOT NULL,
    addresses bigint[] NOT NULL,
    volumes   bigint[] NOT NULL,
    sealed    bytea NOT NULL,
    PRIMARY KEY (shelf, number)
);
ALTER TABLE kept_segments ALTER sealed SET STORAGE EXTERNAL;

-- The bodies. A volume lasts as long as a segment names it.
CREATE TABLE kept_pieces (
    volume bigint NOT NULL,
    number bigint NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (volume, number)
);
ALTER TABLE kept_pieces ALTER sealed SET STORAGE EXTERNAL;

-- What a space's segments and pieces take.
CREATE TABLE kept_totals (
    space text PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    bytes bigint NOT NULL DEFAULT 0
);

-- A check was asked for while one was under way.
ALTER TABLE monitors ADD check_again boolean;
