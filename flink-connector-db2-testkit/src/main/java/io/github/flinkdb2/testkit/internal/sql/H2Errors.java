// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.SQLException;
import org.apache.flink.annotation.Internal;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;

/** Turns H2's errors into the ones Db2 gives for the same cause. */
@Internal
public final class H2Errors {

    private H2Errors() {}

    public static boolean isLockWait(SQLException e) {
        return e.getErrorCode() == ErrorCode.LOCK_TIMEOUT_1
                || e.getErrorCode() == ErrorCode.CONCURRENT_UPDATE_1;
    }

    public static SQLException toDb2(SQLException e) {
        if (!(e instanceof JdbcException)) {
            return e;
        }
        String message = String.valueOf(((JdbcException) e).getOriginalMessage());
        if (e.getErrorCode() == ErrorCode.DEADLOCK_1) {
            return SqlCode.LOCK_TIMEOUT.error("2");
        }
        if (isLockWait(e)) {
            return SqlCode.LOCK_TIMEOUT.error("68");
        }
        SqlCode code = codeOf(e.getErrorCode(), message);
        SQLException mapped = code.error(message);
        if (code == SqlCode.SYSTEM_ERROR) {
            // Only this error carries H2's, as callers classify an error by its whole chain.
            mapped.addSuppressed(e);
        }
        return mapped;
    }

    private static SqlCode codeOf(int h2Code, String message) {
        switch (h2Code) {
            case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1:
            case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2:
            case ErrorCode.TABLE_OR_VIEW_NOT_FOUND_DATABASE_EMPTY_1:
            case ErrorCode.SCHEMA_NOT_FOUND_1:
            case ErrorCode.INDEX_NOT_FOUND_1:
            case ErrorCode.VIEW_NOT_FOUND_1:
            case ErrorCode.CONSTRAINT_NOT_FOUND_1:
            case ErrorCode.UNKNOWN_DATA_TYPE_1:
                return SqlCode.UNDEFINED_NAME;
            case ErrorCode.COLUMN_NOT_FOUND_1:
                return SqlCode.UNDEFINED_COLUMN;
            case ErrorCode.VALUE_TOO_LONG_2:
                return message.contains(" NUMERIC(") || message.contains(" DECIMAL(")
                        ? SqlCode.OVERFLOW
                        : SqlCode.VALUE_TOO_LONG;
            case ErrorCode.NULL_NOT_ALLOWED:
            case ErrorCode.COLUMN_CONTAINS_NULL_VALUES_1:
                return SqlCode.NULL_NOT_ALLOWED;
            case ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE_1:
            case ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE_2:
                return SqlCode.OVERFLOW;
            case ErrorCode.REFERENTIAL_INTEGRITY_VIOLATED_PARENT_MISSING_1:
                return SqlCode.MISSING_PARENT;
            case ErrorCode.REFERENTIAL_INTEGRITY_VIOLATED_CHILD_EXISTS_1:
                return SqlCode.HAS_CHILDREN;
            case ErrorCode.CHECK_CONSTRAINT_VIOLATED_1:
                return message.contains("_LENGTH(VALUE)")
                        ? SqlCode.VALUE_TOO_LONG
                        : SqlCode.CHECK_VIOLATED;
            case ErrorCode.DUPLICATE_KEY_1:
                return message.contains("Merge using")
                        ? SqlCode.MERGE_MATCHED_TWICE
                        : SqlCode.DUPLICATE_KEY;
            case ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS_1:
            case ErrorCode.VIEW_ALREADY_EXISTS_1:
            case ErrorCode.INDEX_ALREADY_EXISTS_1:
            case ErrorCode.SCHEMA_ALREADY_EXISTS_1:
            case ErrorCode.CONSTRAINT_ALREADY_EXISTS_1:
                return SqlCode.ALREADY_EXISTS;
            case ErrorCode.DUPLICATE_COLUMN_NAME_1:
                return SqlCode.DUPLICATE_COLUMN;
            case ErrorCode.GENERATED_COLUMN_CANNOT_BE_ASSIGNED_1:
                return SqlCode.GENERATED_ALWAYS;
            case ErrorCode.DATA_CONVERSION_ERROR_1:
                return SqlCode.BAD_NUMBER;
            case ErrorCode.INVALID_DATETIME_CONSTANT_2:
                return SqlCode.BAD_DATETIME;
            case ErrorCode.TYPES_ARE_NOT_COMPARABLE_2:
                return SqlCode.INCOMPATIBLE_VALUE;
            case ErrorCode.DIVISION_BY_ZERO_1:
                return SqlCode.DIVISION_BY_ZERO;
            case ErrorCode.COLUMN_COUNT_DOES_NOT_MATCH:
                return SqlCode.VALUE_COUNT;
            case ErrorCode.FUNCTION_NOT_FOUND_1:
                return SqlCode.UNDEFINED_ROUTINE;
            case ErrorCode.PARAMETER_NOT_SET_1:
                return SqlCode.MARKER_COUNT;
            case ErrorCode.SYNTAX_ERROR_1:
            case ErrorCode.SYNTAX_ERROR_2:
                return SqlCode.SYNTAX;
            case ErrorCode.INVALID_VALUE_2:
                return SqlCode.BAD_ARGUMENT;
            case ErrorCode.OBJECT_CLOSED:
                return SqlCode.CLOSED;
            case ErrorCode.DATABASE_ALREADY_OPEN_1:
                return SqlCode.DATABASE_IN_USE;
            case ErrorCode.CONNECTION_BROKEN_1:
            case ErrorCode.DATABASE_IS_CLOSED:
            case ErrorCode.DATABASE_CALLED_AT_SHUTDOWN:
                return SqlCode.CONNECTION_LOST;
            default:
                return SqlCode.SYSTEM_ERROR;
        }
    }
}
