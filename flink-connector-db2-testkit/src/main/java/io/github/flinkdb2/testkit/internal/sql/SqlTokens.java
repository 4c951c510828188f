// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** SQL text as tokens, read from left to right. Bare words are in upper case; quotes are kept. */
@Internal
public final class SqlTokens {

    private static final int MAX_NAME_BYTES = 128;
    private static final Pattern TOKEN =
            Pattern.compile(
                    "(\\s++|--[^\\n]*+|/\\*.*?\\*/)"
                            + "|((?i:BX|X|G|N|U&)?'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\")"
                            + "|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?"
                            + "|[\\p{L}_$#@][\\p{L}\\p{N}_$#@]*+|<>|<=|>=|!=|\\|\\||\\S",
                    Pattern.DOTALL);

    private final List<String> tokens;
    private int position;

    private SqlTokens(List<String> tokens) {
        this.tokens = tokens;
    }

    public static SqlTokens of(String sql) {
        List<String> tokens = new ArrayList<>();
        Matcher matcher = TOKEN.matcher(sql);
        while (matcher.find()) {
            if (matcher.group(1) == null) {
                String token = matcher.group();
                tokens.add(matcher.group(2) != null ? token : token.toUpperCase(Locale.ROOT));
            }
        }
        if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).equals(";")) {
            tokens.remove(tokens.size() - 1);
        }
        return new SqlTokens(tokens);
    }

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String literal(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }

    /** Returns an independent reader of the remaining tokens. */
    public SqlTokens copy() {
        return new SqlTokens(rest());
    }

    private List<String> rest() {
        return tokens.subList(position, tokens.size());
    }

    public boolean hasNext() {
        return position < tokens.size();
    }

    /** The next token, or the empty string at the end. */
    public String peek() {
        return hasNext() ? tokens.get(position) : "";
    }

    public String next() throws SQLException {
        if (!hasNext()) {
            throw unexpected();
        }
        return tokens.get(position++);
    }

    public boolean startsWith(String... words) {
        return position + words.length <= tokens.size()
                && tokens.subList(position, position + words.length).equals(Arrays.asList(words));
    }

    public boolean contains(String... words) {
        return Collections.indexOfSubList(rest(), Arrays.asList(words)) >= 0;
    }

    public int count(String token) {
        return Collections.frequency(tokens, token);
    }

    public boolean accept(String... words) {
        boolean found = startsWith(words);
        if (found) {
            position += words.length;
        }
        return found;
    }

    public void expect(String... words) throws SQLException {
        if (!accept(words)) {
            throw unexpected();
        }
    }

    public void expectEnd() throws SQLException {
        if (hasNext()) {
            throw unexpected();
        }
    }

    public String name() throws SQLException {
        if (!hasNext() || !(peek().startsWith("\"") || Character.isLetter(peek().charAt(0)))) {
            throw unexpected();
        }
        String token = next();
        String name = token.startsWith("\"") ? unquote(token) : token;
        if (name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw SqlCode.NAME_TOO_LONG.error(name + ";" + MAX_NAME_BYTES);
        }
        return name;
    }

    public String text() throws SQLException {
        if (!peek().startsWith("'")) {
            throw unexpected();
        }
        return unquote(next());
    }

    private String unquote(String token) throws SQLException {
        if (token.length() < 2) {
            throw unexpected();
        }
        String quote = token.substring(0, 1);
        return token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }

    public long number() throws SQLException {
        boolean negative = accept("-");
        if (!peek().matches("\\d{1,18}")) {
            throw unexpected();
        }
        return (negative ? -1 : 1) * Long.parseLong(next());
    }

    public QualifiedName tableName(String currentSchema) throws SQLException {
        String first = name();
        return accept(".")
                ? new QualifiedName(first, name())
                : new QualifiedName(currentSchema, first);
    }

    /** Reads a pair of parentheses and returns what is between them. */
    public SqlTokens group() throws SQLException {
        expect("(");
        SqlTokens inside = until(")");
        expect(")");
        return inside;
    }

    /** Reads up to the first of the words that is outside parentheses, or to the end. */
    public SqlTokens until(String... stops) {
        List<String> words = Arrays.asList(stops);
        int start = position;
        for (int depth = 0; hasNext() && (depth > 0 || !words.contains(peek())); position++) {
            if (peek().equals("(")) {
                depth++;
            } else if (peek().equals(")")) {
                depth--;
            }
        }
        return new SqlTokens(tokens.subList(start, position));
    }

    /** Reads the rest as a list separated by commas. */
    public List<SqlTokens> list() {
        List<SqlTokens> items = new ArrayList<>();
        do {
            items.add(until(","));
        } while (accept(","));
        return items;
    }

    public List<String> columnNames() throws SQLException {
        List<String> names = new ArrayList<>();
        for (SqlTokens item : group().list()) {
            names.add(item.name());
        }
        return names;
    }

    public SQLException unexpected() {
        return SqlCode.SYNTAX.error(
                (hasNext() ? peek() : "END-OF-STATEMENT") + ";" + String.join(" ", tokens));
    }

    /** The remaining tokens, as SQL. */
    @Override
    public String toString() {
        return String.join(" ", rest());
    }
}
