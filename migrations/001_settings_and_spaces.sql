-- +goose Up

-- One row. Opening it is also how a process learns that it has the right key.
CREATE TABLE settings (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    revision bigint NOT NULL DEFAULT 1,
    sealed   bytea NOT NULL
);

CREATE TABLE spaces (
    name         text PRIMARY KEY,
    created_at   timestamptz NOT NULL DEFAULT now(),
    login        bytea,
    config       bytea,
    -- Bytes of rows that the space's jobs retain, and that its holder retains
    -- in private jobs. Together they stay within the bound on one agent.
    saved_bytes  bigint NOT NULL DEFAULT 0,
    holder_bytes bigint NOT NULL DEFAULT 0
);
