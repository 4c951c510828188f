// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.WriterMessage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The shapes that rows may still come in. A shape goes once every route subtask has retired it. */
final class LiveShapes {
    private final Consumer<WriterMessage> writer;
    private final Consumer<String> onIdleSource;
    private final Map<Long, RowShape> shapes = new HashMap<>();
    private final Map<Long, Set<Integer>> routers = new HashMap<>();
    private final Map<String, Integer> shapesOfSource = new HashMap<>();
    private final Set<Long> announced = new HashSet<>();
    private final Set<Long> retired = new HashSet<>();

    LiveShapes(Consumer<WriterMessage> writer, Consumer<String> onIdleSource) {
        this.writer = writer;
        this.onIdleSource = onIdleSource;
    }

    Map<Long, RowShape> byId() {
        return shapes;
    }

    RowShape get(long id) {
        return requireNonNull(shapes.get(id), "A row came before its shape.");
    }

    /** Adds the shape of restored rows, which no route subtask has announced. */
    void restore(RowShape shape) {
        if (!shapes.containsKey(shape.id())) {
            put(shape);
            retired.add(shape.id());
        }
    }

    void announce(RowShape shape, int router) {
        routers.computeIfAbsent(shape.id(), id -> new HashSet<>()).add(router);
        retired.remove(shape.id());
        tellWriter(shape);
    }

    /** Tells the writer of a shape that it knows, if more of its columns have changed. */
    void refresh(RowShape shape) {
        if (announced.contains(shape.id())) {
            tellWriter(shape);
        }
    }

    void tellWriter(RowShape shape) {
        RowShape known = put(shape);
        // Every route subtask announces the same shapes.
        if (announced.add(shape.id())
                || known == null
                || !known.changes().equals(shape.changes())) {
            writer.accept(new ShapeAnnouncement(shape, null, 0));
        }
    }

    private @Nullable RowShape put(RowShape shape) {
        RowShape known = shapes.put(shape.id(), shape);
        if (known == null) {
            shapesOfSource.merge(shape.source(), 1, Integer::sum);
        }
        return known;
    }

    /** The writer reads its tables again, so it must hear of each shape that is announced anew. */
    void forgetAnnouncements() {
        announced.clear();
    }

    void retire(long id, int router) {
        Set<Integer> users = routers.get(id);
        if (users != null && users.remove(router) && users.isEmpty()) {
            routers.remove(id);
            retired.add(id);
        }
    }

    /** Drops the retired shapes, but for those of these rows. */
    void dropRetired(Supplier<List<RoutedRow>> waiting) {
        if (retired.isEmpty()) {
            return;
        }
        Set<Long> due = new HashSet<>(retired);
        waiting.get().forEach(row -> due.remove(row.shapeId()));
        for (long id : due) {
            String source = get(id).source();
            retired.remove(id);
            announced.remove(id);
            shapes.remove(id);
            writer.accept(new ShapeRetirement(id, 0, 0));
            if (shapesOfSource.merge(source, -1, Integer::sum) == 0) {
                shapesOfSource.remove(source);
                onIdleSource.accept(source);
            }
        }
    }
}
