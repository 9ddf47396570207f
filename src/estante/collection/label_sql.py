"""The pieces of SQL that join documents to their labels and answers."""

#: The run that holds, read within each statement, since another process may finish a sorting between two.
RUN = "coalesce((SELECT json_extract(value, '$.run') FROM settings WHERE name = 'sorting'), 0)"
WITH_LABELS = f"LEFT JOIN labels ON run = {RUN} AND labels.key = documents.key"
ANSWERED = f"answers CROSS JOIN documents USING (id) {WITH_LABELS}"
UNANSWERED = "id NOT IN (SELECT id FROM corrections) AND id NOT IN (SELECT id FROM examples)"
#: Drops a text's label from the sorting that holds, the one before it and the one under way.
FORGET_KEY = f"DELETE FROM labels WHERE key = ? AND run IN ({RUN} - 1, {RUN}, {RUN} + 1)"
