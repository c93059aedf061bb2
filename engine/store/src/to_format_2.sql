-- From format 1 to 2: what moderation needs.

ALTER TABLE runs ADD COLUMN rule_reasons TEXT;
ALTER TABLE entries ADD COLUMN dossier INTEGER;
ALTER TABLE entries ADD COLUMN publisher TEXT;
ALTER TABLE entries ADD COLUMN published TEXT;
