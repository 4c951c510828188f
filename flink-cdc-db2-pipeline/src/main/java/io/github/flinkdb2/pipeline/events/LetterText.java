// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.events;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Gives dead letters a text from which their record can be made again. A key stands before its
 * value and a tab, as Kafka's console consumer prints it. What is not text is stored in base64.
 */
final class LetterText implements ChangeDecoder<DebeziumRecord> {
    private static final long serialVersionUID = 1L;
    private static final String BASE64 = "base64:";
    private static final String NULL = "null";

    private final ChangeDecoder<DebeziumRecord> decoder;

    LetterText(ChangeDecoder<DebeziumRecord> decoder) {
        this.decoder = decoder;
    }

    @Override
    public void open(Context context) throws Exception {
        decoder.open(context);
    }

    @Override
    public void decode(DebeziumRecord element, Output out) throws Exception {
        decoder.decode(element, out);
    }

    @Override
    public @Nullable String originOf(DebeziumRecord element) {
        return decoder.originOf(element);
    }

    @Override
    public String textOf(DebeziumRecord element) {
        String value = decoder.textOf(element);
        if (element.value != null && !isText(value, element.value)) {
            value = encoded(element.value);
        }
        if (element.key == null) {
            return value.indexOf('\t') < 0 ? value : NULL + "\t" + value;
        }
        String key = new String(element.key, StandardCharsets.UTF_8);
        return (isText(key, element.key) && key.indexOf('\t') < 0 ? key : encoded(element.key))
                + "\t"
                + value;
    }

    private static boolean isText(String text, byte[] bytes) {
        return text.indexOf(0) < 0
                && (text.indexOf('\uFFFD') < 0
                        || Arrays.equals(
                                new String(bytes, StandardCharsets.UTF_8)
                                        .getBytes(StandardCharsets.UTF_8),
                                bytes));
    }

    private static String encoded(byte[] bytes) {
        return BASE64 + Base64.getEncoder().encodeToString(bytes);
    }

    static DebeziumRecord parse(String origin, String text) {
        int tab = text.indexOf('\t');
        return new DebeziumRecord(
                tab < 0 ? null : bytesOf(text.substring(0, tab)),
                bytesOf(text.substring(tab + 1)),
                origin);
    }

    private static byte @Nullable [] bytesOf(String text) {
        if (text.matches(BASE64 + "(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?")) {
            return Base64.getDecoder().decode(text.substring(BASE64.length()));
        }
        return text.equals(NULL) ? null : text.getBytes(StandardCharsets.UTF_8);
    }
}
