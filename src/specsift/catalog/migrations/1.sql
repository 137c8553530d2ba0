-- Times are UTC, as 2027-01-04T17:00:00.000000Z. Money is decimal text.

-- One row for each page, listing entry or spreadsheet row. A number is never used twice.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product INTEGER NOT NULL,  -- the lowest id among the sources of the same product
    kind TEXT NOT NULL,  -- page, found, listed or row
    site TEXT,  -- the seller: a host, or a spreadsheet's file
    is_maker INTEGER NOT NULL,  -- find has led to it
    place TEXT NOT NULL,  -- the address that it goes by, normalised
    origin TEXT NOT NULL,  -- the address that it was last read from, normalised
    digest BLOB,  -- equal for copies of one page
    model TEXT,  -- the name under which find met it
    priced_at TEXT,
    first_read_at TEXT NOT NULL,
    read_at TEXT NOT NULL,
    vanished_at TEXT,
    source TEXT NOT NULL,
    url TEXT,
    language TEXT,
    class TEXT,  -- a record's "kind": null for a product
    name TEXT,
    brand TEXT,
    sku TEXT,
    mpn TEXT,
    gtin TEXT,
    price TEXT,
    currency TEXT,
    availability TEXT,
    category TEXT,
    image TEXT,
    description TEXT,
    variants TEXT  -- JSON, as in a record
);
CREATE INDEX sources_by_product ON sources (product);
CREATE INDEX sources_by_site ON sources (site) WHERE site IS NOT NULL;
CREATE INDEX sources_by_digest ON sources (digest) WHERE digest IS NOT NULL;

-- Every address under which a source has been met.
CREATE TABLE addresses (
    address TEXT NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (address, source)
) WITHOUT ROWID;
CREATE INDEX addresses_by_source ON addresses (source);

CREATE TABLE specs (
    source INTEGER NOT NULL,
    position INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    heading TEXT,  -- a record's "group"
    attribute TEXT,
    parsed TEXT,  -- JSON, as in a record
    origin TEXT NOT NULL,
    location TEXT,  -- a record's "where"
    confidence REAL NOT NULL,
    sentence TEXT,
    rule TEXT,
    PRIMARY KEY (source, position)
) WITHOUT ROWID;

CREATE INDEX specs_in_doubt ON specs (source) WHERE confidence < 0.8;

-- What the user said of a pair. The table of specs holds the outcome.
CREATE TABLE verdicts (
    source INTEGER NOT NULL,
    pair TEXT NOT NULL,  -- a digest of the variant's name and of the key and value as read
    verdict BLOB NOT NULL,  -- JSON: the pair as read, and what it became
    PRIMARY KEY (source, pair)
) WITHOUT ROWID;

-- The pages that the workbench has read.
CREATE TABLE copies (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL UNIQUE,
    url TEXT,  -- null for an upload
    charset TEXT,
    content BLOB NOT NULL  -- gzipped
);
CREATE INDEX copies_fetched ON copies (id) WHERE url IS NOT NULL;

-- The workbench's choices, such as the mapping for publishing.
CREATE TABLE settings (name TEXT PRIMARY KEY, text TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,  -- new, price, availability, spec, vanished or returned
    key TEXT,
    old TEXT,
    new TEXT,
    old_currency TEXT,
    currency TEXT
);
CREATE INDEX history_by_time ON history (at);
CREATE INDEX history_by_source ON history (source, at);

-- What the user said of two sources. Each pair stands here both ways round.
CREATE TABLE corrections (
    source INTEGER NOT NULL,
    other INTEGER NOT NULL,
    is_same INTEGER NOT NULL,
    PRIMARY KEY (source, other)
) WITHOUT ROWID;

-- When each crawl last met a source.
CREATE TABLE sightings (
    source INTEGER NOT NULL,
    crawl TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (source, crawl)
) WITHOUT ROWID;
CREATE INDEX sightings_by_crawl ON sightings (crawl, at);

-- A crawl that has not ended. Its rows in the next three tables go when it does.
CREATE TABLE crawls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,  -- as in sightings
    settings TEXT NOT NULL,  -- its range of pages and its limit
    started_at TEXT NOT NULL,
    runs INTEGER NOT NULL,  -- how often it was taken up; only the latest run may write
    progress BLOB,  -- JSON
    UNIQUE (name, settings)
);

-- The pages that a crawl knows of.
CREATE TABLE crawl_pages (
    id INTEGER PRIMARY KEY,
    crawl INTEGER NOT NULL,
    key TEXT NOT NULL,
    rank INTEGER NOT NULL,  -- the lowest is fetched first
    parent INTEGER,  -- the page that linked to it
    distance INTEGER NOT NULL,  -- links since a page that led to a product
    errand BLOB,  -- JSON: its address and what is known of it; null once it is read
    UNIQUE (crawl, key)
);
CREATE INDEX crawl_pages_by_rank ON crawl_pages (crawl, rank) WHERE errand IS NOT NULL;
CREATE INDEX crawl_pages_by_parent ON crawl_pages (parent) WHERE errand IS NOT NULL;

-- How often a crawl has met a product, a set of products or a form of address.
CREATE TABLE crawl_tallies (
    crawl INTEGER NOT NULL,
    mark TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (crawl, mark)
) WITHOUT ROWID;

-- What a crawl has found so far, in order.
CREATE TABLE crawl_records (
    crawl INTEGER NOT NULL,
    number INTEGER NOT NULL,
    record BLOB NOT NULL,  -- JSON
    PRIMARY KEY (crawl, number)
);

CREATE TABLE wrappers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site TEXT NOT NULL,
    text TEXT NOT NULL,
    state TEXT NOT NULL,  -- taught by the user, or learnt and active or stale
    uses INTEGER NOT NULL DEFAULT 0,
    misses INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    used_at TEXT
);
CREATE INDEX wrappers_by_site ON wrappers (site);

CREATE TABLE known_keys (
    key TEXT NOT NULL,
    site TEXT NOT NULL,
    is_confirmed INTEGER NOT NULL,
    PRIMARY KEY (key, site)
) WITHOUT ROWID;

-- What a published price is of. In the tables of prices, '' stands for "not stated".
CREATE TABLE goods (
    id INTEGER PRIMARY KEY,
    product TEXT NOT NULL,
    variety TEXT NOT NULL,
    unit TEXT NOT NULL,
    currency TEXT NOT NULL,
    category TEXT NOT NULL,  -- a market may list 香菇 as a vegetable and, dried, as a seasoning
    rows INTEGER NOT NULL DEFAULT 0,
    UNIQUE (product, variety, unit, currency, category)
);

CREATE TABLE places (
    id INTEGER PRIMARY KEY,
    market TEXT NOT NULL,
    region TEXT NOT NULL,
    rows INTEGER NOT NULL DEFAULT 0,
    UNIQUE (market, region)
);

-- One row for each time that a page or file of prices was loaded.
CREATE TABLE bulletins (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    read_at TEXT NOT NULL
);

-- The prices of one good at one place lie together, by date, so a question reads only its own.
CREATE TABLE prices (
    good INTEGER NOT NULL,
    place INTEGER NOT NULL,
    date TEXT NOT NULL,
    position INTEGER NOT NULL,  -- tells apart several rows of one day
    bulletin INTEGER NOT NULL,
    price TEXT NOT NULL,
    low TEXT NOT NULL,
    high TEXT NOT NULL,
    location TEXT NOT NULL,  -- a record's "where"
    PRIMARY KEY (good, place, date, position)
) WITHOUT ROWID;

-- Which goods have prices at which places.
CREATE TABLE series (
    good INTEGER NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (good, place)
) WITHOUT ROWID;
CREATE INDEX series_by_place ON series (place, good);

-- One row, drawn anew by each transaction that changes anything, for what is cached elsewhere.
CREATE TABLE edition (token BLOB NOT NULL);
INSERT INTO edition VALUES (randomblob(12));

-- The tables from here on are derived from those above, to find things by.

CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT,
    brand TEXT,
    gtin TEXT,
    vanished_at TEXT
);

-- A source's identifiers, names and model codes, folded.
CREATE TABLE labels (
    label TEXT NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (label, source)
) WITHOUT ROWID;
CREATE INDEX labels_by_source ON labels (source);

-- The values of each merged product.
CREATE TABLE facts (
    product INTEGER NOT NULL,
    attribute TEXT NOT NULL,  -- fields such as :brand and :price begin with a colon
    unit TEXT NOT NULL,  -- a reference unit, a currency, or :count, :boolean, :sides or :text
    value NOT NULL,  -- a number, or folded text
    up_to REAL,  -- the upper end, if value begins a range
    words TEXT,
    PRIMARY KEY (product, attribute, unit, value)
) WITHOUT ROWID;
CREATE INDEX facts_by_value ON facts (attribute, unit, value);
CREATE INDEX facts_by_range ON facts (attribute, unit, value, up_to) WHERE up_to IS NOT NULL;

-- The words of each product, whose id is the rowid.
CREATE VIRTUAL TABLE search USING fts5 (names, body, columnsize = 0);
