-- A post that is made anew, or that a restore lays out, has another uid. So a refusal also says what it was of: on its
-- account, a date of a repeat, or else those words.
ALTER TABLE deleted_refusal ADD COLUMN likeness TEXT;

DROP TRIGGER refusal_deleted;
-- An undo can bring a post back and then take its refusal away. The record of its first deletion must not outlast that.
CREATE TRIGGER refusal_deleted BEFORE DELETE ON delivery
WHEN EXISTS (SELECT 1 FROM approval WHERE head_id = old.id) OR EXISTS (SELECT 1 FROM deleted_refusal WHERE uid = old.uid)
BEGIN
    DELETE FROM deleted_refusal WHERE uid = old.uid;
    INSERT INTO deleted_refusal
    SELECT old.uid, old.account_id || ' '
           || coalesce((SELECT uid FROM series WHERE id = old.series_id) || ' ' || old.occurrence, content)
    FROM approval WHERE head_id = old.id AND decision = 'changes' AND released IS NULL LIMIT 1;
END;
