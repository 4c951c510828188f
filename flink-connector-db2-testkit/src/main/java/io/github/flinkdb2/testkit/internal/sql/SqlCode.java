// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The errors that the embedded database raises, with Db2's SQLCODE and SQLSTATE. */
@Internal
public enum SqlCode {
    TOO_COMPLEX(-101, "54001"),
    STRING_CONSTANT_TOO_LONG(-102, "54002"),
    SYNTAX(-104, "42601"),
    NAME_TOO_LONG(-107, "42622"),
    VALUE_COUNT(-117, "42802"),
    BAD_DATETIME(-180, "22007"),
    DATETIME_RANGE(-181, "22007"),
    INCOMPATIBLE_ALTER(-190, "42837"),
    NOT_NULL_NEEDS_DEFAULT(-193, "42601"),
    UNDEFINED_NAME(-204, "42704"),
    NOT_A_COLUMN_OF_TABLE(-205, "42703"),
    UNDEFINED_COLUMN(-206, "42703"),
    TRUNCATE_OF_PARENT(-270, "42997"),
    NO_TABLE_SPACE(-286, "42727"),
    VALUE_TOO_LONG(-302, "22001"),
    MARKER_COUNT(-313, "07001"),
    LOB_IN_KEY(-350, "42962"),
    CONSTANT_OUT_OF_RANGE(-405, "42820"),
    NULL_NOT_ALLOWED(-407, "23502"),
    INCOMPATIBLE_VALUE(-408, "42821"),
    OVERFLOW(-413, "22003"),
    UNTYPED_MARKER(-418, "42610"),
    BAD_NUMBER(-420, "22018"),
    NOT_FIRST_IN_TRANSACTION(-428, "25001"),
    UNDEFINED_ROUTINE(-440, "42884"),
    NUMBER_OUT_OF_RANGE(-490, "428B7"),
    MISSING_PARENT(-530, "23503"),
    HAS_CHILDREN(-532, "23504"),
    NO_PRIMARY_KEY(-539, "42888"),
    NULLABLE_KEY(-542, "42831"),
    CHECK_VIOLATED(-545, "23513"),
    NOT_AUTHORIZED(-551, "42501"),
    RESERVED_SCHEMA(-553, "42939"),
    ALREADY_EXISTS(-601, "42710"),
    BAD_LENGTH(-604, "42611"),
    DUPLICATE_COLUMN(-612, "42711"),
    KEY_TOO_LONG(-613, "54008"),
    ROWS_WITHOUT_PARENT(-667, "23520"),
    REORG_PENDING(-668, "57016"),
    INDEX_OF_CONSTRAINT(-669, "42917"),
    ROW_TOO_WIDE(-670, "54010"),
    TOO_MANY_COLUMNS(-680, "54011"),
    MERGE_MATCHED_TWICE(-788, "21506"),
    GENERATED_ALWAYS(-798, "428C9"),
    DIVISION_BY_ZERO(-801, "22012"),
    DUPLICATE_KEY(-803, "23505"),
    TOO_MANY_STATEMENTS(-805, "51002"),
    SYSTEM_ERROR(-901, "58004"),
    LOCK_TIMEOUT(-911, "40001"),
    LOCK_LIST_FULL(-912, "57011"),
    STATEMENT_LOCK_TIMEOUT(-913, "57033"),
    MUST_ROLL_BACK(-918, "51021"),
    CANCELLED(-952, "57014"),
    LOG_FULL(-964, "57011"),
    XA_ERROR(-998, "58005"),
    DATABASE_IN_USE(-1035, "57019"),
    TOO_MANY_CONNECTIONS(-1040, "57030"),
    NOT_FOR_COLUMN_TABLES(-1667, "42858"),
    REORG_FAILED(-2216, "01H52"),
    COMMIT_IN_BRANCH(-4200, "2D521"),
    AUTO_COMMIT_IN_BRANCH(-4201, "2D521"),
    LOGIN_REFUSED(-4214, "28000"),
    BATCH_FAILED(-4229, null),
    BAD_ARGUMENT(-4461, "42815"),
    CLOSED(-4470, "08003"),
    WRONG_METHOD(-4476, null),
    REROUTED(-4498, "08506"),
    CONNECTION_LOST(-4499, "08001"),
    TOO_MANY_ALTERS(-20054, "55019"),
    SAVEPOINT_IN_BRANCH(-20111, "3B503"),
    NOT_ALLOWED_IN_BRANCH(-30090, "25000"),
    REROUTED_BY_SERVER(-30108, "08506");

    private static final Set<SqlCode> ABOUT_ONE_ROW =
            EnumSet.of(
                    BAD_DATETIME,
                    DATETIME_RANGE,
                    VALUE_TOO_LONG,
                    NULL_NOT_ALLOWED,
                    OVERFLOW,
                    BAD_NUMBER,
                    MISSING_PARENT,
                    HAS_CHILDREN,
                    CHECK_VIOLATED,
                    MERGE_MATCHED_TWICE,
                    DIVISION_BY_ZERO,
                    DUPLICATE_KEY);

    public final int code;
    public final @Nullable String state;

    SqlCode(int code, @Nullable String state) {
        this.code = code;
        this.state = state;
    }

    public SQLException error(String detail) {
        return error(code, state, detail);
    }

    public boolean is(SQLException e) {
        return e.getErrorCode() == code;
    }

    /** An error with any SQLCODE. One that is not listed here has no SQLSTATE. */
    public static SQLException error(int code, String detail) {
        for (SqlCode known : values()) {
            if (known.code == code) {
                return known.error(detail);
            }
        }
        return error(code, null, detail);
    }

    private static SQLException error(int code, @Nullable String state, String detail) {
        return new SQLException(
                "DB2 SQL Error: SQLCODE=" + code + ", SQLSTATE=" + state + ", SQLERRMC=" + detail,
                state,
                code);
    }

    /** Whether a batch goes on after this error. */
    public static boolean isAboutOneRow(SQLException e) {
        return ABOUT_ONE_ROW.stream().anyMatch(code -> code.is(e));
    }

    public static boolean rollsBackTransaction(SQLException e) {
        return LOCK_TIMEOUT.is(e) || REROUTED.is(e) || REROUTED_BY_SERVER.is(e);
    }
}
