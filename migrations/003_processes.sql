-- +goose Up

-- Every running `serve` and `worker`. One whose lease runs out is taken for dead.
CREATE TABLE processes (
    id          text PRIMARY KEY,
    serves      boolean NOT NULL,
    ports       integer[] NOT NULL,
    lease_until timestamptz NOT NULL
);
