// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** A failed batch as IBM's driver reports it: error -4229, with the causes as next exceptions. */
@Internal
public final class BatchFailure extends BatchUpdateException {

    private static final long serialVersionUID = 1L;

    private final boolean stopped;

    public BatchFailure(int[] counts, List<SQLException> causes) {
        super(
                "Batch failure. Use getNextException() to retrieve the errors of its rows."
                        + " ERRORCODE="
                        + SqlCode.BATCH_FAILED.code
                        + ", SQLSTATE=null",
                null,
                SqlCode.BATCH_FAILED.code,
                counts);
        SQLException last = this;
        for (SQLException cause : causes) {
            last.setNextException(cause);
            last = cause;
        }
        stopped = !SqlCode.isAboutOneRow(last);
    }

    /** Fails a batch in which no row was tried. A row-level error is repeated for each row. */
    public static BatchFailure ofAll(int rows, SQLException cause) {
        List<SQLException> causes = new ArrayList<>(List.of(cause));
        while (SqlCode.isAboutOneRow(cause) && causes.size() < rows) {
            causes.add(
                    new SQLException(
                            cause.getMessage(), cause.getSQLState(), cause.getErrorCode()));
        }
        return new BatchFailure(allFailed(rows), causes);
    }

    public static int[] allFailed(int rows) {
        int[] counts = new int[rows];
        Arrays.fill(counts, Statement.EXECUTE_FAILED);
        return counts;
    }

    public boolean wasStopped() {
        return stopped;
    }
}
