// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.events;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.pipeline.config.Projection;
import io.github.flinkdb2.pipeline.config.Transform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses and renames the columns of another decoder's changes. */
final class ProjectingDecoder implements ChangeDecoder<DebeziumRecord> {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(ProjectingDecoder.class);

    private final ChangeDecoder<DebeziumRecord> decoder;
    private final List<Transform> transforms;
    private transient @Nullable Map<TableSchema, Projected> schemas;

    ProjectingDecoder(ChangeDecoder<DebeziumRecord> decoder, List<Transform> transforms) {
        this.decoder = decoder;
        this.transforms = transforms;
    }

    @Override
    public void open(Context context) throws Exception {
        schemas = new RecentlyUsed<>(context.maxCachedTables());
        decoder.open(
                new Context() {
                    @Override
                    public Optional<ColumnType> targetType(TableId table, String column) {
                        return Transform.projectionOf(table, transforms)
                                .nameOf(column)
                                .flatMap(name -> context.targetType(table, name));
                    }

                    @Override
                    public MetricGroup metricGroup() {
                        return context.metricGroup();
                    }

                    @Override
                    public int maxCachedTables() {
                        return context.maxCachedTables();
                    }
                });
    }

    @Override
    public void decode(DebeziumRecord element, Output out) throws Exception {
        decoder.decode(
                element,
                new Output() {
                    @Override
                    public void emit(Change change) {
                        out.emit(projected(change.getSchema()).apply(change));
                    }

                    @Override
                    public void declare(TableSchema schema) {
                        out.declare(projected(schema).schema);
                    }

                    @Override
                    public void truncate(TableId table) {
                        out.truncate(table);
                    }
                });
    }

    private Projected projected(TableSchema source) {
        return requireNonNull(schemas)
                .computeIfAbsent(source, unknown -> new Projected(source, transforms));
    }

    @Override
    public @Nullable String originOf(DebeziumRecord element) {
        return decoder.originOf(element);
    }

    @Override
    public String textOf(DebeziumRecord element) {
        return decoder.textOf(element);
    }

    /** One schema after its projection. */
    private static final class Projected {
        final TableSchema schema;
        private final int[] positions;

        Projected(TableSchema source, List<Transform> transforms) {
            Projection projection = Transform.projectionOf(source.getId(), transforms);
            List<Column> all = source.getColumns();
            positions =
                    projection.keepsAll()
                            ? IntStream.range(0, all.size()).toArray()
                            : projection.sources().stream()
                                    .mapToInt(name -> positionOf(name, source))
                                    .filter(position -> position >= 0)
                                    .toArray();
            List<Column> columns =
                    Arrays.stream(positions)
                            .mapToObj(all::get)
                            .map(
                                    column ->
                                            column.withName(
                                                    projection
                                                            .nameOf(column.getName())
                                                            .orElseThrow()))
                            .collect(Collectors.toList());
            if (columns.isEmpty()) {
                throw new BadInputException(
                        source.getId()
                                + " has none of the columns of its projection. Correct the"
                                + " transform.");
            }
            List<String> key =
                    Transform.keyOf(source.getId(), transforms).isPresent()
                            ? List.of()
                            : keyOf(source, projection);
            schema =
                    source.isInferred()
                            ? TableSchema.inferred(source.getId(), columns, key)
                            : TableSchema.of(source.getId(), columns, key);
        }

        /** Events from before a column was added lack it, so that is no error. */
        private static int positionOf(String name, TableSchema source) {
            List<Column> all = source.getColumns();
            int position =
                    IntStream.range(0, all.size())
                            .filter(i -> all.get(i).getName().equalsIgnoreCase(name))
                            .findFirst()
                            .orElse(-1);
            if (position < 0) {
                LOG.warn(
                        "The projection of {} names {}, which its events do not have.",
                        source.getId(),
                        name);
            }
            return position;
        }

        private static List<String> keyOf(TableSchema source, Projection projection) {
            List<String> key = new ArrayList<>();
            for (String column : source.getPrimaryKey()) {
                Optional<String> name = projection.nameOf(column);
                if (name.isEmpty()) {
                    throw new BadInputException(
                            String.format(
                                    "The projection of %s leaves out its key column %s. Add that,"
                                            + " or name another key in primary-keys.",
                                    source.getId(), column));
                }
                key.add(name.get());
            }
            return key;
        }

        Change apply(Change change) {
            @Nullable Object[] values = new Object[positions.length];
            Arrays.setAll(values, i -> change.getValue(positions[i]));
            Change projected =
                    Change.of(schema, change.getKind(), values)
                            .withSourceTime(change.getSourceTime());
            return change.hasUnknownFillers() ? projected.withUnknownFillers() : projected;
        }
    }
}
