// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.config.TableRule;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/** Finds the Db2 table for a source table: by the first route that matches, else by table-name. */
final class TargetNames {
    private final SinkConfig config;
    private final Supplier<String> currentSchema;
    private final Map<TableId, TableName> resolved;
    private final Map<TableId, TableName> redirected = new HashMap<>();
    private final Map<TableName, TableId> takenByDefault;

    TargetNames(SinkConfig config, Supplier<String> currentSchema) {
        this.config = config;
        this.currentSchema = currentSchema;
        this.resolved = new RecentlyUsed<>(config.get(Db2SinkOptions.MAX_CACHED_TABLES));
        this.takenByDefault = new RecentlyUsed<>(config.get(Db2SinkOptions.MAX_CACHED_TABLES));
    }

    /** Whether the user has not chosen the source's table, so that no other source may share it. */
    static boolean isNamedByDefault(SinkConfig config, TableId source) {
        return config.find(Db2SinkOptions.TABLE_NAME).isEmpty()
                && config.routes().stream().noneMatch(route -> route.tables().matches(source));
    }

    TableName targetOf(TableId source) {
        TableName target = redirected.get(source);
        return target != null ? target : resolved.computeIfAbsent(source, this::resolve);
    }

    void redirect(TableId source, TableName target) {
        redirected.put(source, target);
    }

    void forget(TableId source) {
        redirected.remove(source);
        resolved.remove(source);
        takenByDefault.values().remove(source);
    }

    private TableName resolve(TableId source) {
        for (TableRule<String> route : config.routes()) {
            MatchResult match = route.tables().match(source).orElse(null);
            if (match != null) {
                return fill(route.value(), source, match);
            }
        }
        TableName target = fill(config.get(Db2SinkOptions.TABLE_NAME), source, null);
        TableId other =
                isNamedByDefault(config, source)
                        ? takenByDefault.putIfAbsent(target, source)
                        : null;
        if (other != null && !other.equals(source)) {
            throw new BadInputException(
                    String.format(
                            "The source tables %s and %s would both be written to %s. Add a route,"
                                + " or set table-name or sink.identifier-case, to keep them apart"
                                + " or to merge them on purpose.",
                            other, source, target));
        }
        return target;
    }

    private TableName fill(String template, TableId source, @Nullable MatchResult match) {
        return NameTemplate.parse(template, match == null ? 0 : match.groupCount())
                .resolve(name -> placeholder(name, source, match), config::cased, currentSchema);
    }

    /** If the source has only a database or only a schema, it fills both placeholders. */
    private static String placeholder(String name, TableId source, @Nullable MatchResult match) {
        String database = Objects.toString(source.getDatabase(), "");
        String schema = Objects.toString(source.getSchema(), "");
        switch (name) {
            case "table_name":
                return source.getTable();
            case "database_name":
                return database.isEmpty() ? schema : database;
            case "schema_name":
                return schema.isEmpty() ? database : schema;
            default:
                return Objects.toString(requireNonNull(match).group(Integer.parseInt(name)), "");
        }
    }
}
