// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CodePage;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies {@code sink.bad-rows}. Both of the writer's threads use it. */
final class BadRows {
    private static final Logger LOG = LoggerFactory.getLogger(BadRows.class);
    private static final int MAX_LOGGED_PER_MINUTE = 10;

    private static final List<Column> LETTER = BookkeepingLayout.DEAD_LETTERS.columns();
    private static final Pattern HALF_PAIR = Pattern.compile("\\p{Cs}");

    private final BadRowPolicy policy;
    private final Counter count;
    private volatile @Nullable BoundShape deadLetters;
    private volatile @Nullable WriteStatement insertLetter;
    private long minuteStartNanos = System.nanoTime();
    private int loggedThisMinute;

    BadRows(SinkConfig config, Counter count) {
        this.policy = config.get(Db2SinkOptions.BAD_ROWS);
        this.count = count;
    }

    private static TableShape deadLetterShape(TableName table) {
        Placement appends = new Placement(Placement.Scope.NONE, Placement.Order.STRICT);
        return new TableShape("the sink", table, LETTER, new int[0], appends, ColumnChanges.NONE);
    }

    boolean keepsDeadLetters() {
        return insertLetter != null;
    }

    void setDeadLetterTable(Db2Table found, WriteTargets targets) {
        BoundShape table = targets.bindAlone(deadLetterShape(found.name()), found);
        deadLetters = table;
        PendingRow sample = letter(new RejectedRow(null, null, "sample", null));
        insertLetter = table.target.statementFor(RoutedRow.Op.INSERT, sample.values);
    }

    /** Throws if the policy is to fail, and otherwise returns the row to skip or dead-letter. */
    RejectedRow reject(
            @Nullable String table,
            @Nullable String origin,
            String problem,
            @Nullable String event,
            @Nullable Throwable cause) {
        if (policy == BadRowPolicy.FAIL) {
            throw BadRowException.stop(origin, problem, cause);
        }
        return new RejectedRow(table, origin, problem, event);
    }

    /** Returns the inserts for the dead-letter table, if there is such a table. */
    Optional<StatementBatch> lettersFor(List<RejectedRow> rejections) {
        WriteStatement insert = insertLetter;
        if (insert == null || rejections.isEmpty()) {
            return Optional.empty();
        }
        StatementBatch batch = new StatementBatch(insert, false);
        rejections.forEach(rejection -> batch.rows.add(letter(rejection)));
        return Optional.of(batch);
    }

    /** Counts and logs bad rows. Call it only once their flush can no longer be retried. */
    void record(List<RejectedRow> rejections) {
        count.inc(rejections.size());
        if (System.nanoTime() - minuteStartNanos > TimeUnit.MINUTES.toNanos(1)) {
            minuteStartNanos = System.nanoTime();
            loggedThisMinute = 0;
        }
        String fate = policy == BadRowPolicy.SKIP ? "skipped" : "written to the dead-letter table";
        for (RejectedRow rejection : rejections) {
            if (loggedThisMinute < MAX_LOGGED_PER_MINUTE) {
                loggedThisMinute++;
                String origin = rejection.origin == null ? "" : rejection.origin + ": ";
                boolean last = loggedThisMinute == MAX_LOGGED_PER_MINUTE;
                LOG.warn(
                        "A bad row was {}. {}{}{}",
                        fate,
                        origin,
                        rejection.problem,
                        last ? " Further ones in this minute are only counted." : "");
            }
        }
    }

    private PendingRow letter(RejectedRow rejection) {
        @Nullable Object[] values = {
            Instant.now().truncatedTo(ChronoUnit.MICROS),
            truncate(inCodePage(rejection.table, 1), LETTER.get(1)),
            truncate(inCodePage(rejection.origin, 2), LETTER.get(2)),
            truncate(inCodePage(rejection.problem, 3), LETTER.get(3)),
            inCodePage(storable(rejection.event), 4)
        };
        try {
            return requireNonNull(deadLetters)
                    .check(new RoutedRow(0, 0, RoutedRow.Op.INSERT, values, null, null));
        } catch (BadRowException problem) {
            throw new BadInputException(
                    "A bad row does not fit the dead-letter table. " + problem.getMessage());
        }
    }

    /** A character that the database cannot hold may be why the row is bad. */
    private @Nullable String inCodePage(@Nullable String text, int column) {
        Db2Table table = ((TableTarget) requireNonNull(deadLetters).target).table;
        Db2Column found = table.column(LETTER.get(column).getName()).orElse(null);
        return text == null || found == null ? text : new CodePage(found.type()).escape(text);
    }

    private static @Nullable String truncate(@Nullable String text, Column column) {
        if (text == null) {
            return null;
        }
        // The Db2 column has four bytes for each character.
        ByteBuffer bytes = ByteBuffer.allocate(4 * column.getType().getSize());
        StandardCharsets.UTF_8
                .newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(CharBuffer.wrap(text), bytes, true);
        return new String(bytes.array(), 0, bytes.position(), StandardCharsets.UTF_8);
    }

    /** An unpaired surrogate may be why the row is bad, so it is stored as a JSON escape. */
    private static @Nullable String storable(@Nullable String event) {
        if (event == null) {
            return null;
        }
        Matcher halves = HALF_PAIR.matcher(event);
        return halves.replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
    }
}
