// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import io.github.flinkdb2.error.Db2SinkException;
import java.sql.SQLException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.SerializedThrowable;

/** Finds, in Flink's chain of exceptions, the sentence that is meant for the user. */
@Internal
public final class FailureMessage {

    public static String describe(Throwable failure) {
        Throwable last = failure;
        int depth = 0;
        for (Throwable link = failure; link != null && depth++ < 100; link = last.getCause()) {
            last = SerializedThrowable.get(link, FailureMessage.class.getClassLoader());
            if (last instanceof Db2SinkException || last instanceof SQLException) {
                return String.valueOf(last.getMessage());
            } else if (last.toString().contains("OffsetOutOfRangeException")) {
                return "Kafka no longer has records that the job has not read, so Db2 lacks their"
                        + " changes. Have Debezium take a new snapshot, and set"
                        + " properties.auto.offset.reset to earliest to go on. "
                        + last.getMessage();
            }
        }
        return last.toString();
    }

    private FailureMessage() {}
}
