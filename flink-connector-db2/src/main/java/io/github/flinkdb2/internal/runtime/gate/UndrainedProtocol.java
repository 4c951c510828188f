// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.options.CommitProtocol;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.IOException;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * How an exactly-once job was committing when it took a checkpoint that is not a drained savepoint.
 * Such a checkpoint leaves work under way, which the restored job must be able to find and finish.
 */
final class UndrainedProtocol {
    private final CommitProtocol protocol;
    private final String prefix;
    private final String markerTable;

    private UndrainedProtocol(CommitProtocol protocol, String prefix, String markerTable) {
        this.protocol = protocol;
        this.prefix = prefix;
        this.markerTable = markerTable;
    }

    static UndrainedProtocol of(SinkConfig config) {
        return new UndrainedProtocol(
                config.get(Db2SinkOptions.COMMIT_PROTOCOL),
                config.find(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX).orElse(""),
                config.get(Db2SinkOptions.COMMIT_MARKER_TABLE));
    }

    void checkRestoredWith(SinkConfig config) {
        UndrainedProtocol now = of(config);
        if (config.isExactlyOnce() && now.protocol != protocol) {
            throw refusal(Db2SinkOptions.COMMIT_PROTOCOL, protocol);
        } else if (protocol == CommitProtocol.STAGED && !now.prefix.equals(prefix)) {
            // This and the next give the staging table its name.
            throw refusal(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX, prefix);
        } else if (protocol == CommitProtocol.STAGED && !now.markerTable.equals(markerTable)) {
            throw refusal(Db2SinkOptions.COMMIT_MARKER_TABLE, markerTable);
        }
    }

    private static BadInputException refusal(ConfigOption<?> option, Object before) {
        return new BadInputException(
                String.format(
                        "%1$s was %2$s at the restored checkpoint, and can change only across a"
                            + " drained savepoint. Set it to %2$s and restore the job. Stop it with"
                            + " flink stop --drain, or run db2-sync with --drain and press Ctrl-C."
                            + " Then change the option, and resume from there.",
                        option.key(), before));
    }

    /** Stores the protocol by its name. */
    static final class Serializer implements SimpleVersionedSerializer<UndrainedProtocol> {
        private static final int VERSION_1 = 1;

        @Override
        public int getVersion() {
            return VERSION_1;
        }

        @Override
        public byte[] serialize(UndrainedProtocol state) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            out.writeUTF(state.protocol.name());
            out.writeUTF(state.prefix);
            out.writeUTF(state.markerTable);
            return out.getCopyOfBuffer();
        }

        @Override
        public UndrainedProtocol deserialize(int version, byte[] bytes) throws IOException {
            if (version != VERSION_1) {
                throw MessageBytes.unknownVersion("gate's state of the commit protocol", version);
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            return new UndrainedProtocol(
                    CommitProtocol.valueOf(in.readUTF()), in.readUTF(), in.readUTF());
        }
    }
}
