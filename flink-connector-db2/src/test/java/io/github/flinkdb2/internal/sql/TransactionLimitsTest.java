// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionLimitsTest {

    @ParameterizedTest
    @CsvSource({
        "NONE, OFF, 10, 1, 3276",
        "NONE, ON, 10, 4, 3276",
        "NONE, ON, 100, 4, 8192",
        "NONE, ON, 100, 100000, 1",
        "AUTOMATIC, OFF, 10, 1, 3276",
        "AUTOMATIC, ON (Inactive), 10, 1, 3276",
        "AUTOMATIC, ON (Active), 10, 1,",
        "AUTOMATIC, ON, 10, 1,"
    })
    void rowsFollowTheLockList(
            String flag, String tuning, String maxlocks, int writers, Long expected) {
        ServerSettings settings = new ServerSettings();
        settings.add("locklist", "4096", flag);
        settings.add("maxlocks", maxlocks, flag);
        settings.add("self_tuning_mem", tuning, "NONE");

        assertThat(TransactionLimits.ofFlush(settings, writers).rows())
                .isEqualTo(expected == null ? TransactionLimits.UNLIMITED : expected);
    }

    /** A file has 4 MB, and there are 10 primary ones. */
    @ParameterizedTest
    @CsvSource({
        "6, 0, 0, 1, 8192",
        "6, 0, 0, 4, 2048",
        "6, 10, 0, 4, 512",
        "6, 0, 2, 4, 256",
        "-1, 10, 0, 1, 512",
        "-1, 0, 0, 1,"
    })
    void bytesFollowTheLog(
            String secondary, String percent, String span, int writers, Long kilobytes) {
        ServerSettings settings = new ServerSettings();
        settings.add("logfilsiz", "1024", "NONE");
        settings.add("logprimary", "10", "NONE");
        settings.add("logsecond", secondary, "NONE");
        settings.add("max_log", percent, "NONE");
        settings.add("num_log_span", span, "NONE");

        assertThat(TransactionLimits.ofFlush(settings, writers).bytes())
                .isEqualTo(kilobytes == null ? TransactionLimits.UNLIMITED : kilobytes * 1024);
    }
}
