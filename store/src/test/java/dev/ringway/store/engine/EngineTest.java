package dev.ringway.store.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Loops;
import dev.ringway.replication.Replicator;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.host.Storage;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Envelope.Header;
import dev.ringway.replication.message.Envelope.Progress;
import dev.ringway.replication.message.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EngineTest {
    private static final long SELF = 1;
    private static final long PEER = 2;
    private static final Key KEY = Key.of(0, new byte[] {'k'});

    @Test
    void aDamagedMessageIsThePeersFaultAndADamagedRecordIsThisNodes() {
        Replicator replicator = new Replicator(
                SELF, Settings.DEFAULT, Engine.resources(), new DamagedStorage(), (to, bytes, length) -> {}, 1);
        replicator.flush();
        replicator.learn(0, SlotEntry.of(1, PEER, SELF));
        ByteWriter read = new ByteWriter();
        new Header(Header.HEARS_YOU, PEER, SELF, 1, new Progress(1, 0), Progress.NONE).write(read);
        new Message(0, Term.above(Term.NONE, 1, 0), 1, new Body.Read(KEY, Version.ZERO)).write(read);
        List<Throwable> failures = new ArrayList<>();
        try (Loops loops = new Loops("engine", 1)) {
            Loop loop = loops.all().get(0);
            Engine engine = new Engine(loop, SELF, replicator, failures::add);
            CompletableFuture.runAsync(
                            () -> {
                                assertThatThrownBy(() ->
                                                engine.receive(ByteBuffer.wrap(read.array(), 0, read.length() - 1)))
                                        .isInstanceOf(FormatException.class);
                                assertThat(failures).isEmpty();
                                engine.receive(ByteBuffer.wrap(read.toBytes()));
                                assertThat(failures).singleElement().isInstanceOf(FormatException.class);
                            },
                            loop)
                    .join();
        }
    }

    /** Holds one record, which is cut short, and forgets what it is given. */
    private static final class DamagedStorage implements Storage {
        @Override
        public byte[] get(byte[] key) {
            return Arrays.equals(key, KEY.bytes()) ? new byte[] {1} : null;
        }

        @Override
        public void scan(byte[] from, byte[] to, Visitor visitor) {}

        @Override
        public void put(byte[] key, byte[] value) {}

        @Override
        public void delete(byte[] key) {}

        @Override
        public void deleteRange(byte[] from, byte[] to) {}

        @Override
        public void commit() {}

        @Override
        public void sync(long ticket) {}
    }
}
