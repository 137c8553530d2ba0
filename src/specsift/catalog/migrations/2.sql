ALTER TABLE specs ADD COLUMN condition TEXT;
ALTER TABLE specs ADD COLUMN symbol TEXT;

-- "<" if the true value lies below this one, as of "< 0.5 W", and ">" if above.
ALTER TABLE facts ADD COLUMN bound TEXT;
