// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** The statements on the bookkeeping tables. Dead letters are inserted like any other rows. */
@Internal
public final class BookkeepingSql {
    private static final String MARKER = " WHERE \"ATTEMPT\" = ? AND \"SEQ\" ";
    private static final String OF_RUN = " WHERE \"RUN\" = ? AND \"WRITER\" = ?";
    private static final String OF_TARGET = " WHERE \"TARGET_ID\" = ?";

    private final String table;

    public BookkeepingSql(TableName table) {
        this.table = table.sql();
    }

    /** Hashes text for a key column, so that the key fits Db2's smallest page size. */
    public static String idOf(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    public SqlText insertMarker(UUID attempt, long sequence, String prefix) {
        String columns = "\"ATTEMPT\", \"SEQ\", \"PREFIX\", \"WRITTEN_AT\"";
        return insert(columns, "?, ?, ?, CURRENT TIMESTAMP", attempt.toString(), sequence, prefix);
    }

    public SqlText findMarker(UUID attempt, long sequence) {
        return findMarker("= ?", attempt, sequence);
    }

    public SqlText findLaterMarker(UUID attempt, long sequence) {
        return findMarker(
                "> ? ORDER BY \"ATTEMPT\", \"SEQ\" FETCH FIRST 1 ROWS ONLY", attempt, sequence);
    }

    private SqlText findMarker(String test, UUID attempt, long sequence) {
        String select = "SELECT \"SEQ\" FROM " + table + MARKER + test;
        return new SqlText(select, attempt.toString(), sequence);
    }

    /** Deletes by exact key, as a range would wait for markers of prepared XA transactions. */
    public SqlText deleteMarker(UUID attempt, long sequence) {
        return new SqlText("DELETE FROM " + table + MARKER + "= ?", attempt.toString(), sequence);
    }

    /** Changes no row if the marker has moved on. Otherwise it locks the marker, too. */
    public SqlText moveMarker(UUID attempt, long from, long to) {
        String update = "UPDATE " + table + " SET \"SEQ\" = ?, \"WRITTEN_AT\" = CURRENT TIMESTAMP";
        return new SqlText(update + MARKER + "= ?", to, attempt.toString(), from);
    }

    /** Its markers are the origin and the time. */
    public SqlText deleteLetter() {
        return new SqlText(
                "DELETE FROM " + table + " WHERE \"ORIGIN\" = ? AND \"REJECTED_AT\" = ?");
    }

    public SqlText insertClaim(String claim, String target) {
        String columns = "\"CLAIM\", \"TARGET\", \"APPLIED_AT\"";
        return insert(columns, "?, ?, CURRENT TIMESTAMP", claim, target);
    }

    public SqlText findClaim(String claim) {
        return new SqlText("SELECT 1 FROM " + table + " WHERE \"CLAIM\" = ?", claim);
    }

    public SqlText insertEntry(TableName target, int writer, String run, long change, int writers) {
        String columns =
                "\"TARGET_ID\", \"WRITER\", \"TARGET\", \"RUN\", \"CHANGE\", \"WRITERS\", \"DONE\"";
        String name = target.sql();
        return insert(
                columns, "?, ?, ?, ?, ?, ?, 0", idOf(name), writer, name, run, change, writers);
    }

    public SqlText findEntriesOfWriter(String run, int writer) {
        return new SqlText("SELECT \"TARGET\", \"CHANGE\" FROM " + table + OF_RUN, run, writer);
    }

    public SqlText deleteEntriesOfWriter(String run, int writer) {
        return new SqlText("DELETE FROM " + table + OF_RUN, run, writer);
    }

    public SqlText findEntries(TableName target) {
        String select = "SELECT \"WRITER\", \"RUN\", \"CHANGE\", \"WRITERS\", \"DONE\" FROM ";
        return new SqlText(select + table + OF_TARGET, idOf(target.sql()));
    }

    /** Changes nothing. The update only locks the table's entries until the transaction ends. */
    public SqlText lockEntries(TableName target) {
        String update = "UPDATE " + table + " SET \"DONE\" = \"DONE\"";
        return new SqlText(update + OF_TARGET, idOf(target.sql()));
    }

    public SqlText markEntryDone(TableName target, int writer) {
        return onEntries("UPDATE " + table + " SET \"DONE\" = 1", target, "=", writer);
    }

    public SqlText deleteEntry(TableName target, int writer) {
        return onEntries("DELETE FROM " + table, target, "=", writer);
    }

    public SqlText deleteOtherEntries(TableName target, int writer) {
        return onEntries("DELETE FROM " + table, target, "<>", writer);
    }

    private SqlText insert(String columns, String values, Object... parameters) {
        String statement = "INSERT INTO " + table + " (" + columns + ") VALUES (" + values + ")";
        return new SqlText(statement, parameters);
    }

    private static SqlText onEntries(String start, TableName target, String test, int writer) {
        String statement = start + OF_TARGET + " AND \"WRITER\" " + test + " ?";
        return new SqlText(statement, idOf(target.sql()), writer);
    }
}
