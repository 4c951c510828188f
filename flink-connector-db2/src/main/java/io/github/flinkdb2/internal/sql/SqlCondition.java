// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The Db2 errors that the sink handles specially, or detects before Db2 does. */
@Internal
public enum SqlCondition {
    LOCK_NOT_GRANTED(List.of(-911, -913)),
    NOT_AUTHORIZED(List.of(-551)),
    TABLE_EXISTS(List.of(-601)),
    TABLE_MISSING(List.of(-204)),
    TABLE_RESTRICTED(List.of(-668)),
    COLUMN_EXISTS(List.of(-612), "42711"),
    ROW_TOO_WIDE(List.of(-670)),
    NO_TABLE_SPACE_FITS(List.of(-286)),
    MUST_START_TRANSACTION(List.of(), "25001"),
    DUPLICATE_KEY(List.of(), "23505"),
    PARENT_HAS_CHILDREN(List.of(), "23001", "23504"),
    NOT_A_NUMBER(List.of(), "22018"),
    VALUE_TOO_LARGE(List.of(-302)),
    NULL_NOT_ALLOWED(List.of(-407)),
    DATE_OUT_OF_RANGE(List.of(-181)),
    INVALID_CHARACTER(List.of(-4220));

    private final List<Integer> codes;
    private final List<String> states;

    SqlCondition(List<Integer> codes, String... states) {
        this.codes = codes;
        this.states = Arrays.asList(states);
    }

    boolean matches(SQLException error) {
        return codes.contains(error.getErrorCode()) || states.contains(error.getSQLState());
    }

    /** Formats the SQLCODE for a message of the sink, so that users can look it up. */
    public String cite() {
        return "(SQLCODE " + codes.get(0) + ")";
    }

    /** This error as a driver would throw it. */
    public SQLException toSqlException(String message, Throwable cause) {
        return new SQLException(message, states.get(0), cause);
    }
}
