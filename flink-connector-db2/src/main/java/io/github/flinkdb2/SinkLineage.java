// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.config.TableRule;
import io.github.flinkdb2.internal.jdbc.SessionFactory;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageDatasetFacet;
import org.apache.flink.streaming.api.lineage.LineageVertex;

/** Reports the target tables for lineage. Placeholders are left in, as the job has not run yet. */
final class SinkLineage implements LineageVertex {
    /** Matches a quoted name (group 1), a placeholder (group 2), or plain text. */
    private static final Pattern PIECE =
            Pattern.compile("\"((?:[^\"]|\"\")++)\"|(\\$\\{[^}]*+})|[^\"$]++");

    private final SinkConfig config;

    SinkLineage(SinkConfig config) {
        this.config = config;
    }

    @Override
    public List<LineageDataset> datasets() {
        Stream<String> templates =
                Stream.concat(
                        config.routes().stream().map(TableRule::value),
                        Stream.of(config.get(Db2SinkOptions.TABLE_NAME)));
        String database = SessionFactory.describe(config.connection());
        return templates
                .map(this::spelledAsInDb2)
                .distinct()
                .map(name -> dataset(database, name))
                .collect(Collectors.toList());
    }

    private String spelledAsInDb2(String template) {
        return PIECE.matcher(template.strip())
                .replaceAll(piece -> Matcher.quoteReplacement(spell(piece)));
    }

    private String spell(MatchResult piece) {
        if (piece.group(1) != null) {
            return piece.group(1).replace("\"\"", "\"");
        }
        return piece.group(2) != null ? piece.group(2) : config.cased(piece.group());
    }

    private static LineageDataset dataset(String namespace, String name) {
        return new LineageDataset() {

            @Override
            public String name() {
                return name;
            }

            @Override
            public String namespace() {
                return namespace;
            }

            @Override
            public Map<String, LineageDatasetFacet> facets() {
                return Map.of();
            }
        };
    }
}
