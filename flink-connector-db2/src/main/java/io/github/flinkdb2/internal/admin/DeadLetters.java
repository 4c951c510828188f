// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The dead-letter table, as db2-sync's commands read and prune it. */
@Internal
public final class DeadLetters {
    /** One row of the table. */
    public static final class Letter {
        public final String origin;

        /** As the table has it, in the sink's time zone. */
        public final LocalDateTime rejectedAt;

        public final @Nullable String event;

        private Letter(String origin, LocalDateTime rejectedAt, @Nullable String event) {
            this.origin = origin;
            this.rejectedAt = rejectedAt;
            this.event = event;
        }
    }

    private final Db2Access db2;
    private final TableName name;

    DeadLetters(Db2Access db2) {
        this.db2 = db2;
        this.name = BookkeepingTable.ofDeadLetters(db2).name();
    }

    /** Gives each letter that has an origin and a time. There are none if there is no table. */
    public void scan(boolean withEvents, Consumer<Letter> eachLetter) throws SQLException {
        List<String> wanted =
                List.of("ORIGIN", "REJECTED_AT", "EVENT").subList(0, withEvents ? 3 : 2);
        List<Db2Column> columns =
                db2.catalog().read(name).stream()
                        .flatMap(
                                table ->
                                        wanted.stream()
                                                .flatMap(column -> table.column(column).stream()))
                        .collect(Collectors.toList());
        if (columns.size() < wanted.size()) {
            return;
        }
        db2.connection()
                .session()
                .scan(
                        InspectionSql.rowsAmong(name, columns, Map.of()),
                        result -> {
                            String origin = result.getString(1);
                            // In the JVM's zone, a time in a daylight-saving gap would move.
                            Timestamp time =
                                    result.getTimestamp(
                                            2,
                                            new GregorianCalendar(
                                                    TimeZone.getTimeZone("UTC"), Locale.ROOT));
                            if (origin != null && time != null) {
                                eachLetter.accept(
                                        new Letter(
                                                origin,
                                                LocalDateTime.ofInstant(
                                                        time.toInstant(), ZoneOffset.UTC),
                                                withEvents ? result.getString(3) : null));
                            }
                        });
    }

    /** The statement that removes a letter. Its markers are the origin and the time. */
    public String removal() {
        return new BookkeepingSql(name).deleteLetter().toString();
    }
}
