// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.util.List;
import java.util.UUID;

/**
 * Decodes the event at a position of the feed: a Change, a TableSchema to declare, a TableId to
 * truncate, a String of JSON, or a List of these.
 */
final class FeedDecoder implements ChangeDecoder<Long> {
    private static final long serialVersionUID = 1L;

    private final UUID feedId;
    private final ChangeDecoder<String> json;

    FeedDecoder(Feed feed, ChangeDecoder<String> json) {
        this.feedId = feed.id;
        this.json = json;
    }

    @Override
    public void open(Context context) throws Exception {
        json.open(context);
    }

    @Override
    public void decode(Long position, Output out) throws Exception {
        decodeEvent(Feed.of(feedId).get(position.intValue()), out);
    }

    private void decodeEvent(Object event, Output out) throws Exception {
        if (event instanceof Change change) {
            out.emit(change);
        } else if (event instanceof TableSchema schema) {
            out.declare(schema);
        } else if (event instanceof TableId table) {
            out.truncate(table);
        } else if (event instanceof ViaReader via) {
            decodeEvent(via.event(), out);
        } else if (event instanceof List<?> events) {
            for (Object each : events) {
                decodeEvent(each, out);
            }
        } else {
            json.decode((String) event, out);
        }
    }

    @Override
    public String originOf(Long position) {
        return "event " + position;
    }

    @Override
    public String textOf(Long position) {
        return String.valueOf(Feed.of(feedId).get(position.intValue()));
    }
}
