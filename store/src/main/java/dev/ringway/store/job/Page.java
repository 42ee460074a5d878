package dev.ringway.store.job;

import dev.ringway.datatypes.Glob;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Scan;
import dev.ringway.replication.operation.Task;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Some of a slot's keys, from one hash on.
 *
 * @param limit about how many keys to look at, from 1 to {@link #MAX_LIMIT}
 */
public record Page(int slot, long from, int limit, Query query) implements Job {
    public static final int MAX_LIMIT = 1000;
    static final int TAG = 'P';

    // A command sends its pattern with each of thousands of pages. A pattern's place here follows from its hash.
    private static final AtomicReferenceArray<Glob> COMPILED = new AtomicReferenceArray<>(64);

    /** What to do with the keys. Its place in this list is its number on the wire. */
    public enum Action {
        LIST,
        COUNT,
        DELETE
    }

    /** {@code pattern} and {@code type} narrow a list. An empty type stands for all. */
    public record Query(Action action, Glob pattern, String type) {
        public static Query of(Action action) {
            return new Query(action, Glob.ALL, "");
        }
    }

    /**
     * A page's reply.
     *
     * @param next where the next page starts, or {@link Scan#END}
     * @param seen how many keys there were, wanted or not
     */
    public record Found(long next, long seen, List<Frame> keys) {
        public static Found in(byte[] reply) {
            List<Frame> parts = new Frame(reply).items();
            return new Found(parts.get(0).integer(), parts.get(1).integer(), parts.subList(2, parts.size()));
        }
    }

    static Page read(ByteReader in) {
        int slot = (int) in.count(SlotTable.SLOTS - 1);
        long from = in.count(Scan.END - 1);
        int limit = (int) in.count(MAX_LIMIT);
        Action action = Action.values()[(int) in.count(Action.values().length - 1)];
        try {
            return new Page(slot, from, Math.max(1, limit), new Query(action, compile(text(in)), text(in)));
        } catch (Refusal e) {
            throw in.damaged(e.error());
        }
    }

    private static Glob compile(String pattern) {
        return COMPILED.updateAndGet(
                Math.floorMod(pattern.hashCode(), COMPILED.length()),
                known -> known != null && known.text().equals(pattern) ? known : new Glob(pattern));
    }

    private static String text(ByteReader in) {
        byte[] bytes = in.sized(0, Integer.MAX_VALUE);
        return Bytes.text(bytes, 0, bytes.length);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Action says that its order is fixed.
    public void write(ByteWriter out) {
        out.int8(TAG).count(slot).count(from).count(limit).count(query.action.ordinal());
        out.sized(Bytes.of(query.pattern.text()), 0).sized(Bytes.of(query.type), 0);
    }

    @Override
    public boolean mayWrite() {
        return query.action == Action.DELETE;
    }

    @Override
    public int bytes() {
        return query.pattern.text().length();
    }

    @Override
    public Task toTask(Workbench bench, Attempt attempt) {
        return new Visit(this, attempt);
    }

    private static final class Visit implements Scan {
        private final Page page;
        private final Attempt attempt;
        private final RespWriter keys = new RespWriter(new Bytes(0), false);
        private int listed;
        private long seen;
        private long next;
        private boolean stopped;

        Visit(Page page, Attempt attempt) {
            this.page = page;
            this.attempt = attempt;
        }

        @Override
        public int slot() {
            return page.slot;
        }

        @Override
        public long from() {
            return page.from;
        }

        @Override
        public int limit() {
            return page.limit;
        }

        @Override
        public boolean takeCount(int count) {
            boolean enough = count == 0 || page.query.action == Action.COUNT;
            seen = enough ? count : 0;
            return enough;
        }

        @Override
        public boolean visit(byte[] key, byte[] value) {
            Query query = page.query;
            seen++;
            if (query.action == Action.LIST
                    && (query.type.isEmpty() || Type.isNamed(value, query.type))
                    && query.pattern.matches(Bytes.text(key, 0, key.length))) {
                keys.bulk(key);
                listed++;
            }
            stopped |= page.mayWrite() && !attempt.mayRun();
            return page.mayWrite() && !stopped;
        }

        @Override
        public void reached(long cursor) {
            next = cursor;
        }

        @Override
        public void finish(Outcome outcome) {
            if (outcome != Outcome.DONE || stopped) {
                attempt.ended(outcome == Outcome.DONE ? Outcome.INTERRUPTED : outcome, Attempt.NO_REPLY);
                return;
            }
            RespWriter reply = new RespWriter().array(2 + listed).integer(next).integer(seen);
            reply.bytes().add(keys.bytes().array(), 0, keys.bytes().size());
            attempt.ended(outcome, reply.toArray());
        }
    }
}
