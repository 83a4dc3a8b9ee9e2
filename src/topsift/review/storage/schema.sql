-- Format version 1. Never edit this script: add a migration to schema.py instead.

CREATE TABLE review (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    protocol TEXT NOT NULL DEFAULT '{}',     -- JSON: question, criteria, recipe and so on
    unblinded INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,     -- counts every change
    layout INTEGER NOT NULL DEFAULT 0,       -- the revision of the last import or merge
    corpus TEXT NOT NULL DEFAULT ''          -- a digest of the records, which keys their features
);
INSERT INTO review (id) VALUES (1);

CREATE TABLE stages (
    name TEXT PRIMARY KEY,
    mode TEXT NOT NULL DEFAULT 'single',
    required INTEGER NOT NULL DEFAULT 1,     -- reviewers per publication, outside a pilot's sample
    pilot INTEGER REFERENCES samples
);

CREATE TABLE reviewers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    member INTEGER NOT NULL DEFAULT 0,
    unblinded INTEGER NOT NULL DEFAULT 0
);

-- Searches and their records

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    publications INTEGER NOT NULL DEFAULT 0,
    grown INTEGER NOT NULL DEFAULT 0,        -- the last decision before the round last grew
    finished INTEGER REFERENCES events
);
INSERT INTO rounds (id) VALUES (1);

CREATE TABLE searches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    database TEXT NOT NULL,
    date TEXT NOT NULL,
    query TEXT NOT NULL,
    arm TEXT NOT NULL,
    records INTEGER NOT NULL,
    added TEXT NOT NULL,
    round INTEGER NOT NULL REFERENCES rounds,
    problems TEXT NOT NULL,                  -- JSON list
    fingerprints TEXT NOT NULL,              -- of the file's path and bytes, which exports spare
    digest TEXT NOT NULL UNIQUE
);

CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    search INTEGER NOT NULL REFERENCES searches,
    publication INTEGER NOT NULL             -- the most complete record of those merged with it
);
CREATE INDEX records_by_publication ON records (publication);
CREATE INDEX records_by_search ON records (search, publication);

CREATE TABLE contents (
    id INTEGER PRIMARY KEY REFERENCES records,
    year INTEGER,
    title TEXT NOT NULL,
    doi TEXT NOT NULL,
    journal TEXT NOT NULL,
    volume TEXT NOT NULL,
    issue TEXT NOT NULL,
    pages TEXT NOT NULL,
    pmid TEXT NOT NULL,
    url TEXT NOT NULL,
    language TEXT NOT NULL,
    abstract TEXT NOT NULL,
    authors TEXT NOT NULL,                   -- this and the rest are JSON
    keywords TEXT NOT NULL,
    publication_types TEXT NOT NULL,
    extra TEXT NOT NULL
);
CREATE VIRTUAL TABLE words USING fts5(
    title, abstract, authors, keywords, journal, year, doi, pmid,
    content = 'contents', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);
-- One segment for each chunk of records, and no merging below the record limit: indexing takes
-- half the time and grows linearly, and a search is no slower.
INSERT INTO words (words, rank) VALUES ('hashsize', 33554432), ('automerge', 0), ('crisismerge', 300);

CREATE TABLE links (
    low INTEGER NOT NULL REFERENCES records,
    high INTEGER NOT NULL REFERENCES records,
    state TEXT NOT NULL CHECK (state IN ('merged', 'doubtful', 'apart')),
    reviewer INTEGER REFERENCES reviewers,   -- NULL if no person has judged the pair
    PRIMARY KEY (low, high),
    CHECK (low < high)
) WITHOUT ROWID;
CREATE INDEX links_by_high ON links (high);

-- The two logs

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records,
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    stage TEXT NOT NULL REFERENCES stages,
    action TEXT NOT NULL CHECK (action IN ('decide', 'resolve', 'undo')),
    verdict TEXT CHECK (verdict IN ('include', 'exclude', 'maybe', 'not_retrieved')),
    reason TEXT NOT NULL,
    served TEXT NOT NULL,
    time TEXT NOT NULL,
    covers TEXT NOT NULL,                    -- JSON: records whose earlier decisions it replaces
    undoes INTEGER UNIQUE REFERENCES decisions,
    key TEXT,                                -- from the caller, so that a retry is recognised
    UNIQUE (reviewer, key)
);
CREATE INDEX decisions_by_record ON decisions (record);
CREATE INDEX decisions_by_reviewer ON decisions (reviewer);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    facts TEXT NOT NULL                      -- JSON
);

CREATE TRIGGER decisions_stay BEFORE DELETE ON decisions
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
-- INSERT OR REPLACE would otherwise delete a row without firing the trigger above.
CREATE TRIGGER decisions_are_not_replaced BEFORE INSERT ON decisions
WHEN EXISTS (SELECT 1 FROM decisions WHERE id = NEW.id)
    OR EXISTS (SELECT 1 FROM decisions WHERE undoes = NEW.undoes)
    OR EXISTS (SELECT 1 FROM decisions WHERE reviewer = NEW.reviewer AND key = NEW.key)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_stay BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_are_not_replaced BEFORE INSERT ON events
WHEN EXISTS (SELECT 1 FROM events WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

-- What else reviewers have said

CREATE TABLE notes (
    record INTEGER NOT NULL REFERENCES records,
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    text TEXT NOT NULL,
    PRIMARY KEY (record, reviewer)
);

CREATE TABLE tags (
    record INTEGER NOT NULL REFERENCES records,
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    text TEXT NOT NULL,
    PRIMARY KEY (record, reviewer, text)
) WITHOUT ROWID;

CREATE TABLE held_back (
    record INTEGER NOT NULL REFERENCES records,
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    PRIMARY KEY (record, reviewer)
);

CREATE TABLE study_reports (
    record INTEGER PRIMARY KEY REFERENCES records,
    study INTEGER NOT NULL,
    name TEXT NOT NULL
);

-- What is served

CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('pilot', 'audit')),
    size INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'stopped', 'void'))
);

CREATE TABLE drawn (
    sample INTEGER NOT NULL REFERENCES samples,
    position INTEGER NOT NULL,
    record INTEGER NOT NULL REFERENCES records,
    PRIMARY KEY (sample, position)
) WITHOUT ROWID;
CREATE INDEX drawn_by_record ON drawn (record);

CREATE TABLE leases (
    stage TEXT NOT NULL REFERENCES stages,
    reviewer INTEGER NOT NULL REFERENCES reviewers,
    publication INTEGER NOT NULL,
    served TEXT NOT NULL,
    expires REAL NOT NULL,
    stale INTEGER NOT NULL DEFAULT 0,        -- there may be a better record to serve by now
    PRIMARY KEY (stage, reviewer)
) WITHOUT ROWID;

-- Derived from the tables above, in the transaction that changes them

CREATE TABLE publications (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL,
    copies INTEGER NOT NULL
);

CREATE TABLE standings (
    stage TEXT NOT NULL,
    publication INTEGER NOT NULL,
    state TEXT NOT NULL,                     -- unscreened, waiting, conflict or settled
    verdict TEXT,                            -- NULL until it has all its decisions
    reason TEXT NOT NULL,
    leaning TEXT,                            -- what the ranking learns
    voters INTEGER NOT NULL,
    resolved INTEGER NOT NULL,
    first INTEGER,                           -- its first and last decisions
    last INTEGER,
    served TEXT,
    round INTEGER,
    revision INTEGER NOT NULL,
    PRIMARY KEY (stage, publication)
) WITHOUT ROWID;
CREATE INDEX standings_by_state ON standings (stage, state, verdict, first);
CREATE INDEX standings_by_revision ON standings (stage, revision);

CREATE TABLE votes (
    stage TEXT NOT NULL,
    publication INTEGER NOT NULL,
    reviewer INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    independent TEXT,                        -- the verdict before colleagues' became visible
    decision INTEGER NOT NULL,
    PRIMARY KEY (stage, publication, reviewer)
) WITHOUT ROWID;
CREATE INDEX votes_by_reviewer ON votes (stage, reviewer, decision);

CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    terms TEXT NOT NULL,                     -- JSON list
    x REAL NOT NULL,
    y REAL NOT NULL,
    radius REAL NOT NULL
);
CREATE TABLE topic_members (record INTEGER PRIMARY KEY, topic INTEGER NOT NULL);
CREATE INDEX topic_members_by_topic ON topic_members (topic);

INSERT INTO stages (name) VALUES ('abstract'), ('full_text');
