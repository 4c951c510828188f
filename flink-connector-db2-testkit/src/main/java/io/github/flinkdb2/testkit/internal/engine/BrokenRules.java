// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.BatchFailure;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The rules that one database has been told to break, and what it then does. */
@Internal
public final class BrokenRules {
    private final DatabaseEngine database;
    private final Set<BrokenRule> rules = ConcurrentHashMap.newKeySet();
    private final Map<GlobalTransaction, ClientLink> preparedBy = new ConcurrentHashMap<>();

    BrokenRules(DatabaseEngine database) {
        this.database = database;
    }

    void add(BrokenRule rule) {
        rules.add(rule);
        if (rule == BrokenRule.LOCKS_TABLES) {
            database.faults.add(this::lockTable);
        } else if (rule == BrokenRule.LOSES_PREPARED) {
            database.faults.add((call, before, sql, link) -> losePrepared(link));
        }
    }

    public boolean has(BrokenRule rule) {
        return rules.contains(rule);
    }

    /** Runs a batch, with whatever the broken rules do to its rows and its result. */
    public int[] runBatch(SqlExecution execution, ParsedSql command, List<@Nullable Object[]> rows)
            throws SQLException {
        if (rules.isEmpty()) {
            return execution.batch(rows);
        }
        for (@Nullable Object[] row : rows) {
            for (int i = 0; i < row.length; i++) {
                row[i] = distort(row[i], command.markers.get(i));
            }
        }
        if (has(BrokenRule.REVERSES_BATCHES)) {
            Collections.reverse(rows);
        }
        try {
            return Arrays.stream(execution.batch(rows))
                    .map(count -> has(BrokenRule.COUNTS_MISSING_ROWS) ? 1 : count)
                    .toArray();
        } catch (BatchFailure e) {
            if (e.wasStopped() || !has(BrokenRule.HIDES_REFUSED_ROWS)) {
                throw e;
            }
            return Arrays.stream(e.getUpdateCounts()).map(count -> 1).toArray();
        }
    }

    private @Nullable Object distort(@Nullable Object value, @Nullable SqlDataType type) {
        if (value instanceof LocalDateTime && has(BrokenRule.SHIFTS_TIMES)) {
            LocalDateTime time = (LocalDateTime) value;
            return time.getHour() == 2 ? time.plusHours(1) : time;
        } else if (!(value instanceof String)) {
            return value;
        }
        String text = (String) value;
        if (has(BrokenRule.REPLACES_CHARACTERS)) {
            text = text.replaceAll("[^\\x00-\\xFF]", "\u001A");
        }
        if (has(BrokenRule.TRUNCATES_TEXT) && type != null && type.units != null) {
            text = text.substring(0, (int) Math.min(text.length(), type.length));
        }
        return text.isEmpty() && has(BrokenRule.EMPTY_IS_NULL) ? null : text;
    }

    private void lockTable(CallType call, boolean before, Collection<String> sql, ClientLink link)
            throws SQLException {
        if (call == CallType.WRITE && before) {
            QualifiedName table =
                    requireNonNull(new ParsedSql(sql.iterator().next(), link.currentSchema).target);
            database.locks.lockExclusively(link.transaction(), table, true, new LockWait(link));
        }
    }

    /** A transaction is first seen as prepared right after the call of the link that did it. */
    private void losePrepared(ClientLink link) throws SQLException {
        for (GlobalTransaction branch : database.branches.unfinished()) {
            if (branch.state() == GlobalTransaction.State.PREPARED
                    && !preparedBy.computeIfAbsent(branch, unseen -> link).isAlive()) {
                branch.finish(false);
            }
        }
    }
}
