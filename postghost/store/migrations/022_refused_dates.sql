-- A restore lays a repeat's later dates out anew, with other uids, so a refusal also names its date of the repeat.
ALTER TABLE deleted_refusal ADD COLUMN repeat_day TEXT;

DROP TRIGGER refusal_deleted;
CREATE TRIGGER refusal_deleted BEFORE DELETE ON delivery WHEN EXISTS (SELECT 1 FROM approval WHERE head_id = old.id)
BEGIN
    DELETE FROM deleted_refusal WHERE uid = old.uid;
    INSERT INTO deleted_refusal
    SELECT old.uid, (SELECT uid FROM series WHERE id = old.series_id) || ' ' || old.account_id || ' ' || old.occurrence
    FROM approval WHERE head_id = old.id AND decision = 'changes' AND released IS NULL LIMIT 1;
END;
