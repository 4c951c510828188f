// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** Finds how far the heap in use after a garbage collection rises above its start. */
final class HeapWatch implements NotificationListener {
    private final List<MemoryPoolMXBean> pools =
            ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getType() == MemoryType.HEAP)
                    .toList();
    private final List<NotificationEmitter> collectors =
            ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .map(NotificationEmitter.class::cast)
                    .toList();
    private final long start =
            pools.stream().mapToLong(pool -> pool.getCollectionUsage().getUsed()).sum();
    private final LongAccumulator peak = new LongAccumulator(Math::max, 0);

    /** Call it right after a full collection. */
    HeapWatch() {
        collectors.forEach(collector -> collector.addNotificationListener(this, null, null));
    }

    @Override
    public void handleNotification(Notification notification, Object unused) {
        var after =
                GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
                        .getGcInfo()
                        .getMemoryUsageAfterGc();
        peak.accumulate(
                pools.stream()
                        .mapToLong(pool -> requireNonNull(after.get(pool.getName())).getUsed())
                        .sum());
    }

    /** Returns the bytes, or NaN if there was no collection. */
    double stop() {
        for (NotificationEmitter collector : collectors) {
            try {
                collector.removeNotificationListener(this);
            } catch (ListenerNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }
        return peak.get() > start ? peak.get() - start : Double.NaN;
    }
}
