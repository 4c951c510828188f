// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import java.sql.SQLException;
import org.apache.flink.annotation.Internal;

/** A way in which the database can be told to differ from Db2, to show that a check notices. */
@Internal
public enum BrokenRule {
    /** A batch cuts text to the length of its typed marker. */
    TRUNCATES_TEXT,
    /** A batch stores an empty string as NULL, as in Db2's Oracle mode. */
    EMPTY_IS_NULL,
    /** A batch stores a substitute for each character beyond Latin-1. */
    REPLACES_CHARACTERS,
    /** A batch moves a time in the hour from 2:00 to the next hour, as if daylight saving began. */
    SHIFTS_TIMES,
    /** A batch runs from its last row to its first. */
    REVERSES_BATCHES,
    /** A batch gives the count 1 for a row that it did not find. */
    COUNTS_MISSING_ROWS,
    /** A batch does not report the rows that it refused. */
    HIDES_REFUSED_ROWS,
    /** A write locks its whole table. */
    LOCKS_TABLES,
    /** A prepared transaction is rolled back with its connection. */
    LOSES_PREPARED,
    /** A recovery scan lists nothing. */
    HIDES_PREPARED,
    /** The commit of an unknown Xid succeeds. */
    COMMITS_UNKNOWN,
    /** The transaction timeout is accepted, and has no effect. */
    NEVER_TIMES_OUT;

    /** Breaks the rule in the open database at this URL, for as long as that stays open. */
    public void applyTo(String url) throws SQLException {
        DatabaseEngine database = DatabaseEngine.acquire(DataLocation.of(url));
        database.brokenRules.add(this);
        database.release();
    }
}
