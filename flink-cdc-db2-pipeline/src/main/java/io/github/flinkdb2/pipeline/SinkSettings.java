// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;

/** Builds the sink from a pipeline file's {@code sink}, {@code route} and {@code pipeline}. */
final class SinkSettings {
    private static final String EMBEDDED = "jdbc:db2-embedded:";
    private static final Pattern GROUP = Pattern.compile("\\$([1-9])");

    /** A repair commits as it goes, and must not drop or empty a table as a new job would. */
    static final List<String> NOT_FOR_REPAIRS =
            Stream.of(
                            Db2SinkOptions.DELIVERY_GUARANTEE,
                            Db2SinkOptions.COMMIT_PROTOCOL,
                            Db2SinkOptions.DATA_SAVE_MODE,
                            Db2SinkOptions.CUSTOM_SQL,
                            Db2SinkOptions.TRANSACTIONAL_ID_PREFIX)
                    .map(ConfigOption::key)
                    .collect(Collectors.toList());

    /** Returns a builder whose settings have been checked against each other. */
    static <T> Db2SinkBuilder<T> read(
            PipelineFile file,
            List<Transform> transforms,
            ChangeDecoder<T> decoder,
            Collection<String> ignoredKeys) {
        YamlSection sink = file.section("sink");
        sink.require("type", ValueParsers.oneOf("db2"));
        Db2SinkBuilder<T> builder = Db2Sink.<T>builder().setDecoder(decoder);
        List<String> skipped =
                new ArrayList<>(
                        List.of("type", "name", Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR.key()));
        skipped.addAll(ignoredKeys);
        if (!ignoredKeys.isEmpty()
                && sink.get(Db2SinkOptions.SCHEMA_SAVE_MODE.key())
                        .filter("recreate"::equalsIgnoreCase)
                        .isPresent()) {
            skipped.add(Db2SinkOptions.SCHEMA_SAVE_MODE.key());
        }
        sink.forEachExcept(skipped, (key, value) -> builder.setOptions(Map.of(key, value)));
        builder.setUrl(sink.require("url", url -> withAbsolutePath(url, sink)));
        builder.set(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, schemaChangeBehavior(file));
        shared(file, "local-time-zone", Db2SinkOptions.TIME_ZONE, ZoneId::of)
                .ifPresent(zone -> builder.set(Db2SinkOptions.TIME_ZONE, zone.getId()));
        for (YamlSection route : file.list("route")) {
            route.allowOnly(List.of("source-table", "sink-table", "replace-symbol", "description"));
            TablePattern tables = route.require("source-table", TablePattern::parse);
            route.require("sink-table", name -> addRoute(builder, tables, template(name, route)));
        }
        for (Transform transform : transforms) {
            String[] columns = transform.key().toArray(new String[0]);
            if (columns.length > 0) {
                transform
                        .tables()
                        .regexes()
                        .forEach(regex -> builder.setPrimaryKey(regex, columns));
            }
        }
        try {
            builder.build();
            return builder;
        } catch (IllegalArgumentException e) {
            throw sink.error(String.valueOf(e.getMessage()));
        }
    }

    private static Db2SinkBuilder<?> addRoute(
            Db2SinkBuilder<?> builder, TablePattern tables, String template) {
        tables.regexes().forEach(regex -> builder.addRoute(regex, template));
        return builder;
    }

    static boolean evolves(PipelineFile file) {
        return behaviorOf(file).equals("evolve");
    }

    /** Under evolve the source runs the DDL that destroys, and the sink stays lenient. */
    private static SchemaChangeBehavior schemaChangeBehavior(PipelineFile file) {
        return evolves(file)
                ? SchemaChangeBehavior.LENIENT
                : SchemaChangeBehavior.valueOf(behaviorOf(file).toUpperCase(Locale.ROOT));
    }

    private static String behaviorOf(PipelineFile file) {
        Function<String, String> parser =
                ValueParsers.oneOf("evolve", "lenient", "exception", "ignore");
        return shared(file, "schema.change.behavior", Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, parser)
                .orElse("lenient");
    }

    /** Reads a setting that may be under {@code pipeline}, as in Flink CDC, or {@code sink}. */
    private static <V> Optional<V> shared(
            PipelineFile file, String key, ConfigOption<?> option, Function<String, V> parser) {
        YamlSection pipeline = file.section("pipeline");
        Optional<V> ofPipeline = pipeline.get(key, parser);
        Optional<V> ofSink = file.section("sink").get(option.key(), parser);
        if (ofPipeline.isPresent() && ofSink.isPresent() && !ofPipeline.equals(ofSink)) {
            throw pipeline.error(
                    key,
                    key + " differs from the sink's " + option.key() + ". Remove one of them.");
        }
        return ofPipeline.or(() -> ofSink);
    }

    private static String withAbsolutePath(String url, YamlSection sink) {
        return url.startsWith(EMBEDDED) && !url.matches(EMBEDDED + "(|mem:.*|tcp://.*)")
                ? EMBEDDED + sink.resolve(url.substring(EMBEDDED.length()))
                : url;
    }

    /** Flink CDC writes a group as {@code $1}, and the table name as {@code replace-symbol}. */
    private static String template(String name, YamlSection route) {
        String template = GROUP.matcher(name).replaceAll("\\${$1}");
        return route.get("replace-symbol")
                .map(symbol -> template.replace(symbol, "${table_name}"))
                .orElse(template);
    }

    private SinkSettings() {}
}
