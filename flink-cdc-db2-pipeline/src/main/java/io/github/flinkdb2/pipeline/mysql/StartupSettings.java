// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffsetBuilder;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;

/** Reads the {@code scan.startup} settings. */
final class StartupSettings {
    private static final String MODE = "scan.startup.mode";
    private static final String TIMESTAMP = "scan.startup.timestamp-millis";
    private static final String FILE = "scan.startup.specific-offset.file";
    private static final String POSITION = "scan.startup.specific-offset.pos";
    private static final String GTID_SET = "scan.startup.specific-offset.gtid-set";
    private static final String SKIP_EVENTS = "scan.startup.specific-offset.skip-events";
    private static final String SKIP_ROWS = "scan.startup.specific-offset.skip-rows";
    static final List<String> KEYS =
            List.of(MODE, TIMESTAMP, FILE, POSITION, GTID_SET, SKIP_EVENTS, SKIP_ROWS);

    private static final String[] MODES = {
        "initial", "snapshot", "latest-offset", "earliest-offset", "specific-offset", "timestamp"
    };
    private static final Function<String, Long> COUNT = ValueParsers.number(0, Long.MAX_VALUE);

    static StartupOptions of(YamlSection source) {
        String mode = source.get(MODE, ValueParsers.oneOf(MODES)).orElse("initial");
        for (String key : KEYS) {
            if (!key.equals(MODE)
                    && source.get(key).isPresent()
                    && !key.startsWith("scan.startup." + mode)) {
                String problem = key + " has no effect while " + MODE + " is " + mode;
                throw source.error(key, problem + ". Change one of them.");
            }
        }
        switch (mode) {
            case "snapshot":
                return StartupOptions.snapshot();
            case "latest-offset":
                return StartupOptions.latest();
            case "earliest-offset":
                return StartupOptions.earliest();
            case "specific-offset":
                return StartupOptions.specificOffset(offsetOf(source));
            case "timestamp":
                return StartupOptions.timestamp(source.require(TIMESTAMP, COUNT));
            default:
                return StartupOptions.initial();
        }
    }

    private static BinlogOffset offsetOf(YamlSection source) {
        BinlogOffsetBuilder offset = BinlogOffset.builder();
        source.get(GTID_SET).ifPresent(offset::setGtidSet);
        if (source.get(GTID_SET).isPresent() && source.get(FILE).isEmpty()) {
            offset.setBinlogFilePosition("", 0);
        } else {
            offset.setBinlogFilePosition(source.require(FILE), source.require(POSITION, COUNT));
        }
        source.get(SKIP_EVENTS, COUNT).ifPresent(offset::setSkipEvents);
        source.get(SKIP_ROWS, COUNT).ifPresent(offset::setSkipRows);
        return offset.build();
    }

    private StartupSettings() {}
}
