-- From format 2 to 3: what part each link plays, and the lines by which added text is known.

ALTER TABLE dossiers ADD COLUMN parts BLOB NOT NULL DEFAULT x'';
ALTER TABLE dossiers ADD COLUMN lines BLOB NOT NULL DEFAULT x'';
-- A clearance is compared with its evidence, of which this was only a hash.
ALTER TABLE decisions DROP COLUMN basis;
ALTER TABLE decisions ADD COLUMN downloads TEXT;
