-- A judge's comment on a pair of the study, with or without a verdict.
CREATE TABLE comments (
    judge   TEXT NOT NULL,
    term    TEXT NOT NULL,
    related TEXT NOT NULL,
    comment TEXT NOT NULL,
    time    TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (term, related, judge)
);

-- Links that someone approved or rejected in the thesaurus itself, outside any study.
CREATE TABLE reviews (
    judge         TEXT NOT NULL,
    term          TEXT NOT NULL,
    related       TEXT NOT NULL,
    term_label    TEXT NOT NULL,
    related_label TEXT NOT NULL,
    verdict       TEXT NOT NULL CHECK (verdict IN ('similar', 'not similar')),
    time          TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (term, related, judge)
);

-- Format 1 kept a review as a judgement by "NAME (thesaurus review)" on a pair of the method "review".
INSERT INTO reviews
SELECT substr(judge, 1, length(judge) - length(' (thesaurus review)')),
       term, related, term_label, related_label, verdict, time
FROM judgements JOIN proposals USING (term, related)
WHERE method = 'review' AND judge GLOB '* (thesaurus review)';
DELETE FROM judgements WHERE judge GLOB '* (thesaurus review)';
DELETE FROM proposals WHERE method = 'review';

INSERT INTO comments SELECT judge, term, related, comment, time FROM judgements WHERE comment != '';
ALTER TABLE judgements DROP COLUMN comment;
