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
