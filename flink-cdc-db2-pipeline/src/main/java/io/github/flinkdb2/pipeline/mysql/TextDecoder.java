// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.connector.mysql.MySqlConnection;
import io.github.flinkdb2.error.BadInputException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes the bytes of a text column, which the binlog holds in the column's character set. */
final class TextDecoder {
    private static final char[] LATIN1 = latin1();

    static Function<byte[], String> of(@Nullable String mysqlCharset) {
        String name =
                mysqlCharset == null
                        ? "utf8"
                        : mysqlCharset.toLowerCase(Locale.ROOT).replaceAll("[`'\"]", "");
        if (name.equals("latin1")) {
            return TextDecoder::fromLatin1;
        }
        String javaName =
                name.startsWith("utf8")
                        ? "UTF-8"
                        : MySqlConnection.getJavaEncodingForMysqlCharSet(name);
        if (javaName == null || !Charset.isSupported(javaName)) {
            throw new BadInputException(
                    "Java cannot read MySQL's character set "
                            + name
                            + ". Convert the column to utf8mb4.");
        }
        Charset charset = Charset.forName(javaName);
        return bytes -> new String(bytes, charset);
    }

    private static String fromLatin1(byte[] bytes) {
        char[] text = new char[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            text[i] = LATIN1[bytes[i] & 0xFF];
        }
        return new String(text);
    }

    /** MySQL's latin1 is windows-1252, except that the five unused bytes keep their code. */
    private static char[] latin1() {
        char[] table = new char[256];
        for (int code = 0; code < table.length; code++) {
            char decoded =
                    new String(new byte[] {(byte) code}, Charset.forName("windows-1252")).charAt(0);
            table[code] = decoded == '\uFFFD' ? (char) code : decoded;
        }
        return table;
    }

    private TextDecoder() {}
}
