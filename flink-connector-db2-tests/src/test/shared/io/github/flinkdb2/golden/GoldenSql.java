// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.golden;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the SQL that a test saw with a file in docs/sql, whose README gives the format. */
public final class GoldenSql {

    private static final Path FOLDER = Path.of("..", "docs", "sql");
    private static final String UPDATE = "sql.update";
    private static final String NO_COMMENT_YET = "-- TODO: say when this is sent.";

    /** Every job sends these statements, so the other files leave them out. */
    private static final String SESSION = "session.sql";

    private GoldenSql() {}

    /** Fails for each statement that is new, changed or no longer sent. */
    public static void assertFileLists(String name, Collection<String> statements)
            throws IOException {
        Set<String> sent = new LinkedHashSet<>(statements);
        if (!name.equals(SESSION)) {
            statementsOf(read(SESSION)).forEach(sent::remove);
        }
        if (Boolean.getBoolean(UPDATE)) {
            update(name, sent);
        }
        List<Paragraph> file = read(name);
        assertThat(sent)
                .as("the SQL of docs/sql/%s, which -D%s=true rewrites", name, UPDATE)
                .containsExactlyInAnyOrderElementsOf(statementsOf(file));
        assertThat(file)
                .as("the comments of docs/sql/%s", name)
                .noneMatch(each -> each.comment.isEmpty() || each.comment.contains(NO_COMMENT_YET));
    }

    private static List<Paragraph> read(String name) throws IOException {
        return Stream.of(Files.readString(FOLDER.resolve(name)).split("\n\n"))
                .map(Paragraph::parse)
                .toList();
    }

    private static List<String> statementsOf(List<Paragraph> file) {
        return file.stream().flatMap(paragraph -> paragraph.statements.stream()).toList();
    }

    /** Keeps the place and the comment of each statement that is still sent. */
    private static void update(String name, Set<String> sent) throws IOException {
        Set<String> unlisted = new LinkedHashSet<>(sent);
        List<Paragraph> file = new ArrayList<>();
        for (Paragraph old : read(name)) {
            List<String> kept = old.statements.stream().filter(unlisted::remove).toList();
            if (!kept.isEmpty() || old.statements.isEmpty()) {
                file.add(new Paragraph(old.comment, kept));
            }
        }
        unlisted.forEach(sql -> file.add(new Paragraph(List.of(NO_COMMENT_YET), List.of(sql))));
        Files.writeString(
                FOLDER.resolve(name),
                file.stream().map(Paragraph::text).collect(Collectors.joining("\n\n", "", "\n")));
    }

    /** The lines of a comment, and the statements under it. */
    private record Paragraph(List<String> comment, List<String> statements) {

        private static final Pattern END_OF_STATEMENT = Pattern.compile(";(\n|$)");

        static Paragraph parse(String text) {
            List<String> comment = text.lines().takeWhile(line -> line.startsWith("--")).toList();
            String sql = text.lines().skip(comment.size()).collect(Collectors.joining("\n"));
            return new Paragraph(
                    comment,
                    END_OF_STATEMENT
                            .splitAsStream(sql)
                            .filter(statement -> !statement.isEmpty())
                            .map(SqlLines::join)
                            .toList());
        }

        String text() {
            return Stream.concat(
                            comment.stream(),
                            statements.stream().map(sql -> SqlLines.split(sql) + ";"))
                    .collect(Collectors.joining("\n"));
        }
    }
}
