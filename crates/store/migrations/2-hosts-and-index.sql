-- The machine that the agent ran on. NULL for this one.
ALTER TABLE calls ADD COLUMN host TEXT;
ALTER TABLE grants ADD COLUMN host TEXT;

-- The index for filters, search and the chart: see `src/index/`. It is made from `calls` and `actions`, and whatever
-- it lacks is read from them, so adding a call never touches it. Block n has the calls from id 4096 * n on.
CREATE TABLE blocks (
    number    INTEGER PRIMARY KEY,
    last_id   INTEGER NOT NULL, -- the block's later calls are not indexed yet
    oldest_ms INTEGER NOT NULL,
    newest_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE block_fields (
    block INTEGER NOT NULL,
    field TEXT    NOT NULL,
    data  BLOB    NOT NULL,
    PRIMARY KEY (block, field)
) STRICT;

-- A block holds its calls' words, so it goes when one of them does.
CREATE TRIGGER forget_block AFTER DELETE ON calls
WHEN EXISTS (SELECT 1 FROM blocks WHERE number = old.id / 4096)
BEGIN
    DELETE FROM blocks WHERE number = old.id / 4096;
    DELETE FROM block_fields WHERE block = old.id / 4096;
END;
