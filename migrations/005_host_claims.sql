-- +goose Up

-- How the processes that crawl one host divide it. A claim lasts seconds, so it
-- need not survive a crash. The host is a keyed digest, never a name.
CREATE UNLOGGED TABLE host_claims (
    host       bytea NOT NULL,
    process    text NOT NULL,
    slots      integer NOT NULL,
    rest_until timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (host, process)
);
