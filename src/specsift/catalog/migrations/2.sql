ALTER TABLE specs ADD COLUMN condition TEXT;
ALTER TABLE specs ADD COLUMN symbol TEXT;

-- "<" if the true value lies below this one, as of "< 0.5 W", and ">" if above.
ALTER TABLE facts ADD COLUMN bound TEXT;

-- JSON: the user's corrections by field or attribute. The other columns stay as they were read.
ALTER TABLE sources ADD COLUMN edits TEXT;
ALTER TABLE history ADD COLUMN by_user INTEGER NOT NULL DEFAULT 0;

-- Published prices that the user has removed. A later load of the same figures leaves them out.
CREATE TABLE removed_prices (
    good INTEGER NOT NULL,
    place INTEGER NOT NULL,
    date TEXT NOT NULL,
    price TEXT NOT NULL,
    low TEXT NOT NULL,
    high TEXT NOT NULL,
    PRIMARY KEY (good, place, date, price, low, high)
) WITHOUT ROWID;

-- The folded key that a confirmation vouches for. It is a known key for as long as that stands.
ALTER TABLE verdicts ADD COLUMN confirmed_key TEXT;
CREATE INDEX verdicts_by_key ON verdicts (confirmed_key) WHERE confirmed_key IS NOT NULL;

-- What the user has done on each source's sheet, so that it can be undone.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL,
    action BLOB NOT NULL  -- JSON: what was done, and what it replaced
);
CREATE INDEX actions_by_source ON actions (source);
ALTER TABLE sources ADD COLUMN product_type TEXT;


-- Where the goods come from. It changes from day to day, so it makes no series of its own.
ALTER TABLE prices ADD COLUMN origin TEXT NOT NULL DEFAULT '';

-- Of the content that was read, to tell a second reading from a newer bulletin of the same name.
ALTER TABLE bulletins ADD COLUMN digest TEXT;
CREATE INDEX bulletins_by_source ON bulletins (source);


-- Each variant of a source is a source too, a model. Its id is -(its family's id * 2^20 + a count).
-- This is the variant's name; it is null for any other source.
ALTER TABLE sources ADD COLUMN variant TEXT;
-- JSON: the name and codes of a model's family, by which the model is found too.
ALTER TABLE sources ADD COLUMN inherited TEXT;
-- Orders products by age, with models after their family. A family that is only the sum of its
-- models has none, and no facts.
ALTER TABLE products ADD COLUMN rank INTEGER;
CREATE INDEX products_by_rank ON products (rank) WHERE rank IS NOT NULL;

-- The rows of tables. Those of one edition last came in one whole table, which a later may replace.
CREATE TABLE list_rows (
    source INTEGER PRIMARY KEY,
    edition INTEGER NOT NULL,
    file TEXT  -- the address of the table that last had it
);
CREATE INDEX list_rows_by_edition ON list_rows (edition);
INSERT INTO list_rows SELECT id, min(id) OVER (PARTITION BY site), NULL FROM sources
WHERE kind = 'row';

-- What each of the workbench's jobs stored, so that it can be undone.
CREATE TABLE journal_sources (
    id INTEGER PRIMARY KEY,
    run TEXT NOT NULL,
    source INTEGER NOT NULL,
    earlier BLOB,  -- JSON: the source as the run found it; null if the run added it
    read_at TEXT NOT NULL,  -- as the run left it
    last_change INTEGER NOT NULL,  -- the highest id in history before the run came to it
    verdicts INTEGER NOT NULL,  -- how many it had by then
    edition INTEGER,  -- and its row of list_rows
    file TEXT,
    UNIQUE (run, source)
);
CREATE INDEX journal_sources_by_source ON journal_sources (source);
CREATE TABLE journal_bulletins (
    run TEXT NOT NULL,
    bulletin INTEGER NOT NULL,
    PRIMARY KEY (run, bulletin)
) WITHOUT ROWID;
-- The rows of prices that a run replaced or withdrew, each as a JSON array.
CREATE TABLE journal_prices (run TEXT NOT NULL, bulletin INTEGER NOT NULL, earlier TEXT NOT NULL);
CREATE INDEX journal_prices_by_run ON journal_prices (run);
