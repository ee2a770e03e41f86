-- +goose Up

-- The receiver of one job or monitor, under the same ID. It stays until its last event is settled.
CREATE TABLE webhooks (
    id            text PRIMARY KEY,
    space         text NOT NULL REFERENCES spaces ON DELETE CASCADE,
    target        bytea NOT NULL,
    -- Events are numbered from 0. Those from delivered + dropped up to stored are waiting.
    stored        bigint NOT NULL DEFAULT 0,
    newest_at     timestamptz NOT NULL DEFAULT now(),
    -- Only the ticket that holds the epoch may deliver. due_at is null while none has been issued.
    epoch         bigint NOT NULL DEFAULT 0,
    due_at        timestamptz,
    delivered     bigint NOT NULL DEFAULT 0,
    dropped       bigint NOT NULL DEFAULT 0,
    -- How many messages of the first waiting event have been taken.
    sent          bigint NOT NULL DEFAULT 0,
    failing_since timestamptz,
    last_error    bytea
);
CREATE INDEX webhooks_waiting ON webhooks (due_at) WHERE stored > delivered + dropped;

CREATE TABLE webhook_events (
    webhook text NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    number  bigint NOT NULL,
    sealed  bytea NOT NULL,
    PRIMARY KEY (webhook, number)
);
ALTER TABLE webhook_events ALTER sealed SET STORAGE EXTERNAL;
