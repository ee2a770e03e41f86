-- +goose Up

CREATE TABLE monitors (
    id         text PRIMARY KEY,
    space      text NOT NULL REFERENCES spaces,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- Only the check that holds the current epoch may write.
    epoch      bigint NOT NULL DEFAULT 1,
    -- Null once the monitor is cancelled.
    due_at     timestamptz,
    terms      bytea NOT NULL,
    tally      bytea NOT NULL,
    pages      bytea
);

CREATE TABLE monitor_changes (
    monitor text NOT NULL REFERENCES monitors ON DELETE CASCADE,
    number  bigint NOT NULL,
    sealed  bytea NOT NULL,
    PRIMARY KEY (monitor, number)
);
