-- +goose Up

-- One row. Its digest tells a process whether it has the right key.
CREATE TABLE settings (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    key_digest text NOT NULL,
    revision   bigint NOT NULL DEFAULT 1,
    -- Null until the owner first changes a setting.
    sealed     bytea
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
