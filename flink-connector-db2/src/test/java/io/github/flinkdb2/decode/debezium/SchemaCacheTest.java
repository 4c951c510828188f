// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaCacheTest {
    private static JsonInput block(int number, String rest) {
        return JsonInput.of(Events.bytes("{'é':" + number + "}" + rest));
    }

    private static EventSchema add(SchemaCache cache, int number) {
        EventSchema schema = new EventSchema(new FieldSchema());
        cache.add(block(number, ""), 0, block(number, "").length(), schema);
        return schema;
    }

    @Test
    void findsEachBlockWhateverFollowsIt() {
        SchemaCache cache = new SchemaCache();
        Map<Integer, EventSchema> added = new HashMap<>();
        new Random(1)
                .ints(0, 2000)
                .distinct()
                .limit(1000)
                .forEach(number -> added.put(number, add(cache, number)));
        for (int number = 0; number < 2000; number++) {
            SchemaCache.Entry entry = cache.find(block(number, ",'payload':" + number), 0);
            assertThat(entry == null ? null : entry.schema).isSameAs(added.get(number));
        }
        assertThat(cache.find(JsonInput.of(Events.bytes("{'é':1")), 0)).isNull();
    }

    @Test
    void staysWithinItsCapacity() {
        SchemaCache cache = new SchemaCache(3000);
        IntStream.range(0, 1000).forEach(number -> add(cache, number));
        assertThat(
                        IntStream.range(0, 1000)
                                .filter(number -> cache.find(block(number, ""), 0) != null))
                .contains(999)
                .hasSizeBetween(5, 12);
    }
}
