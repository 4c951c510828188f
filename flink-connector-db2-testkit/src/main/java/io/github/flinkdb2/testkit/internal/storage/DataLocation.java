// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.flink.annotation.Internal;

/** Where a database keeps its data: in memory, in a file, or in an H2 server. */
@Internal
public final class DataLocation {

    public static final String PREFIX = "jdbc:db2-embedded:";

    private final String place;

    private DataLocation(String place) {
        this.place = place;
    }

    public static DataLocation of(String url) throws SQLException {
        String place = url.substring(PREFIX.length());
        if (place.isBlank() || place.contains(";")) {
            String forms = "write %1$sPATH, %1$smem:NAME or %1$stcp://HOST:PORT/NAME";
            throw SqlCode.BAD_ARGUMENT.error(String.format(forms, PREFIX) + ", with no properties");
        }
        DataLocation location = new DataLocation(place);
        try {
            return location.isFile()
                    ? new DataLocation(Path.of(place).toAbsolutePath().normalize().toString())
                    : location;
        } catch (InvalidPathException e) {
            throw SqlCode.BAD_ARGUMENT.error(String.valueOf(e.getMessage()));
        }
    }

    public boolean isMemory() {
        return place.startsWith("mem:");
    }

    public boolean isServer() {
        return place.startsWith("tcp://");
    }

    boolean isFile() {
        return !isMemory() && !isServer();
    }

    public String url() {
        return PREFIX + place;
    }

    String h2Url() {
        // An interrupt closes an ordinary file channel, and the database with it. An "async:" one
        // stays open. Without a write delay, no thread of H2 saves the file during a commit.
        String database = isFile() ? "async:" + place + ";WRITE_DELAY=0" : place;
        return "jdbc:h2:"
                + database
                + ";MODE=DB2"
                + (isServer() ? "" : ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0");
    }
}
